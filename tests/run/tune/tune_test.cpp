#include "run/tune/tune.h"

#include <fmt/core.h>
#include <gmock/gmock.h>

#include <algorithm>

#include "base/text.h"
#include "output/tune/reports.h"
#include "run/sim/seeded_chance.h"
#include "run/solve/solve.h"
#include "support/random_scene.h"
#include "support/scenes.h"

namespace animbus {
namespace {

using ::testing::ElementsAre;
using Verdict = Tuning::Verdict;

std::vector<Study> studies_in(const std::string& yaml) {
  const auto scene = std::make_shared<const Scene>(test::scene_from(yaml));
  return transformed(scene->scenarios, [&](const Scenario& scenario) {
    return Study{.scene = scene, .scenario = {scene, &scenario}}.with({});
  });
}

Tuning tuned(const std::string& yaml, const std::vector<std::string>& ranges,
             const TuneOptions& options = {}) {
  return tune(studies_in(yaml), parse_knob_ranges(ranges), options);
}

double best_of(const Tuning& tuning, std::string_view name) {
  return to_double(std::ranges::find(tuning.knobs, name, &TunedKnob::name)->best.value());
}

std::ptrdiff_t changed_knobs(const Tuning& tuning) {
  return std::ranges::count_if(tuning.knobs,
                               [](const TunedKnob& knob) { return knob.best != knob.present; });
}

/// One draw of chance `p`, and a wait of `wait` seconds.
std::string coin(std::string_view checks, std::string_view vars = "p: 0.1, wait: 1") {
  return fmt::format(R"(
vars: {{{}, idle: 5}}
tickets: {{start: {{roads: s}}}}
stages:
  s:
    phases: {{toss: {{play: 0.01, on_enter: {{chance: p, do: integrity = 0}}}}}}
    roads: {{to: end, when: time >= wait}}
depots: {{end: }}
scenarios: {{a: {{expect: [{}]}}}}
)",
                     vars, checks);
}

TEST(Tune, LeavesValuesThatFitAlreadyThoughOthersHaveMoreRoom) {
  const Tuning tuning = tuned(coin("crashed < 10.1%"), {"p=0:1"});
  EXPECT_EQ(tuning.verdict, Verdict::already_met);
  EXPECT_EQ(best_of(tuning, "p"), 0.1);
  EXPECT_TRUE(tuning.changes.empty());
}

TEST(Tune, PrefersARoundValueWithRoomToSpare) {
  for (const Method method : {Method::exact, Method::sim}) {
    const Tuning tuning =
        tuned(coin("crashed >= 25%, crashed <= 35%"), {"p=0:1", "idle=0:9"}, {.method = method});
    EXPECT_EQ(tuning.verdict, Verdict::met);
    EXPECT_EQ(best_of(tuning, "p"), 0.3);
    EXPECT_EQ(best_of(tuning, "idle"), 5);
  }
}

TEST(Tune, GoesNoFurtherThanItMust) {
  EXPECT_EQ(best_of(tuned(coin("crashed > 42%"), {"p=0:1"}), "p"), 0.5);
}

TEST(Tune, TakesAFractionOnlyWhereNoWholeNumberFits) {
  const auto wait_for = [](std::string_view checks) {
    return best_of(tuned(coin(checks, "p: 0, wait: 1"), {"wait=1:9"}), "wait");
  };
  EXPECT_EQ(wait_for("time.mean > 2.2"), 3);
  EXPECT_EQ(wait_for("time.mean > 2.2, time.mean < 2.9"), 2.5);
  EXPECT_EQ(wait_for("time.mean == 2.37"), 2.37);
}

TEST(Tune, KeepsToTheStep) {
  const Tuning tuning = tuned(coin("crashed >= 25%, crashed <= 35%"), {"p=0.04:1:0.07"});
  EXPECT_EQ(best_of(tuning, "p"), 0.32);
}

TEST(Tune, FindsWhatIsNearInAVastRange) {
  const std::string scene = coin("crashed >= 25%, crashed <= 35%");
  EXPECT_EQ(best_of(tuned(scene, {"p=-1e12:1e12"}), "p"), 0.3);
}

TEST(Tune, FindsANarrowWindowInAPlateau) {
  const auto only_when = [](std::string_view condition) {
    return tuned(replace_all(coin("crashed > 5%"), "chance: p,",
                             fmt::format("chance: p, when: {},", condition)),
                 {"wait=0:10", "idle=0:10"});
  };
  EXPECT_TRUE(only_when("idle > 3.2 and idle < 3.5").is_met());
  EXPECT_TRUE(only_when("idle == 6 and wait == 4").is_met());
}

TEST(Tune, CrossesAPlateauAndThenSparesAKnob) {
  // No run crashes until the knobs add up to 70, but the integrity that is left shows the way.
  const std::string scene = replace_all(
      coin("crashed > 5%", "p: 0.1, wait: 0, a: 0, b: 0, c: 0, d: 0, e: 0, f: 0, g: 0, h: 0"),
      "integrity = 0", "integrity -= (a + b + c + d + e + f + g + h) / 7");
  const auto ranges = transformed(std::string("abcdefgh"),
                                  [](char name) { return fmt::format("{}=0:10:1", name); });
  const Tuning tuning = tuned(scene, ranges);
  EXPECT_TRUE(tuning.is_met());
  EXPECT_EQ(changed_knobs(tuning), 7);
}

TEST(Tune, RanksTheKnobsByTheirEffect) {
  const Tuning tuning =
      tuned(coin("crashed > 42%, time.mean > 0.1"), {"idle=0:9", "wait=1:1.2", "p=0:1"});
  EXPECT_THAT(transformed(tuning.knobs, [](const TunedKnob& knob) { return knob.name; }),
              ElementsAre("p", "wait", "idle"));
  EXPECT_FALSE(tuning.knobs.back().effect);
}

TEST(Tune, NamesOnlyTheChecksThatConflict) {
  const Tuning tuning =
      tuned(coin("crashed > 60%, time.mean < 99, arrived > 60%, loops.mean > 500"), {"p=0:1"});
  EXPECT_EQ(tuning.verdict, Verdict::not_met);
  EXPECT_TRUE(tuning.has_tried_every_point);
  EXPECT_THAT(tuning.conflicts, ElementsAre(ElementsAre(CheckPlace{0, 0}, CheckPlace{0, 2}),
                                            ElementsAre(CheckPlace{0, 3})));
}

TEST(Tune, JudgesACountAtTheFullNumberOfRuns) {
  const Tuning tuning = tuned(coin("outcomes.crashed.count > 420"), {"p=0:1:0.1"}, {.runs = 1000});
  EXPECT_EQ(best_of(tuning, "p"), 0.5);
}

TEST(Tune, DoesNotCallMetWhatTooFewRunsCannotShow) {
  const Tuning tuning =
      tuned(coin("crashed < 1e-9", "p: 0.000001, wait: 0"), {"p=0.000001:0.000003"},
            {.runs = 200, .budget = 5000, .method = Method::sim});
  EXPECT_EQ(tuning.verdict, Verdict::unconfirmed);
}

TEST(Tune, DoesNotTakeALuckyMeanForMet) {
  // The mean is 9 exactly, so the check passes on half of the seeds.
  const std::string scene = coin("vars.integrity.mean > 9", "p: 0.1, wait: 0");
  int met = 0;
  for (std::uint64_t seed = 0; seed < 4000; seed += 100) {
    const TuneOptions options{.seed = seed, .runs = 2000, .method = Method::sim};
    met += tuned(scene, {"p=0.1:0.5:0.4"}, options).is_met() ? 1 : 0;
  }
  EXPECT_LE(met, 2);
}

/// A ford with two players, three knobs and checks that are drawn from the seed.
std::string random_ford(std::uint64_t seed) {
  SeededChance chance(seed, 0);
  const auto between = [&](std::int64_t low, std::int64_t high) {
    return low + SeededChance::below(chance.next(), high - low + 1);
  };
  const std::array values = {between(1, 6),   between(4, 12), between(0, 2),
                             between(10, 60), between(3, 12), between(1, 40)};
  return fmt::format(R"(
vars: {{damage: {}, width: {}, rest: {}, slip: 0}}
tickets: {{start: {{roads: ford}}}}
stages:
  ford:
    phases: {{wade: {{on_loop: {{chance: slip, do: integrity -= damage, else: integrity += rest}}}}}}
    roads: {{to: bank, when: cell_loops >= width}}
depots: {{bank: }}
scenarios:
  novice: {{set: {{slip: 0.4}}, expect: [crashed >= {}%, crashed <= {}%]}}
  expert: {{set: {{slip: 0.15}}, expect: crashed < {}e-3}}
)",
                     values[0], values[1], values[2], values[3], values[3] + values[4], values[5]);
}

