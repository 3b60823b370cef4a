#include <gtest/gtest.h>

#include "run/sync/synced.h"

namespace animbus::test {
namespace {

/// The lamp waits for `on`, which the scenario sets after 4 of its 10 seconds.
std::string lamp_scene(std::string_view remote) {
  return R"(
vars: {on: false, other: false}
tickets: {t: {roads: s}}
stages: {s: {phases: {p: }}}
layers: {lamp: {ignitions: dark, phases: {dark: {roads: {to: lit, when: on, immediate: true}}, lit: }}}
scenarios: {a: {max_time: 10, timeline: [{wait: 4}, {do: on = true}]}}
remote: )" +
         std::string(remote);
}

TEST(SyncLayers, ALayerThatStaysApartPartsTheTwo) {
  const SyncResult result = synced(lamp_scene("other"));
  EXPECT_EQ(result.agreement(kBus), 1);
  EXPECT_DOUBLE_EQ(result.agreement(1), 0.4);
  EXPECT_DOUBLE_EQ(result.agreement(), 0.4);
  EXPECT_DOUBLE_EQ(result.missed(), 1.0 / 3);
  EXPECT_EQ(result.tally.parted.count, result.runs);
  EXPECT_EQ(result.tally.parted.first_time, 4 * kOne);
  EXPECT_EQ(synced(lamp_scene("on")).agreement(), 1);
}

TEST(SyncLayers, APositionHoldsEveryMachine) {
  const SyncResult result = synced(lamp_scene("other"), {.send = Send::position, .delay = kOne});
  EXPECT_DOUBLE_EQ(result.agreement(kBus), 0.9);
  EXPECT_DOUBLE_EQ(result.agreement(1), 0.8);
  EXPECT_EQ(result.missed(), 0);
  EXPECT_DOUBLE_EQ(result.bytes_per_second(), 10 * (3 + 4 + 2));
}

TEST(SyncLayers, ALateCopyIsOwedThePhaseOfEachMachine) {
  const SyncResult result = synced(lamp_scene("on"), {.join_at = 5 * kOne}, 1);
  EXPECT_EQ(result.tally.phases[0].bus, 1U);
  EXPECT_EQ(result.tally.phases[1].bus, 0U);
  EXPECT_EQ(result.tally.phases[2].bus, 1U);
  EXPECT_EQ(result.agreement(), 1);
}

TEST(SyncLayers, NoPacketIsIdleForACopyThatReadsAClock) {
  for (const std::string clock : {"progress", "phase_time"}) {
    const SyncResult result = synced(R"(
vars: {x: 0}
remote: x
tickets: {t: {roads: s}}
scenarios: {a: {max_time: 2}}
stages: {s: {ignitions: a, phases: {b: , a: {roads: {to: b, immediate: true, when: )" +
                                     clock + " >= 0.5}}}}}");
    // The bus has no stop until the loop ends, and the copy has one at each packet.
    EXPECT_DOUBLE_EQ(result.agreement(), 0.75) << clock;
  }
}

}  // namespace
}  // namespace animbus::test
