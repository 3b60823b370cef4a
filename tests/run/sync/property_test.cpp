#include <gtest/gtest.h>

#include "run/sync/synced.h"
#include "support/random_scene.h"

namespace animbus::test {
namespace {

constexpr std::uint64_t kRandomScenes = 120;
constexpr std::uint64_t kRunsOfEach = 12;

/// The second half have fades, layers or both.
Study random_study(std::uint64_t seed) {
  const bool is_mixed = seed >= kRandomScenes / 2;
  const SceneMix mix = {.fades = is_mixed && seed % 4 != 0,
                        .layers = is_mixed && seed % 4 != 1,
                        .reacts = seed % 5 == 2};
  return first_study(random_scene(seed, mix) + "remote: [lever, ping, current_speed]\n");
}

Link random_link(std::uint64_t seed) {
  return {.send = static_cast<Send>(seed % 3),
          .interval = seed % 2 == 0 ? kOne / 4 : 70 * kMillisecond,
          .delay = seed % 5 < 2 ? 0 : 130 * kMillisecond,
          .loss = seed % 7 < 3 ? 0 : kOne / 3};
}

TEST(RandomScenes, TheBusRunsAsInSim) {
  for (std::uint64_t seed = 0; seed < kRandomScenes; ++seed) {
    const Study study = random_study(seed);
    const Batch batch{.seed = seed, .end = kRunsOfEach};
    const Tally alone = simulate(study.compile(), batch);
    const SyncTally paired = sync_runs(study, random_link(seed), batch).tally;
    EXPECT_TRUE(paired.time == alone.time.sum) << seed;
    for (std::size_t id = 0; id < alone.phases.size(); ++id) {
      EXPECT_EQ(paired.phases[id].bus, alone.phases[id].entries) << seed;
    }
    for (std::size_t i = 0; i < kOutcomeCount; ++i) {
      EXPECT_EQ(paired.bus_outcomes[i], alone.outcomes[i].count) << seed;
    }
  }
}

TEST(RandomScenes, NeitherThreadsNorSkippedPacketsChangeAResult) {
  for (std::uint64_t i = 0; i < seed_count(kRandomScenes); ++i) {
    // In an order in which the first few are of all kinds.
    const std::uint64_t seed = i * 7 % kRandomScenes;
    const Study study = random_study(seed);
    Link link = random_link(seed);
    const SyncTally quick = sync_runs(study, link, {.end = 40, .jobs = 3}).tally;
    link.skip_idle_packets = false;
    EXPECT_TRUE(sync_runs(study, link, {.end = 40}).tally == quick) << seed;
  }
}

TEST(RandomScenes, APuppetOnAPerfectLinkIsTheBus) {
  for (std::uint64_t seed = 0; seed < kRandomScenes; ++seed) {
    const SyncResult result =
        sync_runs(random_study(seed), {Send::position, 1}, {.end = kRunsOfEach});
    EXPECT_EQ(result.agreement(), 1) << seed;
    EXPECT_EQ(result.tally.parted.count, 0) << seed;
  }
}

TEST(RandomScenes, ACopyNeedsOnlyThePicksOfASceneWithoutInputs) {
  int tried = 0;
  for (std::uint64_t seed = 0; seed < 4 * kRandomScenes; ++seed) {
    std::string scene = random_scene(seed);
    scene.erase(scene.find("scenarios:"));
    // A copy differs by design in what it reads of itself, and in how often it looks.
    const auto has = [&](const char* word) { return scene.find(word) != std::string::npos; };
    if (has("rc_active") || has("on_update") || has("immediate") || has("always")) continue;
    ++tried;
    // Each length in them is a whole number of these intervals, so no pick is ever waited for.
    const SyncResult result = synced(scene + "remote: lever\nscenarios: {a: {max_loops: 20}}",
                                     {.interval = kOne / 8}, kRunsOfEach);
    EXPECT_EQ(result.agreement(), 1) << seed;
    EXPECT_EQ(result.missed(), 0) << seed;
    EXPECT_EQ(result.ended_differently(), 0) << seed;
  }
  EXPECT_GT(tried, 20);
}

TEST(RandomScenes, AStoryIsInOrderAndChangesNothing) {
  for (std::uint64_t seed = 0; seed < kRandomScenes; ++seed) {
    const Study study = random_study(seed);
    Fixed latest = 0;
    const SyncResult told = sync_run(study, random_link(seed), 0, 5, [&](const SyncEvent& event) {
      EXPECT_GE(event.time, latest) << seed;
      latest = event.time;
    });
    EXPECT_TRUE(told.tally == sync_runs(study, random_link(seed), {.first = 5, .end = 6}).tally)
        << seed;
  }
}

}  // namespace
}  // namespace animbus::test
