#include <fmt/core.h>

#include "model/arithmetic.h"
#include "read/expr/parse.h"

namespace animbus::reading {

std::optional<Fixed> fold(ExprContext& context, ExprId expr, std::string_view role) {
  if (expr == kNone) return std::nullopt;
  const Expr& node = context.exprs[expr];
  if (node.op == Op::constant) return node.value;
  const auto operand = [&](ExprId id) { return id == kNone ? 0 : fold(context, id, role); };
  const auto a = operand(node.a);
  if (a && is_settled_by_left(node.op, *a)) return a;
  const auto b = a ? operand(node.b) : std::nullopt;
  const auto c = b ? operand(node.c) : std::nullopt;
  if (!a || !b || !c) return std::nullopt;
  if (const auto value = apply_to_constants(node.op, *a, *b, *c)) return value;
  if (divides(node.op) && *b == 0) {
    context.complaints.error("bad-value", node.span, "this divides by zero", "change the divisor");
  } else if (is_plain_operator(node.op)) {
    check_literal(context.complaints, {ParsedFixed::Status::too_large}, node.span);
  } else {
    context.complaints.error("bad-value", node.span,
                             fmt::format("{} must be a constant, but {} is known only in a run",
                                         role, ticked(node.span.text())),
                             "write the value itself, or a param");
  }
  return std::nullopt;
}

bool check_literal(Complaints& complaints, const ParsedFixed& parsed, Span span) {
  if (parsed.status == ParsedFixed::Status::too_large) {
    complaints.error("bad-value", span, fmt::format("{} is too large", ticked(span.text())),
                     "a number is at most 10^12 in size");
  } else if (parsed.status == ParsedFixed::Status::rounds_to_zero) {
    complaints.error("bad-value", span, fmt::format("{} rounds to 0", ticked(span.text())),
                     "a number has six decimal places: write 0, or at least 0.000001");
  }
  return parsed.status == ParsedFixed::Status::ok;
}

std::optional<bool> parse_boolean(std::string_view text) {
  for (const std::string_view word : {"true", "yes", "on"}) {
    if (same_letters(text, word)) return true;
  }
  for (const std::string_view word : {"false", "no", "off"}) {
    if (same_letters(text, word)) return false;
  }
  return std::nullopt;
}

}  // namespace animbus::reading
