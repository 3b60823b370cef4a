#include "analysis/liveness.h"

#include <algorithm>
#include <bit>
#include <optional>
#include <utility>

namespace animbus {
namespace {

using Live = Liveness::Live;

Live operator|(Live a, const Live& b) { return a |= b; }

}  // namespace

/// Works backwards along every way through the ops, whatever the conditions say.
class Liveness::Analysis {
 public:
  Analysis(Liveness& result, const Relevance& core, bool stops_anywhere)
      : result_(result),
        core_(core),
        stops_anywhere_(stops_anywhere),
        program_(result.program_),
        entering_cell_(program_.cells.size()),
        entering_phase_(program_.phases.size()),
        choices_(program_.groups.size()) {
    for (ExprId id = 0; id < end_of(program_.nodes); ++id) by_expr_.push_back(reads_of(id));
    for (const Test& test : program_.tests) {
      const Live own =
          test.variable != kNone ? comparing(test.variable, test.within) : expr(test.expr);
      by_test_.push_back(own | tests(test.yes) | tests(test.no));
    }
    for (const Phase& phase : program_.scene->phases)
      timeline_ |= expr(phase.live_speed) | expr(phase.live_length);
    for (const Move& move : program_.timeline.moves) timeline_ |= expr(move.amount);
    for (const Timeline::Step& step : program_.timeline.steps) {
      timeline_ |= expr(step.seconds) | tests(step.until);
      if (step.kind == Timeline::Step::Kind::effects) timeline_ |= before(step.parts, {});
    }
  }

  /// Returns false if it does not settle soon, as in a long chain of phases in no order.
  bool run() {
    constexpr int kMostRounds = 40;
    result_.in_loop_.resize(program_.phases.size());
    result_.on_road_.resize(program_.roads.size());
    for (round_ = 1; round_ <= kMostRounds; ++round_) {
      changed_ = false;
      const auto update_all = [&](auto count, auto update) {
        for (std::int32_t i = 0; i < count; ++i) update(round_ % 2 == 0 ? i : count - 1 - i);
      };
      update_all(end_of(program_.cells), [&](CellId id) {
        const std::vector<PhaseId>& phases = program_.scene->cells[id].phases;
        update_all(end_of(phases), [&](std::int32_t i) { update_phase(phases[i]); });
        grow(entering_cell_[id], before_turn(program_.cells[id].entry, {}));
      });
      if (!changed_) return true;
    }
    return false;
  }

  /// A run may end between any two effects, and is tested then, so this is live everywhere.
  Live watched() const {
    Live live;
    const Block watching = program_.watching_instructions();
    for (std::int32_t at = watching.begin; at < watching.end; ++at) {
      const Instruction& instruction = program_.instructions[at];
      if (core_.instructions[at]) live |= tests(instruction.when) | expr(instruction.value.expr);
    }
    // A layer's look tests `always`, wherever the bus is.
    for (const FlowOp& op : program_.flow) {
      if (op.code == FlowOp::Code::require && !program_.scene->layers.empty()) live |= tests(op.id);
    }
    return live;
  }

 private:
  /// Of a `choose`: what it reads, and what is live as its roads to phases, and to cells, depart.
  struct Choice {
    Live reads;
    std::array<std::optional<Live>, 2> departing;
    int round = 0;
  };

  Live expr(ExprId id) const { return id == kNone ? Live{} : by_expr_[id]; }
  Live tests(TestId id) const { return id < 0 ? Live{} : by_test_[id]; }

  Live reading(VarId variable, Fixed cutoff) const {
    Live live = {result_.bits_[variable]};
    std::ranges::transform(kCounters, live.cutoffs.begin(),
                           [&](VarId counter) { return counter == variable ? cutoff : 0; });
    return live;
  }

  Live comparing(VarId variable, Interval within) const {
    return reading(variable, std::max<Fixed>(settles_at(within), 0));
  }

