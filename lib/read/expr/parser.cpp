#include "read/expr/parser.h"

#include <fmt/core.h>

#include <array>
#include <vector>

#include "base/failure.h"

namespace animbus::reading {
namespace {

struct BinaryOperator {
  std::string_view spelling;
  Op op;
  int precedence;
};

constexpr int kUnaryPrecedence = 5;

constexpr std::array<BinaryOperator, 16> kBinaryOperators = {{
    {"or", Op::logical_or, 0},
    {"||", Op::logical_or, 0},
    {"and", Op::logical_and, 1},
    {"&&", Op::logical_and, 1},
    {"<", Op::less, 2},
    {"<=", Op::less_equal, 2},
    {">", Op::greater, 2},
    {">=", Op::greater_equal, 2},
    {"==", Op::equal, 2},
    {"~=", Op::not_equal, 2},
    {"!=", Op::not_equal, 2},
    {"+", Op::add, 3},
    {"-", Op::subtract, 3},
    {"*", Op::multiply, 4},
    {"/", Op::divide, 4},
    {"%", Op::modulo, 4},
}};

const BinaryOperator* binary_operator(const Token& token, int precedence) {
  for (const BinaryOperator& known : kBinaryOperators) {
    if (known.precedence == precedence && same_letters(token.written, known.spelling))
      return &known;
  }
  return nullptr;
}

/// Runs `parse`; a syntax error stands in for whatever else was found in the same text.
template <class Result, class Parse>
Result guarded(ExprContext& context, Result failed, Parse parse) {
  const std::size_t before = context.complaints.size();
  try {
    return parse();
  } catch (SyntaxError& error) {
    context.complaints.replace_since(before, std::move(error.diagnostic));
    return failed;
  }
}

}  // namespace

ExprId parse_expr(ExprContext& context, const ExprText& text, Type type, std::string_view role,
                  Liberties liberties) {
  return guarded(context, kNone,
                 [&] { return Parser(context, text, liberties).whole_expression(type, role); });
}

ExprId parse_number_or_boolean(ExprContext& context, const ExprText& text, std::string_view role) {
  return guarded(context, kNone,
                 [&] { return Parser(context, text, {}).whole_number_or_boolean(role); });
}

std::optional<Effect> parse_effect(ExprContext& context, const ExprText& text, bool actor_at_hand) {
  return guarded(context, std::optional<Effect>(), [&] {
    return Parser(context, text, {.actor_at_hand = actor_at_hand}).whole_effect();
  });
}

ExprId Parser::whole_expression(Type type, std::string_view role) {
  if (type == Type::boolean && is_keyword("local") && !is_declared(lexer_.peek()) &&
      lexer_.after_next() == 'f')
    lexer_.take();
  const bool is_function = type == Type::boolean && is_keyword("function") &&
                           (lexer_.after_next() == '(' || !is_declared(lexer_.peek()));
  const Operand whole =
      is_function ? typing_.require(lua_function(), type, role) : value_of_type(type, role);
  expect_end();
  return whole.id;
}

ExprId Parser::whole_number_or_boolean(std::string_view role) {
  const bool is_truth = parse_boolean(trim(text_.text)) || is_keyword("function");
  if (is_truth && !is_declared(lexer_.peek())) return whole_expression(Type::boolean, role);
  const Operand whole = expression();
  expect_end();
  if (whole.id == kNone || context_.exprs[whole.id].type != Type::text) return whole.id;
  context_.complaints.error("type-mismatch", context_.exprs[whole.id].span,
                            fmt::format("{} must be a number or a boolean, but this is text", role),
                            "text can only be compared, with `==` and `~=`");
  return kNone;
}

/// Where a boolean is all that is written, YAML's `yes` and `off` will do for one.
Operand Parser::value_of_type(Type type, std::string_view role) {
  const Token& first = lexer_.peek();
  if (type == Type::boolean && lexer_.after_next() == '\0' && !is_declared(first)) {
    if (const auto truth = parse_boolean(first.written)) {
      const Token word = lexer_.take();
      return typing_.node(Op::constant, type, word.begin, word.end, {}, from_bool(*truth));
    }
  }
  return typing_.require(expression(), type, role);
}

Operand Parser::lua_function() {
  const auto expect_words = [&](std::initializer_list<std::string_view> words) {
    for (const std::string_view word : words) {
      lexer_.accept(";");
      if (accept_keyword(word)) continue;
      if (lexer_.peek().kind == Token::Kind::symbol) unexpected(ticked(word));
      lexer_.fail(lexer_.peek().begin, lexer_.peek().end,
                  fmt::format("expected `{}` in this function", word),
                  "its body is `return E`, or `if E then return true else return false end`");
    }
  };
  accept_keyword("function");
  if (lexer_.peek().kind == Token::Kind::word) lexer_.take();
  expect("(");
  if (lexer_.peek().kind == Token::Kind::word) parameter_ = lexer_.take().value;
  expect(")");
  const bool is_if = accept_keyword("if");
  if (!is_if) expect_words({"return"});
  const Operand condition = expression();
  if (is_if) expect_words({"then", "return", "true", "else", "return", "false", "end"});
  expect_words({"end"});
  return condition;
}

Operand Parser::expression(int precedence) {
  if (precedence == kUnaryPrecedence) return unary();
  const Operand first = expression(precedence + 1);
  std::vector<Link> links;
  while (const BinaryOperator* known = binary_operator(lexer_.peek(), precedence)) {
    if (links.empty()) links.push_back({.operand = first});
    if (!accept_keyword(known->spelling)) lexer_.take();
    links.push_back({known->op, known->spelling, expression(precedence + 1)});
  }
  return links.empty() ? first : typing_.chain(links);
}

void Parser::deepen() {
  if (++nesting_ <= kMaxExprNesting) return;
  throw Failure(fmt::format("{}: an expression's nesting passes the limit of {} levels; flatten it",
                            text_.span(lexer_.peek().begin, lexer_.peek().end).place(),
                            kMaxExprNesting));
}

Operand Parser::nested_expression() {
  deepen();
  const Operand inner = expression();
  --nesting_;
  return inner;
}

Operand Parser::unary() {
  const Token& next = lexer_.peek();
  const bool is_not =
      next.is("!") || next.written == "not" || (is_keyword("not") && !is_declared(next));
  if (!is_not && !next.is("-")) return primary();
  const Token sign = next;
  if (!accept_keyword("not")) lexer_.take();
  deepen();
  const Operand operand = unary();
  --nesting_;
  return typing_.unary(is_not ? Op::logical_not : Op::negate, sign, operand);
}

Operand Parser::primary() {
  const Token& next = lexer_.peek();
  const std::size_t begin = next.begin;
  if (next.kind == Token::Kind::number) return number();
  if (next.kind == Token::Kind::text) {
    const Token text = lexer_.take();
    return typing_.node(Op::constant, Type::text, begin, text.end, {},
                        context_.symbols.intern(text.value));
  }
  for (const std::string_view word : {"true", "false"}) {
    if (next.written != word && (!is_keyword(word) || is_declared(next))) continue;
    const std::size_t end = lexer_.take().end;
    return typing_.node(Op::constant, Type::boolean, begin, end, {}, from_bool(word == "true"));
  }
  if (next.is_name()) return reference();
  if (!lexer_.accept("(")) unexpected("a value");
  Operand inner = nested_expression();
  expect(")");
  inner.begin = begin;
  inner.end = lexer_.taken_end();
  return inner;
}

Operand Parser::number() {
  const Token& next = lexer_.peek();
  const ParsedFixed parsed = parse_fixed(next.written);
  if (parsed.status == ParsedFixed::Status::not_a_number) {
    const std::string message = fmt::format("{} is not a number", ticked(next.written));
    const bool millis = next.written.ends_with("ms");
    const ParsedFixed seconds = parse_fixed(
        next.written.substr(0, next.written.size() - (millis ? 2 : 1)), millis ? -3 : 0);
    if (next.written.ends_with('s') && seconds.status == ParsedFixed::Status::ok) {
      lexer_.fail(next.begin, next.end, message,
                  "a unit may only follow a whole value that is a time; write the plain number",
                  format_fixed(seconds.value));
    }
    lexer_.fail(next.begin, next.end, message,
                "numbers are decimal, as in `0.75` or `1e3`; put a name like this in backticks");
  }
  const Token token = lexer_.take();
  if (!check_literal(context_.complaints, parsed, text_.span(token.begin, token.end))) {
    return {.begin = token.begin, .end = token.end};
  }
  return typing_.node(Op::constant, Type::number, token.begin, token.end, {}, parsed.value);
}

bool Parser::is_keyword(std::string_view keyword) const {
  return lexer_.peek().kind == Token::Kind::word && same_letters(lexer_.peek().written, keyword);
}

bool Parser::accept_keyword(std::string_view keyword) {
  if (!is_keyword(keyword)) return false;
  const Token word = lexer_.take();
  if (word.written != keyword && !parse_boolean(keyword)) {
    context_.complaints.key_case(text_.span(word.begin, word.end), keyword);
  }
  return true;
}

bool Parser::is_declared(const Token& token) const {
  return token.is_name() && find_variable(context_, token.value) != kNone;
}

}  // namespace animbus::reading
