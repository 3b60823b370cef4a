#pragma once

#include <vector>

#include "run/figures/result.h"
#include "run/sim/simulate.h"
#include "run/sync/link.h"
#include "run/sync/story.h"
#include "run/sync/tally.h"

namespace animbus {

/// How well a copy followed the runs of one study over one link.
struct SyncResult {
  Study study;
  Link link;
  std::uint64_t seed = 0;
  std::uint64_t runs = 0;
  SyncTally tally;
  std::vector<CheckResult> expect;
  /// Why and where the bus first faulted, if it did.
  std::string fault_story;

  const Scene& scene() const { return *study.scene; }
  /// The part of the time in which both show the same phase in every machine, or in one.
  double agreement() const;
  double agreement(MachineId machine) const;
  /// The entries that the copy falls short by, as a part of the bus's.
  double missed() const;
  double missed(PhaseId phase) const;
  double bytes_per_second() const;
  double ended_differently() const { return per_run(tally.ended_differently.count); }
  /// Over the runs that last until the copy joins.
  double per_run(std::uint64_t count) const;

  /// An `expect` failed or the bus faulted.
  bool failed() const;
  /// The command that gives this result again.
  std::string command() const;
  /// The command that shows one of the runs.
  std::string run_command(std::uint64_t run) const;
};

/// Follows the runs of `batch`. Throws `Failure` if the scene has nothing to send that way, if no
/// run lasts until the copy joins, or if a run needs too much work.
SyncResult sync_runs(const Study& study, const Link& link, const Batch& batch);

/// Likewise for a single run, whose events go to `listener`. No `expect` is judged.
SyncResult sync_run(const Study& study, const Link& link, std::uint64_t seed, std::uint64_t run,
                    const SyncListener& listener);

}  // namespace animbus
