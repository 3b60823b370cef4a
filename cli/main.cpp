#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <new>

#include "base/failure.h"
#include "base/text.h"
#include "console.h"
#include "help.h"
#include "parse.h"
#include "registry.h"
#include "terminal.h"

namespace animbus::cli {
namespace {

using Words = std::vector<std::string>;

ExitStatus show_text(std::string_view text) {
  Output output(Arguments{});
  output.write(text);
  output.finish();
  return ExitStatus::ok;
}

ExitStatus show_help(const Command* command) {
  const Style style = Output(Arguments{}).style();
  return show_text(command != nullptr ? command_help(*command, style) : program_help(style));
}

/// The flags that every command takes may also stand before its name.
Words::iterator find_command_name(Words& words) {
  auto word = words.begin();
  while (word != words.end() && word->starts_with('-')) {
    const bool has_value = *word == "-o" || *word == "--output" || *word == "--color";
    word += has_value && word + 1 != words.end() ? 2 : 1;
  }
  return word;
}

ExitStatus run_without_command(const Words& words) {
  if (words.empty()) {
    write_to_stderr(program_help(stderr_style()));
    return ExitStatus::failure;
  }
  const auto given = [&](std::string_view flag) { return contains(words, flag); };
  if (given("--help") || given("-h")) return show_help(nullptr);
  if (given("--version") || given("-V"))
    return show_text(fmt::format("animbus {}\n", program_version()));
  throw Failure(
      fmt::format("`{}` is not a command; `animbus --help` lists the commands", words.front()));
}

ExitStatus run_program(Words words) {
  const auto name = find_command_name(words);
  if (name == words.end()) return run_without_command(words);
  if (*name == "help")
    return show_help(name + 1 != words.end() ? &command_named(name[1]) : nullptr);

  if (name->find_first_of("./") != std::string::npos) {
    throw Failure(
        fmt::format("a command comes first, as in `animbus lint {}`", shell_quoted(*name)));
  }
  const Command& command = command_named(*name);
  words.erase(name);
  const Arguments arguments = parse_arguments(command, words);
  choose_colour(*arguments.text("--color"));
  return arguments.has("--help") ? show_help(&command) : command.run(arguments);
}

/// Otherwise the first file opened would take a closed stream's number, and with it the messages.
/// Each is opened the wrong way round, so that using it still fails.
void occupy_closed_streams() {
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    if (fcntl(stream, F_GETFD) < 0) open("/dev/null", stream == STDIN_FILENO ? O_WRONLY : O_RDONLY);
  }
}

}  // namespace
}  // namespace animbus::cli

int main(int argc, char** argv) {
  namespace cli = animbus::cli;
  cli::occupy_closed_streams();
  // A file size limit then fails the write, which is reported like a full disk.
  std::signal(SIGXFSZ, SIG_IGN);
  try {
    return static_cast<int>(cli::run_program({argv + std::min(argc, 1), argv + argc}));
  } catch (const animbus::Failure& failure) {
    cli::print_error(failure.what());
  } catch (const std::bad_alloc&) {
    cli::print_error("out of memory; try fewer --jobs or a smaller scene");
  } catch (const std::exception& error) {
    cli::print_error(fmt::format("internal error, which is a bug in animbus: {}", error.what()));
  }
  return static_cast<int>(animbus::ExitStatus::failure);
}
