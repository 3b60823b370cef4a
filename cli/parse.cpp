// The only file that includes CLI11, which is slow to compile. CLI11 sorts the words into flags and
// their values; the checks are ours, so that messages do not change with its version.

#include "parse.h"

#include <fmt/core.h>

#include <CLI/CLI.hpp>
#include <algorithm>

#include "base/failure.h"
#include "base/text.h"
#include "registry.h"

namespace animbus::cli {
namespace {

CLI::Option* declare_flag(CLI::App& app, const Flag& flag) {
  const std::string_view brief = short_form(flag);
  const std::string names = brief.empty() ? flag.name : fmt::format("{},{}", brief, flag.name);
  CLI::Option* option = flag.value.empty() ? app.add_flag(names) : app.add_option(names);
  return option->allow_extra_args(false)->multi_option_policy(CLI::MultiOptionPolicy::TakeAll);
}

[[noreturn]] void refuse_unknown_flag(const Command& command, std::string_view word) {
  const std::string_view name = word.substr(0, word.find('='));
  std::vector<std::string_view> names;
  for (const Flag& flag : command.flags) names.push_back(std::string_view(flag.name).substr(2));
  const std::string_view meant =
      closest_name(name.substr(std::min(name.find_first_not_of('-'), name.size())), names);
  throw Failure(fmt::format("{} has no flag `{}`; {}", command.name, name,
                            meant.empty()
                                ? fmt::format("`animbus {} --help` lists its flags", command.name)
                                : fmt::format("did you mean `--{}`?", meant)));
}

[[noreturn]] void refuse_missing_value(std::string_view typed, const Flag& flag) {
  throw Failure(fmt::format("{0} needs a value: {0} {1}", typed,
                            flag.choices.empty() ? flag.value : join(flag.choices, "|")));
}

std::vector<std::string> operands_among(const Command& command, std::vector<std::string> words) {
  const auto flags_end = std::find(words.begin(), words.end(), "--");
  for (auto word = words.begin(); word != flags_end; ++word) {
    if (word->size() > 1 && word->front() == '-') refuse_unknown_flag(command, *word);
  }
  if (flags_end != words.end()) words.erase(flags_end);
  return words;
}

void check_operand_count(const Command& command, const std::vector<std::string>& operands) {
  std::size_t least = 0;
  std::size_t most = 0;
  for (const std::string_view word : split(command.operands, ' ')) {
    if (word.empty()) continue;
    least += word.starts_with('[') ? 0 : 1;
    ++most;
  }
  const std::string usage =
      std::string(trim(fmt::format("usage: animbus {} {}", command.name, command.operands)));
  if (operands.size() < least) {
    throw Failure(fmt::format("an argument is missing; {}", usage));
  }
  if (operands.size() > most && command.operands.find("...") == std::string::npos) {
    throw Failure(fmt::format("`{}` is one argument too many; {}", operands[most], usage));
  }
}

void check_flag_values(const Flag& flag, const std::vector<std::string>& values) {
  for (const std::string& value : values) {
    if (flag.value.empty() && value != "true") {
      throw Failure(fmt::format("{} takes no value", flag.name));
    }
    if (value.empty()) refuse_missing_value(flag.name, flag);
    if (!flag.choices.empty() && !contains(flag.choices, value)) {
      throw Failure(fmt::format("{} cannot be `{}`; choose one of {}", flag.name, value,
                                join(flag.choices, ", ")));
    }
    if (!flag.repeatable && value != values.front()) {
      throw Failure(fmt::format("{} is given as both `{}` and `{}`; give it once", flag.name,
                                values.front(), value));
    }
  }
}

/// CLI11 would give `--flag=` the next word as its value.
std::vector<std::string> with_empty_values(const std::vector<std::string>& words) {
  std::vector<std::string> spelt;
  bool flags_ended = false;
  for (const std::string& word : words) {
    flags_ended = flags_ended || word == "--";
    if (!flags_ended && word.starts_with("--") && word.find('=') == word.size() - 1) {
      spelt.insert(spelt.end(), {word.substr(0, word.size() - 1), ""});
    } else {
      spelt.push_back(word);
    }
  }
  return spelt;
}

const Flag* flag_spelt(const Command& command, std::string_view word) {
  const auto found = std::ranges::find_if(command.flags, [&](const Flag& flag) {
    return word == flag.name || (!word.empty() && word == short_form(flag));
  });
  return found != command.flags.end() ? &*found : nullptr;
}

/// CLI11 would take the next flag for the value, so that `-o --strict` wrote a file of that name.
void check_values_follow(const Command& command, const std::vector<std::string>& words) {
  for (auto word = words.begin(); word != words.end() && *word != "--"; ++word) {
    const Flag* flag = flag_spelt(command, *word);
    if (flag == nullptr || flag->value.empty()) continue;
    const std::string& typed = *word++;
    if (word == words.end() || flag_spelt(command, word->substr(0, word->find('='))) != nullptr) {
      refuse_missing_value(typed, *flag);
    }
  }
}

void sort_words(CLI::App& app, const std::vector<std::string>& words) {
  std::vector<std::string> reversed = with_empty_values(words);
  std::reverse(reversed.begin(), reversed.end());
  try {
    app.parse(reversed);
  } catch (const CLI::ParseError& error) {
    throw Failure(error.what());
  }
}

}  // namespace

Arguments parse_arguments(const Command& command, const std::vector<std::string>& words) {
  CLI::App app;
  app.set_help_flag();
  app.allow_extras();
  std::vector<const CLI::Option*> options;
  options.reserve(command.flags.size());
  for (const Flag& flag : command.flags) options.push_back(declare_flag(app, flag));
  check_values_follow(command, words);
  sort_words(app, words);

  Arguments arguments;
  for (std::size_t i = 0; i < options.size(); ++i) {
    const Flag& flag = command.flags[i];
    if (options[i]->count() > 0) {
      arguments.values[flag.name] = options[i]->results();
    } else if (!flag.choices.empty()) {
      arguments.values[flag.name] = {flag.choices.front()};
    }
  }
  if (arguments.has("--help")) return arguments;

  arguments.operands = operands_among(command, app.remaining());
  for (const Flag& flag : command.flags) check_flag_values(flag, arguments.all(flag.name));
  check_operand_count(command, arguments.operands);
  return arguments;
}

}  // namespace animbus::cli