const std::vector<std::string> kFordRanges = {"damage=1:6:1", "width=4:12:1", "rest=0:2:1"};

bool is_solved_at(const std::vector<Study>& studies, std::array<Fixed, 3> values) {
  return std::ranges::none_of(studies, [&](const Study& study) {
    const auto setting = [&](const char* name, Fixed value) {
      return Setting{settable_variable(*study.scene, name, ""), value};
    };
    const std::array settings = {setting("damage", values[0]), setting("width", values[1]),
                                 setting("rest", values[2])};
    return solve(study.with(settings)).failed();
  });
}

bool has_any_fit(const std::vector<Study>& studies) {
  for (Fixed point = 0; point < Fixed{6} * 9 * 3; ++point) {
    if (is_solved_at(studies,
                     {(1 + point % 6) * kOne, (4 + point / 6 % 9) * kOne, point / 54 * kOne}))
      return true;
  }
  return false;
}

TEST(TuneProperty, SolvingFindsAFitJustIfThereIsOne) {
  std::array<int, 2> seen{};
  for (std::uint64_t seed = 0; seed < test::seed_count(30); ++seed) {
    const Tuning tuning = tuned(random_ford(seed), kFordRanges);
    EXPECT_EQ(tuning.is_met(), has_any_fit(studies_in(random_ford(seed)))) << random_ford(seed);
    EXPECT_EQ(tuning.conflicts.empty(), tuning.is_met());
    EXPECT_EQ(tuning.effort.runs, 0);
    ++seen.at(tuning.is_met() ? 1 : 0);
  }
  EXPECT_THAT(seen, ::testing::Each(::testing::Gt(0)));
}

