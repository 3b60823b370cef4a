#include "read/csharp/strings.h"

#include <algorithm>
#include <array>

#include "base/text.h"

namespace animbus::csharp {
namespace {

/// Past these, a value counts as unknown.
constexpr int kDeepestValue = 100;
constexpr std::size_t kMostJoined = 400;
constexpr std::size_t kMostValues = 5000;
constexpr std::size_t kLongestValue = 400;
/// In comparisons of values, for all scripts together.
constexpr std::size_t kMostWork = 200'000'000;

Strings unknown(bool may_be_a_name = false) {
  return {.values = {StringValue()}, .may_be_a_name = may_be_a_name};
}

std::string joined_texts(std::string first, std::string_view second) {
  if (first.ends_with(kUnknownPart) && second.starts_with(kUnknownPart)) first.pop_back();
  return first.size() + second.size() > kLongestValue ? std::string{kUnknownPart}
                                                      : first.append(second);
}

Strings joined(Strings first, Strings second, const Script& script, Range place) {
  for (Strings* side : {&first, &second}) {
    if (!side->fields.empty() || side->values.empty() || side->may_be_passed_in)
      side->add(unknown());
  }
  if (first.values.size() * second.values.size() > kMostJoined)
    (first.values.size() > second.values.size() ? first : second) = unknown();
  // Not every pair need occur.
  const bool all_occur = first.values.size() == 1 || second.values.size() == 1;
  const auto is_firm = [](const StringValue& it) {
    return it.script == nullptr || (it.is_sure && it.default_of == nullptr);
  };
  Strings all;
  for (const StringValue& a : first.values) {
    for (const StringValue& b : second.values) {
      const std::string text = joined_texts(a.text, b.text);
      if (text == StringValue().text) {
        all.add(unknown(true));
      } else {
        all.values.push_back({text, &script, place, all_occur && is_firm(a) && is_firm(b)});
      }
    }
  }
  return all;
}

/// The first such symbol outside brackets, or the end.
Index find_symbol(const Script& script, Range range, char symbol) {
  Index at = range.begin;
  while (at < range.end && script.symbol(at) != symbol) at = script.after(at);
  return std::min(at, range.end);
}

bool is_named_argument(const Script& script, Index begin) {
  const char before = script.symbol(begin - 1);
  return (before == '(' || before == ',') && script.symbol(begin + 1) == ':';
}

bool can_hold_a_name(std::string_view type) {
  return contains(std::array<std::string_view, 5>{"string", "String", "int", "Int32", "var"}, type);
}

}  // namespace

bool fits(std::string_view pattern, std::string_view text) {
  const std::vector<std::string_view> parts = split(pattern, kUnknownPart);
  if (parts.size() <= 1) return pattern == text;
  if (!text.starts_with(parts.front())) return false;
  text.remove_prefix(parts.front().size());
  for (std::size_t i = 1; i + 1 < parts.size(); ++i) {
    const std::size_t at = text.find(parts[i]);
    if (at == std::string_view::npos) return false;
    text.remove_prefix(at + parts[i].size());
  }
  return text.ends_with(parts.back());
}

bool Strings::is_untraced() const { return contains(values, StringValue()); }

void Strings::add(const Strings& more, bool is_sure) {
  for (StringValue value : more.values) {
    value.is_sure &= is_sure;
    if (values.size() >= kMostValues) value = {};
    const auto same = std::ranges::find(values, value);
    if (same == values.end()) {
      values.push_back(std::move(value));
    } else {
      same->is_sure |= value.is_sure;
    }
  }
  for (const SerialisedField& each : more.fields)
    add_once(fields, {each.field, each.is_sure && is_sure});
  may_be_a_name |= more.may_be_a_name;
  may_be_passed_in |= more.may_be_passed_in;
}

Strings StringFinder::of(const Script& script, Range expression) {
  if (expression.size() <= 0 || depth_ >= kDeepestValue || work_ > kMostWork) return unknown();
  ++depth_;
  Strings found = of_operators(script, expression);
  --depth_;
  work_ += found.values.size() * found.values.size();
  return found;
}

Strings StringFinder::of_operators(const Script& script, Range expression) {
  const auto [begin, end] = expression;
  // An arm of a `switch`, or an item of a dictionary.
  for (const char mark : {kArrow, '='}) {
    if (const Index at = find_symbol(script, expression, mark); at < end)
      return of(script, {at + 1, end});
  }
  if (is_named_argument(script, begin)) return of(script, {begin + 2, end});
  Index choice =
      std::min(find_symbol(script, expression, '?'), find_symbol(script, expression, ':'));
  if (choice == end) choice = find_symbol(script, expression, kCoalesce);
  if (choice < end) {
    Strings either = of(script, {choice + 1, end});
    if (script.symbol(choice) != '?') either.add(of(script, {begin, choice}));
    return either;
  }
  const Index plus = find_symbol(script, expression, '+');
  if (plus == end) return of_operand(script, expression);
  return joined(of(script, {begin, plus}), of(script, {plus + 1, end}), script, expression);
}

Strings StringFinder::of_operand(const Script& script, Range operand) {
  const Index last = operand.end - 1;
  const Token& token = script[last];
  if (token.is_string() && operand.size() == 1) {
    std::string text = script.string_at(last);
    if (text.find(kUndecodable) != std::string::npos) return unknown();
    return {.values = {{std::move(text), &script, operand, true}}};
  }
  if (token.symbol == '}') return of_items(script, token.partner);
  if (token.symbol == ']') return of(script, {operand.begin, token.partner});
  if (token.symbol == ')' && token.partner == operand.begin)
    return of(script, {operand.begin + 1, last});
  if (token.symbol == ')') return of_call(script, operand);
  for (Index at = operand.begin; at < last; at = script.after(at)) {
    if (contains(std::string_view("-*/%&|^!"), script.symbol(at))) return unknown();
  }
  return token.is_word() ? of_word(script, last) : unknown();
}

Strings StringFinder::of_call(const Script& script, Range call) {
  const Index open = script[call.end - 1].partner;
  const std::string_view name = script.word(open - 1);
  const std::vector<Range> arguments = script.items_in(open);
  if (name.empty() || script.word(call.begin) == "new") return {};
  if (name == "StringToHash" && arguments.size() == 1) return of(script, arguments[0]);
  if (name == "Format" && !arguments.empty()) return of_format(script, call, arguments[0]);
  if (name == "nameof" && arguments.size() == 1) {
    const Range word = {arguments[0].end - 1, arguments[0].end};
    return {.values = {{std::string(script.word(word.begin)), &script, word, true}}};
  }
  if (name.starts_with("To") && script.symbol(open - 2) == '.') {
    Strings converted = unknown(true);
    converted.add(of(script, {call.begin, open - 2}), false);
    return converted;
  }
  return of_word(script, open - 1);
}

Strings StringFinder::of_format(const Script& script, Range call, Range format) {
  Strings all = of(script, format);
  for (StringValue& value : all.values) {
    std::string text;
    bool is_in_hole = false;
    for (const char c : value.text) {
      if (!is_in_hole)
        text = joined_texts(std::move(text), std::string{c == '{' ? kUnknownPart : c});
      is_in_hole = c == '{' || (is_in_hole && c != '}');
    }
    value = text == StringValue().text ? StringValue()
                                       : StringValue{text, &script, call, value.is_sure};
  }
  return all;
}

Strings StringFinder::of_items(const Script& script, Index open) {
  Strings all;
  for (Range item : script.items_in(open)) {
    // Of a dictionary's pair, the value.
    if (script.symbol(item.begin) == '{' && script.items_in(item.begin).size() == 2)
      item = script.items_in(item.begin)[1];
    all.add(of(script, item));
  }
  return all;
}

Strings StringFinder::of_word(const Script& script, Index index) {
  const std::string_view word = script.word(index);
  if (word == "null" || word == "Empty") return {};
  const Meaning meaning = code_.meaning_of(script, index);
  const bool is_a_name = word == "name" || word == "Name" || word == "GetName";
  Strings all = meaning.is_sure && !meaning.symbols.empty() ? Strings() : unknown(is_a_name);
  for (const Symbol& symbol : meaning.symbols) {
    all.add(can_hold_a_name(symbol->type) ? of_symbol(symbol) : unknown(),
            meaning.is_sure && !is_in_a_wrapper(symbol));
  }
  return all;
}

/// Objects of one type are not told apart, and those of such a type hold all kinds of strings.
bool StringFinder::is_in_a_wrapper(const Symbol& symbol) {
  constexpr std::size_t kMostUsersOfOnePurpose = 8;
  if (symbol->kind != Declaration::Kind::field || symbol->is_static) return false;
  const Declaration& type = *symbol.owner();
  return type.bases.empty() && code_.scripts_with(type.name).size() > kMostUsersOfOnePurpose;
}

const Strings& StringFinder::of_symbol(const Symbol& symbol) {
  // A value that leads back to itself meets this empty entry.
  const auto [entry, is_new] = known_.try_emplace(symbol.declaration);
  Strings& slot = entry->second;
  if (!is_new) return slot;
  const Script& script = *symbol.script;
  if (symbol->kind == Declaration::Kind::method) {
    return slot = of_results(script, {script.after(symbol->at + 1), symbol->scope.end});
  }
  Strings all = of_declaration(symbol);
  if (symbol->kind == Declaration::Kind::parameter) add_arguments(symbol, all);
  add_writes(symbol, all);
  return slot = std::move(all);
}

Strings StringFinder::of_results(const Script& script, Range body) {
  if (script.symbol(body.begin) == kArrow)
    return of(script, script.expression_from(body.begin + 1));
  Strings all;
  for (Index at = body.begin; at < body.end; ++at) {
    if (script.word(at) == "return" ||
        (script.symbol(at) == kArrow && script.word(at - 1) == "get"))
      all.add(of(script, script.expression_from(at + 1)));
  }
  return all;
}

Strings StringFinder::of_declaration(const Symbol& variable) {
  const Script& script = *variable.script;
  Index next = variable->at + 1;
  Strings all;
  if (script.symbol(next) == '{' || script.symbol(next) == kArrow) {
    all = of_results(script, {next, script.after(next)});
    next = script.symbol(next) == '{' ? script.after(next) : next;
  }
  if (script.symbol(next) == '=' || script.word(next) == "in")
    all.add(of(script, script.expression_from(next + 1)));
  if (variable->is_serialised && variable->type != "int") {
    for (StringValue& value : all.values) value.default_of = variable.declaration;
    all.fields.push_back({variable, true});
  }
  return all;
}

void StringFinder::add_writes(const Symbol& variable, Strings& all) {
  bool grows = false;
  for (const Site& write : sites_.writes_to(variable)) {
    const Script& script = *write.script;
    const Index mark = mark_of_write(script, write.at);
    grows |= script.symbol(mark) == kAppend;
    const std::vector<Range> values = script.symbol(mark) == '.'
                                          ? script.items_in(mark + 2)
                                          : std::vector{script.expression_from(mark + 1)};
    if (!values.empty()) all.add(of(script, values.back()), write.is_sure);
  }
  if (!grows) return;
  for (StringValue& value : all.values) {
    value.text = joined_texts(value.text, StringValue().text);
    value.is_sure = false;
  }
}

void StringFinder::add_arguments(const Symbol& parameter, Strings& all) {
  const Symbol method = {parameter.script, parameter.owner()};
  const std::vector<Range> listed = method.script->items_in(method->at + 1);
  const auto position =
      std::ranges::find_if(listed, [&](Range it) { return it.holds(parameter->at); }) -
      listed.begin() - (is_extension(method) ? 1 : 0);
  all.may_be_passed_in = true;
  for (const Site& call : sites_.calls_of(method)) {
    const Script& script = *call.script;
    const std::vector<Range> arguments = script.items_in(call.at + 1);
    for (std::ptrdiff_t i = 0; i < std::ssize(arguments); ++i) {
      const bool is_named = is_named_argument(script, arguments[i].begin);
      if (is_named ? script.word(arguments[i].begin) == parameter->name : i == position)
        all.add(of(script, arguments[i]), call.is_sure);
    }
  }
}

}  // namespace animbus::csharp
