#include <fmt/core.h>

#include <array>

#include "base/text.h"
#include "read/expr/parser.h"

namespace animbus::reading {
namespace {

struct Slip {
  std::string_view written;
  std::string_view meant;
};

constexpr std::array<Slip, 8> kSlips = {{
    {"=", "=="},
    {"===", "=="},
    {"!==", "~="},
    {"<>", "~="},
    {"=>", ">="},
    {"=<", "<="},
    {"&", "and"},
    {"|", "or"},
}};

constexpr std::string_view kLengthOfActors = "#actors";

}  // namespace

void Parser::expect(std::string_view symbol) {
  if (!lexer_.accept(symbol)) unexpected(ticked(symbol));
}

void Parser::expect_end() {
  if (lexer_.peek().kind != Token::Kind::end) unexpected("an operator or the end");
}

/// YAML takes ` #actors` for a comment, which leaves the expression cut short.
void Parser::explain_length_operator() const {
  const Token& next = lexer_.peek();
  const Span here = text_.span(next.begin, next.begin);
  const std::string_view source = text_.source->text();
  const std::size_t at = source.find_first_not_of(' ', here.begin);
  if (at == std::string_view::npos || !source.substr(at).starts_with(kLengthOfActors)) return;
  const Span span = span_in(*here.source, at, at + kLengthOfActors.size());
  throw SyntaxError({.rule = "syntax",
                     .span = span,
                     .message = next.is("#") ? "there is no `#` operator"
                                             : "`#` begins a YAML comment, which cuts this short",
                     .help = "the number of actors is `actor_count`",
                     .edit = replacing(span, "actor_count")});
}

void Parser::explain_decimal_comma(std::size_t comma) const {
  const std::string_view text = text_.text;
  if (comma == 0 || comma + 1 >= text.size() || text[comma] != ',') return;
  if (!is_digit(text[comma - 1]) || !is_digit(text[comma + 1])) return;
  lexer_.fail(comma, comma + 1, "a number cannot hold a comma",
              "write a decimal point, and no separator between thousands", ".");
}

void Parser::unexpected(std::string_view wanted) const {
  const Token& next = lexer_.peek();
  explain_length_operator();
  explain_decimal_comma(next.begin);
  for (const Slip& slip : kSlips) {
    if (!next.is(slip.written)) continue;
    // In an effect, a second `=` may be meant to assign too.
    lexer_.fail(next.begin, next.end,
                next.is("=") ? "`=` assigns, and cannot compare"
                             : fmt::format("there is no `{}` operator", slip.written),
                fmt::format("write `{}`", slip.meant), slip.meant,
                next.is("=") && !is_in_assignment_ ? Fix::edit : Fix::none);
  }
  const std::string_view before = trim(text_.text.substr(0, lexer_.taken_end()));
  if (before.ends_with('%')) {
    lexer_.fail(lexer_.taken_end() - 1, lexer_.taken_end(),
                "`%` is the remainder, and lacks its divisor",
                "only a whole `chance` may be a percentage; elsewhere write 0.15 for 15%");
  }
  if (next.kind == Token::Kind::end) {
    const bool is_empty = before.empty();
    lexer_.fail(is_empty ? 0 : before.data() - text_.text.data(),
                is_empty ? text_.text.size() : lexer_.taken_end(),
                fmt::format("this ends too early: expected {}", wanted), "complete it");
  }
  const char* help = "the operators are `or and not < <= > >= == ~= + - * / %`";
  if (next.is(",")) help = "join conditions with `and`, or write them as a list in `[...]`";
  if (next.is(")") || next.is("]")) help = "check that the brackets pair up";
  lexer_.fail(next.begin, next.end,
              fmt::format("expected {}, but found {}", wanted, ticked(next.written)), help);
}

}  // namespace animbus::reading
