#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "base/text.h"
#include "read/scene/parts.h"

namespace animbus::reading {
namespace {

constexpr std::array<std::string_view, 5> kWordsForNothing = {"none", "no", "nil", "null", "false"};
constexpr std::array<std::string_view, 7> kWordsForNoNumber = {
    "nan", "inf", "infinity", "infinite", "forever", "undefined", "true"};
constexpr std::array<std::string_view, 4> kWordsForSeconds = {"sec", "secs", "second", "seconds"};

bool is_one_of(std::string_view word, std::span<const std::string_view> words) {
  return contains(words, word);
}

bool is_number_variable(const Reader& reader, std::string_view name) {
  const VarId id = reader.context.variable_names.find(std::string(name));
  return id != kNone && reader.scene.variables[id].type == Type::number;
}

/// As `rand()` or `Random.Range (2, 6)`, and unlike `Walk (1)`.
bool is_call(std::string_view name) {
  const std::size_t open = name.find('(');
  if (open == 0 || open == std::string_view::npos) return false;
  const std::string_view arguments = name.substr(open);
  return name.find_first_not_of("abcdefghijklmnopqrstuvwxyz_.") == open ||
         (arguments.find(',') != std::string_view::npos &&
          std::ranges::any_of(arguments, is_digit));
}

/// As `len * 2` or `len-1`, and unlike `run-left` or `take-2`.
bool is_arithmetic(const Reader& reader, std::string_view name) {
  std::string parted(name);
  std::ranges::replace_if(
      parted, [](char c) { return std::string_view("+-*/^()").find(c) != std::string_view::npos; },
      ',');
  bool has_number = false;
  bool all_are_values = true;
  for (const std::string_view part : split(parted, ',')) {
    const std::string_view word = trim(part);
    const bool is_value = parse_double(word) || is_number_variable(reader, word);
    has_number |= is_value;
    all_are_values &= is_value || word.empty();
  }
  const auto has = [&](std::string_view sign) { return name.find(sign) != std::string_view::npos; };
  return has_number && (all_are_values || has("*") || has("+") || has("/") ||
                        (has(" - ") && name == ascii_lower(name)));
}

}  // namespace

void warn_of_false_clip(Reader& reader, const std::string& name, Span span) {
  const std::string lower = ascii_lower(name);
  const std::size_t digits = std::min(name.find_first_not_of("+-.0123456789"), name.size());
  Diagnostic warning{.rule = "not-a-clip", .span = span};
  if (is_one_of(lower, kWordsForNothing)) {
    warning.help = "to take no time, write 0";
    warning.edit = replacing(span, "0");
  } else if (const std::string_view param = reader.closest_param(name); !param.empty()) {
    warning.help = fmt::format("for the param, write {}", ticked(param));
  } else if (name.find_first_of("$~{") == 0 || is_call(name) || is_arithmetic(reader, name)) {
    warning.help = "write it in seconds, or as an expression of `params`";
  } else if (is_one_of(lower, kWordsForNoNumber) || name.starts_with('.') ||
             std::ranges::any_of(name.substr(0, digits), is_digit)) {
    warning.help = "write a length as `2`, `1.5s` or `250ms`";
    const std::string number = name.substr(0, digits);
    if (parse_double(number) >= 0 &&
        is_one_of(trim(std::string_view(lower).substr(digits)), kWordsForSeconds))
      warning.edit = replacing(span, number + "s");
  } else {
    return;
  }
  warning.message = fmt::format("{} is read as the name of a clip, which lasts 1 s", ticked(name));
  warning.help += "; if it is a clip, declare it under `clips`";
  reader.complaints.warning(std::move(warning));
}

ExprId read_chance(Reader& reader, const YamlNode& node, Liberties liberties) {
  const ExprId chance = reader.expression(node, Type::number, "a chance", Unit::percent, liberties);
  if (chance == kNone || reader.scene.exprs[chance].op != Op::constant) return chance;
  const Fixed value = reader.scene.exprs[chance].value;
  if (value >= 0 && value <= kOne) return chance;
  std::string text(trim(node.text()));
  if (reader.scene.exprs[chance].written != kNone)
    text = fmt::format("{}, which is {},", ticked(text), format_fixed(value));
  Diagnostic warning{
      .rule = "chance-range",
      .span = node.span,
      .message = fmt::format("a chance of {} means {}", text, value > 0 ? "always" : "never"),
      .help = "write a chance from 0 to 1, or from 0% to 100%"};
  if (value > 0 && value <= 100 * kOne && parse_double(text)) {
    warning.help = fmt::format("did you mean `{}%`?", text);
    warning.edit = replacing(node.span, text + "%");
  }
  reader.complaints.warning(std::move(warning));
  return chance;
}

}  // namespace animbus::reading
