#include "run/diff/snapshot.h"

#include <fmt/core.h>

#include <cmath>

#include "base/text.h"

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

}  // namespace

std::string_view Snapshot::layer_of(std::string_view phase) const {
  for (const std::string& layer : layers) {
    if (phase.starts_with(layer) && phase.substr(layer.size()).starts_with('/')) return layer;
  }
  return {};
}

void Snapshot::complete() {
  settings = canonical_settings(set);
  if (exact() && std::isnan(time.sd) && std::isnan(time.max))
    time.sd = likely_time_deviation(*this);
}

Snapshot snapshot_of(const Result& result) {
  const Scene& scene = result.scene();
  // Saved results cannot tell an infinite figure from an unknown one.
  const auto finite = [](double value) { return std::isinf(value) ? kUnknown : value; };
  const TimeFigures& time = result.time;
  Snapshot snapshot{.file = scene.file,
                    .scene = scene.name,
                    .scenario = result.study.scenario->name,
                    .set = Json(identity_json(result.study)).at("set"),
                    .seed = result.seed,
                    .runs = result.runs,
                    .loops = {.mean = finite(result.loops.mean),
                              .sd = finite(result.loops.sd),
                              .histogram = result.loops.histogram},
                    .time = {{.mean = finite(time.mean), .min = time.min, .max = finite(time.max)},
                             finite(time.sd)}};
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
  return snapshot;
}

Snapshot take_snapshot(const Study& study, const Batch& batch) {
  const Program program = study.compile();
  const std::uint64_t batches = batch.end >= Snapshot::kBatches ? Snapshot::kBatches : 1;
  const Scene& scene = *study.scene;
  Tally sum(scene);
  std::vector<RatioSpread> shares(sum.phases.size());
  std::vector<RatioSpread> seconds(sum.phases.size());
  RatioSpread time;
  for (std::uint64_t i = 0; i < batches; ++i) {
    const Tally part = simulate(program, {.seed = batch.seed,
                                          .first = batch.end * i / batches,
                                          .end = batch.end * (i + 1) / batches,
                                          .jobs = batch.jobs});
    std::vector<double> loops(scene.machine_count());
    for (std::size_t id = 0; id < shares.size(); ++id)
      loops[scene.machine_of(scene.phases[id])] += static_cast<double>(part.phases[id].loops);
    for (std::size_t id = 0; id < shares.size(); ++id) {
      shares[id].add(static_cast<double>(part.phases[id].loops),
                     loops[scene.machine_of(scene.phases[id])]);
      seconds[id].add(static_cast<double>(part.phases[id].seconds) / kOne,
                      static_cast<double>(part.runs()));
    }
    time.add(static_cast<double>(part.time.sum) / kOne, static_cast<double>(part.runs()));
    sum.add(part);
    if (batch.progress) batch.progress(static_cast<double>(i + 1) / static_cast<double>(batches));
  }
  Snapshot snapshot = snapshot_of(sampled_result(study, program, batch.seed, sum));
  if (batches == 1) return snapshot;
  for (std::size_t id = 0; id < shares.size(); ++id) {
    snapshot.shares[id].error = shares[id].error();
    snapshot.seconds[id].error = seconds[id].error();
  }
  snapshot.time_error = time.error();
  return snapshot;
}

}  // namespace animbus
