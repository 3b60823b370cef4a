#include <fmt/core.h>

#include "base/text.h"
#include "generate.h"
#include "help.h"
#include "registry.h"

namespace animbus::cli {
namespace {

/// A line of text in which nothing is a request to roff, and dashes and quotes can be pasted.
std::string roff_text(std::string_view text) {
  std::string out = text.starts_with('.') ? "\\&" : "";
  for (const char letter : text) {
    switch (letter) {
      case '\\': out += "\\e"; break;
      case '-': out += "\\-"; break;
      case '\'': out += "\\(aq"; break;
      case '"': out += "\\(dq"; break;
      case '`': out += "\\(ga"; break;
      default: out += letter;
    }
  }
  return out;
}

std::string roff_item(std::string_view term, std::string_view meaning) {
  return fmt::format(".TP\n\\fB{}\\fR\n{}\n", roff_text(term), roff_text(meaning));
}

std::string roff_flags(const Command& command, bool common) {
  std::string out;
  for (const Flag& flag : command.flags) {
    if (is_common(flag) == common) out += roff_item(flag_synopsis(flag), flag_description(flag));
  }
  return out;
}

std::string roff_command(const Command& command) {
  std::string out = fmt::format(".SS {}\n{}.\n", roff_text(command_synopsis(command)),
                                roff_text(command.summary));
  if (!command.operands.empty()) out += roff_item(command.operands, command.operands_help);
  out += roff_flags(command, false);
  if (!command.examples.empty()) out += ".PP\nExamples:\n";
  for (const Example& example : command.examples)
    out += roff_item(example.command, example.meaning);
  return out;
}

}  // namespace

std::string manual_page() {
  std::string out = fmt::format(
      ".TH ANIMBUS 1 \"\" \"animbus {}\" \"User Commands\"\n.nh\n.ad l\n"
      ".SH NAME\nanimbus \\- {}\n"
      ".SH SYNOPSIS\n\\fBanimbus\\fR \\fICOMMAND\\fR [\\fIFLAGS\\fR] ...\n.br\n"
      "\\fBanimbus \\-\\-version\\fR\n"
      ".SH DESCRIPTION\nanimbus reads animation scenes written in YAML, and Unity animator "
      "controllers.\nResults go to standard output; progress and messages go to standard error.\n"
      ".PP\nEvery command takes these flags:\n{}.SH COMMANDS\n",
      program_version(), ascii_lower(kProgramSummary), roff_flags(commands().front(), true));
  for (const Command& command : commands()) out += roff_command(command);
  return out + ".SH ENVIRONMENT\n" +
         roff_item("NO_COLOR", "Unless empty, turns colour off; --color always overrides it.") +
         ".SH FILES\n" +
         roff_item(".animbus.yaml",
                   "Settings for the scenes in its folder and below: exclude, ignore, enable and "
                   "strict.") +
         roff_item("PREFIX/share/animbus", "Sample scenes and JSON Schemas.") +
         roff_item("PREFIX/share/doc/animbus", "The full manual, with the scene format.") +
         fmt::format(".SH EXIT STATUS\n{}\n", kExitStatusHelp);
}

}  // namespace animbus::cli
