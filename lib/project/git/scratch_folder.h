#pragma once

#include <csignal>
#include <string>

namespace animbus {

/// A temporary folder. While it exists, this thread and those that it starts hold back the signals
/// that would leave the folder behind.
class ScratchFolder {
 public:
  /// Throws `Failure`.
  ScratchFolder();
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder();

  /// Absolute, and without links.
  const std::string& path() const { return path_; }

 private:
  std::string path_;
  sigset_t outer_signals_{};
};

}  // namespace animbus
