#include <fmt/core.h>

#include "base/text.h"
#include "generate.h"
#include "lint/rules.h"
#include "registry.h"

namespace animbus::cli {
namespace {

/// What may be typed for a flag's value or an operand.
struct Candidates {
  /// With spaces between.
  std::string words;
  bool files = false;
};

Candidates candidates_for(std::string_view placeholder, std::vector<std::string> words = {}) {
  if (placeholder == "WHAT") words.assign(kGeneratedKinds.begin(), kGeneratedKinds.end());
  if (placeholder == "RULE" || placeholder == "[RULE]") {
    for (const Rule* rule : all_rules()) words.emplace_back(rule->name);
  }
  const bool files = placeholder == "FILE" || placeholder == "PATH" || placeholder == "DIR" ||
                     placeholder == "FOLDER";
  return {join(words, " "), files};
}

Candidates value_candidates(const Flag& flag) {
  return flag.choices.empty() ? candidates_for(flag.value) : Candidates{join(flag.choices, " ")};
}

Candidates operand_candidates(const Command& command) {
  Candidates candidates = candidates_for(command.operands);
  candidates.files = candidates.words.empty() && !command.operands.empty();
  return candidates;
}

std::string flag_names(const Flag& flag, std::string_view separator) {
  const std::string_view brief = short_form(flag);
  return brief.empty() ? flag.name : fmt::format("{}{}{}", brief, separator, flag.name);
}

std::string bash_reply(const Candidates& candidates) {
  return candidates.files ? "files=1" : "words=" + shell_quoted(candidates.words);
}

std::string bash_case(const Command& command) {
  std::string cases;
  std::vector<std::string> names;
  for (const Flag& flag : command.flags) {
    names.push_back(flag_names(flag, " "));
    if (flag.value.empty()) continue;
    cases += fmt::format("        {}) {} ;;\n", flag_names(flag, "|"),
                         bash_reply(value_candidates(flag)));
  }
  return fmt::format(
      "    {})\n      case $previous in\n{}"
      "        *) if [[ $current == -* ]]; then words={}; else {}; fi ;;\n      esac ;;\n",
      command.name, cases, shell_quoted(join(names, " ")), bash_reply(operand_candidates(command)));
}

std::string zsh_action(const Candidates& candidates) {
  if (candidates.files) return "_files";
  return candidates.words.empty() ? " " : "(" + candidates.words + ")";
}

std::string zsh_escaped(std::string_view text) {
  std::string out;
  for (const char letter : text) {
    if (std::string_view("\\[]:").find(letter) != std::string_view::npos) out += '\\';
    out += letter;
  }
  return out;
}

std::string zsh_case(const Command& command) {
  std::string out = fmt::format("    {}) _arguments -S", command.name);
  for (const Flag& flag : command.flags) {
    const std::string value = flag.value.empty() ? ""
                                                 : fmt::format(":{}:{}", zsh_escaped(flag.value),
                                                               zsh_action(value_candidates(flag)));
    const std::string names = flag_names(flag, " ");
    for (const std::string_view name : split(names, ' ')) {
      const bool takes_equals = !value.empty() && name == flag.name;
      out += " \\\n      " +
             shell_quoted(fmt::format("{}{}{}[{}]{}", flag.repeatable ? "*" : "", name,
                                      takes_equals ? "=" : "", zsh_escaped(flag.help), value));
    }
  }
  const std::string operands = "*:argument:" + zsh_action(operand_candidates(command));
  return fmt::format("{} \\\n      {} ;;\n", out, shell_quoted(operands));
}

std::string fish_quoted(std::string_view text) {
  return "'" + replace_all(replace_all(text, "\\", "\\\\"), "'", "\\'") + "'";
}

std::string fish_action(const Candidates& candidates) {
  if (candidates.files) return " -F";
  return candidates.words.empty() ? " -f" : " -f -a " + fish_quoted(candidates.words);
}

std::string fish_lines(const Command& command) {
  std::string out = fmt::format("complete -c animbus -n __fish_use_subcommand -f -a {} -d {}\n",
                                command.name, fish_quoted(command.summary));
  const std::string start = fmt::format("complete -c animbus -n '__animbus_in {}'", command.name);
  // Files are the default, and forcing them would offer them for every flag too.
  if (const Candidates operands = operand_candidates(command); !operands.files) {
    out += start + fish_action(operands) + "\n";
  }
  for (const Flag& flag : command.flags) {
    out += fmt::format("{} -l {}", start, flag.name.substr(2));
    if (!short_form(flag).empty()) out += fmt::format(" -s {}", short_form(flag).substr(1));
    if (!flag.value.empty()) out += " -r" + fish_action(value_candidates(flag));
    out += fmt::format(" -d {}\n", fish_quoted(flag.help));
  }
  return out;
}

}  // namespace

std::string bash_completions() {
  std::string names;
  std::string cases;
  for (const Command& command : commands()) {
    names += command.name + " ";
    cases += bash_case(command);
  }
  return fmt::format(R"bash(# shellcheck shell=bash
_animbus() {{
  local current=${{COMP_WORDS[COMP_CWORD]}} previous=${{COMP_WORDS[COMP_CWORD - 1]}}
  local command=${{COMP_WORDS[1]}} words='' files=''
  ((COMP_CWORD > 1)) || command=''
  # Bash splits --flag=value into three words.
  if [[ $current == = ]]; then
    current=''
  elif [[ $previous == = ]]; then
    previous=${{COMP_WORDS[COMP_CWORD - 2]}}
  fi
  case $command in
{}    *) words='{}--help --version' ;;
  esac
  mapfile -t COMPREPLY < <(compgen -W "$words" -- "$current")
  if [[ $files ]]; then compopt -o default; fi
}}
complete -F _animbus animbus
)bash",
                     cases, names);
}

std::string zsh_completions() {
  std::string names;
  std::string cases;
  for (const Command& command : commands()) {
    names += "\n      " + shell_quoted(command.name + ":" + command.summary);
    cases += zsh_case(command);
  }
  return fmt::format(R"zsh(#compdef animbus
_animbus() {{
  if ((CURRENT == 2)); then
    local -a names=({})
    _describe command names
    _arguments '--help[Show the help]' '--version[Show the version]'
    return 0
  fi
  shift words
  ((CURRENT--))
  case $words[1] in
{}  esac
}}
if [[ $funcstack[1] == _animbus ]]; then _animbus "$@"; else compdef _animbus animbus; fi
)zsh",
                     names, cases);
}

std::string fish_completions() {
  std::string out =
      "function __animbus_in\n"
      "    set -l words (commandline -opc)\n"
      "    test \"$words[2]\" = $argv[1]\n"
      "end\n"
      "complete -c animbus -n __fish_use_subcommand -l help -d 'Show the help'\n"
      "complete -c animbus -n __fish_use_subcommand -l version -d 'Show the version'\n";
  for (const Command& command : commands()) out += fish_lines(command);
  return out;
}

}  // namespace animbus::cli
