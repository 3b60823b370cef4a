#include "by_hand.h"

namespace animbus::by_hand {
namespace {

using PlayedTramCounts = Counts<9, 12, 4>;

// It plays every loop of the three machines, from one moment at which something ends to the next.
void play_tram(Run<PlayedTramCounts>& run) {
  enum { kShut, kOpening, kOpen, kWarning, kClosing, kDark, kLit, kQuiet, kRinging };
  constexpr Fixed kEnd = 60 * kOne, kSlide = 1'200'000, kFlash = 250'000;
  constexpr std::array<Fixed, 9> kPlay = {kOne,   kSlide, 6 * kOne, 2 * kOne, kSlide,
                                          kFlash, kFlash, 5 * kOne, 500'000};
  struct Machine {
    int phase;
    Fixed since = 0, until = 0;
  } door{kShut, 0, kOne}, lamp{kDark, 0, kFlash}, bell{kQuiet, 0, 5 * kOne};
  PlayedTramCounts& counts = run.counts;
  Trigger<5 * kOne, 20 * kOne> button(run);
  Obstruction obstructed{run.uniform(500'000, 3 * kOne)};

  const auto go = [&](Machine& machine, int road, int phase) {
    counts.seconds[machine.phase] += run.time - machine.since;
    machine = {run.go(road, phase), run.time, run.time + kPlay[phase]};
  };
  // Returns whether a loop has ended.
  const auto loops = [&](Machine& machine) {
    if (machine.until != run.time) return false;
    ++counts.loops[machine.phase];
    machine.until += kPlay[machine.phase];
    return true;
  };
  const auto move_door = [&] {
    const bool has_looped = loops(door);
    run.loops += has_looped ? 1 : 0;
    Fixed played = has_looped ? kSlide : kSlide - (door.until - run.time);
    if (has_looped && door.phase != kShut && door.phase != kClosing) {
      go(door, door.phase + 1, door.phase + 1);
      played = 0;
    }
    if (door.phase == kClosing && obstructed.is_set) {
      const Fixed offset = kOne - (played * kOne + kSlide / 2) / kSlide;
      go(door, 5, kOpening);
      door.until -= (offset * kSlide + kOne / 2) / kOne;
    } else if (door.phase == kClosing && played == kSlide) {
      go(door, 6, kShut);
    }
    if (door.phase == kShut && std::exchange(button.is_set, false)) go(door, 1, kOpening);
  };

  run.go(0, kShut);
  for (const int phase : {kDark, kQuiet}) {
    ++counts.entries[phase];
    run.visited |= 1U << phase;
  }
  for (Fixed next_input = std::min(button.next, obstructed.next); run.time < kEnd;) {
    const Fixed loop_end = std::min(std::min(door.until, bell.until), lamp.until);
    run.time = std::min(loop_end, next_input);
    if (run.time == next_input) {
      catch_up(run, button, obstructed);
      next_input = std::min(std::min(button.next, obstructed.next), kEnd);
      if (run.time == kEnd && loop_end > kEnd) break;
    }
    do move_door();
    while (door.until == run.time);
    const bool has_flashed = loops(lamp);
    if (door.phase == kShut) {
      if (lamp.phase == kLit) go(lamp, 7, kDark);
    } else if (has_flashed) {
      lamp.phase == kDark ? go(lamp, 8, kLit) : go(lamp, 9, kDark);
    }
    const bool has_rung = loops(bell);
    if (door.phase == kWarning) {
      if (bell.phase == kQuiet) go(bell, 10, kRinging);
    } else if (has_rung && bell.phase == kRinging) {
      go(bell, 11, kQuiet);
    }
  }
  counts.seconds[door.phase] += kEnd - door.since;
  counts.seconds[lamp.phase] += kEnd - lamp.since;
  counts.seconds[bell.phase] += kEnd - bell.since;
  run.end(Outcome::timeout, {0, 10 * kOne, from_bool(button.is_set), from_bool(obstructed.is_set)});
}

}  // namespace

std::string tram(std::uint64_t runs) { return counts_of<PlayedTramCounts, play_tram>(runs); }

}  // namespace animbus::by_hand