TEST(TuneProperty, WhatSamplingCallsMetIsMetExactly) {
  int met = 0;
  for (std::uint64_t seed = 0; seed < test::seed_count(30); ++seed) {
    const Tuning tuning =
        tuned(random_ford(seed), kFordRanges, {.seed = seed, .method = Method::sim});
    if (!tuning.is_met()) continue;
    ++met;
    for (const Result& result : tuning.after) {
      EXPECT_NE(result.seed, seed);
      EXPECT_FALSE(solve(result.study).failed()) << random_ford(seed);
    }
    EXPECT_EQ(changed_knobs(tuning) == 0, tuning.verdict == Verdict::already_met);
  }
  EXPECT_GT(met, 0);
}

TEST(TuneProperty, ThreadsChangeNothingAndTheBudgetHolds) {
  for (std::uint64_t seed = 0; seed < test::seed_count(12); ++seed) {
    TuneOptions options{.seed = seed, .budget = 1700 + seed * seed * 300, .method = Method::sim};
    const std::vector<std::string> ranges = {"damage=1:6", "width=4:12", "rest=0:2"};
    const Tuning alone = tuned(random_ford(seed), ranges, options);
    EXPECT_LE(alone.effort.runs, options.budget);
    options.jobs = 3;
    EXPECT_EQ(to_json(alone).dump(), to_json(tuned(random_ford(seed), ranges, options)).dump());
  }
}

}  // namespace
}  // namespace animbus
