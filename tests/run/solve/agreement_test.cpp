#include <fmt/core.h>

#include <functional>
#include <map>
#include <numeric>
#include <optional>
#include <random>

#include "analysis/slices.h"
#include "run/sim/simulate.h"
#include "run/solve/attempt.h"
#include "run/solve/reduction.h"
#include "run/solve/totals.h"
#include "solving.h"
#include "support/random_scene.h"

namespace animbus::test {
namespace {

using Compare = std::function<void(const std::string& name, double a, double b)>;

void compare_rates(const Result& a, const Result& b, const Compare& compare) {
  for (std::size_t i = 0; i < kOutcomeCount; ++i) {
    compare(std::string(kOutcomeNames[i]), a.outcomes[i].rate, b.outcomes[i].rate);
  }
  for (std::size_t i = 0; i < kOutcomeCount; ++i) {
    if (!a.where[i] || !b.where[i]) continue;
    std::map<BusPlace, std::pair<double, double>> rates;
    for (const PlaceRate& at : *a.where[i]) rates[at.place].first = at.rate;
    for (const PlaceRate& at : *b.where[i]) rates[at.place].second = at.rate;
    for (const auto& [place, both] : rates)
      compare(fmt::format("{} at {}", kOutcomeNames[i], key_of(a.scene(), place)), both.first,
              both.second);
  }
  for (std::size_t id = 0; id < a.measures.size(); ++id) {
    if (a.scene().measures[id].is_condition())
      compare("held", a.measures[id].reached, b.measures[id].reached);
  }
  for (std::size_t id = 0; id < a.depots.size(); ++id) {
    compare(a.scene().cells[id].key, a.depots[id].rate, b.depots[id].rate);
  }
  for (std::size_t id = 0; id < a.phases.size(); ++id) {
    compare(a.scene().phases[id].key + " reached", a.phases[id].reached, b.phases[id].reached);
  }
  for (std::size_t id = 0; id < a.promises.size(); ++id) {
    const Promise& promise = a.scene().promises[id];
    if (promise.is_judged_by_runs())
      compare(promise.name, a.promises[id].broken, b.promises[id].broken);
  }
}

void compare_means(const Result& a, const Result& b, const Compare& compare) {
  compare("loops", a.loops.mean, b.loops.mean);
  compare("time", a.time.mean, b.time.mean);
  for (std::size_t id = 0; id < a.measures.size(); ++id) {
    if (a.scene().measures[id].is_condition())
      compare("seconds held", a.measures[id].seconds, b.measures[id].seconds);
  }
  for (std::size_t id = 0; id < a.phases.size(); ++id) {
    const std::string& key = a.scene().phases[id].key;
    compare(key + " loops", a.phases[id].loops, b.phases[id].loops);
    compare(key + " seconds", a.phases[id].seconds, b.phases[id].seconds);
    compare(key + " entries", a.phases[id].entries, b.phases[id].entries);
  }
  for (std::size_t id = 0; id < a.roads.size(); ++id) {
    compare(a.scene().roads[id].key, a.roads[id], b.roads[id]);
  }
  for (const VarId id : reported_variables(a.scene())) {
    compare(a.scene().variables[id].name, a.variables[id], b.variables[id]);
  }
}

constexpr std::uint64_t kBatches = 12;
constexpr std::uint64_t kBatchRuns = 100;

/// The spread of each mean is estimated from batches of runs.
void expect_means_agree(const Result& exact, const std::vector<Result>& batches) {
  std::map<std::string, std::vector<double>> gaps;
  std::map<std::string, double> sizes;
  for (const Result& batch : batches) {
    compare_means(exact, batch, [&](const std::string& name, double a, double b) {
      // `solve` says which means it cannot give.
      if (std::isnan(a)) return;
      gaps[name].push_back(a - b);
      sizes[name] = std::abs(a);
    });
  }
  for (const auto& [name, all] : gaps) {
    double mean = 0;
    double variance = 0;
    for (const double gap : all) mean += gap / kBatches;
    for (const double gap : all) variance += (gap - mean) * (gap - mean) / (kBatches - 1);
    // The last term allows for what is too rare to have been sampled.
    EXPECT_LE(std::abs(mean), 7 * std::sqrt(variance / kBatches) + 0.02 * (1 + sizes[name]))
        << name;
  }
}

void expect_spread_agrees(const Result& exact, const Result& sampled) {
  EXPECT_LE(exact.loops.min.value(), sampled.loops.min.value());
  EXPECT_GE(exact.loops.max.value_or(UINT64_MAX), sampled.loops.max.value());
  EXPECT_LE(exact.time.min, sampled.time.min);
  EXPECT_GE(exact.time.max, sampled.time.max);
  double whole = 0;
  double variance = 0;
  for (const auto& [loops, amount] : exact.loops.histogram) {
    whole += amount;
    variance += amount * std::pow(static_cast<double>(loops) - exact.loops.mean, 2);
  }
  if (whole == 0 || (!exact.loops.max && whole < 1 - 1e-11)) return;
  EXPECT_NEAR(whole, 1, 1e-11);
  EXPECT_NEAR(std::sqrt(variance), exact.loops.sd, 1e-4 * (1 + exact.loops.sd));
}

/// A sampled percentile lies between the exact figures beside it, but for a rare chance.
void expect_spreads_agree(const std::string& name, const Spread& exact, const Spread& sampled,
                          double runs) {
  SCOPED_TRACE(name);
  constexpr double kDigits = 1e-3;
  // These hold against an unknown figure, too.
  const auto expect_order = [&](double low, double high) {
    EXPECT_FALSE(low > high + kDigits * std::abs(high)) << low << " > " << high;
  };
  expect_order(exact.min, sampled.min);
  expect_order(sampled.max, exact.max);
  const double width = std::fmin(exact.max, 2 * std::abs(sampled.max) + 1) - exact.min;
  EXPECT_FALSE(std::abs(exact.mean - sampled.mean) > 3 * width / std::sqrt(runs) + 1e-9)
      << exact.mean << ", " << sampled.mean;
  if (runs < 1000) return;
  expect_order(sampled.p50, exact.p90);
  expect_order(exact.p50, sampled.p90);
  expect_order(sampled.p90, exact.p95);
  expect_order(exact.p90, sampled.p95);
  expect_order(sampled.p95, exact.p99);
  expect_order(exact.p95, sampled.p99);
}

void expect_measures_agree(const Result& exact, const Result& sampled, const Tally& tally) {
  expect_spreads_agree("time", exact.time, sampled.time, static_cast<double>(sampled.runs));
  for (std::size_t id = 0; id < exact.measures.size(); ++id) {
    const Measure& measure = exact.scene().measures[id];
    const auto wanted = exact.measures[id].spreads(measure);
    const auto seen = sampled.measures[id].spreads(measure);
    for (std::size_t i = 0; i < wanted.size(); ++i) {
      const auto counts = Tally::MeasureSum::kCounts.at(measure.is_condition() ? 0 : 1 + i);
      double runs = 0;
      for (const ValueCounts::Bar& bar : (tally.measures[id].*counts).bars())
        runs += static_cast<double>(bar.runs);
      if (runs == 0) continue;
      ASSERT_TRUE(wanted[i].second->has_value()) << wanted[i].first;
      expect_spreads_agree(std::string(wanted[i].first), **wanted[i].second, **seen[i].second,
                           runs);
    }
  }
}

/// Returns whether it could compare them.
bool expect_sim_agrees(const Study& study, const Result& exact) {
  double whole = 0;
  for (const Rate& outcome : exact.outcomes) whole += outcome.rate;
  EXPECT_NEAR(whole, 1, 1e-12);
  // Where the guards of `sim` come into it, the two are meant to differ.
  const bool is_long = exact.never_ends > 0 || exact.loops.mean > 200 ||
                       *std::max_element(exact.roads.begin(), exact.roads.end()) > 100;

  Program program = study.compile();
  if (is_long) program.limits.max_loops = std::min(program.limits.max_loops, 100 * kOne);
  const std::uint64_t runs = is_long ? 2 : kBatchRuns;
  Tally all(*study.scene);
  std::vector<Result> batches;
  for (std::uint64_t i = 0; i < kBatches; ++i) {
    const Tally tally = simulate(program, {.first = i * runs, .end = (i + 1) * runs});
    all.add(tally);
    if (!is_long) batches.push_back(sampled_result(study, program, 0, tally));
  }
  const Result sampled = sampled_result(study, program, 0, all);
  for (std::size_t id = 0; id < exact.roads.size(); ++id) {
    EXPECT_TRUE(exact.roads[id] > 0 || sampled.roads[id] == 0) << study.scene->roads[id].key;
  }
  if (is_long) return false;

  compare_rates(exact, sampled, [&](const std::string& name, double p, double seen) {
    constexpr double kRuns = kBatches * kBatchRuns;
    const double slack = p == 0 || p == 1 ? 0 : 5 * std::sqrt(p * (1 - p) / kRuns) + 4 / kRuns;
    EXPECT_NEAR(seen, p, slack) << name;
  });
  expect_means_agree(exact, batches);
  expect_spread_agrees(exact, sampled);
  expect_measures_agree(exact, sampled, all);
  return true;
}

bool expect_sim_agrees(const Study& study) { return expect_sim_agrees(study, solve(study)); }

TEST(Agreement, SolveAndSimAgreeOnGeneratedScenes) {
  const std::uint64_t seeds = test::seed_count(60);
  std::uint64_t compared = 0;
  for (std::uint64_t seed = 0; seed < seeds; ++seed) {
    const std::string text = random_scene(seed, {.finite = true, .limited = seed % 2 == 0});
    for (const std::size_t scenario : {0, 1}) {
      compared += expect_sim_agrees(study_of(text, scenario)) ? 1 : 0;
      ASSERT_FALSE(HasFailure()) << "seed " << seed << ", scenario " << scenario << "\n" << text;
    }
  }
  EXPECT_GT(compared, seeds);
}

TEST(Agreement, SolveAndSimAgreeOnPromises) {
  const std::uint64_t seeds = test::seed_count(30);
  std::uint64_t compared = 0;
  for (std::uint64_t seed = 0; seed < seeds; ++seed) {
    const std::string text =
        random_scene(seed, {.finite = true, .limited = seed % 4 != 0, .promises = true});
    compared += expect_sim_agrees(study_of(text, seed % 2)) ? 1 : 0;
    ASSERT_FALSE(HasFailure()) << "seed " << seed << "\n" << text;
  }
  EXPECT_GT(compared, seeds / 2);
}

void expect_same(const std::string& name, double a, double b) {
  if (!std::isnan(a) && !std::isnan(b) && a != b) {
    EXPECT_NEAR(a, b, 1e-10 * std::abs(a) + (name == "mood" || name == "sd" ? 1e-12 : 0)) << name;
  }
}

void expect_same_spread(std::string_view name, const Spread& a, const Spread& b) {
  for (const SpreadFigure& figure : kSpreadFigures) {
    if (std::abs(a.*figure.value - b.*figure.value) > 1e-12)
      expect_same(fmt::format("{}.{}", name, figure.name), a.*figure.value, b.*figure.value);
  }
}

void expect_all_the_same(const Result& a, const Result& b) {
  compare_rates(a, b, expect_same);
  compare_means(a, b, expect_same);
  for (std::size_t id = 0; id < a.phases.size(); ++id)
    expect_same(a.scene().phases[id].key + " share", a.phases[id].share, b.phases[id].share);
  expect_same("sd", a.loops.sd, b.loops.sd);
  EXPECT_EQ(std::tie(a.loops.min, a.loops.max), std::tie(b.loops.min, b.loops.max));
  expect_same("least time", a.time.min, b.time.min);
  expect_same("most time", a.time.max, b.time.max);
  expect_same_spread("time", a.time, b.time);
  for (std::size_t id = 0; id < a.measures.size(); ++id) {
    const auto ours = a.measures[id].spreads(a.scene().measures[id]);
    const auto theirs = b.measures[id].spreads(a.scene().measures[id]);
    for (std::size_t i = 0; i < ours.size(); ++i)
      expect_same_spread(ours[i].first, ours[i].second->value_or(Spread()),
                         theirs[i].second->value_or(Spread()));
  }
}

/// A few generated scenes with layers or fades have more states than a quick test can wait for.
std::optional<Result> solved_if_small(Study study, Layers layers = Layers::apart) {
  study.max_work = 1'000'000;
  try {
    return solve(study, 16 << 20, layers);
  } catch (const TooLargeToSolve&) {
    return std::nullopt;
  }
}

bool lacks_nothing(const Result& result) {
  bool is_whole = true;
  const auto look = [&](const std::string&, double figure, double) {
    is_whole &= !std::isnan(figure);
  };
  compare_rates(result, result, look);
  compare_means(result, result, look);
  return is_whole;
}

TEST(Agreement, SolveAndSimAgreeOnLayersAndFades) {
  const std::uint64_t seeds = test::seed_count(40);
  std::uint64_t compared = 0;
  for (std::uint64_t seed = 0; seed < seeds; ++seed) {
    const std::string text = random_scene(seed, {.finite = true,
                                                 .limited = seed % 5 != 0,
                                                 .promises = seed % 4 == 1,
                                                 .fades = seed % 3 != 0,
                                                 .layers = seed % 3 != 1});
    const Study study = study_of(text, seed % 2);
    const std::optional<Result> exact = solved_if_small(study);
    if (exact && lacks_nothing(*exact)) compared += expect_sim_agrees(study, *exact) ? 1 : 0;
    ASSERT_FALSE(HasFailure()) << "seed " << seed << "\n" << text;
  }
  EXPECT_GT(compared, seeds / 2);
}

TEST(Agreement, SolveAndSimAgreeOnMeasuresAndAPlayerWhoReacts) {
  const std::uint64_t seeds = test::seed_count(50);
  std::uint64_t compared = 0;
  for (std::uint64_t seed = 0; seed < seeds; ++seed) {
    const std::string text = random_scene(seed, {.finite = true,
                                                 .limited = seed % 4 != 0,
                                                 .fades = seed % 5 == 0,
                                                 .layers = seed % 3 == 0,
                                                 .reacts = seed % 2 == 0,
                                                 .measures = true});
    const Study study = study_of(text, seed / 2 % 2);
    const std::optional<Result> exact = solved_if_small(study);
    if (exact && lacks_nothing(*exact)) compared += expect_sim_agrees(study, *exact) ? 1 : 0;
    ASSERT_FALSE(HasFailure()) << "seed " << seed << "\n" << text;
  }
  EXPECT_GT(compared, seeds / 2);
}

bool can_be_parted(const Study& study) {
  const Influences influences(*study.scene, *study.scenario);
  for (MachineId id = 0; id < study.scene->machine_count(); ++id) {
    if (!contains(influences.around(id), false)) return false;
  }
  return true;
}

TEST(Agreement, LayersGiveTheSameFiguresApartAsTogether) {
  const std::uint64_t seeds = test::seed_count(100);
  std::uint64_t parted = 0;
  for (std::uint64_t seed = 0; seed < seeds; ++seed) {
    const std::string text = random_scene(seed, {.finite = true,
                                                 .limited = seed % 5 != 0,
                                                 .promises = seed % 3 == 0,
                                                 .fades = seed % 2 == 0,
                                                 .layers = true,
                                                 .loosely_coupled = true,
                                                 .measures = seed % 3 == 1});
    const Study study = study_of(text);
    if (!can_be_parted(study)) continue;
    std::optional<Result> together = solved_if_small(study, Layers::together);
    if (!together) continue;
    const Result apart = solve(study, 32 << 20);
    parted += apart.states != together->states ? 1 : 0;
    // Where in an instant the long run is sampled depends on the states that there are.
    if (apart.never_ends > 0) together->variables = apart.variables;
    expect_all_the_same(apart, *together);
    expect_same("never ends", apart.never_ends, together->never_ends);
    ASSERT_FALSE(HasFailure()) << "seed " << seed << "\n" << text;
  }
  EXPECT_GT(parted, seeds / 4);
}

void expect_limits_agree_beside_and_in_states(SceneMix mix, std::uint64_t seeds) {
  std::uint64_t compared = 0;
  for (std::uint64_t seed = 0; seed < seeds; ++seed) {
    const std::string text = random_scene(seed, mix);
    const Study study = study_of(text);
    const Program program = exact::without_guards(study.compile());
    const exact::Attempt attempt{program, {}, {}, mix.fades ? 1'000'000 : study.max_work};
    Result in(study);
    Result beside(study);
    const bool fits = try_with(attempt, exact::Clocks::in_states, in).succeeded;
    ASSERT_TRUE(fits || mix.fades);
    if (!fits || !try_with(attempt, exact::Clocks::beside_states, beside).succeeded) continue;
    ++compared;
    expect_all_the_same(in, beside);
    EXPECT_EQ(std::tie(in.loops.p50, in.loops.p99), std::tie(beside.loops.p50, beside.loops.p99));
    EXPECT_EQ(std::tie(in.time.min, in.time.max), std::tie(beside.time.min, beside.time.max));
    ASSERT_FALSE(testing::Test::HasFailure()) << "seed " << seed << "\n" << text;
  }
  EXPECT_GT(compared, seeds / (mix.fades ? 3 : 2));
}

TEST(Agreement, ALimitGivesTheSameFiguresBesideTheStatesAsInThem) {
  expect_limits_agree_beside_and_in_states({.finite = true}, test::seed_count(150));
}

TEST(Agreement, SoDoesALimitOnLayersAndFades) {
  expect_limits_agree_beside_and_in_states(
      {.finite = true, .fades = true, .layers = true, .loosely_coupled = true},
      test::seed_count(40));
}

std::string random_sum(std::mt19937& random, int depth) {
  const auto one_of = [&](std::initializer_list<const char*> all) {
    return std::string(std::data(all)[random() % all.size()]);
  };
  if (depth == 0) {
    return one_of({"up", "down", "phase_loops", "time", "actors[1].k", "actors[2].k", "die", "2",
                   "(-3)", "0.5", "7"});
  }
  const std::string form =
      one_of({"({} + {})", "({} - {})", "({} * {})", "({} / {})", "({} % {})", "min({}, {})",
              "max({}, {})", "clamp({}, -4, {})", "(abs({}) - {})", "(floor({}) + {})"});
  const std::string left = random_sum(random, depth - 1);
  return fmt::format(fmt::runtime(form), left,
                     random_sum(random, random() % 2 == 0 ? 0 : depth - 1));
}

/// `$` stands for a number, and `@` for a comparison.
constexpr std::string_view kCountingScene = R"(
actors: [a, b]
vars: {up: 0, down: 2, die: 1}
actor_vars: {k: 0}
tickets: {t: {roads: s}}
stages:
  s:
    phases: {p: {play: 1.5}}
    roads: [{to: d, when: "$ @ $", chance: 0.25}, {to: e, when: die == 2, chance: "$ / 8"}]
depots: {d: , e: }
scenarios:
  only:
    max_loops: 9
    each_loop:
      - die = randint(1, 2)
      - {chance: 0.5, do: [up = up + 1.5, "actors[1].k += 2"], else: [down = down - 1, "actors[2].k += 1"]}
      - {when: up == 3 and die == 1, do: up = 0}
)";

TEST(Agreement, StoppingCountersChangesNoFigure) {
  std::uint64_t stopped = 0;
  const std::uint64_t seeds = test::seed_count(100);
  for (std::uint64_t seed = 0; seed < seeds; ++seed) {
    std::mt19937 random(seed);
    std::string text;
    for (const char c : kCountingScene) {
      constexpr std::array kComparisons = {"<", "<=", ">", ">=", "==", "~="};
      text += c == '$'   ? random_sum(random, static_cast<int>(random() % 3))
              : c == '@' ? kComparisons.at(random() % kComparisons.size())
                         : std::string(1, c);
    }
    const Study study = study_of(text);
    const Program program = exact::without_guards(study.compile());
    const auto is_folded = [](const VariableUse& use) { return use.fold.edge != kNever; };
    const Relevance usual_core = find_relevance(program);
    stopped += std::any_of(usual_core.variables.begin() + kBuiltinCount, usual_core.variables.end(),
                           is_folded)
                   ? 1
                   : 0;
    std::vector<VarId> all(program.ranges.size() + program.actor_ranges.size() - kBuiltinCount);
    std::iota(all.begin(), all.end(), VarId{kBuiltinCount});
    exact::Reduction reduction(program, {all}, true);
    exact::Allowance budget;
    exact::ChainBuilder builder(reduction, study.max_work, budget);
    builder.explore();
    exact::Equations equations(builder.chain().network(), budget);
    const Result usual = solve(study);
    Result whole(study);
    const exact::Totals totals = add_up(builder, equations, equations.visits());
    fill_means(builder.chain(), totals, whole);
    whole.variables.assign(whole.variables.size(), kUnknown);
    fill_variables(builder, totals, whole);
    for (PhaseFigures& phase : whole.phases) phase.reached = kUnknown;
    compare_rates(whole, usual, expect_same);
    compare_means(whole, usual, [](const std::string& name, double a, double b) {
      EXPECT_TRUE(std::isnan(a) || std::abs(a - b) < 1e-10) << name << ": " << a << ", " << b;
    });
    ASSERT_FALSE(HasFailure()) << "seed " << seed << "\n" << text;
  }
  EXPECT_GT(stopped, seeds / 4);
}

TEST(Agreement, KeepingEveryVariableChangesNoMean) {
  for (std::uint64_t seed = 0; seed < test::seed_count(150); ++seed) {
    const std::string text = random_scene(seed, {.finite = true, .limited = false});
    const Study study = study_of(text);
    const Program program = exact::without_guards(study.compile());
    std::vector<VarId> all = reported_variables(*study.scene);
    // These have no bound.
    std::erase_if(all, [&](VarId id) { return program.ranges[id].low == -kMaxFixed; });
    Result kept(study);
    ASSERT_TRUE(exact::try_to_solve({program, {all}, {}, study.max_work}, kept).succeeded);
    const Result usual = solve(study);
    for (const VarId id : all) {
      ASSERT_NEAR(usual.variables[id], kept.variables[id], 1e-10)
          << study.scene->variables[id].name << ", seed " << seed << "\n"
          << text;
    }
  }
}

}  // namespace
}  // namespace animbus::test
