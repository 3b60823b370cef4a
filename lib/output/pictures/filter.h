#pragma once

#include <chrono>
#include <string>
#include <string_view>
#include <vector>

namespace animbus {

struct Filtered {
  enum class Status { done, not_found, failed, too_slow };

  Status status = Status::failed;
  std::string output;
};

/// Runs a program found on PATH, without a shell, on `input`. It is killed once `patience` is
/// spent. Safe from any thread.
Filtered run_filter(std::vector<std::string> command, std::string_view input,
                    std::chrono::milliseconds patience);

}  // namespace animbus
