#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <vector>

#include "base/text.h"
#include "read/expr/parser.h"

namespace animbus::reading {
namespace {

struct Function {
  std::string_view name;
  std::string_view parameters;
  std::size_t arity;
  Op op;
  Type takes = Type::number;
  Type gives = Type::number;
};

constexpr std::array<Function, 12> kFunctions = {{
    {"min", "a, b", 2, Op::min},
    {"max", "a, b", 2, Op::max},
    {"clamp", "x, lo, hi", 3, Op::clamp},
    {"abs", "x", 1, Op::abs},
    {"floor", "x", 1, Op::floor},
    {"any", "condition", 1, Op::any, Type::boolean, Type::boolean},
    {"all", "condition", 1, Op::all, Type::boolean, Type::boolean},
    {"count", "condition", 1, Op::count, Type::boolean},
    {"sum", "number", 1, Op::sum},
    {"randint", "lo, hi", 2, Op::randint},
    {"uniform", "lo, hi", 2, Op::uniform},
    {"at", "key", 1, Op::equal, Type::text, Type::boolean},
}};

const Function* find_function(Complaints& complaints, const Token& name, Span span) {
  std::array<std::string_view, kFunctions.size()> names;
  for (std::size_t i = 0; i < kFunctions.size(); ++i) {
    names[i] = kFunctions[i].name;
    if (!same_letters(name.value, names[i])) continue;
    if (name.value != names[i]) complaints.key_case(span, names[i]);
    return &kFunctions[i];
  }
  complaints.unknown_name(span, name.value, "function", names, "use " + listed(names, "or"));
  return nullptr;
}

bool is_reserved(const Token& token) {
  constexpr std::array<std::string_view, 8> kReserved = {"and",  "or",  "if",     "then",
                                                         "else", "end", "return", "function"};
  return contains(kReserved, token.written);
}

/// The declared name, such as `is-open`, of which `text` holds only a part as one word.
std::string_view longer_name(const NameTable& names, std::string_view text, std::size_t word) {
  constexpr std::size_t kLongestTried = 60;
  if (word >= text.size() || std::string_view("-. ").find(text[word]) == std::string_view::npos) {
    return {};
  }
  for (std::size_t size = std::min(text.size(), kLongestTried); size > word; --size) {
    if (names.has(std::string(text.substr(0, size)))) return text.substr(0, size);
  }
  return {};
}

}  // namespace

VarId find_variable(const ExprContext& context, const std::string& name) {
  const VarId id = context.variable_names.find(name);
  if (id != kNone || context.complaints.is_excused(name)) return id;
  for (const VarId builtin : {kPhaseTime, kProgress}) {
    if (context.variables[builtin].name == name) return builtin;
  }
  return kNone;
}

VarId use_variable(ExprContext& context, const std::string& name, Span span) {
  VarId id = find_variable(context, name);
  if (id == kNone) {
    const VarId builtin = find_variable(context, ascii_lower(name));
    if (builtin != kNone && builtin < kBuiltinCount && !context.complaints.is_excused(name)) {
      id = builtin;
      context.complaints.key_case(span, context.variables[id].name);
    }
  }
  if (id != kNone) {
    context.variables[id].used = true;
    return id;
  }
  const std::array<std::string_view, 2> clocks = {context.variables[kPhaseTime].name,
                                                  context.variables[kProgress].name};
  std::span<const std::string_view> names = context.variable_names.names();
  if (!closest_name(name, clocks).empty() && closest_name(name, names).empty()) names = clocks;
  Diagnostic* error = context.complaints.unknown_name(
      span, name, "variable", names, fmt::format("declare it under `{}`", context.home_of_names));
  if (error != nullptr && context.actor_variable_names.has(name)) {
    error->help =
        "each actor has its own, which expressions reach through `actor.` or `actors[N].`";
    error->edit.reset();
  }
  return kNone;
}

Token Parser::take_name(std::string_view wanted) {
  if (!lexer_.peek().is_name()) unexpected(wanted);
  return lexer_.take();
}

Operand Parser::reference() {
  const std::size_t begin = lexer_.peek().begin;
  if (is_reserved(lexer_.peek()) && !is_declared(lexer_.peek())) unexpected("a value");
  if (lexer_.after_next() == '.') {
    if (!parameter_.empty() && lexer_.peek().written == parameter_) {
      lexer_.take();
      expect(".");
    } else if (accept_keyword("animbus")) {
      expect(".");
    } else if (accept_keyword("math")) {
      expect(".");
      return call(begin);
    }
  }
  const char after = lexer_.after_next();
  if (after == '(') return call(begin);
  const bool is_actor = (is_keyword("actor") || is_keyword("actors")) &&
                        (after == '.' || after == '[' || !is_declared(lexer_.peek()));
  return is_actor ? actor_field(begin) : variable(begin);
}

Operand Parser::variable(std::size_t begin) {
  const Token name = take_name("a variable's name");
  if (!is_declared(name)) {
    const Operand explained = unknown_variable(name, begin);
    if (explained.end != 0) return explained;
  }
  const VarId id = use_variable(context_, name.value, text_.span(name.begin, name.end));
  // A param without a formula has an error of its own.
  if (id == kNone || (context_.variables[id].is_param && context_.variables[id].formula == kNone))
    return {.begin = begin, .end = name.end};
  return typing_.node(Op::variable, context_.variables[id].type, begin, name.end, {}, id);
}

/// Reports an undeclared name whose cause is known; otherwise returns an operand with no extent.
Operand Parser::unknown_variable(const Token& name, std::size_t begin) {
  const std::string_view longer =
      longer_name(context_.variable_names, text_.text.substr(name.begin), name.written.size());
  if (!longer.empty()) {
    const std::string message = fmt::format("the name {} is read as several words", ticked(longer));
    const std::size_t end = name.begin + longer.size();
    // YAML lets no plain value begin with a backtick.
    const char* prefix = name.begin == 0 ? "animbus." : "";
    lexer_.fail(name.begin, end, message, "put it in backticks",
                fmt::format("{}`{}`", prefix, longer));
  }
  if (lexer_.peek().is(".")) {
    const std::size_t end = lexer_.take().end;
    const std::string message = fmt::format("{} has no parts", ticked(name.value));
    const char* help =
        "only `animbus.`, `math.`, `actor.` and `actors[N].` may stand before a name";
    if (is_declared(lexer_.peek())) lexer_.fail(name.begin, end, message, help, "");
    lexer_.fail(name.begin, end, message, help);
  }
  const bool is_phase = context_.phase_names.has(name.value);
  const bool after_comparison = trim(text_.text.substr(0, begin)).ends_with('=');
  if (!after_comparison || (!is_phase && !context_.cell_names.has(name.value))) return {};
  const Span span = text_.span(name.begin, name.end);
  if (Diagnostic* error = context_.complaints.unknown_name(span, name.value, "variable", {}, "")) {
    error->help =
        fmt::format("to mean the {}, put its name in quotes", is_phase ? "phase" : "cell");
    error->edit = replacing(span, text_.quote + name.value + text_.quote);
  }
  return {.begin = begin, .end = name.end};
}

Operand Parser::actor_field(std::size_t begin) {
  std::optional<Operand> index;
  if (accept_keyword("actors")) {
    expect("[");
    index = typing_.require(nested_expression(), Type::number, "an actor's place");
    expect("]");
  } else {
    accept_keyword("actor");
  }
  expect(".");
  const Token name = take_name("`type` or the name of one of the `actor_vars`");
  const Span span = text_.span(name.begin, name.end);
  const Operand failed{.begin = begin, .end = name.end};
  const std::int32_t id = context_.actor_variable_names.find(name.value);
  if (id != kNone) {
    context_.actor_variables[id].used = true;
  } else if (!same_letters(name.value, "type")) {
    context_.complaints.unknown_name(span, name.value, "actor variable",
                                     context_.actor_variable_names.names(),
                                     "declare it under `actor_vars`");
    return failed;
  } else if (name.value != "type") {
    context_.complaints.key_case(span, "type");
  }
  if (!index && !liberties_.actor_at_hand) {
    context_.complaints.error("bad-value", text_.span(begin, name.end),
                              "there is no actor at hand here",
                              "name one with `actors[N]`, or use `actor` inside `each_actor`, "
                              "`any`, `all`, `count` or `sum`");
    return failed;
  }
  const Op op = id == kNone ? Op::actor_type : Op::actor_var;
  const Type type = id == kNone ? Type::text : context_.actor_variables[id].type;
  const Fixed value = std::max(id, 0);
  return index ? typing_.node(op, type, begin, name.end, {*index}, value)
               : typing_.node(op, type, begin, name.end, {}, value);
}

Operand Parser::call(std::size_t begin) {
  const Token name = take_name("a function's name");
  const Span span = text_.span(name.begin, name.end);
  const Function* function = find_function(context_.complaints, name, span);
  if (function != nullptr && function->name == "at") return place_test(begin);
  const Liberties outer = liberties_;
  if (function == nullptr || goes_through_actors(function->op)) liberties_.actor_at_hand = true;
  expect("(");
  std::vector<Operand> given;
  if (!lexer_.peek().is(")")) {
    do {
      given.push_back(nested_expression());
    } while (lexer_.accept(","));
  }
  expect(")");
  liberties_ = outer;
  const std::size_t end = lexer_.taken_end();
  if (function == nullptr) return {.begin = begin, .end = end};

  if (given.size() != function->arity) {
    for (std::size_t i = 0; given.size() > function->arity && i + 1 < given.size(); ++i) {
      if (text_.text.find(", ", begin) < end) explain_decimal_comma(given[i].end);
    }
    lexer_.fail(begin, end,
                fmt::format("`{}` takes {}, not {}", function->name,
                            counted(function->arity, "argument"), given.size()),
                fmt::format("write `{}({})`", function->name, function->parameters));
  }
  for (Operand& argument : given) {
    argument = typing_.require(argument, function->takes,
                               fmt::format("an argument of `{}`", function->name));
  }
  if ((function->op == Op::randint || function->op == Op::uniform) && !liberties_.random) {
    context_.complaints.error(
        "bad-value", text_.span(begin, end),
        fmt::format("`{}` cannot be used here", function->name),
        "it may stand on the right of an assignment and in a timeline's numbers; for a random "
        "choice, use `chance` or `weight`");
    return {.begin = begin, .end = end};
  }
  const auto make = [&](std::initializer_list<Operand> operands) {
    return typing_.node(function->op, function->gives, begin, end, operands);
  };
  if (given.size() == 1) return make({given[0]});
  return given.size() == 2 ? make({given[0], given[1]}) : make({given[0], given[1], given[2]});
}

}  // namespace animbus::reading
