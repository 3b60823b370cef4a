#include <unistd.h>

#include "command.h"
#include "console.h"
#include "server/language_server.h"

namespace animbus::cli {
namespace {

ExitStatus run_server(const Arguments& arguments) {
  if (arguments.has("--output"))
    throw Failure("the server answers on standard output, so it takes no -o");
  if (isatty(STDIN_FILENO) != 0)
    print_note("waiting for an editor, which starts this command itself; Ctrl-D ends it");
  return serve_editor();
}

}  // namespace

Command describe_server() {
  return {.name = "server",
          .summary = "Serve an editor: findings as you type, completion, hover and rename",
          .flags = {{"--stdio", "", "Talk on standard input and output, as it does anyway"}},
          .examples = {{"animbus server", "What an editor with the Language Server Protocol runs"}},
          .run = run_server};
}

}  // namespace animbus::cli
