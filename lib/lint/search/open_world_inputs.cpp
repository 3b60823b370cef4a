#include "lint/search/open_world.h"

// What an `OpenWorld` does with inputs.

namespace animbus {

bool OpenWorld::test(State& state, VarId variable, Interval within, ExprId expr) {
  budget_.spend(1);
  int steps = kLookAhead;
  if (is_open_[variable] != 0 && skips_reads &&
      is_bound_to_fail(state, bearings_[expr].test, steps)) {
    sightings_.truths[expr] = Sightings::kSeenTrue | Sightings::kSeenFalse;
    return bearings_[expr].closes[1];
  }
  const bool inside = is_open_[variable] != 0 ? split_input(state, variable, within, expr)
                      : any_timing && any_timing->keeps(variable)
                          ? any_timing->test(state, variable, within, expr)
                          : within.contains(state.slots[variable]);
  if (expr != kNone) {
    const bool truth = inside != program_.nodes[expr].inverted;
    sightings_.truths[expr] |= truth ? Sightings::kSeenTrue : Sightings::kSeenFalse;
  }
  return inside;
}

// Whether a road's condition fails from this test on, whatever the inputs are.
bool OpenWorld::is_bound_to_fail(const State& state, TestId at, int& steps_left) const {
  if (at < 0) return at == kFails;
  const Test& test = program_.tests[at];
  if (--steps_left < 0 || !is_plain_test(test)) return false;
  if (is_open_[test.variable] == 0) {
    const bool inside = test.within.contains(state.slots[test.variable]);
    return is_bound_to_fail(state, inside ? test.yes : test.no, steps_left);
  }
  return is_bound_to_fail(state, test.yes, steps_left) &&
         is_bound_to_fail(state, test.no, steps_left);
}

// What a condition comes to from this test on, if what is known of the inputs decides that.
std::optional<bool> OpenWorld::foregone_answer(TestId at, int& steps_left) const {
  if (at < 0) return at == kHolds;
  const Test& test = program_.tests[at];
  if (--steps_left < 0 || !is_plain_test(test)) return std::nullopt;
  Interval values = point(state_->slots[test.variable]);
  if (is_open_[test.variable] != 0) {
    const OpenInputs::Knowledge* known = inputs.find(test.variable);
    values = known != nullptr ? known->values() : Interval{};
  }
  const Interval inside = overlap(values, test.within);
  if (is_empty(inside)) return foregone_answer(test.no, steps_left);
  const std::optional<bool> answer = foregone_answer(test.yes, steps_left);
  if (!answer || inside == values) return answer;
  return foregone_answer(test.no, steps_left) == answer ? answer : std::nullopt;
}

bool OpenWorld::split_input(State& state, VarId variable, Interval within, ExprId expr) {
  OpenInputs::Parts parts = inputs.divide(state, variable, within);
  using Part = OpenInputs::Parts::Part;
  if (parts.count > 1) {
    // The first answer keeps the bus where it is, unless this road is the guess.
    const Bearing& bearing = bearings_[expr];
    const auto first = parts.list.begin();
    if (guess_ != Guess::nothing) {
      const auto& against = guess_ == Guess::all_closed ? bearing.opens : bearing.closes;
      const auto kept = std::remove_if(first, first + parts.count, [&](const Part& part) {
        return against[part.side == 0 ? 1 : 0];
      });
      parts.count = std::max(1, static_cast<std::int32_t>(kept - first));
    }
    const bool inside_first = bearing.closes[1] || bearing.opens[0];
    if (parts.count > 1 && (first->side == 0) != (inside_first != (guess_ == Guess::this_one))) {
      std::swap(parts.list[0], parts.list[1]);
    }
  }
  const Part& part = parts.list[choose_at(expr, parts.count)];
  inputs.of(state, variable).written = part.written;
  if (skips_reads && bearings_[expr].reads_alone && !holding) {
    const auto closes = [&](const Part& it) {
      return bearings_[expr].closes[it.side == 0 ? 1 : 0];
    };
    closes_in_vain_ |= closes(parts.list[0]) && &part != parts.list.data();
  }
  return part.side == 0;
}

// Returns whether all the values that are left give the comparison around the read one answer.
bool OpenWorld::split_for_comparison(State& state, VarId variable, ExprId read) {
  const auto lookup = [&](VarId other) {
    if (program_.scene->variables[other].trigger && state.has_used(other))
      return std::optional<Fixed>(0);
    const Interval values =
        is_open_[other] != 0 ? inputs.of(state, other).values() : point(state.slots[other]);
    return is_point(values) ? std::optional(values.low) : std::nullopt;
  };
  OpenInputs::Knowledge& it = inputs.of(state, variable);
  const std::optional<Interval> bounds = comparisons_.bounds_for(read, it.values(), lookup);
  if (!bounds) return false;
  const OpenInputs::Parts parts = inputs.divide(state, variable, *bounds);
  it.written = parts.list[choose_at(read, parts.count)].written;
  return true;
}

Fixed OpenWorld::read(State& state, VarId variable, ExprId expr) {
  constexpr Fixed kFewValues = 16 * kOne;
  budget_.spend(1);
  if (expr != kNone) sightings_.truths[expr] = Sightings::kSeenTrue | Sightings::kSeenFalse;
  if (any_timing && any_timing->keeps(variable) && !any_timing->can_read(state, variable, expr))
    happened.sampled = variable;
  if (is_open_[variable] == 0) return state.slots[variable];
  OpenInputs::Knowledge& it = inputs.of(state, variable);
  if (expr == kNone) {
    // The queues are being emptied; `emptied_queues` moves the whole range of the integrity.
    integrity_gain_ = static_cast<Fixed>(std::min<Int128>(
        multiply(program_.scene->integrity_per_actor, state.slots[kJoinQueue]), kMaxFixed));
    return it.values().high;
  }
  if (is_point(it.values()) || split_for_comparison(state, variable, expr)) return it.values().low;
  const Fixed width = it.written.high - it.written.low;
  if (inputs.is_stepped(variable) && width < kFewValues) {
    it.written = point(it.written.low + kOne * choose_at(expr, width / kOne + 1));
  } else {
    const std::vector<Fixed> usual = sample_values(
        it.written, usage_.variables[variable].thresholds, inputs.is_stepped(variable));
    const std::vector<Fixed> samples = with_values_between(usual, inputs.is_stepped(variable));
    budget_.spend(std::ssize(usual));
    it.written = point(samples[choose_amount(expr, samples.size(), [&](std::int32_t answer) {
      return contains(usual, samples[answer]);
    })]);
    happened.sampled = variable;
  }
  return it.values().low;
}

bool OpenWorld::writes_itself(State& /*state*/, const Instruction& write, Fixed operand) {
  budget_.spend(1);
  if (write.variable == kIntegrity) note_write_to_integrity(write, operand);
  const bool adds = write.arithmetic == Instruction::Arithmetic::add;
  const bool subtracts = write.arithmetic == Instruction::Arithmetic::subtract;
  if (is_open_[write.variable] == 0 || !(adds || subtracts)) return false;
  if (is_point(inputs.of(*state_, write.variable).values())) return false;
  shift_input(write.variable, adds ? operand : -operand);
  return true;
}

void OpenWorld::note_write_to_integrity(const Instruction& write, Fixed operand) {
  const Fixed result =
      write.arithmetic == Instruction::Arithmetic::assign
          ? operand
          : surviving(operator_of(write.source->kind), point(full_integrity_), point(operand)).low;
  full_integrity_ = std::min(result, state_->slots[kIntegrityMax]);
}

// Moves a whole range, so that `current_speed += 0.1` does not have to settle on a speed.
void OpenWorld::shift_input(VarId variable, Fixed amount) {
  Interval range = program_.ranges[variable];
  if (variable == kIntegrity) range = {1, state_->slots[kIntegrityMax]};
  OpenInputs::Parts parts =
      inputs.divide(*state_, variable, {range.low - amount, range.high - amount});
  // To pass 10^12 is a fault, which no game is taken to bring about.
  const auto overflows = [&](const OpenInputs::Parts::Part& it) {
    return it.side != 0 && std::abs(it.side < 0 ? range.low : range.high) == kMaxFixed;
  };
  const auto kept = std::remove_if(parts.list.begin(), parts.list.begin() + parts.count, overflows);
  if (kept == parts.list.begin()) {
    state_->end(Ending::overflow);
    return;
  }
  parts.count = static_cast<std::int32_t>(kept - parts.list.begin());
  // Those that are not clamped come first.
  const std::int32_t first = parts.count > 1 && parts.list[0].side < 0 ? 1 : 0;
  const auto& part =
      parts.list[(first + choose_freely({Matter::Kind::harm}, parts.count)) % parts.count];
  OpenInputs::Knowledge& it = inputs.of(*state_, variable);
  it.written = part.written;
  it.pinned |= part.side != 0;
  it.offset = part.side == 0 ? it.offset + amount : part.side < 0 ? range.low : range.high;
  if (part.side < 0 && variable == kIntegrity) {
    it.offset = 0;  // Promises read it as the run ends.
    state_->end(Ending::no_integrity);
  }
}

void OpenWorld::wrote(const State& state, VarId variable, Fixed /*before*/, const Effect* cause) {
  if (promise_ != nullptr && variable == promise_->active && state.slots[variable] == 0)
    happened.events |= kPayment;
  if (any_timing && promise_ != nullptr && variable == promise_->age) any_timing->restart_debt();
  if (is_open_[variable] == 0) return;
  OpenInputs::Knowledge& it = inputs.of(state, variable);
  it.pinned = true;
  it.offset = state.slots[variable];
  if (variable != raised || it.offset != 0 || happened.lowered) return;
  happened.lowered = true;
  if (cause == nullptr && !happened.roads.empty()) happened.fired = happened.roads.back();
}

void OpenWorld::emptied_queues(const State& state, Fixed /*integrity_before*/) {
  const VariableRole& role = usage_.variables[kIntegrity];
  full_integrity_ = state.slots[kIntegrityMax];
  if (state.ended()) return wrote(state, kIntegrity, 0, nullptr);
  if (role.read || role.written) shift_input(kIntegrity, integrity_gain_);
}

bool OpenWorld::is_read_before_next_turn(const State& state) const {
  if (state.rest != Rest::loop || state.left > 0 || !program_.is_plain) return true;
  // What follows the counting of the loop.
  return program_.flow[program_.phases[state.phase].at_loop_end + 1].code !=
         FlowOp::Code::let_world_act;
}

void OpenWorld::take_turn(bool actors_too) {
  if (script != nullptr) {
    if (!frozen && !script->turns.empty()) inputs.list_settings(script->turns[last_turn_]);
    if (!frozen) last_turn_ = script->turns.size();
    script->turns.emplace_back();
  }
  if (frozen) return;
  inputs.forget();
  full_integrity_ = state_->slots[kIntegrityMax];
  if (raised != kNone) inputs.of(*state_, raised).written = point(kOne);
  if (actors_too) write_actor_inputs();
}

void OpenWorld::write_actor_inputs() {
  for (const ActorInput& input : actor_inputs_) {
    const auto variable = static_cast<VarId>(is_open_.size()) + input.index;
    if (!input.stand_for_all) happened.sampled = variable;
    for (std::int32_t actor = 0; actor < state_->actor_count(); ++actor) {
      const Fixed value =
          input.values[choose_freely({Matter::Kind::amount, -2 - variable}, input.values.size())];
      state_->actor(actor)[State::kActorVariables + input.index] = value;
      if (script != nullptr) script->turns.back().push_back({variable, point(value), actor});
    }
  }
}

void OpenWorld::end_script() {
  inputs.list_settings(script->turns[last_turn_]);
  script->turns.front().push_back({kRcActive, inputs.of(*state_, kRcActive).written});
  script = nullptr;
}

}  // namespace animbus
