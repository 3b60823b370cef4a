#include "analysis/liveness.h"

#include <algorithm>
#include <bit>

namespace animbus::exact {
namespace {

using Live = Liveness::Live;

enum CounterIndex { kCellCounter, kPhaseCounter };

Live operator|(Live a, const Live& b) { return a |= b; }

Live without_counter(Live live, CounterIndex counter) {
  live.cutoffs.at(counter) = 0;
  return live;
}

}  // namespace

/// Works backwards along every way that the stepper can go, whatever the conditions say.
class Liveness::Analysis {
 public:
  explicit Analysis(Liveness& result)
      : result_(result),
        program_(result.program_),
        entering_cell_(program_.cells.size()),
        entering_phase_(program_.phases.size()) {
    for (const Node& node : program_.nodes) by_expr_.push_back(reads_of(node));
    for (const Test& test : program_.tests) {
      const Live own =
          test.variable != kNone ? comparing(test.variable, test.within) : expr(test.expr);
      by_test_.push_back(own | tests(test.yes) | tests(test.no));
    }
    for (const Move& move : program_.timeline.moves) timeline_ |= expr(move.amount);
    for (const Timeline::Step& step : program_.timeline.steps) {
      timeline_ |= expr(step.seconds);
      if (step.kind == Timeline::Step::Kind::effects) timeline_ |= before(step.parts, {});
    }
  }

  /// Returns false if it does not settle soon, as in a long chain of phases in no order.
  bool run() {
    constexpr int kMostRounds = 40;
    result_.in_loop_.resize(program_.phases.size());
    result_.on_road_.resize(program_.roads.size());
    const auto cells = static_cast<CellId>(program_.cells.size());
    for (int round = 0; round < kMostRounds; ++round) {
      changed_ = false;
      const bool rising = round % 2 == 1;
      const Ways anywhere = ways(program_.from_any);
      for (CellId i = 0; i < cells; ++i) update_cell(rising ? i : cells - 1 - i, anywhere, rising);
      if (!changed_) return true;
    }
    return false;
  }

 private:
  /// A list of roads, for each kind of look: what choosing reads, and what is live after `on_exit`.
  struct Way {
    Live choosing;
    Live leaving;
  };
  using Ways = std::array<Way, 2>;

  Live expr(ExprId id) const { return id == kNone ? Live{} : by_expr_[id]; }
  Live tests(TestId id) const { return id < 0 ? Live{} : by_test_[id]; }

  Live reading(VarId variable, Fixed cutoff) const {
    return {result_.bits_[variable],
            {variable == kCellLoops ? cutoff : 0, variable == kPhaseLoops ? cutoff : 0}};
  }

  Live comparing(VarId variable, Interval within) const {
    const Fixed last_change = within.high < Interval::kBeyond ? within.high + 1 : within.low;
    return reading(variable, std::max<Fixed>(-floor_whole(-last_change), 0));
  }

  Live reads_of(const Node& node) const {
    if (node.tested != kNone) return comparing(node.tested, node.within);
    if (node.op == Op::variable) return reading(static_cast<VarId>(node.value), kNever);
    return expr(node.a) | expr(node.b) | expr(node.c);
  }

  Live before(Block block, const Live& after) {
    if (block.empty()) return after;
    scratch_.assign(block.size() + 1, after);
    for (std::int32_t i = block.size(); i-- > 0;) {
      const Instruction& instruction = program_.instructions[block.begin + i];
      Live live = scratch_[i + 1];
      if (instruction.code == Instruction::Code::jump) {
        live = scratch_[instruction.next - block.begin];
      } else if (instruction.code == Instruction::Code::branch ||
                 instruction.code == Instruction::Code::each_actor) {
        live |= scratch_[instruction.next - block.begin];
      } else if (instruction.code == Instruction::Code::write_actor) {
        live |= expr(instruction.target);
      } else if (instruction.code == Instruction::Code::write &&
                 instruction.arithmetic == Instruction::Arithmetic::assign) {
        live.variables &= ~result_.bits_[instruction.variable];
      }
      scratch_[i] = live | tests(instruction.when) | expr(instruction.value.expr);
    }
    return scratch_[0];
  }

  void grow(Live& live, const Live& more) {
    const Live old = live;
    changed_ |= (live |= more) != old;
  }

