#include "run/sim/simulate.h"

#include <algorithm>
#include <atomic>

#include "base/parallel.h"
#include "run/sim/fast_runner.h"

namespace animbus {
namespace {

/// Shares a batch out among threads, each with a runner of its own.
class Crew {
 public:
  Crew(Gearbox& gearbox, const Batch& batch, std::uint64_t largest_chunk)
      : batch_(batch), gearbox_(gearbox), runners_(batch.jobs) {
    // Enough chunks to even out the load and to move the progress line.
    constexpr std::uint64_t kChunksPerJob = 32;
    chunk_ = std::clamp<std::uint64_t>(runs() / (kChunksPerJob * batch.jobs), 1, largest_chunk);
  }

  std::uint64_t chunks() const { return runs() / chunk_ + (runs() % chunk_ != 0 ? 1 : 0); }

  /// Calls `work(runner, i, first run, end run)` for the chunks `from + i`.
  template <class Work>
  void work_on(std::uint64_t from, std::uint64_t count, Work work) {
    parallel_for(count, batch_.jobs, [&](std::uint64_t i, unsigned thread) {
      std::unique_ptr<FastRunner>& runner = runners_[thread];
      if (!runner) runner = std::make_unique<FastRunner>(gearbox_, batch_.seed);
      const std::uint64_t first = batch_.first + (from + i) * chunk_;
      work(*runner, i, first, first + std::min(chunk_, batch_.end - first));
      if (batch_.progress)
        batch_.progress(static_cast<double>(++done_) / static_cast<double>(chunks()));
    });
  }

  Tally total() const {
    Tally sum(*gearbox_.program.scene);
    for (const auto& runner : runners_) {
      if (runner) sum.add(runner->tally());
    }
    return sum;
  }

 private:
  std::uint64_t runs() const { return batch_.end - batch_.first; }

  const Batch& batch_;
  Gearbox& gearbox_;
  std::vector<std::unique_ptr<FastRunner>> runners_;
  std::uint64_t chunk_ = 1;
  std::atomic<std::uint64_t> done_ = 0;
};

/// `one`, added up `count` times. `count` is above 0.
Tally repeated_tally(const Tally& one, std::uint64_t count) {
  if (count == 1) return one;
  const Tally half = repeated_tally(one, count / 2);
  Tally sum = half;
  sum.add(half);
  if (count % 2 != 0) sum.add(one);
  return sum;
}

}  // namespace

Tally simulate(const Program& program, const Batch& batch) {
  Gearbox gearbox(program, batch.end - batch.first);
  return simulate(gearbox, batch);
}

Tally simulate(Gearbox& gearbox, const Batch& batch) {
  const Program& program = gearbox.program;
  if (batch.first == batch.end) return Tally(*program.scene);
  // Without a draw, all runs are alike.
  Runner first(program, batch.seed);
  gearbox.note_work(first.run(batch.first).work);
  if (!first.has_drawn(batch.first)) return repeated_tally(first.tally(), batch.end - batch.first);
  Batch others = batch;
  ++others.first;
  Crew crew(gearbox, others, 1 << 16);
  crew.work_on(0, crew.chunks(),
               [](FastRunner& runner, std::uint64_t, std::uint64_t from, std::uint64_t end) {
                 runner.run(from, end);
               });
  Tally sum = crew.total();
  sum.add(first.tally());
  return sum;
}

Tally simulate_each(const Program& program, const Batch& batch, const RunFormatter& format,
                    const Sink& sink) {
  constexpr std::uint64_t kValuesPerChunk = 1 << 15;
  Gearbox gearbox(program, batch.end - batch.first);
  Crew crew(gearbox, batch, 1 + kValuesPerChunk / program.ranges.size());
  std::vector<std::string> texts(std::size_t{4} * batch.jobs);
  for (std::uint64_t from = 0; from < crew.chunks(); from += texts.size()) {
    const std::uint64_t count = std::min<std::uint64_t>(texts.size(), crew.chunks() - from);
    crew.work_on(from, count,
                 [&](FastRunner& runner, std::uint64_t i, std::uint64_t first, std::uint64_t end) {
                   std::string text = std::move(texts[i]);
                   text.clear();
                   runner.run(first, end,
                              [&](std::uint64_t run, const State& last, const Readings& readings) {
                                format(run, last, readings, text);
                              });
                   texts[i] = std::move(text);
                 });
    for (std::uint64_t i = 0; i < count; ++i) sink(texts[i]);
  }
  return crew.total();
}

}  // namespace animbus
