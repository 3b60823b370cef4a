#include "generate.h"

#include <fmt/core.h>

#include "base/failure.h"
#include "console.h"

namespace animbus::cli {
namespace {

std::string generated_file(const std::string& kind) {
  if (kind == "man") return manual_page();
  if (kind == "bash") return bash_completions();
  if (kind == "zsh") return zsh_completions();
  if (kind == "fish") return fish_completions();
  throw Failure(fmt::format("cannot generate `{}`; choose one of man, bash, zsh, fish", kind));
}

ExitStatus run_generate(const Arguments& arguments) {
  const std::string text = generated_file(arguments.operands.front());
  Output output(arguments);
  output.write(text);
  output.finish();
  return ExitStatus::ok;
}

}  // namespace

Command describe_generate() {
  return {.name = "generate",
          .summary = "Print the manual page, or completions for a shell",
          .operands = "WHAT",
          .operands_help = "man, bash, zsh or fish",
          .examples = {{"source <(animbus generate bash)", "Complete commands in this shell"},
                       {"animbus generate man | man -l -", "Read the manual without installing"}},
          .run = run_generate};
}

}  // namespace animbus::cli
