#include "run/solve/equations.h"

#include <gtest/gtest.h>

#include <array>
#include <cmath>
#include <random>

#include "run/solve/factors.h"
#include "run/solve/series.h"
#include "run/solve/state_elimination.h"

namespace animbus::exact {
namespace {

Wide power(Wide base, int exponent) {
  Wide result = 1;
  for (int i = 0; i < exponent; ++i) result = result * base;
  return result;
}

TEST(Wide, GoesFarBeyondADouble) {
  const Wide tiny = power(1e-10, 100);
  EXPECT_NEAR((tiny * power(1e10, 100)).to_double(), 1, 1e-13);
  EXPECT_DOUBLE_EQ(((tiny + tiny + tiny) / tiny).to_double(), 3);
  EXPECT_EQ((tiny + 1).to_double(), 1);
  EXPECT_TRUE(Wide() < tiny && tiny < tiny * 2 && tiny < 1e-300 && !(tiny < Wide()));
  EXPECT_EQ(tiny.to_double(), std::numeric_limits<double>::min());
  EXPECT_EQ((1 / tiny).to_double(), std::numeric_limits<double>::infinity());
  EXPECT_EQ((tiny * 0).to_double(), 0);
}

TEST(Wide, AddsAsADoubleDoesAtEveryScale) {
  for (int exponent = -1000; exponent < 960; exponent += 7) {
    const double a = std::ldexp(1.1, exponent);
    const double b = std::ldexp(1.7, exponent + 30);
    EXPECT_EQ((Wide(a) + Wide(b)).to_double(), a + b);
    EXPECT_EQ((Wide(b) + Wide(a)).to_double(), a + b);
  }
}

/// A ring, so that it is one region, with more arcs at random. Node 1 is a hub.
Network tangle(std::uint64_t seed, NodeId size, int arcs, double exit) {
  std::mt19937_64 random(seed);
  const auto weight = [&] { return static_cast<double>(1 + random() % 1000) / 1000; };
  Network network;
  for (NodeId node = 0; node < size; ++node) {
    network.add_arc((node + 1) % size, weight());
    if (seed % 2 == 0) network.add_arc(1, weight());
    for (auto i = random() % (arcs + 1); i > 0; --i) {
      const auto target = static_cast<NodeId>(random() % size);
      network.add_arc(target, weight());
    }
    network.end_node(node % 3 == 0 ? exit : 0);
  }
  return network;
}

/// Each equation holds, and so does their sum, in which nearly everything cancels: an answer that
/// is far off can satisfy the first on a chain that is rarely left, but not the second.
void expect_visits(const Network& network, const std::vector<Wide>& visits) {
  std::vector<Wide> inflow(network.size());
  inflow[0] = 1;
  Wide left;
  for (NodeId node = 0; node < network.size(); ++node) {
    left += visits[node] * network.exits[node];
    for (std::uint32_t arc = network.first[node]; arc < network.first[node + 1]; ++arc) {
      inflow[network.targets[arc]] += visits[node] * network.weights[arc];
    }
  }
  EXPECT_NEAR(left.to_double(), 1, 1e-12);
  for (NodeId node = 0; node < network.size(); ++node) {
    ASSERT_NEAR((visits[node] * network.leaving(node) / inflow[node]).to_double(), 1, 1e-12);
  }
}

std::vector<Wide> from_node_zero(const Network& network) {
  std::vector<Wide> values(network.size());
  values[0] = 1;
  return values;
}

void expect_all_ones(const std::vector<Wide>& values) {
  for (const Wide value : values) ASSERT_NEAR(value.to_double(), 1, 1e-12);
}

TEST(Equations, HoldOnRandomTanglesHoweverRarelyTheyAreLeft) {
  for (std::uint64_t seed = 0; seed < 45; ++seed) {
    const double exit = std::array{0.3, 1e-18, 1e-250}[seed % 3];
    const Network network = tangle(seed, 2 + seed * 7, static_cast<int>(seed % 5), exit);
    Allowance budget;
    Equations equations(network, budget);
    expect_visits(network, equations.visits());
    expect_all_ones(equations.gains_ahead(network.exits));
  }
}

TEST(Factors, SolveBothWaysWithoutAnyBypassing) {
  for (std::uint64_t seed = 0; seed < 30; ++seed) {
    const Network network = tangle(seed, 2 + seed * 11, static_cast<int>(seed % 4), 1e-15);
    Allowance budget;
    const Factors factors(network, plan_fronts(network, UINT64_MAX).value(), budget);
    std::vector<Wide> values = from_node_zero(network);
    factors.solve(Direction::forward, values);
    expect_visits(network, values);
    values = network.exits;
    factors.solve(Direction::backward, values);
    expect_all_ones(values);
  }
}

TEST(FrontPlan, KeepsAGridSparseAndGivesUpPastItsLimit) {
  constexpr NodeId kSide = 100;
  Network grid;
  for (NodeId node = 0; node < kSide * kSide; ++node) {
    if (node % kSide > 0) grid.add_arc(node - 1, 1);
    if (node >= kSide) grid.add_arc(node - kSide, 1);
    grid.end_node(1);
  }
  // Row by row, it would have 2,000,000 entries.
  EXPECT_LT(plan_fronts(grid, UINT64_MAX).value().entries, 500'000);
  EXPECT_FALSE(plan_fronts(grid, 100'000));
}

TEST(Series, SolvesWhatIsSoonLeftAndNeverClaimsTheRest) {
  Allowance budget;
  const Network brief = tangle(1, 500, 4, 0.5);
  std::vector<Wide> values = from_node_zero(brief);
  ASSERT_TRUE(sum_series(brief, Direction::forward, values, 1e9, budget));
  expect_visits(brief, values);
  values = brief.exits;
  ASSERT_TRUE(sum_series(brief, Direction::backward, values, 1e9, budget));
  expect_all_ones(values);

  const Network sticky = tangle(1, 500, 4, 1e-18);
  values = from_node_zero(sticky);
  EXPECT_FALSE(sum_series(sticky, Direction::forward, values, 1e8, budget));
  EXPECT_TRUE(values[1].is_zero());
}

TEST(Bypass, KeepsWhatItIsToldToAndTheOddsBetweenThose) {
  Network line;
  for (NodeId node = 0; node < 10; ++node) {
    line.add_arc(std::min<NodeId>(node + 1, 9), 1);
    line.end_node(1);
  }
  EliminationOptions options{.kept = std::vector<bool>(10)};
  options.kept[0] = options.kept[9] = true;
  Allowance budget;
  const Remainder rest = eliminate_states(line, options, budget);
  EXPECT_EQ(rest.nodes, (std::vector<NodeId>{0, 9}));
  EXPECT_EQ((rest.network.weights.at(0) / rest.network.leaving(0)).to_double(), 1.0 / 512);
}

TEST(Equations, RefuseWhatDoesNotFit) {
  Allowance budget{.memory_limit = 1'000'000, .operations = 1e9};
  Equations equations(tangle(1, 2000, 6, 1e-18), budget);
  EXPECT_THROW(equations.visits(), OverBudget);
}

}  // namespace
}  // namespace animbus::exact
