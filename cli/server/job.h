#pragma once

#include <sys/types.h>

#include <functional>
#include <optional>
#include <string>

#include "base/text.h"
#include "server/frames.h"

namespace animbus::cli {

/// Work in a process of its own. So it sees the texts as they are when it starts, can be stopped at
/// any moment, and takes nothing with it should it crash.
class Job {
 public:
  /// `work` is given the way to send `reports`, and must not throw. Throws `Failure`.
  explicit Job(const std::function<void(const Sink& report)>& work);
  Job(const Job&) = delete;
  Job& operator=(const Job&) = delete;
  /// Stops it.
  ~Job();

  FrameReader& reports() { return *reports_; }
  /// Why its reports have ended too soon.
  std::string mishap();

 private:
  pid_t process_ = 0;
  std::optional<FrameReader> reports_;
};

}  // namespace animbus::cli
