#include "by_hand.h"

namespace animbus::by_hand {
namespace {

using DoorCounts = Counts<4, 5, 4>;

void run_door(Run<DoorCounts>& run) {
  enum { kClosed, kOpening, kOpen, kClosing };
  constexpr std::array<Fixed, 4> kPlay = {kOne, 1'200'000, kOne, 1'200'000};
  constexpr Fixed kEnd = 60 * kOne;
  Trigger<50'000, 3 * kOne> toggle(run);
  bool is_open = false;
  int phase = run.go(0, kClosed);
  while (true) {
    if (toggle.is_set) {
      toggle.is_set = false;
      const int road = is_open ? 2 : 1;
      const Fixed arrival = run.time + 250'000;
      run.time = std::min(arrival, kEnd);
      while (toggle.next <= run.time) toggle.act(run);
      if (arrival > kEnd) {
        run.take(road);
        break;
      }
      phase = run.go(road, is_open ? kClosing : kOpening);
      is_open = !is_open;
      continue;
    }
    const Fixed loop_end = run.time + kPlay[phase];
    run.stay(phase, std::min({loop_end, toggle.next, kEnd}) - run.time);
    if (run.time == toggle.next) toggle.act(run);
    if (run.time == loop_end) {
      run.count_loops(phase, 1);
      if (!toggle.is_set && phase == kOpening) phase = run.go(3, kOpen);
      if (!toggle.is_set && phase == kClosing) phase = run.go(4, kClosed);
    } else if (run.time == kEnd) {
      break;
    }
  }
  run.end(Outcome::timeout, {0, 10 * kOne, from_bool(toggle.is_set), from_bool(is_open)});
}

}  // namespace

std::string door(std::uint64_t runs) { return counts_of<DoorCounts, run_door>(runs); }

}  // namespace animbus::by_hand