  Live reads_of(ExprId id) const {
    const Node& node = program_.nodes[id];
    if (node.tested != kNone) return comparing(node.tested, node.within);
    if (node.op == Op::variable) {
      const auto settled = core_.settled_reads.find(id);
      return reading(static_cast<VarId>(node.value),
                     settled != core_.settled_reads.end() ? settled->second : kNever);
    }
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

  /// Many phases share a list of roads, so it is gone through once in a round.
  const Choice& choice_at(const FlowOp& op) {
    Choice& choice = choices_[op.range.begin];
    if (std::exchange(choice.round, round_) == round_) return choice;
    for (const Candidate& one : program_.candidates_of(op)) {
      const RoadCode& road = program_.roads[one.road];
      const Live& arriving =
          road.to_cell != kNone ? entering_cell_[road.to_cell] : entering_phase_[road.to_phase];
      grow(result_.on_road_[one.road], timeline_ | arriving);
      choice.reads |=
          tests(one.when) | expr(one.weight.expr) | expr(one.chance.expr) | expr(road.offset.expr);
      std::optional<Live>& departing = choice.departing.at(road.to_cell != kNone ? 1 : 0);
      departing =
          departing.value_or(Live()) | before_turn(road.departure, result_.on_road_[one.road]);
    }
    return choice;
  }

  Live before(std::span<const FlowOp> ops, Live live) {
    using Code = FlowOp::Code;
    for (auto op = ops.rbegin(); op != ops.rend(); ++op) {
      if (op->code == Code::run || op->code == Code::let_world_act) {
        live = before(op->code == Code::run ? op->range : program_.each_loop, live);
      } else if (op->code == Code::require) {
        live |= tests(op->id);
      } else if (op->code == Code::choose) {
        const Choice& choice = choice_at(*op);
        live |= choice.reads;
        for (const bool to_cell : {false, true}) {
          if (const auto& departing = choice.departing.at(to_cell ? 1 : 0))
            live |= before(program_.ops_on_leaving(*op, to_cell), *departing);
        }
      } else if (op->code == Code::ignite) {
        const Range all = program_.cells[op->id].ignitions;
        for (const Ignition& one : std::span(program_.ignitions).subspan(all.begin, all.size()))
          live |= expr(one.weight.expr) | entering_phase_[one.phase];
      } else if (op->code == Code::enter_cell || op->code == Code::enter_phase) {
        live.cutoffs = {op->code == Code::enter_cell ? 0 : live.cutoffs.front()};
      }
    }
    return live;
  }

  Live before_turn(FlowId first, const Live& resting) {
    return before(program_.ops_from(first), resting);
  }

  void update_phase(PhaseId id) {
    const PhaseCode& phase = program_.phases[id];
    Live& looping = result_.in_loop_[id];
    grow(looping, before_turn(phase.at_loop_end, looping) | timeline_);
    if (stops_anywhere_ || phase.has_exit_parts || !program_.timeline.strands.empty() ||
        !program_.is_plain)
      grow(looping, before_turn(phase.at_stop, looping));
    grow(entering_phase_[id], before_turn(phase.entry, looping));
  }

  Liveness& result_;
  const Relevance& core_;
  bool stops_anywhere_;
  const Program& program_;
  std::vector<Live> by_expr_;
  std::vector<Live> by_test_;
  Live timeline_;
  std::vector<Live> entering_cell_;
  std::vector<Live> entering_phase_;
  /// By the first group of a `choose`.
  std::vector<Choice> choices_;
  int round_ = 0;
  std::vector<Live> scratch_;
  bool changed_ = false;
};

Live& Liveness::Live::operator|=(const Live& other) {
  variables |= other.variables;
  std::ranges::transform(cutoffs, other.cutoffs, cutoffs.begin(), std::ranges::max);
  return *this;
}

Liveness::Liveness(const Program& program, const Relevance& core, const std::vector<VarId>& kept,
                   bool stops_anywhere)
    : program_(program), bits_(program.ranges.size()) {
  const std::size_t most = program.scene->layers.empty() ? kMostVariables : 0;
  for (VarId id = 0; id < end_of(bits_) && variables_.size() < most; ++id) {
    const VariableUse& use = core.variables[id];
    const bool is_own = id == kCurrentSpeed || id >= kBuiltinCount;
    if (!is_own || !use.in_core || !use.is_written || !use.is_forgettable || contains(kept, id))
      continue;
    all_ |= bits_[id] = Mask{1} << variables_.size();
    variables_.push_back(id);
  }
  // These leave the ways through the ops that are followed here. A fade alone only skips some.
  const auto has_first_frame = [](const PhaseCode& it) { return !it.on_first_frame.empty(); };
  if (program.keeps_sources || std::ranges::any_of(program.phases, has_first_frame)) return;
  Analysis analysis(*this, core, stops_anywhere);
  if (!analysis.run()) in_loop_.clear();
  const Live watched = analysis.watched();
  for (Live& live : in_loop_) live |= watched;
  for (Live& live : on_road_) live |= watched;
}

Fixed Liveness::cutoff_in(const MachineState& state, VarId counter) const {
  const auto* const found = std::ranges::find(kCounters, counter);
  return found == kCounters.end() ? kNever : at(state).cutoffs.at(found - kCounters.begin());
}

Live Liveness::at(const MachineState& state) const {
  if (in_loop_.empty() || state.rest == Rest::start) return {all_, {kNever, kNever, kNever}};
  return state.rest == Rest::loop ? in_loop_[state.phase] : on_road_[state.road];
}

void Liveness::forget(State& state) const {
  for (Mask dead = forgotten_in(state); dead != 0; dead &= dead - 1) {
    const VarId variable = variables_[std::countr_zero(dead)];
    state.slots[variable] = program_.scene->variables[variable].start;
  }
  for (MachineId machine = 0; machine < state.machine_count(); ++machine) {
    const Live live = at(state.position(machine));
    for (std::size_t i = 0; i < kCounters.size(); ++i) {
      Fixed& count = state.own(machine, kCounters[i]);
      count = std::min(count, live.cutoffs[i]);
    }
  }
}

}  // namespace animbus
