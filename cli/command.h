#pragma once

#include <string>
#include <vector>

#include "base/failure.h"
#include "project/flag_values.h"

namespace animbus::cli {

struct Flag {
  /// With its dashes: `--runs`.
  std::string name;
  /// What help calls its value: `N`. Empty for a switch.
  std::string value;
  std::string help;
  /// If not empty, the only values allowed; the first is the default.
  std::vector<std::string> choices;
  bool repeatable = false;
};

/// A parsed command line. A flag with choices always has a value.
struct Arguments : FlagValues {
  std::vector<std::string> operands;
};

struct Example {
  std::string command;
  std::string meaning;
};

/// A command as data, from which parsing, help, the man page and completions are all made. Every
/// command also takes `-o` and `--color`.
struct Command {
  std::string name;
  std::string summary;
  /// As in a synopsis: `PATH...`, `FILE`, `OLD NEW` or `[RULE]`.
  std::string operands;
  std::string operands_help;
  std::vector<Flag> flags;
  std::vector<Example> examples;
  /// May throw `Failure`.
  ExitStatus (*run)(const Arguments&) = nullptr;
};

// Each is in the file of its name.
Command describe_lint();
Command describe_sim();
Command describe_solve();
Command describe_tune();
Command describe_trace();
Command describe_merge();
Command describe_sync();
Command describe_diff();
Command describe_export();
Command describe_import();
Command describe_init();
Command describe_server();
Command describe_explain();
Command describe_generate();

}  // namespace animbus::cli
