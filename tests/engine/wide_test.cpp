// Lists of exit times and groups that are wide enough to be indexed and nested.

#include <fmt/core.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <random>

#include "run/sim/runner.h"
#include "support/random_scene.h"
#include "support/scenes.h"

namespace animbus {
namespace {

std::string stage_with(const std::string& play, const std::string& roads,
                       const std::string& timeline) {
  return fmt::format(
      "vars: {{x: 0, y: 0}}\ntickets: {{t: {{roads: s}}}}\ndepots: {{d: }}\n"
      "stages: {{s: {{phases: {{p: {{play: {}, roads: [{}]}}}}, roads: {{to: d, chance: 0.5}}}}}}\n"
      "scenarios: {{a: {{timeline: {}}}}}\n",
      play, roads, timeline);
}

TEST(WideLists, TheIndexOfExitTimesChangesNoRun) {
  for (unsigned seed = 0; seed < test::seed_count(40); ++seed) {
    std::mt19937 random(seed);
    std::string roads;
    for (int i = 0; i < 60; ++i) {
      const std::string timing = random() % 8 == 0
                                     ? "immediate: true"
                                     : fmt::format("exit_time: {}e-2", 1 + random() % 150);
      roads += fmt::format("{{to: p, {}, priority: {}, chance: 0.02, weight: {}, do: x += {}}}, ",
                           timing, random() % 4, 1 + random() % 3, i);
    }
    // In the shortest loops, many exit times fall on one moment.
    const std::array plays = {"1", "0.00001", "0.000001", "0"};
    const Scene scene = test::scene_from(stage_with(plays.at(seed % 4), roads, "{wait: 0.255}"));
    Program indexed = compile(scene, scene.scenarios.front());
    // Most runs never finish a loop, and would go on to the usual 10,000.
    indexed.limits.max_roads = 200;
    ASSERT_FALSE(indexed.timetables.front().due_roads.empty());
    Program plain = indexed;
    plain.timetables.front().due_roads = {};
    Runner with(indexed, seed);
    Runner without(plain, seed);
    for (std::uint64_t run = 0; run < 30; ++run)
      EXPECT_EQ(with.run(run).slots, without.run(run).slots);
    EXPECT_EQ(with.tally(), without.tally());
  }
}

TEST(WideLists, WorkGrowsInStepWithTheExitTimes) {
  const auto work = [](int count) {
    std::string roads;
    for (int i = 1; i <= count; ++i)
      roads += fmt::format("{{to: p, exit_time: {}e-4, when: x > 0}}, ", i);
    const Scene scene = test::scene_from(stage_with("1", roads, ""));
    const Program program = compile(scene, scene.scenarios.front());
    return Runner(program, 0).run(0).work;
  };
  EXPECT_LE(work(1000), 11 * work(100));
}

TEST(WideGroups, BranchesEndInOrderOfTimeAndThenOfPlace) {
  for (unsigned seed = 0; seed < 40; ++seed) {
    std::mt19937 random(seed);
    std::string branches;
    std::vector<std::pair<unsigned, int>> marks;
    const int count = 2 + static_cast<int>(random() % 100);
    for (int i = 0; i < count; ++i) {
      const unsigned first = random() % 20;
      const unsigned second = 1 + random() % 20;
      const std::string mark = fmt::format("{{do: 'x = (x * 31 + {} + time) % 1000003'}}", i);
      const std::string way = random() % 5 == 0 ? "by: {y: 1}, over" : "wait";
      branches += fmt::format("{{sequence: [{{wait: {}}}, {}, {{{}: {}}}, {}]}}, ", first, mark,
                              way, second, mark);
      marks.insert(marks.end(), {{first, i}, {first + second, i}});
    }
    std::ranges::sort(marks);
    std::int64_t expected = 0;
    for (const auto& [time, i] : marks) expected = (expected * 31 + i + time) % 1000003;
    const Scene scene = test::scene_from(stage_with("50", "", "{group: [" + branches + "]}"));
    const Program program = compile(scene, scene.scenarios.front());
    Runner runner(program, 0);
    const State& end = runner.run(0);
    EXPECT_EQ(end.slots[kBuiltinCount], expected * kOne);
    EXPECT_EQ(std::ranges::count(end.timeline, 0), std::ssize(end.timeline));
  }
}

}  // namespace
}  // namespace animbus
