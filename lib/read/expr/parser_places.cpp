#include <fmt/core.h>

#include <algorithm>

#include "base/text.h"
#include "read/expr/parser.h"

namespace animbus::reading {
namespace {

const NameTable& place_keys_of(ExprContext& context) {
  NameTable& keys = context.place_keys;
  if (!keys.names().empty()) return keys;
  std::int32_t index = 0;
  for (const Cell& cell : context.cells) keys.add(cell.key, index++);
  for (const Phase& phase : context.phases) keys.add(phase.key, index++);
  return keys;
}

}  // namespace

Operand Parser::place_test(std::size_t begin) {
  expect("(");
  if (lexer_.peek().kind != Token::Kind::text) {
    const std::size_t close = text_.text.find(')', lexer_.peek().begin);
    lexer_.fail(begin, close == std::string_view::npos ? text_.text.size() : close + 1,
                "`at` takes the key of a cell or a phase, in quotes",
                fmt::format("write `at({0}CELL{0})` or `at({0}STAGE/PHASE{0})`", text_.quote));
  }
  const Token key = lexer_.take();
  if (lexer_.peek().is(",")) {
    lexer_.fail(lexer_.peek().begin, lexer_.peek().end, "`at` takes one key",
                fmt::format("name a phase as `at({0}STAGE/PHASE{0})`, and join places with `or`",
                            text_.quote));
  }
  expect(")");
  const std::size_t end = lexer_.taken_end();
  const auto compare = [&](Builtin variable, Symbol name) {
    context_.variables[variable].used = true;
    return typing_.node(Op::equal, Type::boolean, begin, end,
                        {typing_.node(Op::variable, Type::text, begin, end, {}, variable),
                         typing_.node(Op::constant, Type::text, key.begin, key.end, {}, name)});
  };
  const auto own_test = [&](Symbol cell, Symbol phase) {
    Operand test = compare(kCurrentCell, cell);
    if (phase != kEmptyText) {
      test = typing_.node(Op::logical_and, Type::boolean, begin, end,
                          {test, compare(kCurrentPhase, phase)});
    }
    context_.exprs[test.id].is_at = true;
    return test;
  };
  const LeftOut* gone = typing_.left_out();
  if (gone != nullptr && gone->places.contains(key.value) &&
      !place_keys_of(context_).has(key.value)) {
    const auto& [cell, phase] = gone->places.at(key.value);
    const Symbol of_cell = context_.symbols.intern(cell);
    return typing_.never_there(own_test(of_cell, context_.symbols.intern(phase)));
  }
  const std::int32_t place = place_named(key);
  if (place == kNone) return {.begin = begin, .end = end};

  const auto cells = std::ssize(context_.cells);
  const Phase* phase = place < cells ? nullptr : &context_.phases[place - cells];
  const Cell& cell = context_.cells[phase != nullptr ? phase->stage : place];
  if (cell.machine == context_.machine)
    return own_test(cell.symbol, phase != nullptr ? phase->symbol : kEmptyText);
  if (phase == nullptr)
    return typing_.node(Op::at_other, Type::boolean, begin, end, {}, cell.symbol);
  const Operand name =
      typing_.node(Op::constant, Type::text, key.begin, key.end, {}, phase->symbol);
  return typing_.node(Op::at_other, Type::boolean, begin, end, {name}, cell.symbol);
}

std::int32_t Parser::place_named(const Token& key) {
  const NameTable& keys = place_keys_of(context_);
  if (const std::int32_t place = keys.find(key.value); place != kNone) return place;
  // The key may be missing only because of another error.
  for (const std::string_view part : split(key.value, '/')) {
    if (context_.complaints.is_excused(std::string(part))) return kNone;
  }
  const Span span = text_.span(key.begin, key.end);
  Diagnostic* error =
      context_.complaints.unknown_name(span, key.value, "cell or phase", keys.names(), "");
  if (error == nullptr) return kNone;
  if (error->help.empty()) error->help = "name a cell, or a phase as `STAGE/PHASE`";
  const PhaseId phase = context_.phase_names.find(key.value);
  if (phase == kNone) return kNone;
  const std::string& meant = context_.phases[phase].key;
  error->message = fmt::format("the phase {} is named without its {}", ticked(key.value),
                               name_of(context_.cells[context_.phases[phase].stage].kind));
  error->help = fmt::format("did you mean {}?", ticked(meant));
  error->edit.reset();
  const auto is_namesake = [&](const Phase& other) { return other.name == key.value; };
  if (std::ranges::count_if(context_.phases, is_namesake) == 1 &&
      meant.find_first_of(",:#'\"`[]{}\\") == std::string::npos) {
    error->edit = replacing(text_.span(key.begin + 1, key.end - 1), meant);
  }
  return kNone;
}

}  // namespace animbus::reading
