#include "base/filter.h"

#include <poll.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <thread>
#include <utility>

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
    if (error_socket_ >= 0) close(error_socket_);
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

    const int data_end = connect(socket_);
    const int error_end = data_end < 0 ? -1 : connect(error_socket_);
    const int error = error_end < 0 ? errno : spawn(words, data_end, error_end);
    for (const int end : {data_end, error_end}) {
      if (end >= 0) close(end);
    }
    if (error != 0) pid_ = 0;
    return error;
  }

  /// Until the program closes its output, or the deadline.
  void exchange(std::string_view input, Deadline deadline, const Sink& sink, Filtered& heard) {
    constexpr std::size_t kMostOutput = std::size_t{64} << 20;
    std::vector<char> block(1 << 16);
    for (int left = 0;
         (left = milliseconds_until(deadline)) > 0 && heard.output.size() < kMostOutput;) {
      if (input.empty()) shutdown(socket_, SHUT_WR);
      std::array<pollfd, 2> ready = {
          {{socket_, static_cast<short>(input.empty() ? POLLIN : POLLIN | POLLOUT), 0},
           {error_socket_, POLLIN, 0}}};
      if (poll(ready.data(), ready.size(), left) <= 0) continue;
      if ((ready[0].revents & POLLOUT) != 0) {
        const ssize_t sent = send(socket_, input.data(), input.size(), MSG_NOSIGNAL | MSG_DONTWAIT);
        if (sent >= 0 || errno != EAGAIN) input.remove_prefix(sent >= 0 ? sent : input.size());
      }
      if (ready[1].revents != 0) read_errors(heard.errors);
      const ssize_t got = recv(socket_, block.data(), block.size(), MSG_DONTWAIT);
      if (got == 0 || (got < 0 && errno != EAGAIN && errno != EINTR)) break;
      if (got > 0 && sink) sink({block.data(), static_cast<std::size_t>(got)});
      if (got > 0 && !sink) heard.output.append(block.data(), got);
    }
    read_errors(heard.errors);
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
  /// Sets `ours` to one end of a new pair of sockets. Returns the other, or -1.
  static int connect(int& ours) {
    std::array<int, 2> ends{};
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) return -1;
    ours = ends[0];
    return ends[1];
  }

  int spawn(const std::vector<char*>& words, int data_end, int error_end) {
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, data_end, STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, data_end, STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, error_end, STDERR_FILENO);
    // A signal that we hold back must still stop the program.
    sigset_t none;
    sigemptyset(&none);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, &none);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
    const int error = posix_spawnp(&pid_, words[0], &actions, &attributes, words.data(), environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    return error;
  }

  void read_errors(std::string& errors) {
    std::array<char, 1 << 12> block{};
    const ssize_t got = recv(error_socket_, block.data(), block.size(), MSG_DONTWAIT);
    if (got > 0 && errors.size() < block.size()) errors.append(block.data(), got);
    if (got == 0) close(std::exchange(error_socket_, -1));
  }

  int socket_ = -1;
  int error_socket_ = -1;
  pid_t pid_ = 0;
};

}  // namespace

Filtered run_filter(std::vector<std::string> command, std::string_view input,
                    std::chrono::milliseconds patience, const Sink& sink) {
  const Deadline deadline = std::chrono::steady_clock::now() + patience;
  Child child;
  if (const int error = child.start(command); error != 0) {
    const bool is_absent = error == ENOENT || error == EACCES || error == ENOTDIR;
    return {is_absent ? Filtered::Status::not_found : Filtered::Status::failed};
  }
  Filtered heard;
  child.exchange(input, deadline, sink, heard);
  heard.status = child.wait(deadline);
  return heard;
}

}  // namespace animbus
