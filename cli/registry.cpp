#include "registry.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/failure.h"
#include "base/text.h"

namespace animbus::cli {
namespace {

std::vector<Flag> common_flags() {
  return {{"--output", "FILE", "Write the results to FILE, once they are complete"},
          {"--color", "WHEN", "When to use colour", {"auto", "always", "never"}},
          {"--help", "", "Show the command's help"}};
}

std::vector<Command> describe_commands() {
  std::vector<Command> all = {describe_lint(),    describe_sim(),     describe_solve(),
                              describe_tune(),    describe_trace(),   describe_merge(),
                              describe_sync(),    describe_diff(),    describe_export(),
                              describe_import(),  describe_init(),    describe_server(),
                              describe_explain(), describe_generate()};
  for (Command& command : all) append(command.flags, common_flags());
  return all;
}

}  // namespace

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
  return std::ranges::any_of(common, [&](const Flag& each) { return each.name == flag.name; });
}

std::string_view short_form(const Flag& flag) {
  if (flag.name == "--output") return "-o";
  return flag.name == "--help" ? "-h" : "";
}

}  // namespace animbus::cli
