#include "by_hand.h"

namespace animbus::by_hand {
namespace {

using FishingCounts = Counts<14, 25, 9>;

void run_fishing(Run<FishingCounts>& run) {
  enum { kApproach, kGreet, kBait, kCast, kWait, kNibble, kBite, kMissed };
  enum { kReel = 8, kRun, kLeap, kTire, kNet, kThanks };
  Trigger<500'000, 2 * kOne> strike(run);
  Fixed speed = 0, line = 20 * kOne, tension = 0, integrity = 10, bait = 3, fish = 0, caught = 0;
  const auto pass = [&](int phase, Fixed length) {
    run.play(phase, length);
    while (strike.next <= run.time) strike.act(run);
  };
  const auto each_loop = [&] { speed = run.uniform(600'000, kOne); };
  const auto play = [&](int phase, Fixed length) {
    pass(phase, length);
    each_loop();
  };
  // Returns the road to the bite.
  const auto wait_for_bite = [&] {
    run.go(6, kWait);
    while (true) {
      play(kWait, 2 * kOne);
      const bool nibbles = run.chance(300'000), bites = run.chance(200'000);
      if (bites && (!nibbles || run.below(2) == 1)) return 8;
      if (!nibbles) continue;
      play(run.go(7, kNibble), 600'000);
      if (run.below(2) == 1) return 10;
      run.go(9, kWait);
    }
  };
  // Plays a loop of the fight, and returns whether that goes on.
  const auto pull = [&](int phase, Fixed length, Fixed more_line, Fixed more_tension) {
    pass(phase, length);
    line = std::clamp(line + more_line, Fixed{0}, 30 * kOne);
    tension = std::clamp(tension + more_tension, Fixed{0}, 10 * kOne);
    if (tension >= 9 * kOne && (integrity -= 5) == 0) return false;
    each_loop();
    return line > 0 && line < 30 * kOne;
  };
  const auto fight = [&] {
    tension = 0;
    for (int road = 3;; road = 19) {
      run.go(road, kReel);
      do {
        if (!pull(kReel, 500'000, -3 * speed, 2 * speed - kOne)) return;
      } while (!run.chance(100'000 + fish * 100'000));
      if (!pull(run.go(15, kRun), kOne, (1 + fish) * kOne, 4 * speed)) return;
      const bool leaps = fish == 2 && run.below(2) == 1;
      if (leaps && !pull(run.go(17, kLeap), 1'200'000, 0, 2 * kOne)) return;
      if (!pull(run.go(leaps ? 18 : 16, kTire), 1'500'000, 0, -3 * kOne)) return;
    }
  };
  play(run.go(0, kApproach), 1'500'000);
  play(run.go(2, kGreet), kOne);
  int road = 1;
  while (bait > 0) {
    --bait;
    play(run.go(road, kBait), 2 * kOne);
    pass(run.go(5, kCast), 1'200'000);
    line = (12 + run.below(9)) * kOne;
    each_loop();
    run.go(wait_for_bite(), kBite);
    strike.is_set = false;
    fish = run.below(3);
    if (strike.next < run.time + 800'000) {
      run.stay(kBite, strike.next - run.time);
      strike.act(run);
    } else {
      play(kBite, 800'000);
    }
    if (!strike.is_set) {
      play(run.go(11, kMissed), kOne);
      road = bait > 0 ? 12 : 4;
      continue;
    }
    strike.is_set = false;
    fight();
    road = 14;
    if (integrity == 0 || line > 0) break;
    play(run.go(13, kNet), 2 * kOne);
    ++caught;
    road = bait > 0 ? 20 : 21;
  }
  if (integrity > 0) {
    play(run.go(road, kThanks), 2 * kOne);
    run.take(caught == 3 ? 22 : caught > 0 ? 23 : 24);
  }
  run.end(integrity > 0 ? Outcome::arrived : Outcome::crashed,
          {speed, integrity * kOne, from_bool(strike.is_set), bait * kOne, fish * kOne, line,
           tension, 5 * kOne, caught * kOne});
}

}  // namespace

std::string fishing(std::uint64_t runs) { return counts_of<FishingCounts, run_fishing>(runs); }

}  // namespace animbus::by_hand
