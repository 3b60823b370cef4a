#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "model/action.h"

namespace animbus {

using CellId = std::int32_t;
using ClipId = std::int32_t;

inline constexpr std::size_t kMaxActors = 1000;

/// The types of the actors aboard, in order.
using Cast = std::vector<Symbol>;

struct Setting {
  VarId variable = kNone;
  Fixed value = 0;
  /// Of the name, and of the value.
  Span span;
  Span value_span;
  /// How the value was written, if it was.
  ExprId formula = kNone;
};

/// For each param, in order.
using ParamValues = std::vector<std::pair<VarId, Fixed>>;

struct Override {
  ClipId from = kNone;
  ClipId to = kNone;
  Span span;
};

struct Anchor {
  Fixed x = 0;
  Fixed y = 0;
  Fixed angle = 0;
  /// `{actor: N}`, counted from 1; 0 if not given.
  std::int32_t actor = 0;
};

/// An `expect`: `METRIC OP NUMBER`.
struct Check {
  std::string text;
  /// The keys that lead to the figure in a JSON result: `{"phases", "floor/fast", "share"}`. An
  /// outcome's name is spelt out as `{"outcomes", NAME, "rate"}`.
  std::vector<std::string> metric;
  /// One of the comparisons but `not_equal`.
  Op comparison = Op::equal;
  double bound = 0;
  Span span;

  /// Given by a flag, for one command, and not in a file for all.
  bool is_typed() const { return span.source != nullptr && span.source->name() == "--expect"; }
};

struct Scenario {
  std::string name;
  /// Never empty: the scene's cast unless `own_cast`.
  Cast cast;
  bool own_cast = false;
  Span cast_span;
  CellId ticket = kNone;
  std::vector<Setting> set;
  /// Those with which its own numbers were read.
  ParamValues params;
  std::vector<Override> overrides;
  Effects each_loop;
  std::optional<Action> timeline;
  /// The inputs that it does not write itself are driven at random. Only `Study::compile` acts on
  /// this, so lint sees nothing of it.
  bool random_player = false;
  /// A plain count.
  std::optional<std::int64_t> max_loops;
  std::optional<Fixed> max_time;
  Anchor anchor;
  std::vector<Check> expect;
  Span span;
  ScopeId scope = kSceneScope;
};

}  // namespace animbus
