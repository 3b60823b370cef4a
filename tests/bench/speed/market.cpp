#include "by_hand.h"

namespace animbus::by_hand {
namespace {

using MarketCounts = Counts<4, 13, 4>;

void run_market(Run<MarketCounts>& run) {
  enum { kStroll, kBrowse, kBuy, kBusk };
  constexpr std::array<Fixed, 4> kPlay = {2 * kOne, 1'500'000, kOne, 3 * kOne};
  Fixed coins = 6, basket = 0;
  int phase = run.go(0, kStroll);
  Outcome outcome = Outcome::timeout;
  while (run.loops < 10'000) {
    run.play(phase, kPlay[phase]);
    if (phase == kBuy) {
      coins -= 2;
      ++basket;
    } else if (phase == kBusk) {
      coins = std::min<Fixed>(coins + run.below(3), 12);
    }
    if (basket == 5 || coins >= 11 || run.chance(10'000)) {
      run.take(basket == 5 ? 1 : coins >= 11 ? 2 : 3);
      outcome = Outcome::arrived;
      break;
    }
    if (phase == kStroll) {
      const Fixed pick = run.below(5);
      phase = pick < 3 ? run.go(4, kBrowse) : pick < 4 ? run.go(5, kBusk) : run.go(6, kStroll);
    } else if (phase == kBrowse) {
      const Fixed pick = coins >= 2 ? run.below(9) : 4 + run.below(5);
      phase = pick < 4   ? run.go(7, kBuy)
              : pick < 6 ? run.go(8, kBrowse)
              : pick < 8 ? run.go(9, kStroll)
                         : run.go(10, kBusk);
    } else if (phase == kBuy) {
      run.time += 500'000;
      phase = run.go(11, kStroll);
    } else if (run.chance(600'000)) {
      phase = run.go(12, kStroll);
    }
  }
  run.end(outcome, {0, 10 * kOne, coins * kOne, basket * kOne});
}

}  // namespace

std::string market(std::uint64_t runs) { return counts_of<MarketCounts, run_market>(runs); }

}  // namespace animbus::by_hand
