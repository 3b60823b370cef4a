#include "read/scene/reader.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.h"
#include "read/expr/lexer.h"

namespace animbus::reading {
namespace {

template <class Thing>
void take_up_names(NameTable& names, const std::vector<Thing>& things) {
  for (std::size_t id = 0; id < things.size(); ++id) {
    names.add(things[id].name, static_cast<std::int32_t>(id));
  }
}

std::string_view example_of(Unit unit) {
  if (unit == Unit::seconds) return "`2`, `1.5s` or `250ms`";
  return unit == Unit::percent ? "`0.15` or `15%`" : "`2` or `0.75`";
}

}  // namespace

bool is_absent(const YamlNode& node) {
  return node.is_null() || (!node.is_map() && node.size == 0);
}

std::string described(const YamlNode& node) {
  if (is_absent(node)) return "nothing";
  return node.is_scalar() ? ticked(node.text()) : node.is_list() ? "a list" : "a mapping";
}

YamlNode scalar_at(Span span) {
  return {.span = span,
          .data = span.text().data(),
          .size = span.end - span.begin,
          .kind = YamlNode::Kind::scalar};
}

ExprText expr_text_of(const YamlNode& scalar) {
  return {.text = scalar.text(),
          .source = scalar.span.source,
          .offsets = scalar.source_offsets(),
          .quote = scalar.style == YamlNode::Style::single_quoted ? '"' : '\''};
}

Reader::Reader(Scene& target, std::vector<Diagnostic>& diagnostics, std::size_t text_size)
    : scene(target), complaints(diagnostics, text_size), context{scene.exprs,
                                                                 scene.symbols,
                                                                 scene.variables,
                                                                 scene.actor_variables,
                                                                 scene.cells,
                                                                 scene.phases,
                                                                 complaints} {
  for (VarId id = 0; id < std::ssize(scene.variables); ++id) {
    if (!scene.variables[id].is_of_promise && !can_be_hidden(id))
      context.variable_names.add(scene.variables[id].name, id);
  }
  take_up_names(context.actor_variable_names, scene.actor_variables);
  take_up_names(context.cell_names, scene.cells);
  take_up_names(context.phase_names, scene.phases);
  take_up_names(clip_names, scene.clips);
  has_clip_table = !scene.clips.empty() && scene.clips[0].declared;
  has_params = std::ranges::any_of(scene.variables, &Variable::is_param);
}

Diagnostic& Reader::bad_value(Span span, std::string message, std::string help) {
  return complaints.error("bad-value", span, std::move(message), std::move(help));
}

void Reader::wrong_kind(const YamlNode& node, std::string_view role, std::string_view wanted) {
  Diagnostic& error = bad_value(node.span, fmt::format("{} cannot be {}", role, described(node)),
                                fmt::format("write {}", wanted));
  const std::string_view text = node.text();
  const std::size_t colon = text.find(':');
  if (colon != std::string_view::npos && node.style == YamlNode::Style::plain) {
    error.help += "; a key's colon needs a space after it";
  }
}

void Reader::duplicate(std::string message, Span second, Span first, std::string help) {
  if (second.source == first.source && second.begin < first.begin) std::swap(first, second);
  complaints.error("duplicate-key", second, std::move(message), std::move(help))
      .notes.push_back({"the first is here", first});
}

void Reader::excuse_all(const YamlNode& node) {
  if (!node.text().empty()) complaints.excuse(composed(node.text()));
  for (const YamlNode& item : node.items()) excuse_all(item);
  for (const YamlEntry& entry : node.entries()) {
    excuse_all(entry.key);
    if (!entry.value.is_scalar()) excuse_all(entry.value);
  }
}

std::vector<const YamlNode*> Reader::items(const YamlNode& node) {
  if (is_absent(node)) return {};
  if (!node.is_list()) return {&node};
  std::vector<const YamlNode*> found;
  found.reserve(node.size);
  for (const YamlNode& item : node.items()) {
    if (is_spoilt(item)) continue;
    if (is_absent(item)) {
      bad_value(item.span, "this entry of the list is empty",
                item.text().empty() ? "fill it in or delete it"
                                    : "fill it in or delete it; if this is a name, quote it");
    } else {
      found.push_back(&item);
    }
  }
  return found;
}

std::vector<Named> Reader::table(const YamlNode& node, std::string_view noun) {
  std::vector<Named> found;
  if (!node.is_map() && !is_absent(node)) {
    bad_value(node.span,
              fmt::format("expected a mapping with a key for each {}, but found {}", noun,
                          described(node)),
              fmt::format("write each {} as `name:` and its value, with no `-` before it", noun));
    excuse_all(node);
  }
  found.reserve(node.entries().size());
  std::unordered_map<std::string, Span> seen;
  for (const auto& [key, value] : node.entries()) {
    std::optional<std::string> text;
    if (key.is_null() && !key.text().empty()) {
      text = key.text();
    } else if (!is_spoilt(key)) {
      text = name(key, "a name");
    }
    if (text == "<<" && key.style == YamlNode::Style::plain) {
      bad_value(value.span, "`<<` merges only mappings",
                "write an alias of one, as in `<<: *name`");
    } else if (text && !is_spoilt(value)) {
      const auto [first, is_new] = seen.try_emplace(*text, key.span);
      if (is_new) {
        found.push_back({std::move(*text), key, value});
        continue;
      }
      duplicate(fmt::format("the {} {} is given twice", noun, ticked(*text)), key.span,
                first->second, "rename one of them, or join them");
    }
    excuse_all(key);
    if (!value.is_scalar()) excuse_all(value);
  }
  return found;
}

std::optional<std::string> Reader::name(const YamlNode& node, std::string_view role) {
  if (node.style == YamlNode::Style::plain && node.text().find(" - ") != std::string_view::npos &&
      node.span.text().find('\n') != std::string_view::npos) {
    bad_value(node.span,
              fmt::format("YAML joins these lines into one name, {}", ticked(node.text())),
              "line up the entries of a list, each with a space after its `-`");
    return std::nullopt;
  }
  if (node.is_scalar() && node.size > 0) return composed(node.text());
  wrong_kind(node, role, "one name");
  return std::nullopt;
}

bool Reader::is_keyword(const YamlNode& node, std::string_view keyword) {
  if (!same_letters(node.text(), keyword)) return false;
  if (node.text() != keyword) complaints.key_case(node.span, keyword);
  return true;
}

bool Reader::flag(const YamlNode& node, std::string_view role) {
  if (is_absent(node)) return false;
  const std::optional<bool> truth = parse_boolean(trim(node.text()));
  if (!truth) wrong_kind(node, role, "`true` or `false`");
  return truth.value_or(false);
}

ParsedFixed Reader::literal(const YamlNode& node, Unit unit) {
  const std::string_view text = trim(node.text());
  if (text.empty() || !(is_digit(text[0]) || text[0] == '-' || text[0] == '+' || text[0] == '.')) {
    return {};
  }
  const ParsedFixed parsed = parse_with_unit(text, unit);
  check_literal(complaints, parsed, node.span);
  return parsed;
}

bool Reader::check_sign(Fixed value, Sign sign, Span span, std::string_view role) {
  const bool needs_more = sign == Sign::positive;
  if (sign == Sign::any || value >= (needs_more ? 1 : 0)) return true;
  Diagnostic& error = bad_value(
      span, fmt::format("{} {}", role, needs_more ? "must be above 0" : "cannot be negative"),
      needs_more ? "write a positive number" : "write 0 or more");
  if (params_in(scalar_at(span)).empty()) return false;
  error.message += ", and this is " + format_fixed(value);
  error.help = "change it, or the params that it names";
  return false;
}

std::optional<Fixed> Reader::number(const YamlNode& node, std::string_view role, Sign sign,
                                    Unit unit) {
  if (is_absent(node)) return std::nullopt;
  const ParsedFixed parsed = literal(node, unit);
  if (parsed.status == ParsedFixed::Status::ok && check_sign(parsed.value, sign, node.span, role)) {
    return parsed.value;
  }
  if (parsed.status != ParsedFixed::Status::not_a_number) return std::nullopt;
  if (!params_in(node).empty()) {
    const std::optional<Fixed> value = fold(context, expression(node, Type::number, role), role);
    return value && check_sign(*value, sign, node.span, role) ? value : std::nullopt;
  }
  const std::string_view text = node.text();
  if (const std::string_view param = closest_param(text); !param.empty()) {
    complaints.unknown_name(node.span, std::string(text), "param", {&param, 1}, "write a number");
    return std::nullopt;
  }
  if (const Lookalike* sign_typed = lookalike_at(text);
      sign_typed != nullptr && sign_typed->plain == "-") {
    bad_value(node.span, fmt::format("a number cannot begin with {}", sign_typed->name), "type `-`")
        .edit = replacing(node.span, without_lookalikes(text));
    return std::nullopt;
  }
  const std::size_t comma = text.find(',');
  if (comma == std::string_view::npos || comma == 0 || !is_digit(text[comma - 1])) {
    wrong_kind(node, role,
               fmt::format("a number, such as {}{}", example_of(unit),
                           has_params ? ", or declare what it names under `params`" : ""));
    return std::nullopt;
  }
  const bool thousands =
      text.size() - text.rfind(',') == 4 && text[0] != '0' && is_digit(text.back());
  bad_value(node.span, "a number cannot hold a comma",
            "write a decimal point, and no separator between thousands")
      .edit = replacing(node.span, replace_all(text, ",", thousands ? "" : "."));
  return std::nullopt;
}

std::optional<std::int64_t> Reader::whole_number(const YamlNode& node, std::string_view role,
                                                 Sign sign) {
  const std::optional<Fixed> value = number(node, role, sign);
  if (!value) return std::nullopt;
  if (is_whole(*value)) return *value / kOne;
  if (params_in(node).empty()) {
    wrong_kind(node, role, "a whole number");
  } else {
    bad_value(node.span,
              fmt::format("{} must be a whole number, and this is {}", role, format_fixed(*value)),
              "round it with `floor`, or change the params that it names");
  }
  return std::nullopt;
}

ExprId Reader::constant(Fixed value, Span span) {
  scene.exprs.push_back({.scope = complaints.scope, .value = value, .span = span});
  return static_cast<ExprId>(scene.exprs.size() - 1);
}

ExprId Reader::expression(const YamlNode& node, Type type, std::string_view role, Unit unit,
                          Liberties liberties) {
  if (is_absent(node)) return kNone;
  if (!node.is_scalar()) {
    wrong_kind(node, role, fmt::format("one expression that gives {}", type_noun(type)));
    return kNone;
  }
  if (type == Type::number) {
    const ParsedFixed parsed = literal(node, unit);
    if (parsed.status == ParsedFixed::Status::ok) return constant(parsed.value, node.span);
    if (parsed.status != ParsedFixed::Status::not_a_number) return kNone;
  }
  return parse_expr(context, expr_text_of(node), type, role, liberties);
}

ExprId Reader::number_or_boolean(const YamlNode& node, std::string_view role, Unit unit) {
  if (is_absent(node)) return kNone;
  if (!node.is_scalar()) {
    wrong_kind(node, role, "one expression that gives a number or a boolean");
    return kNone;
  }
  const ParsedFixed parsed = literal(node, unit);
  if (parsed.status == ParsedFixed::Status::ok) return constant(parsed.value, node.span);
  if (parsed.status != ParsedFixed::Status::not_a_number) return kNone;
  return parse_number_or_boolean(context, expr_text_of(node), role);
}

std::vector<VarId> Reader::params_in(const YamlNode& node) const {
  std::vector<VarId> found;
  if (!has_params || !node.is_scalar()) return found;
  const ExprText text = expr_text_of(node);
  try {
    for (Lexer lexer(text); lexer.peek().kind != Token::Kind::end; lexer.take()) {
      if (!lexer.peek().is_name() || lexer.after_next() == '(') continue;
      const VarId id = context.variable_names.find(lexer.peek().value);
      if (id != kNone && scene.variables[id].is_param) found.push_back(id);
    }
  } catch (const SyntaxError&) {
    // If it has named one by now, it will be parsed, and the error reported.
    return found;
  }
  return found;
}

std::string_view Reader::closest_param(std::string_view name) {
  if (!has_params) return {};
  const std::string_view closest = complaints.suggest(name, context.variable_names.names());
  const VarId id = context.variable_names.find(std::string(closest));
  return id != kNone && scene.variables[id].is_param ? closest : "";
}

VarId Reader::variable(const YamlNode& node) {
  const std::optional<std::string> text =
      node.is_null() ? std::string(node.text()) : name(node, "a variable");
  return text ? use_variable(context, variable_name_in(*text), node.span) : kNone;
}

std::string Reader::variable_name_in(std::string text) const {
  if (context.variable_names.has(text)) return text;
  if (text.starts_with("animbus.")) text.erase(0, text.find('.') + 1);
  return without_backticks(text);
}

std::size_t Reader::ticket_count() const {
  const auto is_ticket = [](const Cell& cell) { return cell.kind == CellKind::ticket; };
  return std::partition_point(scene.cells.begin(), scene.cells.end(), is_ticket) -
         scene.cells.begin();
}

}  // namespace animbus::reading
