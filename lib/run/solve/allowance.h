#pragma once

#include <cstdint>
#include <exception>

namespace animbus::exact {

/// Some part of the work does not fit. Whoever knows the cause words the message, or does without.
struct OverBudget : std::exception {
  enum class Kind { memory, work };

  explicit OverBudget(Kind which) : kind(which) {}
  Kind kind;
};

/// The work fits the limit on memory, but not beside the other studies that are being solved.
struct Crowded : std::exception {};

/// What a study may still use. It counts what the algorithms ask for, and not what the machine
/// reports, so that a scene fits on every machine or on none. A copy serves for passing work.
struct Allowance {
  std::uint64_t memory_limit = UINT64_MAX;
  std::uint64_t memory_share = UINT64_MAX;
  std::uint64_t memory_held = 0;
  /// In multiplications of the dense elimination. Other steps count as several.
  double operations = 1e18;

  std::uint64_t memory_left() const { return memory_limit - memory_held; }

  /// Throws unless that much more would fit.
  void require(std::uint64_t bytes) const {
    if (bytes > memory_left()) throw OverBudget(OverBudget::Kind::memory);
    if (memory_held + bytes > memory_share) throw Crowded();
  }
  void hold(std::uint64_t bytes) {
    require(bytes);
    memory_held += bytes;
  }
  void spend(double count) {
    operations -= count;
    if (operations < 0) throw OverBudget(OverBudget::Kind::work);
  }
};

/// What following one arc of a sparse graph costs, in `Allowance::operations`.
inline constexpr double kArcCost = 20;

}  // namespace animbus::exact
