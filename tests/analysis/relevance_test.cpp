#include "analysis/relevance.h"

#include <gtest/gtest.h>

#include <tuple>

#include "analysis/bounds.h"
#include "analysis/packing.h"
#include "engine/scenario_world.h"
#include "engine/stepper.h"
#include "support/random_scene.h"
#include "support/scenes.h"

namespace animbus {
namespace {

enum Own : VarId { kA = kBuiltinCount, kB, kC };

/// One phase that runs `effects` after each loop, and is left when `until` holds.
struct Ride {
  Ride(const std::string& until, const std::string& effects, const std::string& scenario = "")
      : scene(test::scene_from(
            "vars: {a: 0, b: 0, c: {start: 1, min: 1, max: 3}}\nactor_vars: {pep: 0}\n"
            "tickets: {start: {roads: ride}}\ndepots: {home: }\n"
            "stages: {ride: {phases: {sit: }, on_loop: [" +
            effects + "], roads: {to: home, when: \"" + until + "\"}}}\nscenarios: {only: {" +
            scenario + "}}")),
        program(compile(scene, scene.scenarios[0])) {}

  VariableUse use(VarId variable, const RelevanceOptions& options = {}) const {
    return find_relevance(program, options).variables[variable];
  }
  bool first_write_may_fault() const {
    return Bounds(program, {}).may_fault(program.instructions.at(0));
  }

  Scene scene;
  Program program;
};

TEST(Relevance, FollowsWritesAndTheirGuardsBackFromDecisions) {
  EXPECT_FALSE(Ride("c > 1", "c += 1, b += c").use(kB).in_core);
  EXPECT_TRUE(Ride("a > 1", "a = b, b += 1").use(kB).in_core);
  EXPECT_TRUE(Ride("a > 1", "{when: b > 1, do: a += 1}").use(kB).in_core);
  EXPECT_TRUE(Ride("a > 1", "{when: b > 1, do: c += 1, else: a += 1}").use(kB).in_core);
  EXPECT_TRUE(Ride("a > 1", "integrity -= b").use(kB).in_core);
  EXPECT_TRUE(Ride("a > 1", "b += 1").use(kB, {.wanted = {kB}}).in_core);
}

TEST(Relevance, KeepsWhatMayFault) {
  EXPECT_TRUE(Ride("true", "a = 1 / b").use(kB).in_core);
  EXPECT_FALSE(Ride("true", "a = 1 / c, c += 1").use(kC).in_core);
}

TEST(Relevance, CanOverlookOverflowButNoOtherFault) {
  const RelevanceOptions options{.ignores_overflow = true};
  EXPECT_TRUE(Ride("true", "b += total_loops").use(kB).in_core);
  EXPECT_FALSE(Ride("true", "b += total_loops").use(kB, options).in_core);
  EXPECT_TRUE(Ride("true", "a = 1 / b").use(kB, options).in_core);
}

TEST(Relevance, CutsOffOnlyCountersThatAreOnlyCompared) {
  EXPECT_EQ(Ride("a >= 3", "a += 1").use(kA).fold.cutoff(), 3 * kOne);
  EXPECT_EQ(Ride("a == 3 or a < 2", "a += 1, {chance: 0.5, do: a = 0}").use(kA).fold.cutoff(),
            4 * kOne);
  EXPECT_EQ(Ride("cell_loops > 3", "").use(kCellLoops).fold.cutoff(), 4 * kOne);
  EXPECT_EQ(Ride("a >= 3", "a += 2, a -= 1").use(kA).fold.cutoff(), kNever);
  EXPECT_EQ(Ride("a >= b", "a += 1, b += 2").use(kA).fold.cutoff(), kNever);
  EXPECT_EQ(Ride("a >= 3", "a += 1").use(kA, {.wanted = {kA}}).fold.cutoff(), kNever);
}

TEST(Relevance, SeesThroughSumsFactorsAndBoundedRivals) {
  EXPECT_EQ(Ride("a * 2 >= 8", "a = 2 + a").use(kA).fold.cutoff(), 4 * kOne);
  EXPECT_EQ(Ride("a >= c", "a += 1, c += 1").use(kA).fold.cutoff(), 3 * kOne);
}

TEST(Relevance, FoldsFallingAndPeriodicCounters) {
  EXPECT_EQ(Ride("a < -2", "a -= 1").use(kA).fold.apply(-50 * kOne), -3 * kOne);
  const Fold both = Ride("a > 4 and a % 3 == 1 and a % 2 == 0", "a += 1").use(kA).fold;
  EXPECT_EQ(both.apply(4 * kOne), 4 * kOne);
  EXPECT_EQ(both.apply(64 * kOne), 10 * kOne);
  EXPECT_EQ(Ride("c % 2 == 0", "c += 1").use(kC).fold.apply(3 * kOne), 3 * kOne);
}

TEST(Relevance, DividesADrawThatIsOnlyCompared) {
  const auto classes = [](const Ride& ride) {
    const Relevance relevance = find_relevance(ride.program);
    return relevance.draws.empty() ? std::vector<std::int64_t>() : relevance.draws.begin()->second;
  };
  using Firsts = std::vector<std::int64_t>;
  EXPECT_EQ(classes(Ride("a < 0.25 or a > 0.5", "\"a = uniform(0, 1)\"")),
            Firsts({0, 250'000, 500'001}));
  EXPECT_EQ(classes(Ride("a >= 9.5", "\"a = randint(1, 100)\"")), Firsts({0, 9}));
  EXPECT_EQ(classes(Ride("a * a < 0.25", "\"a = uniform(0, 1)\"")), Firsts());
  EXPECT_EQ(classes(Ride("a < 0.25", "\"a = uniform(0, 1)\", a += 0.1")), Firsts());
}

TEST(Relevance, CountsLimitsAsDecisionsOnlyIfAsked) {
  const Ride ride("true", "", "max_loops: 7, max_time: 9");
  EXPECT_FALSE(ride.use(kTotalLoops).in_core || ride.use(kTime).in_core);
  EXPECT_EQ(ride.use(kTotalLoops, {.limits_decide = true}).fold.cutoff(), 7 * kOne);
  EXPECT_TRUE(ride.use(kTime, {.limits_decide = true}).in_core);
}

TEST(Relevance, KeepsTheActorsOnlyIfTheyChange) {
  const auto change = [](const Ride& ride) { return find_relevance(ride.program).actors_change; };
  EXPECT_FALSE(change(Ride("true", "{each_actor: actor.pep += 1}")));
  EXPECT_TRUE(change(Ride("any(actor.pep > 2)", "{each_actor: actor.pep += 1}")));
  EXPECT_TRUE(change(Ride("true", "join npc")));
}

TEST(Bounds, TellWhichWritesMayFault) {
  EXPECT_FALSE(Ride("true", "a += 1").first_write_may_fault());
  EXPECT_FALSE(Ride("true", "c *= 1000").first_write_may_fault());
  EXPECT_FALSE(Ride("true", "\"a = randint(1, 6)\"").first_write_may_fault());
  EXPECT_TRUE(Ride("true", "a = a * 2 + 1").first_write_may_fault());
  EXPECT_TRUE(Ride("true", "\"a = uniform(c, 2)\", c += 1").first_write_may_fault());
  EXPECT_TRUE(Ride("true", "\"a = actors[2].pep\"").first_write_may_fault());
}

/// Answers a draw by its place and the number of the step, so that dropping one changes no other.
struct PlacedChance {
  std::uint64_t step = 0;

