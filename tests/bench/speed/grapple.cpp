#include "by_hand.h"

namespace animbus::by_hand {
namespace {

using GrappleCounts = Counts<2, 4, 3>;

void run_grapple(Run<GrappleCounts>& run) {
  Fixed struggle = 20 * kOne, integrity = 20 * kOne;
  const auto tire = [&] {
    struggle = (struggle * 950'000 + kOne / 2) / kOne;
    struggle = std::clamp(struggle + run.uniform(-8 * kOne, 13 * kOne), Fixed{0}, 100 * kOne);
  };
  // No run comes near the limit of 10,000 loops, so this does not even look.
  for (int road = 0;; road = 3) {
    run.go(road, 0);
    int standing = 0;
    do {
      ++standing;
      tire();
    } while (struggle < 70 * kOne &&
             !(struggle < 15 * kOne && standing >= 2 && run.chance(500'000)));
    run.play(0, 800'000, standing);
    if (struggle >= 70 * kOne) {
      run.take(1);
      return run.end(Outcome::arrived, {0, integrity, struggle});
    }
    run.time += 600'000;
    run.go(2, 1);
    int grounded = 0;
    do {
      ++grounded;
      if (run.chance(400'000) && (integrity -= run.uniform(kOne, 4 * kOne)) <= 0) break;
      tire();
    } while (struggle < 40 * kOne);
    run.play(1, 1'200'000, grounded);
    if (integrity <= 0) return run.end(Outcome::crashed, {0, 0, struggle});
    run.time += kOne;
  }
}

}  // namespace

std::string grapple(std::uint64_t runs) { return counts_of<GrappleCounts, run_grapple>(runs); }

}  // namespace animbus::by_hand
