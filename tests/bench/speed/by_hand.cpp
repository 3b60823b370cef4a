// The four scenes of this folder, each written for itself in C++: the mark that `sim` is measured
// against. They make the same draws and keep the same counts.
//
//     bench_by_hand SCENE RUNS

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <string_view>
#include <vector>

#include "run/sim/seeded_chance.h"

namespace animbus {
namespace {

enum HandOutcome { kArrived, kCrashed, kTimeout };

template <std::size_t Phases, std::size_t Roads, std::size_t Variables>
struct Counts {
  std::array<std::int64_t, 3> outcomes{};
  std::array<std::int64_t, Phases> loops{}, seconds{}, entries{}, reached{};
  std::array<std::int64_t, Roads> roads{};
  std::array<std::int64_t, Variables> variables{};
  std::vector<std::int64_t> histogram = std::vector<std::int64_t>(10'001);
  Fixed time = 0, shortest = kMaxFixed, longest = 0;

  void end(HandOutcome outcome, int run_loops, Fixed run_time, unsigned visited,
           const std::array<Fixed, Variables>& values) {
    ++outcomes[outcome];
    ++histogram[run_loops];
    time += run_time;
    shortest = std::min(shortest, run_time);
    longest = std::max(longest, run_time);
    for (std::size_t i = 0; i < Phases; ++i) reached[i] += visited >> i & 1;
    for (std::size_t i = 0; i < Variables; ++i) variables[i] += values[i];
  }

  /// Takes a road into a phase.
  int go(int road, int phase, unsigned& visited) {
    ++roads[road];
    ++entries[phase];
    visited |= 1U << phase;
    return phase;
  }

  void played(int phase, int times, Fixed length, int& run_loops, Fixed& run_time) {
    loops[phase] += times;
    seconds[phase] += times * length;
    run_loops += times;
    run_time += times * length;
  }

  void print() const {
    const auto list = [](const auto& numbers) {
      std::string text;
      for (const auto number : numbers)
        text += fmt::format("{}{}", text.empty() ? "" : ",", number);
      return text;
    };
    fmt::print(R"({{"outcomes":[{}],"loops":[{}],"seconds":[{}],"entries":[{}],"reached":[{}],)"
               R"("roads":[{}],"vars":[{}],"histogram":[{}],"time":[{},{},{}]}})",
               list(outcomes), list(loops), list(seconds), list(entries), list(reached),
               list(roads), list(variables), list(histogram), time, shortest, longest);
  }
};

void dance(SeededChance& draws, Counts<3, 4, 2>& counts) {
  Fixed speed = 0, integrity = 20 * kOne, time = 0;
  unsigned visited = 0;
  int loops = 0;
  const auto play = [&](int road, int phase, Fixed seconds, auto done) {
    counts.go(road, phase, visited);
    int phase_loops = 0;
    do {
      ++phase_loops;
      speed += 50'000;
      integrity -= draws.chance(150'000, {}) ? 4 * kOne : 0;
    } while (integrity > 0 && !done(phase_loops));
    counts.played(phase, phase_loops, seconds, loops, time);
    return integrity > 0;
  };
  const bool arrives = play(0, 0, 2 * kOne, [&](int) { return speed >= 400'000; }) &&
                       play(2, 1, 1'500'000, [&](int) { return speed >= 750'000; }) &&
                       play(3, 2, kOne, [](int phase_loops) { return phase_loops >= 4; });
  counts.roads[1] += arrives ? 1 : 0;
  counts.end(arrives ? kArrived : kCrashed, loops, time + (arrives ? 500'000 : 0), visited,
             {speed, integrity});
}

void grapple(SeededChance& draws, Counts<2, 4, 3>& counts) {
  Fixed struggle = 20 * kOne, integrity = 20 * kOne, time = 0;
  unsigned visited = 0;
  int loops = 0;
  const auto tire = [&] {
    struggle = (struggle * 950'000 + kOne / 2) / kOne;
    struggle =
        std::clamp(struggle - 8 * kOne + draws.range(21 * kOne + 1, {}), Fixed{0}, 100 * kOne);
  };
  const auto end = [&](HandOutcome outcome) {
    counts.end(outcome, loops, time, visited, {0, std::max<Fixed>(integrity, 0), struggle});
  };
  // No run comes near the limit of 10,000 loops, so this does not even look.
  for (int road = 0;; road = 3) {
    counts.go(road, 0, visited);
    int standing = 0;
    do {
      ++standing;
      tire();
    } while (struggle < 70 * kOne &&
             !(struggle < 15 * kOne && standing >= 2 && draws.chance(500'000, {})));
    counts.played(0, standing, 800'000, loops, time);
    if (struggle >= 70 * kOne) {
      ++counts.roads[1];
      return end(kArrived);
    }
    time += 600'000;
    counts.go(2, 1, visited);
    int grounded = 0;
    do {
      ++grounded;
      if (draws.chance(400'000, {}) && (integrity -= kOne + draws.range(3 * kOne + 1, {})) <= 0)
        break;
      tire();
    } while (struggle < 40 * kOne);
    counts.played(1, grounded, 1'200'000, loops, time);
    if (integrity <= 0) return end(kCrashed);
    time += kOne;
  }
}

void door(SeededChance& draws, Counts<4, 5, 4>& counts) {
  enum { kClosed, kOpening, kOpen, kClosing };
  constexpr std::array<Fixed, 4> kPlay = {kOne, 1'200'000, kOne, 1'200'000};
  constexpr Fixed kEnd = 60 * kOne;
  const auto wait = [&] { return 50'000 + draws.range(2'950'001, {}); };
  Fixed time = 0, next_toggle = wait();
  bool toggle = false, is_open = false;
  unsigned visited = 0;
  int phase = counts.go(0, kClosed, visited), loops = 0;
  while (true) {
    if (toggle) {
      toggle = false;
      const int road = is_open ? 2 : 1;
      const Fixed arrival = time + 250'000;
      time = std::min(arrival, kEnd);
      for (; next_toggle <= time; next_toggle += wait()) toggle = true;
      if (arrival > kEnd) {
        ++counts.roads[road];
        break;
      }
      phase = counts.go(road, is_open ? kClosing : kOpening, visited);
      is_open = !is_open;
      continue;
    }
    const Fixed loop_end = time + kPlay[phase];
    const Fixed stop = std::min({loop_end, next_toggle, kEnd});
    counts.seconds[phase] += stop - time;
    time = stop;
    if (time == next_toggle) {
      toggle = true;
      next_toggle += wait();
    }
    if (time == loop_end) {
      ++loops;
      ++counts.loops[phase];
      if (!toggle && phase == kOpening) phase = counts.go(3, kOpen, visited);
      if (!toggle && phase == kClosing) phase = counts.go(4, kClosed, visited);
    } else if (time == kEnd) {
      break;
    }
  }
  counts.end(kTimeout, loops, time, visited, {0, 10 * kOne, from_bool(toggle), from_bool(is_open)});
}

void market(SeededChance& draws, Counts<4, 13, 4>& counts) {
  enum { kStroll, kBrowse, kBuy, kBusk };
  constexpr std::array<Fixed, 4> kPlay = {2 * kOne, 1'500'000, kOne, 3 * kOne};
  Fixed time = 0, coins = 6, basket = 0;
  unsigned visited = 0;
  int phase = counts.go(0, kStroll, visited), loops = 0;
  HandOutcome outcome = kTimeout;
  while (loops < 10'000) {
    time += kPlay[phase];
    counts.seconds[phase] += kPlay[phase];
    ++counts.loops[phase];
    ++loops;
    if (phase == kBuy) {
      coins -= 2;
      ++basket;
    } else if (phase == kBusk) {
      coins = std::min<Fixed>(coins + draws.range(3, {}), 12);
    }
    if (basket == 5 || coins >= 11 || draws.chance(10'000, {})) {
      ++counts.roads[basket == 5 ? 1 : coins >= 11 ? 2 : 3];
      outcome = kArrived;
      break;
    }
    if (phase == kStroll) {
      const Fixed pick = draws.range(5, {});
      phase = pick < 3   ? counts.go(4, kBrowse, visited)
              : pick < 4 ? counts.go(5, kBusk, visited)
                         : counts.go(6, kStroll, visited);
    } else if (phase == kBrowse) {
      const Fixed pick = coins >= 2 ? draws.range(9, {}) : 4 + draws.range(5, {});
      phase = pick < 4   ? counts.go(7, kBuy, visited)
              : pick < 6 ? counts.go(8, kBrowse, visited)
              : pick < 8 ? counts.go(9, kStroll, visited)
                         : counts.go(10, kBusk, visited);
    } else if (phase == kBuy) {
      time += 500'000;
      phase = counts.go(11, kStroll, visited);
    } else if (draws.chance(600'000, {})) {
      phase = counts.go(12, kStroll, visited);
    }
  }
  counts.end(outcome, loops, time, visited, {0, 10 * kOne, coins * kOne, basket * kOne});
}

template <class SceneCounts, void (*Run)(SeededChance&, SceneCounts&)>
[[gnu::flatten]] void run_by_hand(std::uint64_t runs) {
  SceneCounts counts;
  for (std::uint64_t run = 0; run < runs; ++run) {
    SeededChance draws(0, run);
    Run(draws, counts);
  }
  counts.print();
}

}  // namespace
}  // namespace animbus

int main(int argc, char** argv) {
  using namespace animbus;
  const std::string_view scene = argc == 3 ? argv[1] : "";
  const std::uint64_t runs = argc == 3 ? std::strtoull(argv[2], nullptr, 10) : 0;
  if (scene == "dance") {
    run_by_hand<Counts<3, 4, 2>, dance>(runs);
  } else if (scene == "grapple") {
    run_by_hand<Counts<2, 4, 3>, grapple>(runs);
  } else if (scene == "door") {
    run_by_hand<Counts<4, 5, 4>, door>(runs);
  } else if (scene == "market") {
    run_by_hand<Counts<4, 13, 4>, market>(runs);
  } else {
    std::fputs("usage: bench_by_hand dance|grapple|door|market RUNS\n", stderr);
    return 2;
  }
}