  Ways ways(const Roads& roads) {
    Ways all;
    for (const Look look : {kImmediateLook, kFullLook}) {
      const RoadList list = roads.at[look];
      if (list.empty()) continue;
      const std::int32_t end = program_.groups[list.end - 1].end;
      for (std::int32_t i = program_.groups[list.begin].begin; i < end; ++i) {
        const Candidate& one = program_.candidates[i];
        const RoadCode& road = program_.roads[one.road];
        Live& travelling = result_.on_road_[one.road];
        grow(travelling, timeline_ | (road.to_phase != kNone ? entering_phase_[road.to_phase]
                                                             : entering_cell_[road.to_cell]));
        all[look].choosing |= tests(one.when) | expr(one.weight.expr) | expr(one.chance.expr);
        all[look].leaving |= before(road.effects, travelling);
      }
    }
    return all;
  }

  void update_cell(CellId id, const Ways& anywhere, bool rising) {
    const CellCode& cell = program_.cells[id];
    const Ways out = ways(cell.roads);
    Ways shared = ways(cell.from_any);
    for (const Look look : {kImmediateLook, kFullLook}) {
      shared[look].choosing |=
          anywhere[look].choosing | out[look].choosing | tests(program_.always);
      shared[look].leaving |=
          before(cell.hooks.on_exit, anywhere[look].leaving | out[look].leaving);
    }
    const std::vector<PhaseId>& phases = program_.scene->cells[id].phases;
    for (std::size_t i = 0; i < phases.size(); ++i) {
      update_phase(phases[rising ? i : phases.size() - 1 - i], cell, shared);
    }
    Live inside;
    for (std::int32_t i = cell.ignitions.begin; i < cell.ignitions.end; ++i) {
      const Ignition& ignition = program_.ignitions[i];
      inside |= expr(ignition.weight.expr) | entering_phase_[ignition.phase];
    }
    const Live live = before(cell.hooks.on_enter, inside);
    grow(entering_cell_[id], without_counter(without_counter(live, kCellCounter), kPhaseCounter));
  }

  void update_phase(PhaseId id, const CellCode& cell, const Ways& shared) {
    const PhaseCode& phase = program_.phases[id];
    const Ways own = ways(phase.roads);
    Live& looping = result_.in_loop_[id];
    const auto looking = [&](Look look) {
      const Live leaving = before(phase.hooks.on_exit, shared[look].leaving | own[look].leaving);
      const Live choosing = shared[look].choosing | own[look].choosing | leaving | looping;
      return before(phase.hooks.on_update, before(cell.hooks.on_update, choosing));
    };
    const Live counted = before(cell.hooks.on_loop, before(program_.each_loop, looking(kFullLook)));
    grow(looping, before(phase.hooks.on_loop, counted) | timeline_);
    const Live at_once = phase.looks_at_once ? looking(kImmediateLook) : looping;
    if (phase.has_exit_parts || !program_.timeline.strands.empty()) grow(looping, at_once);
    grow(entering_phase_[id],
         without_counter(before(phase.hooks.on_enter, at_once), kPhaseCounter));
  }

  Liveness& result_;
  const Program& program_;
  std::vector<Live> by_expr_;
  std::vector<Live> by_test_;
  Live timeline_;
  std::vector<Live> entering_cell_;
  std::vector<Live> entering_phase_;
  std::vector<Live> scratch_;
  bool changed_ = false;
};

Live& Liveness::Live::operator|=(const Live& other) {
  variables |= other.variables;
  cutoffs = {std::max(cutoffs[0], other.cutoffs[0]), std::max(cutoffs[1], other.cutoffs[1])};
  return *this;
}

Liveness::Liveness(const Program& program, std::vector<VarId> variables)
    : program_(program), variables_(std::move(variables)), bits_(program.ranges.size()) {
  variables_.resize(std::min(variables_.size(), kMostVariables));
  for (std::size_t i = 0; i < variables_.size(); ++i) all_ |= bits_[variables_[i]] = Mask{1} << i;
  if (!Analysis(*this).run()) in_loop_.clear();
}

Live Liveness::at(const State& state) const {
  if (in_loop_.empty() || state.rest == Rest::start) return {all_, {kNever, kNever}};
  return state.rest == Rest::loop ? in_loop_[state.phase] : on_road_[state.road];
}

void Liveness::forget(State& state) const {
  const Live live = at(state);
  for (Mask dead = all_ & ~live.variables; dead != 0; dead &= dead - 1) {
    const VarId variable = variables_[std::countr_zero(dead)];
    state.slots[variable] = program_.scene->variables[variable].start;
  }
  state.slots[kCellLoops] = std::min(state.slots[kCellLoops], live.cutoffs[kCellCounter]);
  state.slots[kPhaseLoops] = std::min(state.slots[kPhaseLoops], live.cutoffs[kPhaseCounter]);
}

}  // namespace animbus::exact
