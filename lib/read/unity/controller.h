#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/diagnostic.h"
#include "base/fixed.h"
#include "model/expr.h"

// An animator controller as plain data: only what its layers lead to, without muted transitions.
// Every `name` is fit for a scene file and unique among its kind.

namespace animbus::unity {

/// 1/60 s: the least that a transition lasts.
inline constexpr Fixed kFrame = 16'667;

struct Parameter {
  enum class Kind : std::uint8_t { real, whole, boolean, trigger };

  std::string name;
  Kind kind = Kind::real;
  Fixed start = 0;
  bool used = false;
  Span span;
};

struct Condition {
  std::size_t parameter = 0;
  /// A comparison with `value`, in which false is 0. With `Op::constant`, `value` is the answer.
  Op op = Op::constant;
  Fixed value = 0;
  /// The parameter is not a Float.
  bool whole = false;
  /// It waits for a trigger to be set.
  bool on_trigger = false;
};

/// Where a transition leads.
struct Destination {
  enum class Kind : std::uint8_t { state, entry, exit };

  Kind kind = Kind::state;
  /// Of the state, or of the state machine whose Entry or Exit it is.
  std::int32_t index = 0;
};

struct Transition {
  std::string name;
  Destination to;
  std::vector<Condition> conditions;
  /// Above 0.
  std::optional<Fixed> exit_time;
  /// At least `kFrame`, unless it starts at an Entry or at a state machine and so has no timing.
  Fixed seconds = 0;
  /// A duration that is not fixed, as a part of the source state's length.
  Fixed share = 0;
  bool to_self = false;
  /// It has a fault, which has been reported, and is never taken.
  bool broken = false;
  Span span;
};

struct State {
  std::string name;
  /// The clip that it plays, if that was found.
  std::string clip;
  /// Of its motion, at speed 1.
  Fixed seconds = kOne;
  bool length_assumed = false;
  /// Above 0.
  Fixed speed = kOne;
  std::vector<Transition> transitions;
  Span span;
};

struct Machine {
  std::string name;
  /// `kNone` for the layer's own, which comes first.
  std::int32_t parent = kNone;
  std::int32_t default_state = kNone;
  std::vector<Transition> from_entry;
  /// Drawn from this machine in its parent, and followed when its Exit is reached.
  std::vector<Transition> after_exit;
  Span span;
};

/// It has at least one state.
struct Layer {
  std::string name;
  std::vector<State> states;
  std::vector<Machine> machines;
  std::vector<Transition> any_state;
  std::vector<Diagnostic> diagnostics;
  /// Sentences on the lengths and speeds that could not be read.
  std::vector<std::string> assumed;
  /// What it has that a run ignores, besides blending: `3 behaviours`.
  std::vector<std::string> left_out;
  Span span;
};

struct Controller {
  std::vector<Parameter> parameters;
  std::vector<Layer> layers;
  /// These two are about no one layer.
  std::vector<Diagnostic> diagnostics;
  std::vector<std::string> remarks;
};

/// Objects can be shared and routes multiply, so a small file could ask for any amount of work.
class SizeLimit {
 public:
  explicit SizeLimit(std::string file) : file_(std::move(file)) {}

  /// Counts states, transitions and conditions. Throws `Failure` past the limit.
  void spend(std::size_t parts);
  /// Throws `Failure` past the limit.
  void check_depth(int depth) const;

 private:
  std::string file_;
  std::size_t spent_ = 0;
};

/// The nearest number that a scene can hold; 0 for NaN.
Fixed nearest_fixed(double value);

}  // namespace animbus::unity
