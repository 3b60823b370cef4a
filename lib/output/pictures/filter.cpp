#include "output/pictures/filter.h"

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <thread>

namespace animbus {
namespace {

using Deadline = std::chrono::steady_clock::time_point;

int milliseconds_until(Deadline deadline) {
  const auto left = deadline - std::chrono::steady_clock::now();
  return static_cast<int>(std::chrono::ceil<std::chrono::milliseconds>(left).count());
}

/// A program whose standard input and output are one socket. Unlike a pipe, that can be written to
/// without the risk of a SIGPIPE.
class Child {
 public:
  Child() = default;
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;

  ~Child() {
    if (socket_ >= 0) close(socket_);
    if (pid_ <= 0) return;
    kill(pid_, SIGKILL);
    while (waitpid(pid_, nullptr, 0) < 0 && errno == EINTR) {
    }
  }

  /// 0, or the number of the error.
  int start(std::vector<std::string>& command) {
    std::vector<char*> words;
    words.reserve(command.size() + 1);
    for (std::string& word : command) words.push_back(word.data());
    words.push_back(nullptr);

    std::array<int, 2> ends{};
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) return errno;
    socket_ = ends[0];
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
    posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
    const int error = posix_spawnp(&pid_, words[0], &actions, nullptr, words.data(), environ);
    posix_spawn_file_actions_destroy(&actions);
    close(ends[1]);
    if (error != 0) pid_ = 0;
    return error;
  }

  /// Until the program closes its output, or the deadline.
  std::string exchange(std::string_view input, Deadline deadline) const {
    constexpr std::size_t kMostOutput = std::size_t{64} << 20;
    std::string output;
    std::array<char, 1 << 14> block{};
    for (int left = 0; (left = milliseconds_until(deadline)) > 0 && output.size() < kMostOutput;) {
      if (input.empty()) shutdown(socket_, SHUT_WR);
      pollfd ready{socket_, static_cast<short>(input.empty() ? POLLIN : POLLIN | POLLOUT), 0};
      if (poll(&ready, 1, left) <= 0) continue;
      if ((ready.revents & POLLOUT) != 0) {
        const ssize_t sent = send(socket_, input.data(), input.size(), MSG_NOSIGNAL | MSG_DONTWAIT);
        if (sent >= 0 || errno != EAGAIN) input.remove_prefix(sent >= 0 ? sent : input.size());
      }
      const ssize_t got = recv(socket_, block.data(), block.size(), MSG_DONTWAIT);
      if (got == 0 || (got < 0 && errno != EAGAIN && errno != EINTR)) break;
      if (got > 0) output.append(block.data(), got);
    }
    return output;
  }

  Filtered::Status wait(Deadline deadline) {
    int status = 0;
    while (waitpid(pid_, &status, WNOHANG) == 0) {
      if (milliseconds_until(deadline) <= 0) return Filtered::Status::too_slow;
      std::this_thread::sleep_for(std::chrono::milliseconds(1));
    }
    pid_ = 0;
    return status == 0 ? Filtered::Status::done : Filtered::Status::failed;
  }

 private:
  int socket_ = -1;
  pid_t pid_ = 0;
};

}  // namespace

Filtered run_filter(std::vector<std::string> command, std::string_view input,
                    std::chrono::milliseconds patience) {
  const Deadline deadline = std::chrono::steady_clock::now() + patience;
  Child child;
  if (const int error = child.start(command); error != 0) {
    const bool is_absent = error == ENOENT || error == EACCES || error == ENOTDIR;
    return {is_absent ? Filtered::Status::not_found : Filtered::Status::failed};
  }
  std::string output = child.exchange(input, deadline);
  return {child.wait(deadline), std::move(output)};
}

}  // namespace animbus
