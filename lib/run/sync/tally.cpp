#include "run/sync/tally.h"

namespace animbus {

void Occurrences::add(const Occurrences& other) {
  count += other.count;
  if (other.first_run >= first_run) return;
  first_run = other.first_run;
  first_time = other.first_time;
}

SyncTally::SyncTally(const Scene& scene)
    : machines_agreed(scene.machine_count()),
      phases(scene.phases.size()),
      lost_pulses(scene.variables.size()),
      unsent(scene.variables.size()) {}

void SyncTally::add(const SyncTally& other) {
  faults.add(other.faults);
  joined_runs += other.joined_runs;
  time += other.time;
  time_agreed += other.time_agreed;
  for (std::size_t id = 0; id < machines_agreed.size(); ++id)
    machines_agreed[id] += other.machines_agreed[id];
  bytes += other.bytes;
  for (std::size_t id = 0; id < phases.size(); ++id) {
    phases[id].bus += other.phases[id].bus;
    phases[id].copy += other.phases[id].copy;
    phases[id].missed += other.phases[id].missed;
  }
  for (std::size_t i = 0; i < kOutcomeCount; ++i) {
    bus_outcomes[i] += other.bus_outcomes[i];
    copy_outcomes[i] += other.copy_outcomes[i];
  }
  ended_differently.add(other.ended_differently);
  parted.add(other.parted);
  picks += other.picks;
  guesses.add(other.guesses);
  for (std::size_t id = 0; id < unsent.size(); ++id) {
    lost_pulses[id].add(other.lost_pulses[id]);
    unsent[id].add(other.unsent[id]);
  }
}

}  // namespace animbus
