#pragma once

#include <vector>

#include "run/tape/player.h"

// What a profile says of how to make native code, for any processor.

namespace animbus::tape {

/// The ops from `begin` up to `end`, which are entered only at the first.
struct Stretch {
  Target begin = 0;
  Target end = 0;
};

/// All that can be reached, from the first op on. Where it can, a stretch follows the one that most
/// often leads to it, and those that were never used come last.
std::vector<Stretch> arranged(const Tape& tape, const Profile& profile);

/// At most `count` of the words that gain most by being in a register.
std::vector<Word> busiest_words(const Tape& tape, const Profile& profile, std::size_t count);

}  // namespace animbus::tape
