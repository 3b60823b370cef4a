#include "output/findings/rule_text.h"

#include <fmt/core.h>

#include "base/json.h"
#include "base/text.h"
#include "output/findings/text.h"

namespace animbus {
namespace {

/// What stands between `open` and the next `close`. Moves `rest` up to that `close`.
std::string_view take_between(std::string_view& rest, std::string_view open,
                              std::string_view close) {
  rest.remove_prefix(std::min(rest.find(open), rest.size()));
  const std::string_view part = rest.substr(0, rest.find(close, open.size()));
  rest.remove_prefix(part.size());
  return part.substr(open.size());
}

std::string_view take_example(std::string_view& rest) {
  take_between(rest, "\n\n```", "\n");
  return take_between(rest, "\n", "```");
}

std::string indented_example(std::string_view example) {
  return "    " + replace_all(example.substr(0, example.size() - 1), "\n", "\n    ") + "\n";
}

std::string_view rule_level(const Rule& rule) {
  return rule.off_by_default ? "off" : severity_name(rule.severity);
}

}  // namespace

RuleText::RuleText(const Rule& rule) {
  const std::string heading = fmt::format("## {}\n\n", rule.name);
  std::string_view rest = rules_page();
  markdown = take_between(rest, heading, "\n## ");
  section = {markdown.data() - heading.size(), heading.size() + markdown.size()};
  rest = markdown;
  summary = take_between(rest, "", "\n");
  reason = take_between(rest, "\n\n", "\n");
  bad_example = take_example(rest);
  good_example = take_example(rest);
  how_to_switch = take_between(rest, "\n\n", "\n");
}

std::string rule_as_text(const Rule& rule, Style style) {
  const RuleText text(rule);
  return fmt::format("{} ({})\n\n{}\n\n{}\n\n{}\n\n{}\n{}\n\n{}\n{}\n", style.bold(rule.name),
                     severity_name(rule.severity), wrapped_at(0, text.summary),
                     wrapped_at(0, text.reason), style.red("Bad:"),
                     indented_example(text.bad_example), style.green("Good:"),
                     indented_example(text.good_example), wrapped_at(0, text.how_to_switch));
}

std::string rule_list(Style style) {
  std::size_t width = 0;
  for (const Rule* rule : all_rules()) width = std::max(width, rule->name.size());
  std::string out;
  for (const Rule* rule : all_rules()) {
    out += fmt::format("{}{}  {:7}  {}\n", style.bold(rule->name),
                       std::string(width - rule->name.size(), ' '), rule_level(*rule),
                       RuleText(*rule).summary);
  }
  return out + "\n`animbus explain RULE` gives a rule's reason and examples.\n";
}

std::string rules_as_json(std::span<const Rule* const> rules) {
  Json::Array all;
  for (const Rule* rule : rules) {
    const RuleText text(*rule);
    all.emplace_back(Json::Object{{"rule", rule->name},
                                  {"severity", severity_name(rule->severity)},
                                  {"enabled", !rule->off_by_default},
                                  {"can_be_silenced", rule->can_be_silenced},
                                  {"summary", text.summary},
                                  {"reason", text.reason},
                                  {"examples_are_scenes", rule->examples_are_scenes},
                                  {"bad_example", text.bad_example},
                                  {"good_example", text.good_example}});
  }
  return Json(std::move(all)).pretty() + "\n";
}

}  // namespace animbus
