#include "console.h"
#include "output/findings/rule_text.h"

namespace animbus::cli {
namespace {

ExitStatus run_explain(const Arguments& arguments) {
  const Rule* rule = arguments.operands.empty() ? nullptr : &rule_named(arguments.operands.front());
  Output output(arguments);
  const std::string format = *arguments.text("--format");
  if (format == "json") {
    output.write(
        rules_as_json(rule != nullptr ? std::span<const Rule* const>(&rule, 1) : all_rules()));
  } else if (format == "markdown") {
    output.write(rule != nullptr ? RuleText(*rule).section : rules_page());
  } else {
    output.write(rule != nullptr ? rule_as_text(*rule, output.style()) : rule_list(output.style()));
  }
  output.finish();
  return ExitStatus::ok;
}

}  // namespace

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

}  // namespace animbus::cli
