#include <fmt/core.h>

#include "read/expr/parser.h"

namespace animbus::reading {
namespace {

constexpr const char* kEffectForms =
    "an effect is `x = E`, `x += E`, `x -= E`, `x *= E`, `fire NAME`, `join TYPE` or `leave N`";

std::optional<Effect::Kind> assignment_kind(const Token& token) {
  if (token.is("=")) return Effect::Kind::assign;
  if (token.is("+=")) return Effect::Kind::add;
  if (token.is("-=")) return Effect::Kind::subtract;
  if (token.is("*=")) return Effect::Kind::multiply;
  return std::nullopt;
}

/// Whether what follows a first word makes it a target, as in `fire = true`.
bool begins_assignment(std::string_view rest) {
  const std::size_t at = rest.find_first_not_of(" \t\n");
  if (at == std::string_view::npos) return false;
  return rest[at] == '=' || (rest.substr(at + 1, 1) == "=" && !is_digit(rest[at]));
}

}  // namespace

bool check_writable(ExprContext& context, VarId variable, Span span) {
  if (context.variables[variable].writable) return true;
  if (context.variables[variable].is_param) {
    context.complaints.error("bad-value", span,
                             fmt::format("{} is a param, which no run can change",
                                         ticked(context.variables[variable].name)),
                             "move it to `vars`, or give it another value in a scenario's `set`");
    return false;
  }
  context.complaints.error(
      "bad-value", span, fmt::format("`{}` cannot be written", context.variables[variable].name),
      variable == kRcActive ? "only a scenario's `set` gives it a value"
                            : "the bus keeps it; declare a variable of your own under `vars`");
  return false;
}

std::optional<Effect> Parser::whole_effect() {
  const std::size_t begin = lexer_.peek().begin;
  const bool is_verb = !begins_assignment(text_.text.substr(lexer_.peek().end));
  Effect effect;
  if (is_verb && accept_keyword("fire")) {
    effect = fire();
  } else if (is_verb && accept_keyword("join")) {
    effect = join();
  } else if (is_verb && accept_keyword("leave")) {
    effect = {.kind = Effect::Kind::leave,
              .value = value_of_type(Type::number, "the place of the actor who leaves").id};
  } else {
    effect = assignment();
  }
  const Token& next = lexer_.peek();
  if (next.is(";") || (next.is(",") && !is_digit(lexer_.after_next())) || next.is_name()) {
    lexer_.fail(next.begin, next.end,
                fmt::format("the effect is complete before {}", ticked(next.written)),
                "write several effects as a list, one in each entry");
  }
  expect_end();
  effect.span = text_.span(begin, lexer_.taken_end());
  effect.scope = context_.complaints.scope;
  const bool complete = (effect.kind == Effect::Kind::fire ? effect.target : effect.value) != kNone;
  return complete ? std::optional(std::move(effect)) : std::nullopt;
}

Effect Parser::assignment() {
  is_in_assignment_ = true;
  if (!lexer_.peek().is_name()) {
    lexer_.fail(lexer_.peek().begin, text_.text.size(), "this is not an effect", kEffectForms);
  }
  // Also in the target's `actors[N]`.
  liberties_.random = true;
  const Operand target = reference();
  const Token& sign = lexer_.peek();
  const auto kind = assignment_kind(sign);
  if (sign.is("==")) {
    lexer_.fail(sign.begin, sign.end, "`==` compares, and an effect assigns", "write `=`", "=");
  }
  if (sign.is("++")) lexer_.fail(sign.begin, sign.end, "there is no `++`", "add 1", " += 1");
  if (!kind) lexer_.fail(target.begin, text_.text.size(), "this is not an effect", kEffectForms);
  const std::string spelling(lexer_.take().written);
  if (target.id == kNone) {
    if (parse_boolean(lexer_.peek().written) && lexer_.after_next() == '\0') {
      lexer_.take();
    } else {
      expression();
    }
    return {};
  }

  const ExprId param = context_.exprs[target.id].written;
  const Expr written = context_.exprs[param != kNone ? param : target.id];
  bool fine = written.op == Op::actor_var;
  if (written.op == Op::variable) {
    fine = check_writable(context_, static_cast<VarId>(written.value), written.span);
  } else if (!fine) {
    context_.complaints.error("bad-value", written.span,
                              fmt::format("{} cannot be written", ticked(written.span.text())),
                              "assign to a variable, `actor.VAR` or `actors[N].VAR`");
  }
  if (fine && kind != Effect::Kind::assign && written.type != Type::number) {
    fine =
        typing_.require(target, Type::number, "the left side of " + ticked(spelling)).id != kNone;
  }
  if (!fine) {
    expression();
    return {};
  }
  const Operand value = value_of_type(written.type, "a value for " + ticked(written.span.text()));
  return assignment_to(context_.exprs, target.id, *kind, value.id);
}

Effect Parser::fire() {
  if (!lexer_.peek().is_name()) unexpected("a trigger's name");
  const Operand target = reference();
  if (target.id == kNone) return {};
  const Expr& named = context_.exprs[target.id];
  if (named.op == Op::variable && context_.variables[named.value].trigger) {
    return {.kind = Effect::Kind::fire, .target = target.id};
  }
  context_.complaints.error("type-mismatch", named.span,
                            fmt::format("only a trigger can be fired, but {} is {}",
                                        ticked(named.span.text()), type_noun(named.type)),
                            "declare it as `trigger` under `vars`, or assign to it with `=`");
  return {};
}

Effect Parser::join() {
  const Token::Kind kind = lexer_.peek().kind;
  if (kind == Token::Kind::end || kind == Token::Kind::symbol) unexpected("an actor's type");
  const bool is_quoted = kind == Token::Kind::text || kind == Token::Kind::ticked_name;
  const Token type = is_quoted ? lexer_.take() : lexer_.take_unbroken();
  if (type.value.empty()) lexer_.fail(type.begin, type.end, "this type is empty", "name one");
  const Operand constant = typing_.node(Op::constant, Type::text, type.begin, type.end, {},
                                        context_.symbols.intern(type.value));
  return {.kind = Effect::Kind::join, .value = constant.id};
}

}  // namespace animbus::reading
