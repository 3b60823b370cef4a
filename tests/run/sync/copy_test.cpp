#include <gmock/gmock.h>

#include "base/failure.h"
#include "run/sim/ending.h"
#include "run/sync/synced.h"

namespace animbus::test {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

/// The first of a scene's own variables.
constexpr VarId kFirstVar = kBuiltinCount;

/// Rests until `go`, then waves for 0.3 s. `vars` declares `go`.
std::string waver(const std::string& vars, const std::string& timeline) {
  return "endless: true\nvars: " + vars + R"(
remote: go
tickets: {start: {roads: s}}
stages:
  s:
    ignitions: rest
    phases:
      rest: {roads: {to: wave, when: go, immediate: true}}
      wave: {play: 0.3, roads: rest}
scenarios: {a: {max_time: 10, timeline: )" +
         timeline + "}}";
}

const std::string kFlasher = R"yaml(
endless: true
vars: {warn: false}
remote: warn
tickets: {start: {roads: lamp}}
stages:
  lamp:
    ignitions: dark
    from_any: {to: dark, when: not warn, immediate: true}
    phases:
      dark: {roads: {to: on, when: warn, immediate: true}}
      on: {play: 125ms, roads: off}
      off: {play: 125ms, roads: on}
scenarios:
  a:
    max_time: 30
    timeline:
      repeat: forever
      action: [{wait: "uniform(2, 4)"}, {do: warn = true}, {wait: 3}, {do: warn = false}]
)yaml";

const std::string kWanderer = R"(
endless: true
tickets: {start: {roads: s}}
stages:
  s:
    from_any: [{to: a, self: true}, {to: b, self: true}, {to: c, self: true}]
    phases: {a: {play: 1.03}, b: {play: 1.03}, c: {play: 1.03}}
scenarios: {a: {max_time: 60}}
)";

TEST(Copy, MakesFastFlashesThatAPuppetMisses) {
  EXPECT_LT(synced(kFlasher, {.interval = 200 * kMillisecond}).missed(), 0.05);
  EXPECT_GT(synced(kFlasher, {Send::position, 200 * kMillisecond}).missed(), 0.4);
}

TEST(Copy, AgreesLessTheWorseTheLink) {
  const double best = synced(kFlasher, {.interval = kMillisecond}).agreement();
  EXPECT_GT(best, 0.99);
  EXPECT_LT(synced(kFlasher, {.interval = kMillisecond, .delay = kOne / 20}).agreement(),
            best - 0.1);
  EXPECT_LT(synced(kFlasher, {.loss = kOne / 2}).agreement(), synced(kFlasher).agreement());
  EXPECT_GT(synced(kFlasher, {.loss = kOne}).missed(), 0.95);
}

TEST(Copy, ThatIsOnlyLateHasNotParted) {
  EXPECT_EQ(synced(kFlasher, {.delay = kOne / 4, .loss = kOne / 5}).tally.parted.count, 0);
}

TEST(Copy, FollowsATriggerToTheMicrosecond) {
  const SyncResult result = synced(waver("{go: trigger}", "[{wait: 1.03}, {do: fire go}]"), {}, 1);
  EXPECT_EQ(result.missed(), 0);
  // 0.07 s late into the wave, and as late out of it.
  EXPECT_EQ(result.tally.time_agreed, 10 * kOne - 140 * kMillisecond);
  EXPECT_EQ(result.bytes_per_second(), 40);
}

