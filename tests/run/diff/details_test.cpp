#include <gmock/gmock.h>

#include "project/saved_results.h"
#include "run/diff/diff.h"
#include "run/solve/solve.h"
#include "support/random_scene.h"
#include "support/scenes.h"

namespace animbus::test {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::IsEmpty;
using testing::IsSupersetOf;

Snapshot read_back(const Result& result) {
  return read_snapshots("saved.json", to_json(result).dump()).at(0);
}

/// A scene, as each kind of side.
struct Sides {
  explicit Sides(const std::string& yaml) {
    const auto scene = std::make_shared<const Scene>(scene_from(yaml));
    study = {.scene = scene, .scenario = {scene, scene->scenarios.data()}};
  }

  Snapshot run(std::uint64_t seed, std::uint64_t runs) const {
    return take_snapshot(study, {.seed = seed, .end = runs});
  }
  Snapshot saved(std::uint64_t seed, std::uint64_t runs) const {
    const Program program = study.compile();
    return read_back(
        sampled_result(study, program, seed, simulate(program, {.seed = seed, .end = runs})));
  }
  Snapshot exact() const { return read_back(solve(study)); }

  Study study;
};

std::vector<std::string> details_that_are(bool Difference::*verdict, const Snapshot& before,
                                          const Snapshot& after,
                                          double alpha = Diff::kDefaultAlpha) {
  const Diff diff = compare({&before, 1}, {&after, 1}, alpha);
  std::vector<std::string> metrics;
  for (const Difference& one : diff.results.at(0).details) {
    if (one.*verdict) metrics.push_back(one.metric());
  }
  return metrics;
}

/// Half of the runs take one loop, so the median hangs on a coin; and a rare run wins a fortune.
Sides fair(const std::string& prize = "1", const std::string& trip = "0.02") {
  return Sides(R"(
vars: {coins: 0}
tickets: {start: {roads: fair}}
stages:
  fair:
    ignitions: stroll
    phases:
      stroll: {on_loop: {chance: 0.002, do: coins += 1000}, roads: {to: ride, chance: 0.4}}
      ride:
        play: 2.5
        on_loop: [coins += )" +
               prize + ", {chance: " + trip + R"(, do: integrity = 0}]
        roads: stroll
    roads: {to: home, chance: 0.5}
depots: {home: }
measures: {rich: coins > 500, riding: at('fair/ride'), purse: coins}
scenarios: {day: {max_loops: 30}})");
}

TEST(Details, SeldomTakeAnotherSeedForAChange) {
  constexpr int kPairs = 150;
  constexpr double kAlpha = 0.1;
  const Sides sides = fair();
  const Snapshot exact = sides.exact();
  std::array<int, 4> alarms{};
  for (std::uint64_t pair = 0; pair < kPairs; ++pair) {
    const Snapshot now = sides.run(2 * pair, pair % 2 == 0 ? 600 : 100);
    const Snapshot saved = sides.saved(2 * pair + 1, 600);
    const auto alarm = [&](const Snapshot& a, const Snapshot& b) {
      return details_that_are(&Difference::real, a, b, kAlpha).empty() ? 0 : 1;
    };
    alarms[0] += alarm(sides.run(2 * pair + 1, 600), now);
    alarms[1] += alarm(saved, now);
    alarms[2] += alarm(exact, now);
    alarms[3] += alarm(saved, sides.saved(2 * pair, 600));
  }
  RecordProperty("false_alarms", testing::PrintToString(alarms));
  EXPECT_THAT(alarms, testing::Each(testing::Le(kAlpha * kPairs)));
}

TEST(Details, FindLittleUnderOtherSeedsInAnyScene) {
  int alarms = 0;
  for (std::uint64_t seed = 0; seed < seed_count(100); ++seed) {
    const Sides sides(random_scene(seed, {.layers = seed % 2 == 0}) +
                      "measures: {high: score > 2, walked: steps, lucky: luck}\n");
    const Snapshot now = sides.run(0, 100);
    EXPECT_THAT(details_that_are(&Difference::is_undecided, sides.saved(0, 100), now), IsEmpty());
    alarms += details_that_are(&Difference::real, sides.run(1, 100), now).empty() ? 0 : 1;
  }
  RecordProperty("false_alarms", alarms);
  EXPECT_LE(alarms, 2 + seed_count(100) / 100);
}

TEST(Details, ShowAChangeThatNoMainFigureDoes) {
  const Snapshot before = fair("1").run(0, 10'000);
  const Snapshot after = fair("100").run(1, 10'000);
  EXPECT_THAT(
      details_that_are(&Difference::real, before, after),
      IsSupersetOf({"vars.coins.mean", "measures.purse.final.mean", "measures.purse.final.p90"}));
  EXPECT_FALSE(compare({&before, 1}, {&after, 1}).changed());
}

TEST(Details, AVariableIsUndecidedAgainstSavedResults) {
  const Snapshot saved = fair("1").saved(0, 10'000);
  const Snapshot after = fair("100").run(1, 10'000);
  EXPECT_THAT(details_that_are(&Difference::is_undecided, saved, after),
              ElementsAre("vars.coins.mean"));
  EXPECT_THAT(details_that_are(&Difference::real, saved, after),
              Contains("measures.purse.final.p90"));
}

TEST(Details, ShowWhereRunsEndAndHowLongTheyTake) {
  for (const Snapshot& before : {fair().run(0, 5000), fair().saved(0, 5000), fair().exact()}) {
    EXPECT_THAT(details_that_are(&Difference::real, before, fair("1", "0.9").run(1, 5000)),
                IsSupersetOf({"outcomes.crashed.where.fair/ride.rate", "time.p99"}));
  }
}

TEST(Details, ExactResultsMayHaveNegativeFigures) {
  const Snapshot before = fair("-100").exact();
  Snapshot after = before;
  after.variables.back().value *= 1 + 1e-12;
  ASSERT_LT(after.variables.back().value, 0);
  EXPECT_THAT(details_that_are(&Difference::real, before, after), IsEmpty());
  EXPECT_THAT(details_that_are(&Difference::real, before, fair("-101").exact()),
              Contains("vars.coins.mean"));
}

}  // namespace
}  // namespace animbus::test
