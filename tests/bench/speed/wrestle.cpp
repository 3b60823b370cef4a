#include "by_hand.h"

namespace animbus::by_hand {
namespace {

using WrestleCounts = Counts<13, 19, 11>;

void run_wrestle(Run<WrestleCounts>& run) {
  enum { kApproach, kGreet, kCircle, kLunge, kSidestep, kGrab };
  enum { kHold = 6, kLift, kSlam, kScramble, kPin, kShove, kThanks };
  Trigger<150'000, 450'000> mash(run);
  Trigger<2 * kOne, 8 * kOne> counter(run);
  // There are at most three slams, so only a pin takes the last of the integrity.
  Fixed integrity = 20, struggle = 0, pins = 0, escapes = 0;
  const auto end = [&](Outcome outcome) {
    run.end(outcome,
            {0, integrity * kOne, from_bool(mash.is_set), from_bool(counter.is_set),
             struggle * kOne, 6 * kOne, 8 * kOne, 5 * kOne, 0, pins * kOne, escapes * kOne});
  };
  const auto use_mash = [&] {
    struggle += mash.is_set ? 6 : 0;
    mash.is_set = false;
  };
  // Plays a loop, or as much as it takes to struggle free, and returns whether the player did.
  const auto breaks_free = [&](int phase, Fixed length, Fixed needed, Fixed decay) {
    const Fixed start = run.time, loop_end = start + length;
    while (mash.next < loop_end) {
      run.time = mash.next;
      while (counter.next < run.time) counter.act(run);
      mash.act(run);
      use_mash();
      if (struggle < needed) continue;
      run.counts.seconds[phase] += run.time - start;
      return true;
    }
    run.time = start;
    run.play(phase, length);
    catch_up(run, mash, counter);
    pins += phase == kPin ? 1 : 0;
    struggle = std::max<Fixed>(struggle - decay, 0);
    use_mash();
    return struggle >= needed;
  };
  const auto sidesteps = [&] {
    if (counter.is_set) return true;
    const Fixed left = counter.next - run.time;
    if (left < 600'000) {
      run.stay(kLunge, left);
    } else {
      run.play(kLunge, 600'000);
    }
    catch_up(run, mash, counter);
    // At the very end of the lunge both roads are open.
    return counter.is_set && (left < 600'000 || run.below(2) == 0);
  };
  run.visit(0, kApproach, 1'500'000);
  run.visit(2, kGreet, kOne);
  int road = 1;
  while (escapes < 3) {
    catch_up(run, mash, counter);
    if (road != 8) {
      struggle = 0;
      counter.is_set = false;
    }
    run.go(road, kCircle);
    do {
      run.play(kCircle, kOne);
      catch_up(run, mash, counter);
    } while (!run.chance(500'000));
    run.go(5, kLunge);
    if (sidesteps()) {
      counter.is_set = false;
      run.visit(6, kSidestep, 900'000);
      road = ++escapes < 3 ? 8 : 3;
      continue;
    }
    run.visit(7, kGrab, 300'000);
    catch_up(run, mash, counter);
    run.go(4, kHold);
    use_mash();
    bool is_free = false;
    for (int held = 0; held < 3 && !is_free; ++held) is_free = breaks_free(kHold, 800'000, 60, 8);
    if (is_free || breaks_free(run.go(11, kLift), kOne, 60, 0)) {
      run.visit(9, kShove, 900'000);
    } else {
      run.visit(12, kSlam, 700'000);
      catch_up(run, mash, counter);
      mash.is_set = false;
      integrity -= 5;
      struggle = pins = 0;
      is_free = breaks_free(run.go(10, kScramble), 900'000, 40, 0);
      if (!is_free) run.go(15, kPin);
      while (!is_free && pins < 3) is_free = breaks_free(kPin, kOne, 40, 8);
      if (!is_free) {
        run.take(14);
        integrity = 0;
        return end(Outcome::crashed);
      }
      run.visit(13, kShove, 900'000);
    }
    road = ++escapes < 3 ? 17 : 16;
  }
  run.visit(road, kThanks, 2 * kOne);
  catch_up(run, mash, counter);
  run.take(18);
  end(Outcome::arrived);
}

}  // namespace

std::string wrestle(std::uint64_t runs) { return counts_of<WrestleCounts, run_wrestle>(runs); }

}  // namespace animbus::by_hand
