#include <fmt/core.h>

#include <algorithm>

#include "base/failure.h"
#include "base/json.h"
#include "console.h"
#include "output/findings/text.h"
#include "rule_text.h"

namespace animbus::cli {
namespace {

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

ExitStatus run_explain(const Arguments& arguments) {
  const Rule* rule = nullptr;
  if (!arguments.operands.empty()) {
    rule = find_rule(arguments.operands.front());
    if (rule == nullptr) throw Failure(no_such_rule(arguments.operands.front()));
  }
  Output output(arguments);
  const std::string format = *arguments.text("--format");
  if (format == "json") {
    output.write(
        rules_as_json(rule != nullptr ? std::span<const Rule* const>(&rule, 1) : all_rules()));
  } else if (format == "markdown") {
    output.write(rule != nullptr ? rule_section(*rule) : rules_page());
  } else {
    output.write(rule != nullptr ? rule_as_text(*rule, output.style()) : rule_list(output.style()));
  }
  output.finish();
  return ExitStatus::ok;
}

Command describe_explain() {
  return {
      .name = "explain",
      .summary = "Say what a lint rule means and how to mend its finding",
      .operands = "[RULE]",
      .operands_help = "The name of a rule; without one, all are listed",
      .flags = {{"--format", "FORMAT", "How to print the text", {"text", "markdown", "json"}}},
      .examples = {{"animbus explain dead-road", "Show the reason, a bad example and a good one"},
                   {"animbus explain", "List every rule"}},
      .run = run_explain};
}

const Registration explain_registration(describe_explain);

}  // namespace
}  // namespace animbus::cli
