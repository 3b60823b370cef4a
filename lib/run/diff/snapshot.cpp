#include "run/diff/snapshot.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "base/text.h"
#include "run/sim/gearbox.h"

namespace animbus {
namespace {

/// The standard error of a ratio of two sums, from the terms of each batch.
class RatioSpread {
 public:
  void add(double top, double bottom) {
    terms_.emplace_back(top, bottom);
    top_ += top;
    bottom_ += bottom;
  }

  double error() const {
    if (bottom_ == 0) return 0;
    double squares = 0;
    for (const auto& [top, bottom] : terms_) {
      const double residue = top - bottom * top_ / bottom_;
      squares += residue * residue;
    }
    const auto batches = static_cast<double>(terms_.size());
    return std::sqrt(squares * batches / (batches - 1)) / bottom_;
  }

 private:
  std::vector<std::pair<double, double>> terms_;
  double top_ = 0;
  double bottom_ = 0;
};

/// For an exact result that has neither the spread of the time nor its range: the spread that
/// follows from that of the loops, and from phases and roads that few runs meet.
double likely_time_deviation(const Snapshot& of) {
  double variance = std::fmax(std::pow(of.loops.sd * of.time.mean / of.loops.mean, 2), 0);
  const auto add = [&](double mean, double part_of_runs) {
    // As if its length were exponential among the runs that have it.
    if (mean > 0 && part_of_runs > 0)
      variance += 2 * mean * mean * (1 - part_of_runs) / part_of_runs;
  };
  double in_transitions = of.time.mean;
  for (std::size_t i = 0; i < of.seconds.size(); ++i) {
    if (!of.layer_of(of.seconds[i].key).empty()) continue;
    add(of.seconds[i].value, of.reached[i].value);
    in_transitions -= of.seconds[i].value;
  }
  double rarest = 1;
  for (const Snapshot::Figure& road : of.roads) {
    if (road.value > 0) rarest = std::min(rarest, road.value);
  }
  if (in_transitions > 1e-9 * of.time.mean) add(in_transitions, rarest);
  return std::sqrt(variance);
}

std::string canonical_settings(const Json& set) {
  std::vector<std::string> parts;
  for (const auto& [name, value] : set.as_object()) {
    parts.push_back(name + "=" +
                    (value.is_number() ? fmt::format("{}", value.as_double()) : value.dump()));
  }
  std::sort(parts.begin(), parts.end());
  return join(parts, " ");
}

/// The errors of a scene's means, from batches of its runs.
class BatchErrors {
 public:
  explicit BatchErrors(const Scene& scene)
      : scene_(scene),
        variable_ids_(shown_variables(scene)),
        shares_(scene.phases.size()),
        seconds_(scene.phases.size()),
        roads_(scene.roads.size()),
        variables_(variable_ids_.size()),
        measures_(scene.measures.size()) {}

  void add(const Tally& part) {
    const auto runs = static_cast<double>(part.runs());
    const auto add_mean = [&](RatioSpread& spread, Int128 sum) {
      spread.add(static_cast<double>(sum) / kOne, runs);
    };
    std::vector<double> loops(scene_.machine_count());
    for (std::size_t id = 0; id < shares_.size(); ++id)
      loops[scene_.machine_of(scene_.phases[id])] += static_cast<double>(part.phases[id].loops);
    for (std::size_t id = 0; id < shares_.size(); ++id) {
      shares_[id].add(static_cast<double>(part.phases[id].loops),
                      loops[scene_.machine_of(scene_.phases[id])]);
      add_mean(seconds_[id], part.phases[id].seconds);
    }
    add_mean(time_, part.time.sum);
    for (std::size_t id = 0; id < roads_.size(); ++id)
      roads_[id].add(static_cast<double>(part.roads[id]), runs);
    for (std::size_t i = 0; i < variables_.size(); ++i)
      add_mean(variables_[i], part.variables[variable_ids_[i]]);
    for (std::size_t id = 0; id < measures_.size(); ++id)
      add_mean(measures_[id], part.measures[id].seconds);
  }

