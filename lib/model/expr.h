#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "base/diagnostic.h"
#include "base/fixed.h"
#include "base/lists.h"
#include "base/source.h"

namespace animbus {

/// The absent index, for every kind of id.
inline constexpr std::int32_t kNone = -1;

using ExprId = std::int32_t;
using VarId = std::int32_t;
/// A text value, as an index into `Symbols`. Equal texts have equal symbols.
using Symbol = std::int32_t;
inline constexpr Symbol kEmptyText = 0;

enum class Type : std::uint8_t { number, boolean, text };

/// The built-in names come first among a scene's variables, in this order.
enum Builtin : VarId {
  kCurrentSpeed,
  kIntegrity,
  kInterrupted,
  kRcActive,
  kIntegrityMax,
  kActorCount,
  kCellLoops,
  kPhaseLoops,
  kTotalLoops,
  kTime,
  kCurrentCell,
  kCurrentPhase,
  kJoinQueue,
  kExitQueue,
  kPhaseTime,
  kProgress,
  kBuiltinCount,
};

/// Each machine has its own of these.
inline constexpr std::array kOwnBuiltins = {kCurrentCell, kCurrentPhase, kCellLoops,
                                            kPhaseLoops,  kPhaseTime,    kProgress};

/// A scene's own variable may have its name, as in scenes that are older than it.
constexpr bool can_be_hidden(VarId variable) {
  return variable == kPhaseTime || variable == kProgress;
}

/// It changes as time passes.
constexpr bool is_timer(VarId variable) {
  return variable == kTime || variable == kPhaseTime || variable == kProgress;
}

/// The clock and the counts of loops.
constexpr bool is_meter(VarId variable) { return variable >= kCellLoops && variable <= kTime; }

struct Variable {
  std::string name;
  Type type = Type::number;
  Fixed start = 0;
  /// 0 and `kOne` for a boolean. The upper bound of `integrity` is `integrity_max` instead.
  Fixed min = -kMaxFixed;
  Fixed max = kMaxFixed;
  bool writable = true;
  bool trigger = false;
  bool input = false;
  bool whole = false;
  /// Named somewhere besides its declaration.
  bool used = false;
  /// Its reader added it, so people are not shown it. Such a trigger is never fired, and closes a
  /// road that has a fault.
  bool is_made_up = false;
  /// Made up to watch a promise. Nothing can name it, and no output has it.
  bool is_of_promise = false;
  /// It grows as time passes, up to its `max`.
  bool is_clock = false;
  /// A constant, whose value is its `start`. No expression reads it in a run.
  bool is_param = false;
  /// A param's declared value.
  ExprId formula = kNone;
  Span span;
  /// Where its `start` is written; empty if it is not.
  Span start_span;
  ScopeId scope = kSceneScope;
};

/// One for each `Builtin`.
std::vector<Variable> builtin_variables();

enum class Op : std::uint8_t {
  constant,    ///< `value`: a number, a boolean or a `Symbol`.
  variable,    ///< `value` is a `VarId`.
  actor_var,   ///< `value` indexes the actor variables; `a` is N, or `kNone` for the actor at hand.
  actor_type,  ///< `a` as for `actor_var`.
  /// `at()` for another machine: `value` is the cell's `Symbol`, and `a` the phase's, or `kNone`.
  at_other,
  negate,
  logical_not,
  logical_and,
  logical_or,
  less,
  less_equal,
  greater,
  greater_equal,
  equal,
  not_equal,
  add,
  subtract,
  multiply,
  divide,
  modulo,
  min,
  max,
  clamp,
  abs,
  floor,
  any,
  all,
  count,
  sum,
  randint,
  uniform,
};

constexpr bool goes_through_actors(Op op) { return op >= Op::any && op <= Op::sum; }
constexpr bool reads_actors(Op op) {
  return op == Op::actor_var || op == Op::actor_type || goes_through_actors(op);
}

/// No tree is higher, so code may recurse on one.
inline constexpr int kMaxExprHeight = 1000;

/// A node of a typed tree. Its operands `a`, `b` and `c` stand before it in the same pool.
struct Expr {
  Op op = Op::constant;
  Type type = Type::number;
  /// Written as `at('KEY')`: `current_cell == CELL`, or that `and current_phase == PHASE`.
  bool is_at = false;
  ExprId a = kNone;
  ExprId b = kNone;
  ExprId c = kNone;
  ScopeId scope = kSceneScope;
  /// Of a constant that was worked out from params: how it was written.
  ExprId written = kNone;
  Fixed value = 0;
  Span span;
};

/// A `when`: all must hold, tested in order. Empty means always.
using Conditions = std::vector<ExprId>;

struct Effect {
  enum class Kind : std::uint8_t {
    assign,      ///< `target = value`; the target is a `variable` or an `actor_var`.
    add,         ///< `target += value`
    subtract,    ///< `target -= value`
    multiply,    ///< `target *= value`
    fire,        ///< Sets the trigger `target`.
    join,        ///< `value` is the actor's type, a text constant.
    leave,       ///< `value` is N.
    branch,      ///< If `when` and `chance`, `body`; else `otherwise`.
    each_actor,  ///< `body`, for each actor.
  };

  Kind kind = Kind::assign;
  ExprId target = kNone;
  ExprId value = kNone;
  Conditions when;
  ExprId chance = kNone;
  std::vector<Effect> body;
  std::vector<Effect> otherwise;
  Span span;
  ScopeId scope = kSceneScope;
  /// If an `add` or a `subtract` was written as `x = x + 1`: that right side.
  ExprId written_sum = kNone;
  /// A write by the random player, which nobody wrote down.
  bool is_of_player = false;
};

/// The effect that stores `value` by `kind`, in its one form: `x = 2 + x` becomes `x += 2`.
Effect assignment_to(const std::vector<Expr>& exprs, ExprId target, Effect::Kind kind,
                     ExprId value);

using Effects = std::vector<Effect>;

}  // namespace animbus
