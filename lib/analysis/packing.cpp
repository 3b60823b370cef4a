#include "analysis/packing.h"

#include "engine/timing.h"

namespace animbus {
namespace {

/// Past the source's last exit time its loops are all alike, and fades may cut each other for ever.
Fixed folded_source_clock(const Program& program, const Fade& fade) {
  if (fade.source_played == kNone) return kNone;
  const Fixed last_exit = last_source_exit_time(program, fade.source);
  // A whole loop, and not 0, stands for a loop's end.
  if (last_exit == kOne) return modulo(fade.source_played - 1, fade.source_length) + 1;
  const Fixed loops = std::min(fade.source_played / fade.source_length, last_exit / kOne + 1);
  return loops * fade.source_length + fade.source_played % fade.source_length;
}

}  // namespace

StatePacker::StatePacker(const Program& program, const Relevance& relevance) : program_(program) {
  for (VarId variable = 0; variable < std::ssize(relevance.variables); ++variable) {
    const VariableUse& use = relevance.variables[variable];
    const bool follows_position = variable == kCurrentCell || variable == kCurrentPhase;
    if (use.in_core && !follows_position) kept_.push_back({variable, use.fold});
    if (use.in_core && !follows_position && contains(kOwnBuiltins, variable))
      kept_by_each_.push_back(kept_.back());
  }
  actor_words_ = {{State::kActorType}, {State::kLeaving}};
  for (std::int32_t variable = 0; variable < std::ssize(relevance.actor_variables); ++variable) {
    const VariableUse& use = relevance.actor_variables[variable];
    if (use.in_core) actor_words_.push_back({State::kActorVariables + variable, use.fold});
  }
  if (!relevance.actors_change) actor_words_.clear();
}

void StatePacker::pack(const State& state, std::string& key) const {
  key.push_back(static_cast<char>(state.rest));
  for (const Fixed word : {state.cell, state.phase, state.road}) pack_word(key, word);
  pack_word(key, state.left);
  if (!program_.is_plain) pack_machines(state, key);
  for (const Kept& kept : kept_) pack_word(key, kept.fold.apply(state.slots[kept.index]));
  for (const Fixed word : state.timeline) pack_word(key, word);
  if (actor_words_.empty()) return;
  for (std::int32_t i = 0; i < state.actor_count(); ++i) {
    for (const Kept& kept : actor_words_)
      pack_word(key, kept.fold.apply(state.actor(i)[kept.index]));
  }
  for (const Symbol type : state.joiners) pack_word(key, type);
}

void StatePacker::pack_machines(const State& state, std::string& key) const {
  for (MachineId id = 0; id < state.machine_count(); ++id) {
    const MachineState& at = state.position(id);
    const Fade& fade = at.fade;
    if (id != kBus) {
      for (const Fixed word : {static_cast<std::int32_t>(at.rest), at.cell, at.phase, at.road})
        pack_word(key, word);
      pack_word(key, at.left);
      for (const Kept& kept : kept_by_each_)
        pack_word(key, kept.fold.apply(state.own(id, kept.index)));
    }
    int flags = 0;
    for (const bool flag : {at.is_due, at.is_on_time, at.stands, fade.is_new, fade.left > 0})
      flags = 2 * flags + (flag ? 1 : 0);
    for (const Fixed word : {Fixed{flags}, at.length, at.offset}) pack_word(key, word);
    if (fade.left == 0) continue;
    for (const Fixed word : {Fixed{fade.road}, Fixed{fade.source}, fade.left, fade.held,
                             fade.source_length, folded_source_clock(program_, fade)}) {
      pack_word(key, word);
    }
  }
  pack_word(key, std::ssize(state.used_triggers));
  for (const auto& [trigger, machine] : state.used_triggers) {
    pack_word(key, trigger);
    pack_word(key, machine);
  }
}

void StatePacker::unpack_machines(std::string_view& key, State& state) const {
  const auto next_id = [&] { return static_cast<std::int32_t>(unpack_word(key)); };
  for (MachineId id = 0; id < state.machine_count(); ++id) {
    MachineState& at = state.position(id);
    if (id != kBus) {
      state.layers[id - 1] = {};
      at.rest = static_cast<Rest>(next_id());
      for (std::int32_t* word : {&at.cell, &at.phase, &at.road}) *word = next_id();
      at.left = unpack_word(key);
      for (const Kept& kept : kept_by_each_) state.own(id, kept.index) = unpack_word(key);
      name_place(state, id);
    }
    Fade& fade = at.fade = {};
    bool fades = false;
    std::int32_t flags = next_id();
    for (bool* flag : {&fades, &fade.is_new, &at.stands, &at.is_on_time, &at.is_due})
      *flag = std::exchange(flags, flags / 2) % 2 != 0;
    for (Fixed* word : {&at.length, &at.offset}) *word = unpack_word(key);
    if (!fades) continue;
    for (std::int32_t* word : {&fade.road, &fade.source}) *word = next_id();
    for (Fixed* word : {&fade.left, &fade.held, &fade.source_length, &fade.source_played})
      *word = unpack_word(key);
  }
  state.used_triggers.resize(next_id());
  for (auto& [trigger, machine] : state.used_triggers) {
    trigger = next_id();
    machine = next_id();
  }
}

void StatePacker::name_place(State& state, MachineId machine) const {
  const MachineState& at = state.position(machine);
  state.own(machine, kCurrentCell) = at.cell == kNone ? kEmptyText : program_.cells[at.cell].symbol;
  state.own(machine, kCurrentPhase) =
      at.phase == kNone ? kEmptyText : program_.phases[at.phase].symbol;
}

void StatePacker::unpack(std::string_view& key, State& state) const {
  state.rest = static_cast<Rest>(key.front());
  key.remove_prefix(1);
  for (std::int32_t* id : {&state.cell, &state.phase, &state.road}) {
    *id = static_cast<std::int32_t>(unpack_word(key));
  }
  state.left = unpack_word(key);
  if (!program_.is_plain) unpack_machines(key, state);
  state.instant_moves = state.instant_steps = state.roads_since_loop = state.work = 0;
  for (const VarId meter : {kCellLoops, kPhaseLoops, kTotalLoops, kTime, kPhaseTime, kProgress})
    state.slots[meter] = 0;
  name_place(state, kBus);
  for (const Kept& kept : kept_) state.slots[kept.index] = unpack_word(key);
  for (Fixed& word : state.timeline) word = unpack_word(key);
  if (actor_words_.empty()) return;
  state.actors.resize(static_cast<std::size_t>(state.actor_count()) * state.actor_words);
  for (std::int32_t i = 0; i < state.actor_count(); ++i) {
    for (const Kept& kept : actor_words_) state.actor(i)[kept.index] = unpack_word(key);
  }
  state.joiners.resize(state.slots[kJoinQueue] / kOne);
  for (Symbol& type : state.joiners) type = static_cast<Symbol>(unpack_word(key));
}

}  // namespace animbus
