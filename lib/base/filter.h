#pragma once

#include <chrono>
#include <string>
#include <string_view>
#include <vector>

#include "base/text.h"

namespace animbus {

struct Filtered {
  enum class Status { done, not_found, failed, too_slow };

  Status status = Status::failed;
  std::string output;
  /// The beginning of its standard error.
  std::string errors;
};

/// Runs a program found on PATH, without a shell, on `input`. It is killed once `patience` is
/// spent. With a `sink`, the output goes there as it comes, and may be of any size. Safe from any
/// thread.
Filtered run_filter(std::vector<std::string> command, std::string_view input,
                    std::chrono::milliseconds patience, const Sink& sink = {});

}  // namespace animbus
