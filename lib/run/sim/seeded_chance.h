#pragma once

#include <algorithm>
#include <cstdint>
#include <pcg_random.hpp>
#include <span>

#include "engine/policies.h"

namespace animbus {

/// The SplitMix64 step.
constexpr std::uint64_t mix(std::uint64_t x) {
  x += 0x9E3779B97F4A7C15;
  x = (x ^ (x >> 30)) * 0xBF58476D1CE4E5B9;
  x = (x ^ (x >> 27)) * 0x94D049BB133111EB;
  return x ^ (x >> 31);
}

/// The draws of one run. They are part of the scene format: no release may change them.
class SeededChance {
 public:
  SeededChance(std::uint64_t seed, std::uint64_t run)
      : generator_(start_of(mix(mix(seed) + run))) {}

  bool operator==(const SeededChance&) const = default;

  std::uint64_t next() { return generator_(); }

  static std::int64_t below(std::uint64_t output, std::int64_t n) {
    return static_cast<std::int64_t>(UInt128{output} * static_cast<std::uint64_t>(n) >> 64);
  }

  bool chance(Fixed p, Site /*site*/) { return below(next(), kOne) < p; }

  std::size_t pick(std::span<const Fixed> sums, Site /*site*/) {
    return std::upper_bound(sums.begin(), sums.end(), below(next(), sums.back())) - sums.begin();
  }

  std::int64_t range(std::int64_t n, Site /*site*/) { return below(next(), n); }

 private:
  static UInt128 start_of(std::uint64_t low) { return UInt128{mix(low)} << 64 | low; }

  /// `pcg64` on its default stream, without a stream to carry about.
  pcg64_oneseq generator_;
};

}  // namespace animbus
