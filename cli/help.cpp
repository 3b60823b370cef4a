#include "help.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.h"
#include "registry.h"

namespace animbus::cli {
namespace {

using HelpRows = std::vector<std::pair<std::string, std::string>>;

std::string help_table(std::string_view heading, const HelpRows& rows, Style style) {
  std::size_t width = 0;
  for (const auto& row : rows) width = std::max(width, row.first.size());
  std::string out = fmt::format("\n{}\n", style.bold(heading));
  for (const auto& [term, meaning] : rows) {
    out += fmt::format("  {}{}  {}\n", style.cyan(term), std::string(width - term.size(), ' '),
                       wrapped_at(width + 4, meaning));
  }
  return out;
}

std::string help_examples(const std::vector<Example>& examples, Style style) {
  if (examples.empty()) return {};
  std::string out = fmt::format("\n{}\n", style.bold("Examples:"));
  for (const Example& example : examples) {
    out += fmt::format("  {}\n      {}\n", style.cyan(example.command),
                       wrapped_at(6, example.meaning));
  }
  return out;
}

}  // namespace

std::string command_synopsis(const Command& command) {
  return std::string(trim(fmt::format("animbus {} [FLAGS] {}", command.name, command.operands)));
}

std::string flag_synopsis(const Flag& flag) {
  const std::string_view brief = short_form(flag);
  return fmt::format("{}{}{}{}{}", brief, brief.empty() ? "" : ", ", flag.name,
                     flag.value.empty() ? "" : " ", flag.value);
}

std::string flag_description(const Flag& flag) {
  std::string text = flag.help;
  if (!flag.choices.empty()) {
    std::vector<std::string> choices = flag.choices;
    choices.front() += " (default)";
    text += ": " + join(choices, ", ");
  }
  if (flag.repeatable && text.find("repeat") == std::string::npos) text += "; may be repeated";
  return text;
}

std::string program_help(Style style) {
  constexpr std::size_t kExamplesShown = 4;
  HelpRows rows;
  std::vector<Example> examples;
  for (const Command& command : commands()) {
    rows.emplace_back(command.name, command.summary);
    if (!command.examples.empty() && examples.size() < kExamplesShown) {
      examples.push_back(command.examples.front());
    }
  }
  const HelpRows flags = {{"-h, --help", "Show this help; after a command, that command's"},
                          {"-V, --version", "Show the version"}};
  return fmt::format("{}\n\n{} animbus COMMAND [FLAGS] ...\n{}{}{}\n{}\n  {}\n", kProgramSummary,
                     style.bold("Usage:"), help_table("Commands:", rows, style),
                     help_table("Flags:", flags, style), help_examples(examples, style),
                     style.bold("Exit status:"), wrapped_at(2, kExitStatusHelp));
}

std::string command_help(const Command& command, Style style) {
  HelpRows flags;
  for (const Flag& flag : command.flags) {
    flags.emplace_back(flag_synopsis(flag), flag_description(flag));
  }
  const std::string operands =
      command.operands.empty()
          ? ""
          : help_table("Arguments:", {{command.operands, command.operands_help}}, style);
  return fmt::format("{}\n\n{} {}\n{}{}{}", wrapped_at(0, command.summary), style.bold("Usage:"),
                     command_synopsis(command), operands, help_table("Flags:", flags, style),
                     help_examples(command.examples, style));
}

}  // namespace animbus::cli
