#include "run/solve/attempt.h"
#include "solving.h"

namespace animbus::test {
namespace {

using testing::Contains;
using testing::HasSubstr;
using testing::IsNan;

/// Each second of `sit` leads home with a chance of a half, or else to `doze` with one of a fifth.
std::string ride_with(const std::string& more) {
  return "vars: {naps: {start: 0, max: 2}, steps: 0}\ntickets: {start: {roads: ride}}\ndepots: "
         "{home: }\n"
         "stages: {ride: {ignitions: sit, phases: {\n"
         "  sit: {on_loop: steps += 1, roads: [{to: home, chance: 0.5, priority: 1}, {to: doze, "
         "chance: 0.2}]},\n"
         "  doze: {play: 2, on_enter: naps += 1, roads: sit}}}}\n" +
         more;
}

TEST(ExactMeasures, OfAConditionInARunWithoutBound) {
  const Result result = solved(ride_with("measures: {dozes: at('ride/doze')}"));
  // The first doze comes after a geometric number of seconds, each the last with a chance of 0.6.
  EXPECT_THAT(figure(result, "measures.dozes.reached"), exactly(1.0 / 6));
  EXPECT_THAT(figure(result, "measures.dozes.first.mean"), exactly(1 / 0.6));
  EXPECT_EQ(figure(result, "measures.dozes.first.min"), 1);
  EXPECT_EQ(figure(result, "measures.dozes.first.p50"), 1);
  EXPECT_EQ(figure(result, "measures.dozes.first.p90"), 3);
  EXPECT_EQ(figure(result, "measures.dozes.first.p99"), 6);
  EXPECT_TRUE(std::isinf(result.measures[0].first->max));
  EXPECT_THAT(figure(result, "measures.dozes.seconds"), exactly(0.4));
  EXPECT_TRUE(result.notes.empty());
}

TEST(ExactMeasures, OfANumber) {
  const Result result = solved(ride_with("measures: {naps: naps, never: naps > 2}"));
  EXPECT_THAT(figure(result, "measures.naps.final.mean"), exactly(1.0 / 6 + 1.0 / 36));
  EXPECT_EQ(figure(result, "measures.naps.highest.p95"), 1);
  EXPECT_EQ(figure(result, "measures.naps.highest.p99"), 2);
  EXPECT_EQ(figure(result, "measures.naps.lowest.max"), 0);
  EXPECT_FALSE(result.measures[1].first.has_value());
}

TEST(ExactMeasures, SayWhatDoesNotFitAndCostTheRestNothing) {
  Study study = study_of(ride_with(
      "measures: {steps: steps}\nscenarios: {a: {expect: measures.steps.final.p50 < 3}}"));
  study.max_work = 100'000;
  const Result result = solve(study);
  EXPECT_THAT(figure(result, "measures.steps.final.mean"), IsNan());
  EXPECT_THAT(result.notes, Contains(HasSubstr("for the measure `steps`")));
  EXPECT_EQ(result.expect.at(0).passed, std::nullopt);
  EXPECT_EQ(result.states, solved(ride_with("")).states);
}

TEST(ExactMeasures, AreTheSameWithTheTimeBesideTheStatesAsInThem) {
  const Study study =
      study_of(ride_with("measures: {dozes: at('ride/doze')}\nscenarios: {a: {max_time: 5.5}}"));
  Scene scene = *study.scene;
  const exact::Probe probe =
      attach_probe(scene, study.scene->measures[0], exact::Probe::Kind::condition);
  const Program program = exact::without_guards(compile(scene, *study.scenario));
  const exact::Attempt attempt{
      program, {.wanted = {probe.flag, probe.value}, .probe = probe}, {}, study.max_work};
  Result beside({std::make_shared<const Scene>(scene), study.scenario});
  ASSERT_TRUE(try_with(attempt, exact::Clocks::beside_states, beside).succeeded);
  const MeasureFigures inside = solve(study).measures[0];
  EXPECT_THAT(beside.measures[0].seconds, exactly(inside.seconds));
  for (const SpreadFigure& figure : kSpreadFigures)
    EXPECT_THAT(*beside.measures[0].first.*figure.value, exactly(*inside.first.*figure.value))
        << figure.name;
}

TEST(ExactTime, HasPercentiles) {
  const Result result = solved(ride_with(""));
  EXPECT_EQ(result.time.p50, 1);
  // By 1, 2, 3, 4 and 5 s: 0.5, 0.7, 0.78, 0.862 and 0.9148 of the runs.
  EXPECT_EQ(result.time.p90, 5);
}

TEST(ExactTime, IsInfiniteWhereTooManyRunsNeverEnd) {
  const Result result = solved(
      "tickets: {t: {roads: [{to: d, weight: 92}, {to: s, weight: 8}]}}\ndepots: {d: }\n"
      "stages: {s: {phases: {p: }}}\n"
      "scenarios: {a: {expect: [time.p90 == 0, time.p95 < 1e9, outcomes.timeout.where.s/p.rate < "
      "5%]}}");
  EXPECT_EQ(result.expect.at(0).passed, true);
  EXPECT_EQ(result.expect.at(1).passed, false);
  EXPECT_EQ(result.expect.at(2).passed, std::nullopt);
  EXPECT_THAT(result.expect.at(2).evidence, HasSubstr("may never end"));
  EXPECT_THAT(figure(result, "outcomes.arrived.where.d.rate"), exactly(0.92));
}

}  // namespace
}  // namespace animbus::test
