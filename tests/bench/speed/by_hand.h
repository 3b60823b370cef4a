// What the twins share. A twin is one scene of this folder, written for itself in C++: the mark
// that `sim` is measured against. It makes the same draws and keeps the same counts, with phases,
// roads and variables in the order of `sim --format json`.

#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "engine/outcome.h"
#include "run/sim/seeded_chance.h"

namespace animbus::by_hand {

/// Each returns the counts of so many runs, as the members of a JSON object.
std::string boss(std::uint64_t runs);
std::string dance(std::uint64_t runs);
std::string door(std::uint64_t runs);
std::string fishing(std::uint64_t runs);
std::string grapple(std::uint64_t runs);
std::string market(std::uint64_t runs);
std::string song(std::uint64_t runs);
std::string tram(std::uint64_t runs);
std::string tram_by_formula(std::uint64_t runs);
std::string watched(std::uint64_t runs);
std::string wrestle(std::uint64_t runs);

std::string json_member(const char* name, std::span<const std::int64_t> numbers);

struct Spread {
  Fixed sum = 0, min = kMaxFixed, max = -kMaxFixed;

  void add(Fixed value) {
    sum += value;
    min = std::min(min, value);
    max = std::max(max, value);
  }
  std::string json(const char* name) const { return json_member(name, std::array{sum, min, max}); }
};

template <std::size_t Phases, std::size_t Roads, std::size_t Variables>
struct Counts {
  using Values = std::array<Fixed, Variables>;

  std::array<std::int64_t, kOutcomeCount> outcomes{};
  std::array<std::int64_t, Phases> loops{}, seconds{}, entries{}, reached{};
  std::array<std::int64_t, Roads> roads{};
  Values variables{};
  std::vector<std::int64_t> histogram = std::vector<std::int64_t>(10'001);
  Spread time;

  std::string json() const {
    return json_member("outcomes", outcomes) + ',' + json_member("loops", loops) + ',' +
           json_member("seconds", seconds) + ',' + json_member("entries", entries) + ',' +
           json_member("reached", reached) + ',' + json_member("roads", roads) + ',' +
           json_member("vars", variables) + ',' + json_member("histogram", histogram) + ',' +
           time.json("time");
  }
};

/// One run. Its twin is inlined whole, so these members are as cheap as locals.
template <class SceneCounts>
struct Run {
  SceneCounts& counts;
  SeededChance draws;
  Fixed time = 0;
  int loops = 0;
  unsigned visited = 0;

  bool chance(Fixed p) { return draws.chance(p, {}); }
  std::int64_t below(std::int64_t n) { return draws.range(n, {}); }
  Fixed uniform(Fixed low, Fixed high) { return low + below(high - low + 1); }

  void take(int road) { ++counts.roads[road]; }

  /// Takes a road into a phase.
  int go(int road, int phase) {
    take(road);
    ++counts.entries[phase];
    visited |= 1U << phase;
    return phase;
  }

  /// Lets time pass in a phase without finishing a loop.
  void stay(int phase, Fixed seconds) {
    counts.seconds[phase] += seconds;
    time += seconds;
  }

  void count_loops(int phase, int times) {
    counts.loops[phase] += times;
    loops += times;
  }

  void play(int phase, Fixed length, int times = 1) {
    stay(phase, times * length);
    count_loops(phase, times);
  }

  /// Takes a road into a phase, and plays one loop.
  void visit(int road, int phase, Fixed length) { play(go(road, phase), length); }

  void end(Outcome outcome, const typename SceneCounts::Values& values) {
    ++counts.outcomes[index_of(outcome)];
    ++counts.histogram[loops];
    counts.time.add(time);
    for (std::size_t i = 0; i < counts.reached.size(); ++i) counts.reached[i] += visited >> i & 1;
    for (std::size_t i = 0; i < values.size(); ++i) counts.variables[i] += values[i];
  }
};

/// A branch of a timeline that fires a trigger after every `wait: uniform(Low, High)`.
template <Fixed Low, Fixed High>
struct Trigger {
  Fixed next;
  bool is_set = false;

  explicit Trigger(auto& run) : next(run.uniform(Low, High)) {}
  void act(auto& run) {
    is_set = true;
    next += run.uniform(Low, High);
  }
};

/// The branch of the tram's timeline that blocks the door for 0.3 s now and then.
struct Obstruction {
  Fixed next;
  bool is_set = false;

  void act(auto& run) {
    is_set = !is_set;
    next += is_set ? 300'000 : run.uniform(500'000, 3 * kOne);
  }
};

/// Lets two branches act up to the present, in the order that fixes their draws. A twin need do so
/// only before it draws, or touches what they write.
void catch_up(auto& run, auto& first, auto& second) {
  while (std::min(first.next, second.next) <= run.time) {
    if (first.next <= second.next) {
      first.act(run);
    } else {
      second.act(run);
    }
  }
}

template <class SceneCounts, void (*Twin)(Run<SceneCounts>&)>
[[gnu::flatten]] void count_runs(SceneCounts& counts, std::uint64_t runs) {
  for (std::uint64_t number = 0; number < runs; ++number) {
    Run<SceneCounts> run{counts, SeededChance(0, number)};
    Twin(run);
  }
}

template <class SceneCounts, void (*Twin)(Run<SceneCounts>&)>
std::string counts_of(std::uint64_t runs) {
  SceneCounts counts;
  count_runs<SceneCounts, Twin>(counts, runs);
  return counts.json();
}

}  // namespace animbus::by_hand
