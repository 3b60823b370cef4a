#include "read/expr/typing.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "base/failure.h"
#include "base/text.h"
#include "model/arithmetic.h"

namespace animbus::reading {
namespace {

constexpr const char* kNotBindsTightly =
    "`not` binds more tightly than a comparison: write `not (a == b)`";

bool is_logical(Op op) { return op == Op::logical_and || op == Op::logical_or; }
bool is_sum(Op op) { return op == Op::add || op == Op::subtract; }
bool is_equality(Op op) { return op == Op::equal || op == Op::not_equal; }
bool is_ordering(Op op) { return op >= Op::less && op <= Op::greater_equal; }
Type result_of(Op op) { return is_logical(op) || is_ordering(op) ? Type::boolean : Type::number; }

/// Regrouping a sum can move an overflow, so it is done only where the tree would be too high.
bool needs_balancing(Op op, std::size_t links) {
  return (is_logical(op) && links > 8) || (is_sum(op) && links > kMaxExprHeight / 2);
}

std::string mismatch_help(const Expr& found, Type wanted, std::string_view written) {
  const bool is_constant = found.op == Op::constant && found.written == kNone;
  if (wanted == Type::boolean) {
    if (is_constant) return "write `true`, `false` or a comparison";
    const char* test = found.type == Type::number ? "> 0" : "== 'name'";
    return "compare it, as in " + ticked(fmt::format("{} {}", written, test));
  }
  if (found.type == Type::text) return "text can only be compared, with `==` and `~=`";
  if (is_ordering(found.op)) return "comparisons do not chain: write `a < b and b < c`";
  if (found.op == Op::logical_not) return kNotBindsTightly;
  return "types are never converted: write a number here";
}

}  // namespace

std::string_view type_noun(Type type) {
  return type == Type::number ? "a number" : type == Type::boolean ? "a boolean" : "text";
}

std::string_view Typing::text_of(Operand operand) const {
  return text_.text.substr(operand.begin, operand.end - operand.begin);
}

Operand Typing::node(Op op, Type type, std::size_t begin, std::size_t end,
                     std::initializer_list<Operand> operands, Fixed value) {
  Operand made{.begin = begin, .end = end};
  std::array<ExprId, 3> ids = {kNone, kNone, kNone};
  std::size_t count = 0;
  for (const Operand& operand : operands) {
    if (operand.id == kNone) return made;
    ids[count++] = operand.id;
    made.height = std::max(made.height, operand.height + 1);
  }
  if (made.height > kMaxExprHeight) {
    throw Failure(fmt::format(
        "{}: an expression passes the limit of {} operations that build on each other; split it",
        span_of(made).place(), with_commas(kMaxExprHeight)));
  }
  made.id = static_cast<ExprId>(context_.exprs.size());
  context_.exprs.push_back({op, type, false, ids[0], ids[1], ids[2], context_.complaints.scope,
                            kNone, value, span_of(made)});
  const std::optional<Fixed> known = value_from_params(context_.exprs.back());
  return known ? known_as(made, *known) : made;
}

Operand Typing::known_as(Operand operand, Fixed value) {
  context_.exprs.push_back({.type = type_of(operand),
                            .scope = context_.complaints.scope,
                            .written = operand.id,
                            .value = value,
                            .span = span_of(operand)});
  operand.id = static_cast<ExprId>(context_.exprs.size() - 1);
  return operand;
}

const LeftOut* Typing::left_out() const {
  return contains(context_.libraries, text_.source) ? context_.left_out : nullptr;
}

Operand Typing::never_there(Operand test, bool is_negated) {
  ++context_.left_out_named;
  return known_as(test, from_bool(is_negated));
}

std::optional<Fixed> Typing::value_from_params(const Expr& node) const {
  if (node.op == Op::variable) {
    const Variable& named = context_.variables[node.value];
    return named.is_param ? std::optional(named.start) : std::nullopt;
  }
  std::array<Fixed, 3> values{};
  std::size_t count = 0;
  bool has_param = false;
  for (const ExprId id : {node.a, node.b, node.c}) {
    if (id == kNone) break;
    const Expr& operand = context_.exprs[id];
    if (operand.op != Op::constant) return std::nullopt;
    has_param |= operand.written != kNone;
    values[count++] = operand.value;
  }
  return has_param ? apply_to_constants(node.op, values[0], values[1], values[2]) : std::nullopt;
}

Operand Typing::require(Operand operand, Type type, std::string_view role, std::string_view help) {
  if (operand.id == kNone || type_of(operand) == type) return operand;
  context_.complaints.error("type-mismatch", span_of(operand),
                            fmt::format("{} must be {}, but {} is {}", role, type_noun(type),
                                        ticked(text_of(operand)), type_noun(type_of(operand))),
                            help.empty()
                                ? mismatch_help(context_.exprs[operand.id], type, text_of(operand))
                                : std::string(help));
  operand.id = kNone;
  return operand;
}

Operand Typing::unary(Op op, const Token& sign, Operand operand) {
  const Type type = op == Op::negate ? Type::number : Type::boolean;
  if (operand.id != kNone && type_of(operand) != type) {
    const bool is_compared = trim(text_.text.substr(operand.end)).find_first_of("<>=~!") == 0;
    operand = require(operand, type, fmt::format("what follows `{}`", sign.written),
                      op == Op::logical_not && is_compared ? kNotBindsTightly : "");
  }
  if (op == Op::negate && operand.id != kNone && context_.exprs[operand.id].op == Op::constant &&
      context_.exprs[operand.id].written == kNone) {
    Expr& constant = context_.exprs[operand.id];
    operand.begin = sign.begin;
    constant.value = -constant.value;
    constant.span = span_of(operand);
    return operand;
  }
  return node(op, type, sign.begin, operand.end, {operand});
}

Operand Typing::checked(const Link& link, Operand operand) {
  const Type type = is_logical(link.op) ? Type::boolean : Type::number;
  if (operand.id == kNone || type_of(operand) == type) return operand;
  return require(operand, type, fmt::format("each side of `{}`", link.spelling));
}

Operand Typing::chain(std::span<Link> links) {
  if (links.size() > 1 && needs_balancing(links[1].op, links.size())) {
    links[0].op = is_sum(links[1].op) ? Op::add : links[1].op;
    links[0].spelling = links[1].spelling;
    for (Link& link : links) link.operand = checked(link, link.operand);
    return balanced(links);
  }
  Operand left = links[0].operand;
  for (const Link& link : links.subspan(1)) {
    if (is_equality(link.op)) {
      left = equality(link, left, link.operand);
      continue;
    }
    const Operand first = checked(link, left);
    // In `current_phase < 'a'` the operator is the one mistake.
    const bool same_mistake = first.id != left.id && link.operand.id != kNone &&
                              !is_logical(link.op) && type_of(left) == type_of(link.operand);
    const Operand second = same_mistake ? link.operand : checked(link, link.operand);
    left = node(link.op, result_of(link.op), left.begin, second.end, {first, second});
  }
  return left;
}

/// The value of `links` as seen from the first: `- a + b` is joined as `a - b`.
Operand Typing::balanced(std::span<const Link> links) {
  if (links.size() == 1) return links[0].operand;
  const std::size_t half = links.size() / 2;
  Op op = links[half].op;
  if (is_sum(op)) op = op == links[0].op ? Op::add : Op::subtract;
  const Operand left = balanced(links.first(half));
  const Operand right = balanced(links.subspan(half));
  return node(op, result_of(op), left.begin, right.end, {left, right});
}

Operand Typing::equality(const Link& link, Operand left, Operand right) {
  if (left.id != kNone && right.id != kNone) {
    if (type_of(left) != type_of(right)) {
      const bool after_not = context_.exprs[left.id].op == Op::logical_not;
      context_.complaints.error(
          "type-mismatch", text_.span(left.begin, right.end),
          fmt::format("{} is {} and {} is {}, so they cannot be compared", ticked(text_of(left)),
                      type_noun(type_of(left)), ticked(text_of(right)), type_noun(type_of(right))),
          after_not ? kNotBindsTightly
                    : "types are never converted: give both sides the same type");
      return {.begin = left.begin, .end = right.end};
    }
    if (check_place_name(left, right) || check_place_name(right, left)) {
      return never_there(node(link.op, Type::boolean, left.begin, right.end, {left, right}),
                         link.op == Op::not_equal);
    }
  }
  return node(link.op, Type::boolean, left.begin, right.end, {left, right});
}

void Typing::check_own_place(const Expr& variable, const Expr& name) {
  if (context_.cells.back().kind != CellKind::layer) return;
  std::string key;
  const auto is_own = [&](const auto& place, const Cell& cell) {
    if (place.symbol != name.value) return false;
    key = place.key;
    return cell.machine == context_.machine;
  };
  const auto is_own_phase = [&](const Phase& it) { return is_own(it, context_.cells[it.stage]); };
  const auto is_own_cell = [&](const Cell& it) { return is_own(it, it); };
  if (variable.value == kCurrentCell ? std::ranges::any_of(context_.cells, is_own_cell)
                                     : std::ranges::any_of(context_.phases, is_own_phase))
    return;
  context_.complaints.error("unknown-name", name.span,
                            fmt::format("{} belongs to another machine, and `{}` is this one's own",
                                        ticked(key), context_.variables[variable.value].name),
                            fmt::format("ask for it with `at({0}{1}{0})`", text_.quote, key));
}

bool Typing::check_place_name(Operand variable, Operand name) {
  const Expr& place = context_.exprs[variable.id];
  const Expr& literal = context_.exprs[name.id];
  if (place.op != Op::variable || literal.op != Op::constant || literal.type != Type::text)
    return false;
  const bool is_cell = place.value == kCurrentCell;
  const NameTable& names = is_cell ? context_.cell_names : context_.phase_names;
  const std::string& text = context_.symbols.text(literal.value);
  if (names.has(text)) check_own_place(place, literal);
  if (text.empty() || names.has(text)) return false;
  if (const LeftOut* gone = left_out();
      gone && (is_cell ? gone->cells : gone->phases).contains(text))
    return true;
  Diagnostic* error = context_.complaints.unknown_name(
      literal.span, text, is_cell ? "cell" : "phase", names.names(), "declare it");
  if (error != nullptr && (is_cell ? context_.phase_names : context_.cell_names).has(text)) {
    error->help = is_cell ? "it is a phase: compare it with `current_phase`"
                          : "it is a cell: compare it with `current_cell`";
    error->edit = replacing(place.span, is_cell ? "current_phase" : "current_cell");
  }
  return false;
}

}  // namespace animbus::reading
