#include <cmath>
#include <utility>

#include "run/figures/intervals.h"
#include "run/sim/ending.h"
#include "run/sim/runner.h"
#include "run/sim/simulate.h"

namespace animbus {
namespace {

/// Reduced first, so that a mean such as 0.3 is the same double as a check's 0.3.
double ratio(Int128 top, Int128 bottom) {
  if (bottom == 0) return 0;
  Int128 common = bottom;
  for (Int128 rest = top < 0 ? -top : top; rest != 0;) common = std::exchange(rest, common % rest);
  top /= common;
  bottom /= common;
  return static_cast<double>(top) / static_cast<double>(bottom);
}

Rate sampled_rate(std::uint64_t count, std::uint64_t runs) {
  const auto [low, high] = rate_interval(static_cast<double>(count), static_cast<double>(runs));
  return {ratio(count, runs), count, low, high};
}

LoopFigures sampled_loops(const LoopCounts& counts, std::uint64_t runs, Int128 all_loops) {
  LoopFigures figures{.mean = ratio(all_loops, runs)};
  double squares = 0;
  Int128 so_far = 0;
  for (const auto& [loops, count] : counts.bars()) {
    figures.histogram.push_back({loops, static_cast<double>(count)});
    const double distance = static_cast<double>(loops) - figures.mean;
    squares += distance * distance * static_cast<double>(count);
    so_far += count;
    if (!figures.min) figures.min = loops;
    if (!figures.p50 && so_far * 100 >= Int128{runs} * 50) figures.p50 = loops;
    if (!figures.p90 && so_far * 100 >= Int128{runs} * 90) figures.p90 = loops;
    if (!figures.p99 && so_far * 100 >= Int128{runs} * 99) figures.p99 = loops;
    figures.max = loops;
  }
  figures.sd = std::sqrt(squares / static_cast<double>(runs));
  return figures;
}

/// Without bars, it has no percentiles.
Spread sampled_spread(const ValueCounts& counts, std::span<const ValueCounts::Bar> bars,
                      Int128 runs) {
  Spread spread{.mean = ratio(counts.sum, runs * kOne),
                .min = to_double(counts.min),
                .max = to_double(counts.max)};
  for (const auto& [name, figure, percent] : kSpreadFigures) {
    if (percent == 0) continue;
    const Int128 rank = (runs * percent + 99) / 100;
    Int128 so_far = 0;
    for (const auto& [lowest, count] : bars) {
      if ((so_far += count) < rank) continue;
      spread.*figure = to_double(rank == runs ? counts.max : lowest);
      break;
    }
  }
  return spread;
}

Int128 runs_in(std::span<const ValueCounts::Bar> bars) {
  Int128 runs = 0;
  for (const ValueCounts::Bar& bar : bars) runs += bar.runs;
  return runs;
}

MeasureFigures sampled_measure(const Tally::MeasureSum& sum, Int128 runs) {
  const auto spread = [](const ValueCounts& counts) -> std::optional<Spread> {
    const std::vector<ValueCounts::Bar> bars = counts.bars();
    if (runs_in(bars) == 0) return std::nullopt;
    return sampled_spread(counts, bars, runs_in(bars));
  };
  return {.reached = ratio(runs_in(sum.first.bars()), runs),
          .first = spread(sum.first),
          .seconds = ratio(sum.seconds, runs * kOne),
          .final = spread(sum.final),
          .lowest = spread(sum.lowest),
          .highest = spread(sum.highest)};
}

void fill_places(const Tally& tally, Result& result) {
  const Scene& scene = result.scene();
  for (std::size_t outcome = 0; outcome < kOutcomeCount; ++outcome) {
    std::vector<PlaceRate> places;
    std::uint64_t placed = 0;
    for (std::int32_t number = 0; number < place_count(scene); ++number) {
      const std::uint64_t count = tally.ends[number][outcome];
      if (count != 0)
        places.push_back({place_numbered(scene, number), ratio(count, result.runs), count});
      placed += count;
    }
    std::ranges::sort(places, {}, &PlaceRate::place);
    if (placed == tally.outcomes[outcome].count) result.where[outcome] = std::move(places);
  }
  for (const CellId id : cells_of_kind(scene, CellKind::depot)) {
    const auto& ends = tally.ends[place_number(scene, {id})];
    result.depots[id] = sampled_rate(ends[index_of(Outcome::arrived)], result.runs);
  }
}

}  // namespace

Result sampled_result(const Study& study, const Program& program, std::uint64_t seed,
                      const Tally& tally) {
  const Scene& scene = *study.scene;
  const std::uint64_t runs = tally.runs();
  const auto mean_of_fixed = [&](Int128 sum) { return ratio(sum, Int128{runs} * kOne); };
  Result result(study);
  result.seed = seed;
  result.runs = runs;

  Runner replayer(program, seed);
  for (std::size_t i = 0; i < kOutcomeCount; ++i) {
    const auto [count, first_run] = tally.outcomes[i];
    result.outcomes[i] = sampled_rate(count, runs);
    if (count > 0) result.examples[i] = {first_run, ending_story(scene, replayer.run(first_run))};
  }
  fill_places(tally, result);

  std::vector<Int128> all_loops(scene.machine_count());
  for (std::size_t id = 0; id < tally.phases.size(); ++id)
    all_loops[scene.machine_of(scene.phases[id])] += tally.phases[id].loops;
  result.loops = sampled_loops(tally.loops, runs, all_loops[kBus]);
  result.time = {sampled_spread(
      tally.time, tally.is_detailed ? tally.time.bars() : std::vector<ValueCounts::Bar>(), runs)};
  for (std::size_t id = 0; id < tally.phases.size(); ++id) {
    const Tally::PhaseSum& sum = tally.phases[id];
    result.phases[id] = {.loops = ratio(sum.loops, runs),
                         .share = ratio(sum.loops, all_loops[scene.machine_of(scene.phases[id])]),
                         .seconds = mean_of_fixed(sum.seconds),
                         .entries = ratio(sum.entries, runs),
                         .reached = ratio(sum.reached, runs)};
  }
  for (std::size_t id = 0; id < tally.roads.size(); ++id)
    result.roads[id] = ratio(tally.roads[id], runs);
  for (const VarId id : reported_variables(scene))
    result.variables[id] = mean_of_fixed(tally.variables[id]);
  for (std::size_t id = 0; id < scene.promises.size(); ++id) {
    const auto [count, first_run] = tally.promises[id];
    if (scene.promises[id].is_judged_by_runs()) result.promises[id].broken = ratio(count, runs);
    if (count > 0) result.promises[id].first_run = first_run;
  }
  for (std::size_t id = 0; id < scene.measures.size(); ++id)
    result.measures[id] = sampled_measure(tally.measures[id], runs);
  if (!tally.is_detailed) {
    result.notes.emplace_back(
        "shards of an earlier release lack the percentiles of the time, and where runs ended but "
        "for arrivals; run them again to have those");
  }
  conclude(result);
  return result;
}

}  // namespace animbus
