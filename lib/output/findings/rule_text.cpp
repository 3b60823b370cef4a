#include "output/findings/rule_text.h"

#include <fmt/core.h>

#include "base/json.h"
#include "base/text.h"
#include "output/findings/text.h"

namespace animbus {
namespace {

std::string_view without_blank_ends(std::string_view text) {
  while (text.starts_with('\n')) text.remove_prefix(1);
  return text.substr(0, text.find_last_not_of(" \n") + 1);
}

std::string indented_example(std::string_view example) {
  std::string out;
  for (const std::string_view line : split(without_blank_ends(example), '\n')) {
    out += fmt::format("{}{}\n", line.empty() ? "" : "    ", line);
  }
  return out;
}

std::string how_to_switch(const Rule& rule) {
  if (rule.off_by_default) {
    return fmt::format("It is off unless you give `--enable {}`.", rule.name);
  }
  if (!rule.can_be_silenced) return "It cannot be silenced.";
  if (!rule.can_be_allowed || !rule.examples_are_scenes) {
    return fmt::format("Silence it with `--ignore {}`.", rule.name);
  }
  return fmt::format("Silence it with `allow: [{0}]` or `--ignore {0}`.", rule.name);
}

std::string_view rule_level(const Rule& rule) {
  return rule.off_by_default ? "off" : severity_name(rule.severity);
}

}  // namespace

std::string rule_as_text(const Rule& rule, Style style) {
  return fmt::format("{} ({})\n\n{}\n\n{}\n\n{}\n\n{}\n{}\n\n{}\n{}\n", style.bold(rule.name),
                     severity_name(rule.severity), wrapped_at(0, rule.summary),
                     wrapped_at(0, rule.reason), style.red("Bad:"),
                     indented_example(rule.bad_example), style.green("Good:"),
                     indented_example(rule.good_example), wrapped_at(0, how_to_switch(rule)));
}

std::string rule_as_markdown(const Rule& rule) {
  return fmt::format("{}\n\n{}\n\nBad:\n\n```yaml\n{}\n```\n\nGood:\n\n```yaml\n{}\n```\n\n{}\n",
                     rule.summary, rule.reason, without_blank_ends(rule.bad_example),
                     without_blank_ends(rule.good_example), how_to_switch(rule));
}

std::string rule_list(Style style) {
  std::size_t width = 0;
  for (const Rule* rule : all_rules()) width = std::max(width, rule->name.size());
  std::string out;
  for (const Rule* rule : all_rules()) {
    out +=
        fmt::format("{}{}  {:7}  {}\n", style.bold(rule->name),
                    std::string(width - rule->name.size(), ' '), rule_level(*rule), rule->summary);
  }
  return out + "\n`animbus explain RULE` gives a rule's reason and examples.\n";
}

std::string rule_section(const Rule& rule) {
  return fmt::format("## {}\n\n{}", rule.name, rule_as_markdown(rule));
}

std::string rules_page() {
  std::string out =
      "# Lint rules\n\n"
      "<!-- Made by: animbus explain --format markdown -o docs/rules.md -->\n\n"
      "`animbus explain RULE` prints any section of this page. An error makes `animbus lint` exit "
      "1;\na warning does so only with `--strict`.\n\n"
      "| Rule | Level | Finding |\n| --- | --- | --- |\n";
  for (const Rule* rule : all_rules()) {
    out += fmt::format("| [`{0}`](#{0}) | {1} | {2} |\n", rule->name, rule_level(*rule),
                       replace_all(rule->summary, "|", "\\|"));
  }
  for (const Rule* rule : all_rules()) out += "\n" + rule_section(*rule);
  return out;
}

std::string rules_as_json(std::span<const Rule* const> rules) {
  Json::Array all;
  for (const Rule* rule : rules) {
    all.emplace_back(Json::Object{{"rule", rule->name},
                                  {"severity", severity_name(rule->severity)},
                                  {"enabled", !rule->off_by_default},
                                  {"can_be_silenced", rule->can_be_silenced},
                                  {"summary", rule->summary},
                                  {"reason", rule->reason},
                                  {"examples_are_scenes", rule->examples_are_scenes},
                                  {"bad_example", rule->bad_example},
                                  {"good_example", rule->good_example}});
  }
  return Json(std::move(all)).pretty() + "\n";
}

}  // namespace animbus
