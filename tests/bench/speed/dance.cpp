#include "by_hand.h"

namespace animbus::by_hand {
namespace {

using DanceCounts = Counts<3, 4, 2>;

void run_dance(Run<DanceCounts>& run) {
  Fixed speed = 0, integrity = 20 * kOne;
  const auto play = [&](int road, int phase, Fixed seconds, auto done) {
    run.go(road, phase);
    int phase_loops = 0;
    do {
      ++phase_loops;
      speed += 50'000;
      integrity -= run.chance(150'000) ? 4 * kOne : 0;
    } while (integrity > 0 && !done(phase_loops));
    run.play(phase, seconds, phase_loops);
    return integrity > 0;
  };
  const bool arrives = play(0, 0, 2 * kOne, [&](int) { return speed >= 400'000; }) &&
                       play(2, 1, 1'500'000, [&](int) { return speed >= 750'000; }) &&
                       play(3, 2, kOne, [](int phase_loops) { return phase_loops >= 4; });
  run.counts.roads[1] += arrives ? 1 : 0;
  run.time += arrives ? 500'000 : 0;
  run.end(arrives ? Outcome::arrived : Outcome::crashed, {speed, integrity});
}

}  // namespace

std::string dance(std::uint64_t runs) { return counts_of<DanceCounts, run_dance>(runs); }

}  // namespace animbus::by_hand
