#include "by_hand.h"

namespace animbus::by_hand {
namespace {

struct WatchedCounts : Counts<3, 5, 5> {
  std::array<std::int64_t, 2> broken{};
  std::int64_t whistled = 0;
  Fixed whistling = 0;
  Spread first, last, lowest, highest;

  std::string json() const {
    return Counts::json() + ',' + json_member("promises", broken) + ',' +
           json_member("whistling.reached", std::array{whistled}) + ',' +
           json_member("whistling.seconds", std::array{whistling}) + ',' +
           first.json("whistling.first") + ',' + last.json("heat.final") + ',' +
           lowest.json("heat.lowest") + ',' + highest.json("heat.highest");
  }
};

// The heat only rises during a move, so it is watched where a move ends and after a pour.
void run_watched(Run<WatchedCounts>& run) {
  enum { kWarm, kWhistle, kPour };
  WatchedCounts& counts = run.counts;
  Fixed heat = 35 * kOne, lowest = heat, highest = heat;
  bool boils_over = false, is_late = false;
  for (int cups = 0; cups < 3; ++cups) {
    run.go(cups == 0 ? 0 : 4, kWarm);
    const Fixed from = heat, to = run.uniform(82 * kOne, 100 * kOne);
    const Fixed length = run.uniform(4 * kOne, 9 * kOne), move_end = run.time + length;
    int warming = 0;
    do {
      ++warming;
      const Fixed part = std::min((warming * kOne * kOne + length / 2) / length, kOne);
      heat = from + ((to - from) * part + kOne / 2) / kOne;
    } while (heat < 80 * kOne);
    run.play(kWarm, kOne, warming);

    run.go(2, kWhistle);
    if (cups == 0) {
      ++counts.whistled;
      counts.first.add(run.time);
    }
    const Fixed whistling = std::max<Fixed>(move_end - run.time, 0) + run.uniform(200'000, kOne);
    run.stay(kWhistle, whistling);
    run.count_loops(kWhistle, static_cast<int>(whistling / 500'000));
    counts.whistling += whistling;
    is_late |= whistling > 2 * kOne;
    boils_over |= to >= 99 * kOne;
    highest = std::max(highest, to);

    run.visit(3, kPour, 2 * kOne);
    heat = to - run.uniform(40 * kOne, 60 * kOne);
    lowest = std::min(lowest, heat);
  }
  run.take(1);
  counts.broken[0] += boils_over ? 1 : 0;
  counts.broken[1] += is_late ? 1 : 0;
  counts.last.add(heat);
  counts.lowest.add(lowest);
  counts.highest.add(highest);
  run.end(Outcome::arrived, {0, 10 * kOne, heat, 0, 3 * kOne});
}

}  // namespace

std::string watched(std::uint64_t runs) { return counts_of<WatchedCounts, run_watched>(runs); }

}  // namespace animbus::by_hand
