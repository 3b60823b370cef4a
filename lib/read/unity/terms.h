#pragma once

#include <span>

#include "model/builder.h"

namespace animbus::unity {

/// A parameter's variable follows the built-in ones.
inline VarId variable_of(std::size_t parameter) {
  return static_cast<VarId>(kBuiltinCount + parameter);
}

/// Adds expressions to a scene, all with one span.
class Terms {
 public:
  Terms(Scene& scene, Span span) : scene_(scene), builder_(scene), span_(span) {}

  ExprId number(Fixed value) { return builder_.constant(Type::number, value, span_); }
  ExprId boolean(bool value) { return builder_.constant(Type::boolean, from_bool(value), span_); }
  ExprId parameter(std::size_t index) { return builder_.variable(variable_of(index), span_); }
  /// Whether a parameter of any type is other than 0.
  ExprId is_set(std::size_t index);
  ExprId test(Op op, ExprId a, ExprId b = kNone) { return builder_.condition(op, a, b); }

  /// For an operator that gives a number. It is worked out if its operands are constants.
  ExprId apply(Op op, ExprId a, ExprId b = kNone, ExprId c = kNone);
  ExprId clamped(ExprId value, Fixed low, Fixed high);
  /// These three leave out an operation that would change nothing.
  ExprId plus(ExprId a, Fixed b);
  ExprId times(ExprId a, Fixed b);
  ExprId over(ExprId a, Fixed b);
  /// `op` between all of `operands`, as a tree that is not high; 0 for none.
  ExprId joined(Op op, std::span<const ExprId> operands);

 private:
  Scene& scene_;
  SceneBuilder builder_;
  Span span_;
};

}  // namespace animbus::unity
