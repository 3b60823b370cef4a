#include "engine/state.h"

#include <algorithm>

namespace animbus {
namespace {

/// Appends the joiners to those aboard, with the integrity that they bring.
bool board(const Scene& scene, State& state) {
  for (const Symbol type : state.joiners) {
    state.actors.insert(state.actors.end(), {type, 0});
    for (const Variable& variable : scene.actor_variables) state.actors.push_back(variable.start);
  }
  const auto aboard = std::ssize(state.actors) / state.actor_words;
  const Int128 most = Int128{scene.integrity_per_actor} * aboard;
  const Int128 gained = Int128{scene.integrity_per_actor} * std::ssize(state.joiners);
  state.joiners.clear();
  state.slots[kJoinQueue] = 0;
  state.slots[kActorCount] = aboard * kOne;
  if (!in_bounds(most)) return state.end(Ending::overflow);
  state.slots[kIntegrityMax] = static_cast<Fixed>(most);
  state.slots[kIntegrity] = static_cast<Fixed>(std::min(state.slots[kIntegrity] + gained, most));
  return aboard > 0 || state.end(Ending::no_actor_left);
}

void exchange_with(Parked& parked, State& state) {
  std::swap(static_cast<MachineState&>(state), parked.position);
  Fixed* const slots = state.slots.data();
#pragma GCC unroll 8
  for (std::size_t i = 0; i < kOwnBuiltins.size(); ++i)
    std::swap(slots[kOwnBuiltins[i]], parked.own[i]);
}

}  // namespace

void State::switch_to(MachineId other) {
  const bool has_ended = ended();
  // Parking the bus and bringing it back are the same exchange.
  if (machine != kBus) exchange_with(layers[machine - 1], *this);
  if (other != kBus) exchange_with(layers[other - 1], *this);
  machine = other;
  if (has_ended) rest = Rest::ended;
}

MachineId State::first_due() const {
  for (MachineId id = 0; id < machine_count(); ++id) {
    if (position(id).needs_turn()) return id;
  }
  return kNone;
}

void State::note_use(VarId trigger) {
  if (has_used(trigger)) return;
  const std::pair entry(trigger, machine);
  used_triggers.insert(std::ranges::lower_bound(used_triggers, entry), entry);
}

void State::forget_uses(VarId trigger) {
  std::erase_if(used_triggers, [&](const auto& use) { return use.first == trigger; });
}

void State::rewind_to(const State& start, const std::vector<VarId>& changed) {
  std::copy_n(start.slots.begin(), kBuiltinCount, slots.begin());
  for (const VarId variable : changed) slots[variable] = start.slots[variable];
  actors = start.actors;
  joiners.clear();
  std::fill(timeline.begin(), timeline.end(), 0);
  static_cast<MachineState&>(*this) = start;
  std::fill(layers.begin(), layers.end(), Parked());
  used_triggers.clear();
  ending = start.ending;
  culprit = kNone;
  instant_moves = instant_steps = roads_since_loop = work = 0;
}

State initial_state(const Program& program) {
  return initial_state(program, program.scenario->cast);
}

State initial_state(const Program& program, const Cast& cast) {
  const Scene& scene = *program.scene;
  State state;
  for (const Variable& variable : scene.variables) state.slots.push_back(variable.start);
  state.timeline.resize(program.timeline.memory_size);
  state.actor_words += static_cast<std::int32_t>(scene.actor_variables.size());
  state.layers.resize(scene.layers.size());
  state.joiners = cast;
  board(scene, state);
  return state;
}

Cast cast_of(const State& state) {
  Cast cast(state.actor_count());
  for (std::int32_t i = 0; i < state.actor_count(); ++i) {
    cast[i] = static_cast<Symbol>(state.actor(i)[State::kActorType]);
  }
  return cast;
}

bool cast_fits(const State& state, const Cell& cell) {
  if (cell.required.empty()) return true;
  if (std::ssize(cell.required) * kOne != state.slots[kActorCount]) return false;
  std::int32_t index = 0;
  return std::ranges::all_of(cell.required, [&](const ActorSlot& types) {
    const Fixed type = state.actor(index++)[State::kActorType];
    return types.empty() || contains(types, type);
  });
}

bool empty_queues(const Program& program, State& state) {
  std::int32_t staying = 0;
  for (std::int32_t i = 0; i < state.actor_count(); ++i) {
    if (state.actor(i)[State::kLeaving] != 0) continue;
    if (staying != i) std::copy_n(state.actor(i), state.actor_words, state.actor(staying));
    ++staying;
  }
  state.actors.resize(static_cast<std::size_t>(staying) * state.actor_words);
  state.slots[kExitQueue] = 0;
  return board(*program.scene, state);
}

}  // namespace animbus
