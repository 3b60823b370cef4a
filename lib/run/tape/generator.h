#pragma once

#include <bit>
#include <span>

#include "run/sim/seeded_chance.h"
#include "run/tape/tape.h"

namespace animbus::tape {

/// The parts of `SeededChance`'s generator. A tape keeps its state a step ahead, so that a branch
/// on a draw need not wait for a multiplication.
struct Generator {
  static constexpr UInt128 kMultiplier = pcg_detail::default_multiplier<UInt128>::multiplier();
  static constexpr UInt128 kIncrement = pcg_detail::default_increment<UInt128>::increment();

  static void seed(std::span<Fixed> memory, const SeededChance& chance) {
    keep_next(memory, std::bit_cast<UInt128>(chance));
  }

  static Fixed draw(std::span<Fixed> memory) {
    const UInt128 state = UInt128{static_cast<std::uint64_t>(memory[Tape::kDrawsHigh])} << 64 |
                          static_cast<std::uint64_t>(memory[Tape::kDrawsLow]);
    keep_next(memory, state);
    return static_cast<Fixed>(pcg_detail::xsl_rr_mixin<std::uint64_t, UInt128>::output(state));
  }

  static void keep_next(std::span<Fixed> memory, UInt128 state) {
    const UInt128 next = state * kMultiplier + kIncrement;
    memory[Tape::kDrawsLow] = static_cast<Fixed>(next);
    memory[Tape::kDrawsHigh] = static_cast<Fixed>(next >> 64);
  }
};

}  // namespace animbus::tape
