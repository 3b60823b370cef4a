#pragma once

#include <cstdint>

#include "model/expr.h"

// Expressions, conditions and effects in the flat form that a run executes.

namespace animbus {

/// The indices `begin` up to `end` of one of a program's arrays.
struct Range {
  std::int32_t begin = 0;
  std::int32_t end = 0;

  bool empty() const { return begin == end; }
  std::int32_t size() const { return end - begin; }
};

/// The values `low` to `high`, both included.
struct Interval {
  /// Just past every number, for an open side.
  static constexpr Fixed kBeyond = kMaxFixed + 1;

  Fixed low = -kBeyond;
  Fixed high = kBeyond;

  bool contains(Fixed value) const {
    return static_cast<std::uint64_t>(value - low) <= static_cast<std::uint64_t>(high - low);
  }
  bool operator==(const Interval&) const = default;
};

/// An `Expr`, under the same id, with its constants folded.
struct Node {
  Op op = Op::constant;
  bool is_boolean = false;
  /// With `tested`: the node is true when the variable is *outside* `within`.
  bool inverted = false;
  /// Set for a boolean variable, and for a comparison of a variable with a constant.
  VarId tested = kNone;
  ExprId a = kNone;
  ExprId b = kNone;
  ExprId c = kNone;
  /// For `Op::at_other` it is the cell's id.
  Fixed value = 0;
  Interval within;
  /// Set for a `randint` or `uniform` with sound constant bounds that differ; `value` is the lower.
  std::int64_t options = 0;
};

/// A number that is most often a constant.
struct Operand {
  /// `kNone` for a constant.
  ExprId expr = kNone;
  Fixed constant = 0;

  bool is_constant() const { return expr == kNone; }
};

/// A `Test`, or one of the two answers.
using TestId = std::int32_t;
inline constexpr TestId kHolds = -1;
inline constexpr TestId kFails = -2;

/// One question of a condition. `and`, `or` and `not` are in the links, which lead to lower ids.
struct Test {
  /// Is this variable `within`? If `kNone`: is `expr` true?
  VarId variable = kNone;
  /// The comparison as written; `kNone` for the loop of an `exit_time`.
  ExprId expr = kNone;
  TestId yes = kHolds;
  TestId no = kFails;
  Interval within;
};

struct Instruction {
  enum class Code : std::uint8_t {
    write,        ///< `variable`, by `arithmetic` with `value`. Also `fire`.
    write_actor,  ///< The `Op::actor_var` node `target`, likewise.
    join,         ///< An actor whose type is `value`.
    leave,        ///< The actor whose number is `value`.
    branch,       ///< Go to `next` unless `when` holds and the chance `value` succeeds.
    jump,         ///< Go to `next`.
    each_actor,   ///< Run the instructions up to `next` for each actor.
  };
  enum class Arithmetic : std::uint8_t { assign, add, subtract, multiply };

  Code code = Code::jump;
  Arithmetic arithmetic = Arithmetic::assign;
  VarId variable = kNone;
  ExprId target = kNone;
  TestId when = kHolds;
  std::int32_t next = 0;
  Operand value;
  const Effect* source = nullptr;
};

/// Instructions that run in order. Jumps go forward and stay inside.
using Block = Range;

}  // namespace animbus
