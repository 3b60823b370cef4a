#include "rule_text.h"

#include <fmt/core.h>

#include "base/text.h"
#include "help.h"
#include "output/findings/text.h"

namespace animbus::cli {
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

}  // namespace

std::string no_such_rule(std::string_view name) {
  const std::string_view meant = closest_rule(name);
  return fmt::format("there is no rule `{}`; {}", name,
                     meant.empty() ? "`animbus explain` lists the rules"
                                   : fmt::format("did you mean `{}`?", meant));
}

std::string_view rule_level(const Rule& rule) {
  return rule.off_by_default ? "off" : severity_name(rule.severity);
}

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

}  // namespace animbus::cli
