#include "registry.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "base/failure.h"
#include "base/text.h"

namespace animbus::cli {
namespace {

constexpr std::array<std::string_view, 10> kManualOrder = {
    "lint", "sim", "solve", "trace", "merge", "sync", "diff", "export", "import", "explain"};

std::vector<Command (*)()>& registered_descriptions() {
  static std::vector<Command (*)()> descriptions;
  return descriptions;
}

std::vector<Flag> common_flags() {
  return {{"--output", "FILE", "Write the results to FILE, once they are complete"},
          {"--color", "WHEN", "When to use colour", {"auto", "always", "never"}},
          {"--help", "", "Show the command's help"}};
}

/// Help shows these texts as labels, and builds sentences of its own from them.
void drop_full_stops(Command& command) {
  const auto drop = [](std::string& text) {
    if (text.ends_with('.') && !text.ends_with("..")) text.pop_back();
  };
  drop(command.summary);
  drop(command.operands_help);
  for (Flag& flag : command.flags) drop(flag.help);
  for (Example& example : command.examples) drop(example.meaning);
}

std::vector<Command> describe_commands() {
  std::vector<Command> all;
  for (const auto describe : registered_descriptions()) {
    Command& command = all.emplace_back(describe());
    drop_full_stops(command);
    for (Flag& flag : common_flags()) command.flags.push_back(std::move(flag));
  }
  const auto rank = [](const Command& command) {
    return std::pair(std::find(kManualOrder.begin(), kManualOrder.end(), command.name),
                     std::string_view(command.name));
  };
  std::sort(all.begin(), all.end(),
            [&](const Command& a, const Command& b) { return rank(a) < rank(b); });
  return all;
}

}  // namespace

Registration::Registration(Command (*describe)()) { registered_descriptions().push_back(describe); }

std::string_view program_version() { return ANIMBUS_VERSION; }

const std::vector<Command>& commands() {
  static const std::vector<Command> all = describe_commands();
  return all;
}

const Command& command_named(std::string_view name) {
  std::vector<std::string_view> names;
  for (const Command& command : commands()) {
    if (command.name == name) return command;
    names.push_back(command.name);
  }
  throw Failure(fmt::format("there is no command `{}`; {}", name,
                            guess_or(name, names, "`animbus --help` lists the commands")));
}

bool is_common(const Flag& flag) {
  const std::vector<Flag> common = common_flags();
  return std::any_of(common.begin(), common.end(),
                     [&](const Flag& each) { return each.name == flag.name; });
}

std::string_view short_form(const Flag& flag) {
  if (flag.name == "--output") return "-o";
  return flag.name == "--help" ? "-h" : "";
}

}  // namespace animbus::cli
