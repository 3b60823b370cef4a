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

  static UInt128 state_of(const SeededChance& chance) {
    return after(std::bit_cast<UInt128>(chance));
  }

  static Fixed draw(std::span<Fixed> memory) {
    const UInt128 state = UInt128{static_cast<std::uint64_t>(memory[Tape::kDrawsHigh])} << 64 |
                          static_cast<std::uint64_t>(memory[Tape::kDrawsLow]);
    keep(&memory[Tape::kDrawsLow], after(state));
    return static_cast<Fixed>(pcg_detail::xsl_rr_mixin<std::uint64_t, UInt128>::output(state));
  }

  /// In two words, the low first.
  static void keep(Fixed* words, UInt128 state) {
    words[0] = static_cast<Fixed>(state);
    words[1] = static_cast<Fixed>(state >> 64);
  }

  static UInt128 after(UInt128 state) { return state * kMultiplier + kIncrement; }
};

}  // namespace animbus::tape
