#include "project/git/scratch_folder.h"

#include <fmt/core.h>

#include <cerrno>
#include <cstdlib>
#include <filesystem>

#include "base/failure.h"
#include "project/paths.h"

namespace animbus {

ScratchFolder::ScratchFolder() {
  const auto refusal = [](std::error_code error) {
    return Failure(fmt::format("cannot make a temporary folder: {}; set TMPDIR to a place for one",
                               error.message()));
  };
  std::error_code error;
  path_ = absolute_path(std::filesystem::temp_directory_path(error) / "animbus-XXXXXX");
  if (error) throw refusal(error);
  sigset_t fatal;
  sigemptyset(&fatal);
  for (const int signal : {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGPIPE}) sigaddset(&fatal, signal);
  pthread_sigmask(SIG_BLOCK, &fatal, &outer_signals_);
  if (mkdtemp(path_.data()) != nullptr) return;
  error.assign(errno, std::generic_category());
  pthread_sigmask(SIG_SETMASK, &outer_signals_, nullptr);
  throw refusal(error);
}

ScratchFolder::~ScratchFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
  pthread_sigmask(SIG_SETMASK, &outer_signals_, nullptr);
}

}  // namespace animbus
