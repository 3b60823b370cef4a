#include "by_hand.h"

namespace animbus::by_hand {
namespace {

using BossCounts = Counts<21, 31, 11>;

void run_boss(Run<BossCounts>& run) {
  enum { kApproach, kGreet, kIdle1, kWindup1, kHit1, kMiss1, kRecover1 };
  enum { kSummon = 7, kIdle2, kWindup2, kCharge, kHit2, kMiss2, kRecover2 };
  enum { kIdle3 = 14, kWindup3, kFrenzy, kHit3, kMiss3, kRecover3, kThanks };
  constexpr Fixed kEnrageAt = 105 * kOne;
  Trigger<400'000, 2 * kOne> dodge(run);
  Trigger<kOne, 6 * kOne> attack(run);
  Fixed integrity = 30, hp = 60, shield = 0, hits = 0;
  // From a wind-up to the end of the recovery; false after a crash. In every stage the miss follows
  // the hit and the recovery the miss, and the road to the hit follows the road to the miss.
  const auto swing = [&](int road, int windup, Fixed length, int to_miss, int hit, int from_hit) {
    catch_up(run, dodge, attack);
    dodge.is_set = false;
    run.visit(road, windup, length);
    catch_up(run, dodge, attack);
    if (dodge.is_set) {
      dodge.is_set = false;
      run.visit(to_miss, hit + 1, 500'000);
      run.visit(from_hit + 1, hit + 2, 2 * kOne);
    } else {
      run.go(to_miss + 1, hit);
      ++hits;
      integrity -= run.time >= kEnrageAt ? 6 : 3;
      if (integrity <= 0) return false;
      run.play(hit, 500'000);
      run.visit(from_hit, hit + 2, 2 * kOne);
    }
    catch_up(run, dodge, attack);
    if (attack.is_set && shield > 0) {
      --shield;
    } else if (attack.is_set) {
      hp -= 3;
    }
    attack.is_set = false;
    return true;
  };
  const auto fight = [&] {
    for (int road = 1; hp > 40; road = 9) {
      run.visit(road, kIdle1, 1'500'000);
      if (!swing(4, kWindup1, kOne, 5, kHit1, 7)) return false;
    }
    run.time += 3 * kOne;
    run.visit(3, kSummon, 2 * kOne);
    shield = 2;
    for (int road = 11; hp > 20; road = 20) {
      run.visit(road, kIdle2, 1'500'000);
      catch_up(run, dodge, attack);
      if (!(run.below(3) < 2 ? swing(12, kWindup2, kOne, 14, kHit2, 18)
                             : swing(13, kCharge, 1'500'000, 16, kHit2, 18)))
        return false;
    }
    run.time += 3 * kOne;
    for (int road = 10; hp > 0; road = 29) {
      run.visit(road, kIdle3, 750'000);
      const bool is_frenzied = run.time >= kEnrageAt;
      if (is_frenzied) run.play(run.go(22, kFrenzy), kOne, 2);
      if (!swing(is_frenzied ? 26 : 23, kWindup3, 666'667, 24, kHit3, 27)) return false;
    }
    return true;
  };
  run.visit(0, kApproach, 1'500'000);
  run.visit(2, kGreet, kOne);
  const bool wins = fight();
  const bool is_enraged = run.time >= kEnrageAt;
  if (wins) {
    run.visit(21, kThanks, 2 * kOne);
    catch_up(run, dodge, attack);
    run.take(30);
  }
  run.end(
      wins ? Outcome::arrived : Outcome::crashed,
      {0, wins ? integrity * kOne : 0, hp * kOne, from_bool(dodge.is_set), from_bool(attack.is_set),
       from_bool(is_enraged), kEnrageAt, 3 * kOne, 3 * kOne, shield * kOne, hits * kOne});
}

}  // namespace

std::string boss(std::uint64_t runs) { return counts_of<BossCounts, run_boss>(runs); }

}  // namespace animbus::by_hand
