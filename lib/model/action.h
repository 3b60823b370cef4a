#pragma once

#include <cstdint>
#include <vector>

#include "model/expr.h"

namespace animbus {

enum class Ease : std::uint8_t { linear, in, out, in_out };

/// What a clip's action can move: the node that its actor is drawn as.
enum PoseChannel : std::int32_t { kPoseX, kPoseY, kRotation, kScaleX, kScaleY, kPoseChannels };

struct Move {
  /// A `VarId` in a timeline, a `PoseChannel` in a clip.
  std::int32_t target = kNone;
  ExprId amount = kNone;
  Span span;
};

/// There is no `reverse`: the reader turns its action round.
struct Action {
  enum class Kind : std::uint8_t { wait, wait_until, effects, to, by, sequence, group, repeat };
  static constexpr std::int64_t kForever = -1;

  Kind kind = Kind::sequence;
  /// Of a `wait`, `to` or `by`; `kNone` is 0.
  ExprId seconds = kNone;
  std::vector<Move> moves;
  Ease ease = Ease::linear;
  /// A reversed `by`: it subtracts its amounts.
  bool negated = false;
  Effects effects;
  /// Of a `wait_until`.
  Conditions until;
  /// Of a `repeat`: a plain count, or `kForever`.
  std::int64_t times = 0;
  /// A `repeat` has exactly one.
  std::vector<Action> parts;
  Span span;
};

}  // namespace animbus
