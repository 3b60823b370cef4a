#include "read/unity/terms.h"

#include "model/arithmetic.h"

namespace animbus::unity {

ExprId Terms::is_set(std::size_t index) {
  const ExprId value = parameter(index);
  return scene_.exprs[value].type == Type::boolean ? value : test(Op::not_equal, value, number(0));
}

ExprId Terms::apply(Op op, ExprId a, ExprId b, ExprId c) {
  const auto is_known = [&](ExprId id) {
    return id == kNone || scene_.exprs[id].op == Op::constant;
  };
  const auto value = [&](ExprId id) { return id == kNone ? 0 : scene_.exprs[id].value; };
  if (is_plain_operator(op) && is_known(a) && is_known(b) && is_known(c)) {
    if (const auto result = checked_result(op, value(a), value(b), value(c)))
      return number(*result);
  }
  scene_.exprs.push_back({.op = op, .a = a, .b = b, .c = c, .span = span_});
  return static_cast<ExprId>(scene_.exprs.size() - 1);
}

ExprId Terms::clamped(ExprId value, Fixed low, Fixed high) {
  const ExprId least = number(low);
  return apply(Op::clamp, value, least, number(high));
}

ExprId Terms::plus(ExprId a, Fixed b) {
  return b == 0 ? a : apply(b > 0 ? Op::add : Op::subtract, a, number(std::abs(b)));
}

ExprId Terms::times(ExprId a, Fixed b) { return b == kOne ? a : apply(Op::multiply, a, number(b)); }

ExprId Terms::over(ExprId a, Fixed b) { return b == kOne ? a : apply(Op::divide, a, number(b)); }

ExprId Terms::joined(Op op, std::span<const ExprId> operands) {
  if (operands.size() <= 1) return operands.empty() ? number(0) : operands.front();
  const std::size_t half = (operands.size() + 1) / 2;
  const ExprId first = joined(op, operands.first(half));
  return apply(op, first, joined(op, operands.subspan(half)));
}

}  // namespace animbus::unity