TEST(Copy, GetsEveryFiringBetweenTwoPackets) {
  const std::string thrice = "{repeat: 3, action: [{wait: 0.4}, {do: fire go}]}";
  EXPECT_EQ(synced(waver("{go: trigger}", thrice), {.interval = 2 * kOne}).missed(), 0);
  EXPECT_EQ(synced(waver("{go: trigger}", thrice), {.loss = 700'000}).missed(), 0);
}

TEST(Copy, LosesAShortPulseAndNamesIt) {
  const SyncResult result = synced(
      waver("{go: false}", "[{wait: 1.03}, {do: go = true}, {wait: 0.02}, {do: go = false}]"), {},
      5);
  EXPECT_EQ(result.missed(1), 1);
  EXPECT_EQ(result.tally.lost_pulses[kFirstVar], (Occurrences{5, 0, 1030 * kMillisecond}));
}

TEST(Copy, SeesAPulseThatAPacketFallsInto) {
  const SyncResult result = synced(
      waver("{go: false}", "[{wait: 1.09}, {do: go = true}, {wait: 0.02}, {do: go = false}]"));
  EXPECT_EQ(result.missed(), 0);
  EXPECT_EQ(result.tally.lost_pulses[kFirstVar].count, 0);
}

TEST(Copy, DoesNotFireTwiceWhatItsOwnEffectsFire) {
  const std::string scene = R"(
endless: true
vars: {go: trigger}
remote: go
tickets: {start: {roads: s}}
stages:
  s:
    ignitions: rest
    phases:
      rest: {play: 1.03, on_loop: fire go, roads: {to: wave, when: go, immediate: true}}
      wave: {play: 0.3, roads: rest}
scenarios: {a: {max_time: 20}})";
  EXPECT_EQ(synced(scene).agreement(), 1);
  EXPECT_EQ(synced(scene, {.delay = kOne / 2}).agreement(), 1);
}

TEST(Copy, DoesNotCountTwiceWhatItCountsItself) {
  const std::string scene = R"(
vars: {count: 0}
tickets: {start: {roads: s}}
stages:
  s: {phases: {p: {on_loop: count += 1}}, roads: {to: t, when: count == 3, do: count = 0}}
  t: {phases: {q: {on_loop: count += 1}}, roads: {to: end, when: count == 2}}
depots: {end: })";
  EXPECT_EQ(synced(scene, {Send::all}).agreement(), 1);
}

TEST(Copy, IsToldRandomPicksAndPaysForThem) {
  const SyncResult result = synced(kWanderer, {Send::all});
  EXPECT_EQ(result.missed(), 0);
  EXPECT_GT(result.agreement(), 0.95);
  EXPECT_LT(result.agreement(), 1) << "it cannot show a pick before the packet comes";
  // 600 packets of a header, two numbers and a flag; an ignition and 58 roads.
  EXPECT_EQ(result.tally.bytes, 40 * (600 * 12 + 59 * 6));
  EXPECT_EQ(synced(kWanderer, {.send = Send::all, .loss = kOne}).agreement(), 0);
}

TEST(Copy, StaysInStepWithPicksThroughLoss) {
  const SyncResult result = synced(kWanderer, {.send = Send::all, .loss = kOne / 2});
  EXPECT_GT(result.agreement(), 0.85);
  EXPECT_EQ(result.tally.guesses.count, 0);
  EXPECT_GT(result.bytes_per_second(), synced(kWanderer, {Send::all}).bytes_per_second());
}

TEST(Copy, FindsThePicksAfterALateJoin) {
  const SyncResult result = synced(kWanderer, {.send = Send::all, .join_at = 20'650'000});
  EXPECT_GT(result.agreement(), 0.85);
  EXPECT_LT(result.missed(), 0.05);
}

TEST(Copy, ThatJoinsLateNeverLearnsOfAnOldTrigger) {
  const std::string door = R"(
endless: true
vars: {go: trigger}
remote: go
tickets: {start: {roads: s}}
stages: {s: {ignitions: shut, phases: {shut: {roads: {to: open, when: go}}, open: {}}}}
scenarios: {a: {max_time: 20, timeline: [{wait: 1}, {do: fire go}]}})";
  const SyncResult late = synced(door, {.join_at = 5 * kOne}, 3);
  EXPECT_EQ(late.agreement(), 0);
  EXPECT_EQ(late.tally.parted, (Occurrences{3, 0, 5 * kOne}));
  EXPECT_EQ(synced(door, {.send = Send::position, .join_at = 5 * kOne}).agreement(), 1);
  EXPECT_THAT([&] { synced(door, {.join_at = 20 * kOne}); },
              ThrowsMessage<Failure>(HasSubstr("join sooner")));
}

std::string tiring(const std::string& remote) {
  return "remote: " + remote + R"(
tickets: {start: {roads: s}}
stages: {s: {phases: {p: {play: 1.03}}, roads: {to: end, when: cell_loops == 8}}}
depots: {end: }
scenarios: {a: {each_loop: integrity -= 4}})";
}

TEST(Copy, EndsDifferentlyUnlessItIsSentTheCause) {
  const SyncResult blind = synced(tiring("current_speed"));
  EXPECT_EQ(blind.ended_differently(), 1);
  EXPECT_EQ(blind.tally.parted.first_time, 3090 * kMillisecond);
  EXPECT_EQ(blind.tally.unsent[kIntegrity].count, 40);
  EXPECT_EQ(synced(tiring("integrity")).ended_differently(), 0);
  EXPECT_EQ(synced(tiring("integrity"), {Send::position}).ended_differently(), 0);
  EXPECT_EQ(synced(tiring("integrity"), {.send = Send::position, .loss = kOne}).ended_differently(),
            1);
}

TEST(Copy, WaitsForTheOpeningValuesAndNamesThoseItLacks) {
  const std::string fork = R"(
vars: {left: false}
tickets: {start: {roads: [{to: a, when: left}, {to: b, when: not left}]}}
depots: {a: , b: }
scenarios: {a: {set: {left: true}}}
remote: )";
  EXPECT_EQ(synced(fork + "left", {.delay = kOne}).ended_differently(), 0);
  const SyncResult blind = synced(fork + "current_speed");
  EXPECT_EQ(blind.ended_differently(), 1);
  EXPECT_EQ(blind.tally.unsent[kFirstVar].count, 40);
}

TEST(Copy, HearsOfJoinsLeavesAndActorVariables) {
  const std::string party = R"(
actor_vars: {ready: false}
remote: current_speed
tickets: {start: {roads: s}}
stages:
  s: {phases: {p: {}}, roads: {to: t, when: actor_count == 2}}
  t: {phases: {q: {}}, roads: {to: end, when: actor_count == 1 and all(actor.ready)}}
depots: {end: }
scenarios:
  a:
    timeline:
      - {wait: 1.25}
      - {do: join npc}
      - {wait: 2}
      - {do: ["actors[2].ready = true", leave 1]})";
  EXPECT_EQ(synced(party, {Send::all}).agreement(), 1);
  EXPECT_EQ(synced(party, {Send::all}).ended_differently(), 0);
  EXPECT_EQ(synced(party).missed(), 0);
  EXPECT_EQ(synced(party).ended_differently(), 1);
}

TEST(Copy, IsRefusedWorkPastTheLimit) {
  Study study = first_study(R"(
tickets: {start: {roads: s}}
stages: {s: {phases: {p: {}}, roads: {to: end, when: time > 50, immediate: true}}}
depots: {end: })");
  study.max_work = 10'000;
  EXPECT_THAT(
      [&] {
        sync_runs(study, {Send::all, 1}, {.end = 1});
      },
      ThrowsMessage<TooMuchWork>(HasSubstr("lengthen --interval")));
}

}  // namespace
}  // namespace animbus::test
