#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "read/expr/typing.h"

namespace animbus::reading {

/// Parses one expression or effect by recursive descent. Throws `SyntaxError` at the first flaw of
/// grammar; wrong names and types are reported and parsing goes on.
class Parser {
 public:
  Parser(ExprContext& context, const ExprText& text, Liberties liberties)
      : context_(context),
        text_(text),
        lexer_(text),
        typing_(context, text),
        liberties_(liberties) {}

  ExprId whole_expression(Type type, std::string_view role);
  ExprId whole_number_or_boolean(std::string_view role);
  std::optional<Effect> whole_effect();

 private:
  // Operators, in parser.cpp.
  Operand value_of_type(Type type, std::string_view role);
  Operand lua_function();
  Operand expression(int precedence = 0);
  Operand nested_expression();
  Operand unary();
  Operand primary();
  Operand number();
  void deepen();
  bool is_keyword(std::string_view keyword) const;
  bool accept_keyword(std::string_view keyword);
  bool is_declared(const Token& token) const;

  // Names, in parser_names.cpp.
  Operand reference();
  Operand variable(std::size_t begin);
  Operand unknown_variable(const Token& name, std::size_t begin);
  Operand actor_field(std::size_t begin);
  Operand call(std::size_t begin);
  Token take_name(std::string_view wanted);

  // `at`, in parser_places.cpp.
  Operand place_test(std::size_t begin);
  /// An index into `ExprContext::place_keys`, or `kNone` after an error.
  std::int32_t place_named(const Token& key);

  // Effects, in parser_effects.cpp.
  Effect assignment();
  Effect fire();
  Effect join();

  // Errors, in parser_errors.cpp.
  void expect(std::string_view symbol);
  void expect_end();
  [[noreturn]] void unexpected(std::string_view wanted) const;
  void explain_length_operator() const;
  void explain_decimal_comma(std::size_t comma) const;

  ExprContext& context_;
  const ExprText& text_;
  Lexer lexer_;
  Typing typing_;
  Liberties liberties_;
  /// What a pasted function calls `animbus`.
  std::string parameter_;
  int nesting_ = 0;
  bool is_in_assignment_ = false;
};

}  // namespace animbus::reading