  void give_to(Snapshot& snapshot) const {
    const auto give = [](const std::vector<RatioSpread>& spreads,
                         std::vector<Snapshot::Figure>& figures) {
      for (std::size_t i = 0; i < spreads.size(); ++i) figures[i].error = spreads[i].error();
    };
    give(shares_, snapshot.shares);
    give(seconds_, snapshot.seconds);
    give(roads_, snapshot.roads);
    give(variables_, snapshot.variables);
    for (std::size_t id = 0; id < measures_.size(); ++id)
      snapshot.measures[id].seconds.error = measures_[id].error();
    snapshot.time_error = time_.error();
    snapshot.is_batched = true;
  }

 private:
  const Scene& scene_;
  std::vector<VarId> variable_ids_;
  std::vector<RatioSpread> shares_;
  std::vector<RatioSpread> seconds_;
  std::vector<RatioSpread> roads_;
  std::vector<RatioSpread> variables_;
  std::vector<RatioSpread> measures_;
  RatioSpread time_;
};

/// `sum` is null for an exact result.
Snapshot::MeasureShot measure_shot(const Measure& measure, const MeasureFigures& figures,
                                   const Tally::MeasureSum* sum) {
  Snapshot::MeasureShot shot{measure.name};
  const auto add = [&](const char* key, const std::optional<Spread>& spread,
                       ValueCounts Tally::MeasureSum::*counts) {
    if (!spread) return;
    shot.spreads.push_back({key, sum != nullptr ? Distribution(*spread, (sum->*counts).bars())
                                                : Distribution(*spread, 0)});
  };
  if (measure.is_condition()) {
    shot.reached = figures.reached;
    shot.seconds.value = figures.seconds;
    add("first", figures.first, &Tally::MeasureSum::first);
  } else {
    add("final", figures.final, &Tally::MeasureSum::final);
    add("lowest", figures.lowest, &Tally::MeasureSum::lowest);
    add("highest", figures.highest, &Tally::MeasureSum::highest);
  }
  return shot;
}

void add_details(const Result& result, const Tally* tally, Snapshot& snapshot) {
  const Scene& scene = result.scene();
  for (const VarId id : shown_variables(scene))
    snapshot.variables.push_back({scene.variables[id].name, result.variables[id]});
  for (std::size_t i = 0; i < kOutcomeCount; ++i) {
    const std::optional<std::vector<PlaceRate>>& places = result.where[i];
    if (!places) continue;
    const auto figure = [&](const PlaceRate& at) {
      return Snapshot::Figure{std::string(key_of(scene, at.place)), at.rate};
    };
    snapshot.endings.push_back({std::string(kOutcomeNames[i]), transformed(*places, figure)});
  }
  for (std::size_t id = 0; id < scene.measures.size(); ++id) {
    snapshot.measures.push_back(measure_shot(scene.measures[id], result.measures[id],
                                             tally != nullptr ? &tally->measures[id] : nullptr));
  }
  if (tally != nullptr) snapshot.times = Distribution(result.time, tally->time.bars());
}

Snapshot::Verdict verdict_of(const CheckResult& check) {
  using Kind = Snapshot::Verdict::Kind;
  Snapshot::Verdict verdict = check.promise != nullptr
                                  ? Snapshot::Verdict(Kind::promise, check.promise->name)
                                  : Snapshot::Verdict(Kind::expect, check.check);
  verdict.value = check.value;
  verdict.passed = check.passed;
  verdict.inconclusive = check.inconclusive;
  return verdict;
}

}  // namespace

Snapshot::Verdict::Verdict(Kind its_kind, std::string its_name)
    : kind(its_kind),
      name(std::move(its_name)),
      key(kind == Kind::expect ? replace_all(name, " ", "")
                               : fmt::format("{} {}", static_cast<int>(kind), name)) {}

SpreadMean Snapshot::batched(const Figure& mean) const {
  const auto count = static_cast<double>(runs);
  return {mean.value, count, mean.error.value_or(0) * std::sqrt(count), kBatches - 1};
}

std::string_view Snapshot::layer_of(std::string_view phase) const {
  for (const std::string& layer : layers) {
    if (phase.starts_with(layer) && phase.substr(layer.size()).starts_with('/')) return layer;
  }
  return {};
}

void Snapshot::complete() {
  settings = canonical_settings(set);
  times = Distribution(time, static_cast<double>(runs));
  const auto faults =
      std::ranges::find(outcomes, kOutcomeNames[index_of(Outcome::fault)], &Figure::key);
  if (faults != outcomes.end()) {
    Verdict& verdict = verdicts.emplace_back(Verdict::Kind::fault, "no run faults");
    verdict.value = faults->value;
    verdict.passed = faults->value == 0;
  }
  if (exact() && std::isnan(time.sd) && std::isnan(time.max))
    time.sd = likely_time_deviation(*this);
}

Snapshot snapshot_of(const Result& result, const Tally* tally) {
  const Scene& scene = result.scene();
  // Saved results cannot tell an infinite figure from an unknown one.
  const auto finite = [](double value) { return std::isinf(value) ? kUnknown : value; };
  TimeFigures time = result.time;
  for (double* figure : {&time.mean, &time.max, &time.sd}) *figure = finite(*figure);
  Snapshot snapshot{.file = scene.file,
                    .scene = scene.name,
                    .scenario = result.study.scenario->name,
                    .set = Json(identity_json(result.study)).at("set"),
                    .seed = result.seed,
                    .runs = result.runs,
                    .loops = {.mean = finite(result.loops.mean),
                              .sd = finite(result.loops.sd),
                              .histogram = result.loops.histogram},
                    .time = time,
                    .verdicts = transformed(result.expect, verdict_of),
                    .premises = result.premises};
  for (const CellId id : scene.layers) snapshot.layers.push_back(scene.cells[id].key);
  for (std::size_t i = 0; i < kOutcomeCount; ++i)
    snapshot.outcomes.push_back({std::string(kOutcomeNames[i]), result.outcomes[i].rate});
  for (const CellId id : cells_of_kind(scene, CellKind::depot))
    snapshot.depots.push_back({scene.cells[id].key, result.depots[id].rate});
  for (PhaseId id = 0; id < std::ssize(scene.phases); ++id) {
    snapshot.shares.push_back({scene.phases[id].key, result.phases[id].share});
    snapshot.reached.push_back({scene.phases[id].key, result.phases[id].reached});
    snapshot.seconds.push_back({scene.phases[id].key, finite(result.phases[id].seconds)});
  }
  for (RoadId id = 0; id < std::ssize(scene.roads); ++id)
    snapshot.roads.push_back({scene.roads[id].key, finite(result.roads[id])});
  for (std::size_t id = 0; id < scene.promises.size(); ++id)
    snapshot.promises.push_back({scene.promises[id].name, result.promises[id].broken});
  snapshot.complete();
  add_details(result, tally, snapshot);
  return snapshot;
}

Snapshot take_snapshot(const Study& study, const Batch& batch) {
  const Program program = study.compile();
  const std::uint64_t batches = batch.end >= Snapshot::kBatches ? Snapshot::kBatches : 1;
  Tally sum(*study.scene);
  BatchErrors errors(*study.scene);
  Gearbox gearbox(program, batch.end);
  for (std::uint64_t i = 0; i < batches; ++i) {
    const Tally part = simulate(gearbox, {.seed = batch.seed,
                                          .first = batch.end * i / batches,
                                          .end = batch.end * (i + 1) / batches,
                                          .jobs = batch.jobs});
    errors.add(part);
    sum.add(part);
    if (batch.progress) batch.progress(static_cast<double>(i + 1) / static_cast<double>(batches));
  }
  Snapshot snapshot = snapshot_of(sampled_result(study, program, batch.seed, sum), &sum);
  if (batches > 1) errors.give_to(snapshot);
  return snapshot;
}

}  // namespace animbus
