#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "analysis/relevance.h"
#include "engine/state.h"

namespace animbus {

/// Appends seven bits at a time.
inline void pack_count(std::string& key, std::uint64_t count) {
  for (; count >= 0x80; count >>= 7) key.push_back(static_cast<char>(count | 0x80));
  key.push_back(static_cast<char>(count));
}

/// Appends a word in as few bytes as it needs: one for a small whole number or a small index.
inline void pack_word(std::string& key, Fixed word) {
  const bool whole = is_whole(word);
  const Fixed shrunk = whole ? word / kOne : word;
  const auto size = static_cast<std::uint64_t>(shrunk < 0 ? -2 * shrunk - 1 : 2 * shrunk);
  pack_count(key, 2 * size + (whole ? 1 : 0));
}

/// Takes a word off the front of `key`.
inline Fixed unpack_word(std::string_view& key) {
  std::uint64_t bits = 0;
  for (int shift = 0;; shift += 7) {
    const auto byte = static_cast<std::uint8_t>(key.front());
    key.remove_prefix(1);
    bits |= std::uint64_t{byte & 0x7fU} << shift;
    if (byte < 0x80) break;
  }
  const auto size = static_cast<Fixed>(bits >> 2);
  const Fixed shrunk = (bits & 2) != 0 ? -size - 1 : size;
  return (bits & 1) != 0 ? shrunk * kOne : shrunk;
}

/// Turns the core of a state into bytes and back. States with the same bytes decide alike for ever,
/// but for the guards on the meters.
class StatePacker {
 public:
  StatePacker(const Program& program, const Relevance& relevance);

  /// Appends to `key`. The state has not ended.
  void pack(const State& state, std::string& key) const;
  /// Takes a core off the front of `key`. `state` is any state of the program. Its meters become 0;
  /// variables outside the core keep what they hold.
  void unpack(std::string_view& key, State& state) const;

 private:
  struct Kept {
    /// A slot, or the word of an actor.
    std::int32_t index;
    Fold fold;
  };

  /// What a program that is not plain has besides.
  void pack_machines(const State& state, std::string& key) const;
  void unpack_machines(std::string_view& key, State& state) const;
  void name_place(State& state, MachineId machine) const;

  const Program& program_;
  std::vector<Kept> kept_;
  /// Those of them of which each machine has its own.
  std::vector<Kept> kept_by_each_;
  std::vector<Kept> actor_words_;
};

}  // namespace animbus
