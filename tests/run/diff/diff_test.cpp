#include "run/diff/diff.h"

#include <gmock/gmock.h>

#include <cmath>

#include "project/saved_results.h"
#include "run/solve/solve.h"
#include "support/random_scene.h"
#include "support/scenes.h"

namespace animbus::test {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::IsEmpty;
using testing::Not;

Study only_study(std::string_view yaml) {
  const auto scene = std::make_shared<const Scene>(scene_from(yaml));
  return {.scene = scene, .scenario = {scene, scene->scenarios.data()}};
}

Snapshot sampled(const Study& study, std::uint64_t seed, std::uint64_t runs) {
  return take_snapshot(study, {.seed = seed, .end = runs});
}

/// As it would be read from a file, which has no errors.
Snapshot as_saved(Snapshot snapshot) {
  for (Snapshot::Figure& share : snapshot.shares) share.error.reset();
  for (Snapshot::Figure& seconds : snapshot.seconds) seconds.error.reset();
  snapshot.time_error.reset();
  return snapshot;
}

Snapshot as_exact(Snapshot snapshot) {
  snapshot.runs = 0;
  return as_saved(std::move(snapshot));
}

std::vector<std::string> real_metrics(const Snapshot& before, const Snapshot& after,
                                      double alpha = Diff::kDefaultAlpha) {
  const Diff diff = compare({&before, 1}, {&after, 1}, alpha);
  std::vector<std::string> metrics;
  for (const Difference& difference : diff.results.at(0).differences) {
    if (difference.real) metrics.push_back(difference.metric());
  }
  return metrics;
}

TEST(Diff, SeesTheSecondsOfAPhaseThatFinishesNoLoop) {
  const auto leaving_at = [](const std::string& part, std::uint64_t seed) {
    return sampled(only_study("endless: true\ntickets: {start: {roads: s}}\n"
                              "scenarios: {default: {max_time: 12}}\n"
                              "stages: {s: {phases: {a: {roads: {to: b, exit_time: " +
                              part + "}}, b: {roads: {to: a, exit_time: 0.5}}}}}"),
                   seed, 2000);
  };
  const Snapshot early = leaving_at("0.2", 1);
  const Snapshot late = leaving_at("0.9", 1);
  const auto both = ElementsAre("phases.s/a.seconds", "phases.s/b.seconds");
  EXPECT_THAT(real_metrics(early, late), both);
  EXPECT_THAT(real_metrics(as_saved(early), late), both);
  EXPECT_THAT(real_metrics(as_exact(early), late), both);
  EXPECT_THAT(real_metrics(early, leaving_at("0.2", 2)), IsEmpty());
  EXPECT_THAT(real_metrics(as_saved(early), leaving_at("0.2", 2)), IsEmpty());
}

/// Runs vary widely in length, and a rare phase fills the longest.
Study hike(const std::string& stumble) {
  return only_study(R"(
tickets: {start: {roads: trail}}
stages:
  trail:
    ignitions: walk
    phases:
      walk:
        on_loop: {chance: )" +
                    stumble + R"(, do: integrity -= 10}
        roads: [{to: climb, chance: 0.3}, {to: lost, chance: 0.01}]
      climb: {play: 2, roads: {to: walk, chance: 0.5}}
      lost: {roads: {to: walk, chance: 0.02}}
    roads:
      - {to: summit, when: current_phase == 'climb', chance: 0.2}
      - {to: hut, when: current_phase == 'walk', chance: 0.05}
depots: {summit: , hut: })");
}

TEST(Diff, SeldomTakesAnotherSeedForAChange) {
  constexpr int kPairs = 300;
  constexpr double kAlpha = 0.1;
  const Study study = hike("0.02");
  const Snapshot nearly_exact = as_exact(sampled(study, 1'000'000, 500'000));
  int of_scenes = 0;
  int of_saved = 0;
  int of_exact = 0;
  for (std::uint64_t pair = 0; pair < kPairs; ++pair) {
    const Snapshot a = sampled(study, 2 * pair, 400);
    const Snapshot b = sampled(study, 2 * pair + 1, pair % 2 == 0 ? 400 : 100);
    of_scenes += real_metrics(a, b, kAlpha).empty() ? 0 : 1;
    of_saved += real_metrics(as_saved(a), as_saved(b), kAlpha).empty() ? 0 : 1;
    of_exact += real_metrics(nearly_exact, a, kAlpha).empty() ? 0 : 1;
  }
  RecordProperty("false_alarms", testing::PrintToString(std::tuple(of_scenes, of_saved, of_exact)));
  EXPECT_LE(std::max({of_scenes, of_saved, of_exact}), kAlpha * kPairs);
  EXPECT_GT(of_scenes, 0) << "a test that never errs at this level would be blind";
}

TEST(Diff, FindsNothingInEqualInputsAndLittleUnderOtherSeeds) {
  int alarms = 0;
  for (std::uint64_t seed = 0; seed < test::seed_count(100); ++seed) {
    const Study study = only_study(random_scene(seed));
    const Snapshot a = sampled(study, 0, 100);
    EXPECT_THAT(compare({&a, 1}, {&a, 1}).results.at(0).differences, IsEmpty());
    alarms += real_metrics(a, sampled(study, 1, 100)).empty() ? 0 : 1;
  }
  EXPECT_LE(alarms, 2);
}

/// One run in 2,000 takes the `idle` stage.
Study with_rare_branch(const std::string& idle, const std::string& usual_play = "1") {
  return only_study(R"(
tickets: {start: {roads: [{to: s, weight: 1999}, idle]}}
depots: {end: }
stages:
  s: {phases: {a: {play: )" +
                    usual_play + R"(}}, roads: {to: end, chance: 90%}}
  idle: )" + idle);
}

Snapshot exact_snapshot(const Study& study, bool has_time_spread = true) {
  Result result = solve(study);
  if (!has_time_spread) result.time.sd = kUnknown;
  return read_snapshots("saved.json", to_json(result).dump()).at(0);
}

TEST(Diff, ASampleThatLacksARareLongBranchIsNoChange) {
  for (const char* idle : {"{phases: {b: {play: 600}}, roads: end}",
                           "{phases: {b: }, roads: {to: end, when: cell_loops >= 900}}",
                           "{phases: {b: {play: 5}}, roads: {to: end, chance: 0.002}}",
                           "{phases: {b: }, roads: {to: end, transition: 900}}"}) {
    const Study study = with_rare_branch(idle);
    std::vector<Snapshot> others = {exact_snapshot(study), exact_snapshot(study, false)};
    others.push_back(as_saved(sampled(study, 1000, 6000)));
    int alarms = 0;
    for (std::uint64_t seed = 0; seed < 50; ++seed) {
      const Snapshot sample = sampled(study, seed, 2000);
      for (const Snapshot& other : others) alarms += real_metrics(other, sample).empty() ? 0 : 1;
    }
    EXPECT_LE(alarms, 4) << idle;
  }
}

TEST(Diff, AChangeStillShowsBesideARareBranch) {
  const std::string idle = "{phases: {b: {play: 60}}, roads: end}";
  for (const bool has_time_spread : {true, false}) {
    EXPECT_THAT(real_metrics(exact_snapshot(with_rare_branch(idle), has_time_spread),
                             sampled(with_rare_branch(idle, "0.8"), 0, 10'000)),
                ElementsAre("time.mean"));
  }
}

TEST(Diff, TheExactSpreadOfTheTimeIsThatOfItsRuns) {
  // Each loop takes 2.5 s, and their number is geometric.
  const Study study = only_study(
      "tickets: {t: {roads: s}}\ndepots: {end: }\n"
      "stages: {s: {phases: {a: {play: 2.5}}, roads: {to: end, chance: 0.2, transition: 7}}}");
  EXPECT_NEAR(exact_snapshot(study).time.sd, 2.5 * std::sqrt(0.8) / 0.2, 1e-9);
}

TEST(Diff, FindsADoubledCrashRate) {
  const std::vector<std::string> found =
      real_metrics(as_saved(sampled(hike("0.02"), 0, 3000)), sampled(hike("0.04"), 1, 3000));
  EXPECT_THAT(found, Contains("outcomes.crashed.rate"));
  EXPECT_THAT(found, Not(Contains("phases.trail/lost.share")));
}

Study follow_to_limits(const std::string& switch_at) {
  return only_study(R"(
tickets: {start: {roads: s}}
stages:
  s:
    ignitions: a
    phases: {a: {roads: {to: b, when: phase_loops == )" +
                    switch_at + R"(}}, b: {}}
    roads: {to: end, when: cell_loops == 100}
depots: {end: })");
}

TEST(Diff, SeesASmallSureShiftOfSharesInScenesButNotInSavedResults) {
  const Snapshot a = sampled(follow_to_limits("50"), 0, 1000);
  const Snapshot b = sampled(follow_to_limits("51"), 0, 1000);
  EXPECT_THAT(real_metrics(a, b), ElementsAre("phases.s/a.share", "phases.s/b.share"));
  EXPECT_THAT(real_metrics(as_saved(a), as_saved(b)), IsEmpty());
  EXPECT_THAT(
      real_metrics(sampled(follow_to_limits("50"), 0, 1), sampled(follow_to_limits("51"), 0, 1)),
      IsEmpty());
}

TEST(Diff, ExactResultsHaveNoNoise) {
  const Snapshot a = as_exact(sampled(follow_to_limits("50"), 0, 1));
  Snapshot b = a;
  b.loops.mean *= 1 + 1e-12;
  b.time.mean *= 1 + 1e-7;
  EXPECT_THAT(real_metrics(a, b), ElementsAre("time.mean"));
}

Snapshot named(std::string file, std::string scene, const std::string& phase,
               std::string settings = "") {
  return {.file = std::move(file),
          .scene = std::move(scene),
          .scenario = "default",
          .shares = {{phase, 1}},
          .settings = std::move(settings)};
}

std::vector<std::string> pairs_of(const std::vector<Snapshot>& before,
                                  const std::vector<Snapshot>& after) {
  const auto name = [](const Snapshot* of) { return of != nullptr ? of->file + of->settings : ""; };
  std::vector<std::string> pairs;
  for (const SnapshotPair& pair : pair_up(before, after)) {
    pairs.push_back(name(pair.before) + ">" + name(pair.after));
  }
  return pairs;
}

TEST(Pairing, FollowsARenamedSceneByItsPhases) {
  EXPECT_THAT(
      pairs_of({named("a", "a", "s/x"), named("b", "b", "s/y"), named("c", "c", "s/z")},
               {named("d", "d", "s/y"), named("moved", "a", "s/new"), named("e", "e", "s/w")}),
      ElementsAre("b>d", "a>moved", ">e", "c>"));
}

TEST(Pairing, TellsScenesOfOneNameApartByTheirFiles) {
  EXPECT_THAT(pairs_of({named("old/a", "door", "s/x"), named("old/b", "door", "s/x")},
                       {named("new/b", "door", "s/x"), named("new/a", "door", "s/x")}),
              ElementsAre("old/b>new/b", "old/a>new/a"));
}

TEST(Pairing, TakesAnotherSetForAnEditButNotInASweep) {
  const auto at = [](const char* value) { return named("", "a", "s/x", value); };
  const Snapshot other = named("b", "b", "s/y");
  EXPECT_THAT(pairs_of({at("1"), other}, {at("2"), other}), ElementsAre("1>2", "b>b"));
  EXPECT_THAT(pairs_of({at("1"), at("2")}, {at("2"), at("3")}), ElementsAre("2>2", ">3", "1>"));
}

}  // namespace
}  // namespace animbus::test
