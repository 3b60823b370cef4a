#pragma once

#include <stdexcept>

namespace animbus {

/// Ordered, so that `std::max` gives the status of several jobs.
enum class ExitStatus { ok = 0, findings = 1, failure = 2 };

/// The tool cannot do its job: a bad flag, an unreadable path, a limit, a failed write. The
/// message names the cause and the remedy, and the program exits with status 2.
class Failure : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace animbus
