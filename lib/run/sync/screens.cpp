#include "run/sync/screens.h"

#include <algorithm>

namespace animbus {
namespace {

Topics watched_topics(const Link& link, const PacketLayout& layout, bool with_story) {
  const bool copy_runs = link.send != Send::position;
  return {.phases = true,
          .picks = copy_runs,
          .cast = copy_runs,
          .variables = with_story ? layout.holds : std::vector<bool>()};
}

}  // namespace

Screens::Screens(const Program& program, std::uint64_t seed, const Link& link,
                 const PacketLayout& layout, Packets& packets, SyncListener listener)
    : program_(program),
      link_(link),
      layout_(layout),
      packets_(packets),
      listener_(std::move(listener)),
      bus_(program, seed, watched_topics(link, layout, listener_ != nullptr)),
      traffic_(program, link, layout, packets),
      entries_(program.phases.size()) {
  for (const RoadCode& road : program.roads) {
    longest_transition_ = std::max(longest_transition_, road.transition.seconds);
  }
  for (const Road& road : program.scene->roads)
    longest_transition_ = std::max(longest_transition_, road.fade);
}

void Screens::begin(const RunPlan& plan) {
  plan_ = plan;
  bus_.begin(plan.run);
  traffic_.begin(plan.end);
  joined_ = link_.join_at == 0;
  bus_ended_ = false;
  machines_.assign(program_.scene->machine_count(), {.last_agreement = link_.join_at});
  compared_ = link_.join_at;
  agreed_ = 0;
  std::fill(entries_.begin(), entries_.end(), Entries{});
  if (joined_) return;
  // A late player should see the phase that the bus is in, and none before it.
  tell(link_.join_at, SyncEvent::Kind::start);
  play_bus(link_.join_at);
  for (const Pair& pair : machines_) {
    if (pair.bus != kNone) ++entries_[pair.bus].bus;
  }
  joined_ = true;
}

void Screens::copy_enters(Fixed time, MachineId machine, PhaseId phase) {
  if (time > plan_.horizon) return;
  play_bus(time);
  machines_[machine].copy = phase;
  if (phase == kNone) return;
  ++(time <= plan_.last_news ? entries_[phase].copy : entries_[phase].late);
  tell(time, SyncEvent::Kind::phase, phase);
}

void Screens::copy_ends(Fixed time, Fate fate) {
  for (MachineId id = 0; id < std::ssize(machines_); ++id) copy_enters(time, id, kNone);
  if (listener_) tell_of_copy(time, {.kind = SyncEvent::Kind::end, .fate = fate});
}

void Screens::finish(Fate copys_fate, SyncTally& tally) {
  play_bus(plan_.end);
  const bool same_end = copys_fate == plan_.fate;
  ++tally.joined_runs;
  tally.time += plan_.end - link_.join_at;
  tally.time_agreed += agreed_;
  for (std::size_t id = 0; id < machines_.size(); ++id)
    tally.machines_agreed[id] += machines_[id].agreed;
  tally.bytes += traffic_.bytes();
  tally.picks += traffic_.picks();
  ++tally.bus_outcomes[index_of(plan_.fate.outcome)];
  ++tally.copy_outcomes[index_of(copys_fate.outcome)];
  for (std::size_t id = 0; id < entries_.size(); ++id) {
    // A copy that is only behind makes up its entries; one that circles on by itself does not.
    const Entries& of = entries_[id];
    const std::uint64_t copy = of.copy + (same_end ? of.late : 0);
    tally.phases[id].bus += of.bus;
    tally.phases[id].copy += copy;
    tally.phases[id].missed += of.bus - std::min(of.bus, copy);
  }
  if (!same_end) tally.ended_differently.add(plan_.run, plan_.end);
  if (const Fixed time = parting(same_end); time != kNever) tally.parted.add(plan_.run, time);
}

/// When the first machine was lost for good, or `kNever`.
Fixed Screens::parting(bool same_end) {
  Fixed first = kNever;
  for (const Pair& pair : machines_) {
    if (!same_end || stays_apart(pair)) first = std::min(first, pair.last_agreement);
  }
  return first;
}

/// Whether a run that was cut off leaves the copy lost, and not just on its way.
bool Screens::stays_apart(const Pair& pair) {
  if (plan_.fate.outcome != Outcome::timeout || pair.last_agreement == plan_.end) return false;
  const Packet news = packets_.carrying(pair.last_agreement + 1);
  const Fixed loop = pair.last_shown == kNone ? 0 : program_.phases[pair.last_shown].play.seconds;
  // Two that flash out of step can miss each other for a few short loops.
  const Fixed patience = std::max(loop + longest_transition_, kOne);
  return !news.arrives() || plan_.end - news.arrival > patience;
}

void Screens::play_bus(Fixed time) {
  if (bus_ended_) return;
  while (const BusEvent* news = bus_.next(time)) hear(*news);
  compare_until(std::min(time, plan_.end));
  if (time < plan_.end) return;
  bus_ended_ = true;
  if (plan_.fate.outcome != Outcome::timeout) {
    for (Pair& pair : machines_) pair.bus = kNone;
  }
  if (listener_) publish(plan_.end, {.kind = SyncEvent::Kind::end, .fate = plan_.fate});
}

void Screens::hear(const BusEvent& news) {
  if (news.kind == BusEvent::Kind::phase) {
    compare_until(news.time);
    machines_[news.machine].bus = news.id;
    if (joined_ && news.id != kNone) ++entries_[news.id].bus;
  } else {
    traffic_.add(news);
  }
  if (listener_) tell_of_bus(news);
}

void Screens::compare_until(Fixed time) {
  if (time <= compared_) return;
  bool all_agree = true;
  for (Pair& pair : machines_) {
    pair.last_shown = pair.copy;
    all_agree &= pair.bus == pair.copy;
    if (pair.bus != pair.copy) continue;
    pair.agreed += time - compared_;
    pair.last_agreement = time;
  }
  if (all_agree) agreed_ += time - compared_;
  compared_ = time;
}

void Screens::tell_of_copy(Fixed time, SyncEvent event) {
  if (time > plan_.horizon) return;
  play_bus(time);
  event.side = SyncEvent::Side::copy;
  publish(time, event);
}

void Screens::tell_of_bus(const BusEvent& news) {
  using Kind = SyncEvent::Kind;
  SyncEvent event{.id = news.id, .value = news.value};
  if (news.kind == BusEvent::Kind::write) {
    if (program_.scene->variables[news.id].trigger && news.value == 0) return;
    if (news.gradual && !layout_.holds[news.id]) return;
    event.kind = Kind::write;
  } else if (news.kind == BusEvent::Kind::join) {
    event.kind = Kind::join;
  } else if (news.kind == BusEvent::Kind::leave) {
    event = {.kind = Kind::leave, .id = news.actor};
  } else if (news.kind != BusEvent::Kind::phase || news.id == kNone) {
    return;
  }
  publish(news.time, event);
}

void Screens::publish(Fixed time, SyncEvent event) {
  event.time = time;
  event.bus_phases = transformed(machines_, [](const Pair& pair) { return pair.bus; });
  event.copy_phases = transformed(machines_, [](const Pair& pair) { return pair.copy; });
  listener_(event);
}

}  // namespace animbus
