#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "run/tape/tape.h"

namespace animbus::tape {

/// What plays of a tape have done.
struct Profile {
  explicit Profile(const Tape& tape) : uses(tape.ops.size()), yeses(tape.ops.size()) {}

  /// By op; the second is for branches.
  std::vector<std::uint64_t> uses;
  std::vector<std::uint64_t> yeses;
  std::uint64_t all_uses = 0;
};

/// Interprets a tape. `memory` began as a copy of the tape's.
void play(const Tape& tape, std::span<Fixed> memory);
void play(const Tape& tape, std::span<Fixed> memory, Profile& profile);

}  // namespace animbus::tape
