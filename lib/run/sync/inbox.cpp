#include "run/sync/inbox.h"

#include <algorithm>
#include <utility>

namespace animbus {

Inbox::Inbox(const CopySetup& setup)
    : setup_(setup),
      bus_(setup.program, setup.seed,
           {.cast = true,
            .actor_writes = setup.layout.holds_actors,
            .hold_back = true,
            .variables = setup.layout.holds}),
      start_(initial_state(setup.program)) {}

void Inbox::begin(std::uint64_t run) {
  run_ = run;
  bus_.begin(run);
  variables_.clear();
  for (const Fixed value : start_.slots) variables_.push_back({.value = value, .delivered = value});
  actors_ = start_.actors;
  queued_ = boarded_ = false;
}

bool Inbox::open(Fixed sent, Fixed now, State& copy) {
  bool about_cast = false;
  while (const BusEvent* event = bus_.next(sent)) {
    if (event->kind == BusEvent::Kind::write) {
      hear_write(*event);
    } else if (!copy.ended()) {
      hear_cast(*event, now, copy);
      about_cast = true;
    }
  }
  if (copy.rest == Rest::start) board_earlier_changes(copy);
  for (const VarId id : setup_.layout.variables) variables_[id].delivered = variables_[id].value;
  return about_cast;
}

void Inbox::hear_write(const BusEvent& event) {
  Told& told = variables_[event.id];
  if (!setup_.layout.holds[event.id]) {
    told.unheard = !told.reported && event.id != kRcActive;
    return;
  }
  if (setup_.program.scene->variables[event.id].trigger) return hear_trigger(event, told);
  if (std::exchange(told.value, event.value) == told.delivered) {
    told.left_at = event.happened();
    told.left_by_scenario = event.by_scenario;
  } else if (event.value == told.delivered && told.left_at >= setup_.link.join_at &&
             (told.left_by_scenario || event.happened() > told.left_at)) {
    // A value that the scene holds for no time is a step in a sum, and no pulse.
    setup_.tally.lost_pulses[event.id].add(run_, told.left_at);
  }
}

void Inbox::hear_trigger(const BusEvent& event, Told& told) const {
  const bool fired = event.value != 0;
  if (event.happened() < setup_.link.join_at) {
    told.owed = fired ? 1 : 0;
  } else if (event.by_scenario) {
    told.owed += fired ? 1 : -1;
  } else if (fired && told.ahead++ >= 0) {
    ++told.owed;
  }
}

Fixed Inbox::take_value(VarId variable, const State& copy) {
  Told& told = variables_[variable];
  if (!setup_.program.scene->variables[variable].trigger) return told.value;
  if (told.owed < 0) return told.owed = 0;
  if (told.owed == 0 || copy.slots[variable] != 0) return copy.slots[variable];
  --told.owed;
  return kOne;
}

bool Inbox::fired_already(VarId trigger, const State& copy) {
  Told& told = variables_[trigger];
  const bool already = told.ahead > 0;
  if (already || copy.slots[trigger] == 0) --told.ahead;
  return already;
}

void Inbox::hear_cast(const BusEvent& event, Fixed now, State& copy) {
  if (event.kind == BusEvent::Kind::actor_write) {
    actors_[std::size_t{1} * event.actor * copy.actor_words + State::kActorVariables + event.id] =
        event.value;
    return;
  }
  if (event.kind == BusEvent::Kind::boarded) {
    actors_.resize(event.value * copy.actor_words);
    boarded_ = true;
    return;
  }
  // An actor's number is a place in the cast after the changes before it.
  board_earlier_changes(copy);
  if (event.kind == BusEvent::Kind::join) {
    if (copy.actor_count() + copy.joiners.size() >= kMaxActors) return;
    copy.joiners.push_back(event.id);
    copy.slots[kJoinQueue] += kOne;
    setup_.screens.tell(now, SyncEvent::Kind::join, event.id);
  } else {
    if (event.actor >= copy.actor_count()) return;
    if (std::exchange(copy.actor(event.actor)[State::kLeaving], 1) == 0) {
      copy.slots[kExitQueue] += kOne;
    }
    setup_.screens.tell(now, SyncEvent::Kind::leave, event.actor);
  }
  queued_ = true;
}

void Inbox::board_earlier_changes(State& copy) {
  if (std::exchange(boarded_, false) && std::exchange(queued_, false))
    empty_queues(setup_.program, copy);
}

void Inbox::write_actors(State& copy) const {
  // While the casts differ, a number may mean another actor.
  if (!setup_.layout.holds_actors || actors_.size() != copy.actors.size()) return;
  for (std::int32_t actor = 0; actor < copy.actor_count(); ++actor) {
    const Fixed* told = actors_.data() + std::ptrdiff_t{actor} * copy.actor_words;
    std::copy(told + State::kActorVariables, told + copy.actor_words,
              copy.actor(actor) + State::kActorVariables);
  }
}

void Inbox::note_unsent(VarId variable, Fixed now) {
  variables_[variable].unheard = false;
  variables_[variable].reported = true;
  setup_.tally.unsent[variable].add(run_, now);
}

}  // namespace animbus
