#pragma once

#include <atomic>
#include <chrono>
#include <cstdint>

namespace animbus::cli {

/// Says once, early, that a job will take many minutes, and how many runs would not. With a random
/// player and dozens of layers, the usual number of runs can take an hour.
class LongWait {
 public:
  explicit LongWait(std::uint64_t runs) : runs_(runs) {}

  /// Cheap, and safe from any thread. `done` is in 0..1.
  void update(double done);

 private:
  using Clock = std::chrono::steady_clock;

  std::uint64_t runs_;
  Clock::time_point start_ = Clock::now();
  std::atomic<bool> is_said_ = false;
};

}  // namespace animbus::cli
