#pragma once

#include <cstdint>
#include <functional>

#include "base/text.h"
#include "engine/state.h"
#include "run/figures/result.h"
#include "run/sim/readings.h"
#include "run/sim/tally.h"

namespace animbus {

class Gearbox;

/// The runs `first` up to `end` of a seed.
struct Batch {
  std::uint64_t seed = 0;
  std::uint64_t first = 0;
  std::uint64_t end = 0;
  unsigned jobs = 1;
  /// Told the part that is done, from any thread.
  std::function<void(double)> progress;
};

/// Throws `Failure` if a run needs too much work.
Tally simulate(const Program& program, const Batch& batch);
/// For several batches of one program, which is then made fast only once.
Tally simulate(Gearbox& gearbox, const Batch& batch);

/// Appends the text for one run, given as much of its final state as an `EndListener` is. Called
/// from any thread.
using RunFormatter = std::function<void(std::uint64_t run, const State& end,
                                        const Readings& readings, std::string& out)>;

/// As `simulate`, and also passes each run's text to `sink`, in run order.
Tally simulate_each(const Program& program, const Batch& batch, const RunFormatter& format,
                    const Sink& sink);

/// The figures of at least one run, with `expect` judged.
Result sampled_result(const Study& study, const Program& program, std::uint64_t seed,
                      const Tally& tally);

}  // namespace animbus
