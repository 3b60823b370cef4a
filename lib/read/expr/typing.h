#pragma once

#include <initializer_list>
#include <span>
#include <string_view>

#include "read/expr/parse.h"

namespace animbus::reading {

/// A parsed part of an expression. After an error in it, its id is `kNone` and it draws no more.
struct Operand {
  ExprId id = kNone;
  /// In the expression's text, with any parentheses.
  std::size_t begin = 0;
  std::size_t end = 0;
  int height = 1;
};

/// An operand of a chain such as `a + b - c`, with the operator before it.
struct Link {
  Op op = Op::constant;
  std::string_view spelling;
  Operand operand;
};

/// Makes the nodes of one expression, checking their types.
class Typing {
 public:
  Typing(ExprContext& context, const ExprText& text) : context_(context), text_(text) {}

  Operand node(Op op, Type type, std::size_t begin, std::size_t end,
               std::initializer_list<Operand> operands = {}, Fixed value = 0);
  /// The operand itself, or without its id after reporting that `role` needs another type.
  Operand require(Operand operand, Type type, std::string_view role, std::string_view help = "");
  Operand unary(Op op, const Token& sign, Operand operand);
  /// Joins operators of one precedence from the left; the first link's operator is not used.
  Operand chain(std::span<Link> links);

  /// Null unless this is the text of a library.
  const LeftOut* left_out() const;
  /// For a test of whether the bus is at a place that is left out.
  Operand never_there(Operand test, bool is_negated = false);

 private:
  /// A constant that is written as `operand`.
  Operand known_as(Operand operand, Fixed value);
  std::optional<Fixed> value_from_params(const Expr& node) const;
  Operand checked(const Link& link, Operand operand);
  Operand equality(const Link& link, Operand left, Operand right);
  void check_own_place(const Expr& variable, const Expr& name);
  /// Returns whether it names a place that is left out.
  bool check_place_name(Operand variable, Operand name);
  Operand balanced(std::span<const Link> links);
  Type type_of(Operand operand) const { return context_.exprs[operand.id].type; }
  Span span_of(Operand operand) const { return text_.span(operand.begin, operand.end); }
  std::string_view text_of(Operand operand) const;

  ExprContext& context_;
  const ExprText& text_;
};

}  // namespace animbus::reading
