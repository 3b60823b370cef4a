#include "run/sync/inbox.h"

#include <algorithm>
#include <utility>

namespace animbus {

Inbox::Inbox(const Program& program, std::uint64_t seed, const Link& link,
             const PacketLayout& layout, Screens& screens, SyncTally& tally)
    : program_(program),
      link_(link),
      layout_(layout),
      screens_(screens),
      tally_(tally),
      bus_(program, seed,
           {.cast = true,
            .actor_writes = layout.holds_actors,
            .hold_back = true,
            .variables = layout.holds}),
      start_(initial_state(program, program.scenario->cast)) {}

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
  while (const News* news = bus_.next(sent)) {
    if (news->kind == News::Kind::write) {
      hear_write(*news);
    } else if (!copy.ended()) {
      hear_cast(*news, now, copy);
      about_cast = true;
    }
  }
  if (copy.rest == Rest::start) board_earlier_changes(copy);
  for (const VarId id : layout_.variables) variables_[id].delivered = variables_[id].value;
  return about_cast;
}

void Inbox::hear_write(const News& news) {
  Told& told = variables_[news.id];
  if (!layout_.holds[news.id]) {
    told.unheard = !told.reported && news.id != kRcActive;
    return;
  }
  if (program_.scene->variables[news.id].trigger) return hear_trigger(news, told);
  if (std::exchange(told.value, news.value) == told.delivered) {
    told.left_at = news.happened();
    told.left_by_scenario = news.by_scenario;
  } else if (news.value == told.delivered && told.left_at >= link_.join_at &&
             (told.left_by_scenario || news.happened() > told.left_at)) {
    // A value that the scene holds for no time is a step in a sum, and no pulse.
    tally_.lost_pulses[news.id].add(run_, told.left_at);
  }
}

void Inbox::hear_trigger(const News& news, Told& told) const {
  const bool fired = news.value != 0;
  if (news.happened() < link_.join_at) {
    told.owed = fired ? 1 : 0;
  } else if (news.by_scenario) {
    told.owed += fired ? 1 : -1;
  } else if (fired && told.ahead++ >= 0) {
    ++told.owed;
  }
}

Fixed Inbox::take_value(VarId variable, const State& copy) {
  Told& told = variables_[variable];
  if (!program_.scene->variables[variable].trigger) return told.value;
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

void Inbox::hear_cast(const News& news, Fixed now, State& copy) {
  if (news.kind == News::Kind::actor_write) {
    actors_[std::size_t{1} * news.actor * copy.actor_words + State::kActorVariables + news.id] =
        news.value;
    return;
  }
  if (news.kind == News::Kind::boarded) {
    actors_.resize(news.value * copy.actor_words);
    boarded_ = true;
    return;
  }
  // An actor's number is a place in the cast after the changes before it.
  board_earlier_changes(copy);
  if (news.kind == News::Kind::join) {
    if (copy.actor_count() + copy.joiners.size() >= kMaxActors) return;
    copy.joiners.push_back(news.id);
    copy.slots[kJoinQueue] += kOne;
    screens_.tell(now, SyncEvent::Kind::join, news.id);
  } else {
    if (news.actor >= copy.actor_count()) return;
    if (std::exchange(copy.actor(news.actor)[State::kLeaving], 1) == 0) {
      copy.slots[kExitQueue] += kOne;
    }
    screens_.tell(now, SyncEvent::Kind::leave, news.actor);
  }
  queued_ = true;
}

void Inbox::board_earlier_changes(State& copy) {
  if (std::exchange(boarded_, false) && std::exchange(queued_, false)) empty_queues(program_, copy);
}

void Inbox::write_actors(State& copy) const {
  // While the casts differ, a number may mean another actor.
  if (!layout_.holds_actors || actors_.size() != copy.actors.size()) return;
  for (std::int32_t actor = 0; actor < copy.actor_count(); ++actor) {
    const Fixed* told = actors_.data() + std::ptrdiff_t{actor} * copy.actor_words;
    std::copy(told + State::kActorVariables, told + copy.actor_words,
              copy.actor(actor) + State::kActorVariables);
  }
}

void Inbox::note_unsent(VarId variable, Fixed now) {
  variables_[variable].unheard = false;
  variables_[variable].reported = true;
  tally_.unsent[variable].add(run_, now);
}

}  // namespace animbus
