#include "analysis/packing.h"

namespace animbus {

StatePacker::StatePacker(const Program& program, const Relevance& relevance) : program_(program) {
  for (VarId variable = 0; variable < std::ssize(relevance.variables); ++variable) {
    const VariableUse& use = relevance.variables[variable];
    const bool follows_position = variable == kCurrentCell || variable == kCurrentPhase;
    if (use.in_core && !follows_position) kept_.push_back({variable, use.fold});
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
  for (const Kept& kept : kept_) pack_word(key, kept.fold.apply(state.slots[kept.index]));
  for (const Fixed word : state.timeline) pack_word(key, word);
  if (actor_words_.empty()) return;
  for (std::int32_t i = 0; i < state.actor_count(); ++i) {
    for (const Kept& kept : actor_words_)
      pack_word(key, kept.fold.apply(state.actor(i)[kept.index]));
  }
  for (const Symbol type : state.joiners) pack_word(key, type);
}

void StatePacker::unpack(std::string_view& key, State& state) const {
  state.rest = static_cast<Rest>(key.front());
  key.remove_prefix(1);
  for (std::int32_t* id : {&state.cell, &state.phase, &state.road}) {
    *id = static_cast<std::int32_t>(unpack_word(key));
  }
  state.left = unpack_word(key);
  state.instant_moves = state.roads_since_loop = state.work = 0;
  for (const VarId meter : {kCellLoops, kPhaseLoops, kTotalLoops, kTime}) state.slots[meter] = 0;
  state.slots[kCurrentCell] = state.cell == kNone ? kEmptyText : program_.cells[state.cell].symbol;
  state.slots[kCurrentPhase] =
      state.phase == kNone ? kEmptyText : program_.phases[state.phase].symbol;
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
