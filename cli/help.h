#pragma once

#include <string>

#include "base/style.h"
#include "command.h"

namespace animbus::cli {

inline constexpr std::string_view kExitStatusHelp =
    "0 if all is well; 1 if a scene has an error, a check failed or a run faulted; 2 if the tool "
    "could not do its job.";

std::string program_help(Style style);
std::string command_help(const Command& command, Style style);
/// `animbus lint [FLAGS] PATH...`.
std::string command_synopsis(const Command& command);

/// `-o, --output FILE`.
std::string flag_synopsis(const Flag& flag);
/// A flag's help, with its choices and whether it may be repeated.
std::string flag_description(const Flag& flag);

}  // namespace animbus::cli