  std::int64_t range(std::int64_t n, Site site) const {
    const std::uint64_t mixed = (step * 1009 + site.id + 2) * 0x9E3779B97F4A7C15;
    return static_cast<std::int64_t>((mixed >> 20) % n);
  }
  bool chance(Fixed p, Site site) const { return range(kOne, site) < p; }
  std::size_t pick(std::span<const Fixed> sums, Site site) const {
    return range(std::ssize(sums), site);
  }
};

TEST(Core, DecidesAsTheWholeStateDoes) {
  using Bus = Stepper<PlacedChance, ScenarioWorld, Unobserved>;
  for (std::uint64_t seed = 0; seed < 200; ++seed) {
    const std::string text = test::random_scene(seed);
    const Scene scene = test::scene_from(text);
    const Program whole = compile(scene, scene.scenarios[0]);
    const Relevance relevance = find_relevance(whole, {.limits_decide = true});
    Program cut = whole;
    drop_irrelevant_code(cut, relevance);
    const StatePacker packer(cut, relevance);
    const State start = initial_state(whole, scene.scenarios[0].cast);
    Bus full(whole, start, {}, {}, {});
    Bus core(cut, start, {}, {}, {});
    for (std::uint64_t step = 0; step < 100 && !full.state.ended(); ++step) {
      std::string key;
      packer.pack(core.state, key);
      std::string_view rest = key;
      core.state = start;
      packer.unpack(rest, core.state);
      full.chance.step = core.chance.step = step;
      full.step();
      core.step();
      const auto place = [](const State& at) {
        return std::tuple(at.rest, at.ending, at.cell, at.phase, at.road, at.left);
      };
      ASSERT_TRUE(rest.empty() && place(full.state) == place(core.state)) << "step " << step << "\n"
                                                                          << text;
    }
  }
}

}  // namespace
}  // namespace animbus
