#include "server/job.h"

#include <fmt/core.h>
#include <sys/wait.h>
#include <unistd.h>

#ifdef __linux__
#include <sys/prctl.h>
#endif

#include <array>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstring>
#include <utility>

#include "base/failure.h"

namespace animbus::cli {
namespace {

[[noreturn]] void work_and_exit(const std::function<void(const Sink&)>& work, int to_parent) {
#ifdef __linux__
  prctl(PR_SET_PDEATHSIG, SIGKILL);
#endif
  // The editor must see the server's end, whatever becomes of this process.
  dup2(to_parent, STDOUT_FILENO);
  work([](std::string_view body) {
    const std::string frame = framed(body);
    std::fwrite(frame.data(), 1, frame.size(), stdout);
    if (std::fflush(stdout) != 0) _exit(1);
  });
  _exit(0);
}

}  // namespace

Job::Job(const std::function<void(const Sink& report)>& work) {
  std::array<int, 2> ends = {-1, -1};
  process_ = pipe(ends.data()) == 0 ? fork() : -1;
  const int error = errno;
  if (process_ <= 0) close(ends[0]);
  if (process_ == 0) work_and_exit(work, ends[1]);
  close(ends[1]);
  if (process_ < 0) throw Failure(fmt::format("cannot start a process: {}", std::strerror(error)));
  reports_.emplace(ends[0]);
}

Job::~Job() {
  if (process_ > 0 && kill(process_, SIGKILL) == 0) waitpid(process_, nullptr, 0);
  close(reports_->descriptor);
}

std::string Job::mishap() {
  int status = 0;
  if (process_ > 0) waitpid(std::exchange(process_, 0), &status, 0);
  if (WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL)
    return "the analysis was killed, perhaps for want of memory";
  return "the analysis crashed, which is a bug in animbus";
}

}  // namespace animbus::cli
