#include <cmath>

#include "run/diff/snapshot.h"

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

}  // namespace

Snapshot take_snapshot(const Study& study, const Batch& batch) {
  const Program program = study.compile();
  const std::uint64_t batches = batch.end >= Snapshot::kBatches ? Snapshot::kBatches : 1;
  Tally sum(*study.scene);
  std::vector<RatioSpread> shares(sum.phases.size());
  RatioSpread time;
  for (std::uint64_t i = 0; i < batches; ++i) {
    const Tally part = simulate(program, {.seed = batch.seed,
                                          .first = batch.end * i / batches,
                                          .end = batch.end * (i + 1) / batches,
                                          .jobs = batch.jobs});
    double loops = 0;
    for (const Tally::PhaseSum& phase : part.phases) loops += static_cast<double>(phase.loops);
    for (std::size_t id = 0; id < shares.size(); ++id) {
      shares[id].add(static_cast<double>(part.phases[id].loops), loops);
    }
    time.add(static_cast<double>(part.time) / kOne, static_cast<double>(part.runs()));
    sum.add(part);
    if (batch.progress) batch.progress(static_cast<double>(i + 1) / static_cast<double>(batches));
  }
  Snapshot snapshot = snapshot_of(to_json(sampled_result(study, program, batch.seed, sum)));
  if (batches == 1) return snapshot;
  for (std::size_t id = 0; id < shares.size(); ++id) snapshot.shares[id].error = shares[id].error();
  snapshot.time_error = time.error();
  return snapshot;
}

}  // namespace animbus
