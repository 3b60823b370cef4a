#include "analysis/horizons.h"

#include <algorithm>
#include <cstdlib>

#include "analysis/counter.h"
#include "engine/test_walk.h"

namespace animbus::exact {
namespace {

constexpr Interval kChances{0, kOne};

class HorizonFinder {
 public:
  HorizonFinder(const Program& program, const Bounds& bounds, const Relevance& core)
      : program_(program),
        bounds_(bounds),
        bus_variables_(program.ranges.size()),
        counters_(bus_variables_ + program.actor_ranges.size()),
        seen_tests_(program.tests.size()) {
    note_meters();
    for (const Instruction& write : program.instructions) {
      if (write.target != kNone) note_write(write);
    }
    for (const Timeline::Step& step : program.timeline.steps) note_moves(step);
    for (std::size_t i = 0; i < counters_.size(); ++i) {
      Counter& counter = counters_[i];
      const bool is_wanted = i >= bus_variables_
                                 ? core.actor_variables[i - bus_variables_]
                                 : core.variables[i].in_core && core.variables[i].cutoff == kNever;
      counter.is_hopeless |= !is_wanted || counter.rises == counter.falls ||
                             counter.oriented(range_of(i)).high < kMaxFixed;
    }
  }

  std::vector<Horizon> find() {
    read_code();
    std::vector<Horizon> horizons;
    for (std::size_t i = 0; i < counters_.size(); ++i) {
      const Counter& counter = counters_[i];
      if (counter.is_hopeless || counter.horizon == -kMaxFixed) continue;
      const bool of_actor = i >= bus_variables_;
      const Fixed end = std::max(counter.horizon, counter.oriented(range_of(i)).low);
      horizons.push_back({of_actor, static_cast<VarId>(of_actor ? i - bus_variables_ : i),
                          counter.oriented({-kMaxFixed, end})});
    }
    return horizons;
  }

 private:
  Interval range_of(std::size_t index) const {
    return index < bus_variables_ ? program_.ranges[index]
                                  : program_.actor_ranges[index - bus_variables_];
  }

  std::size_t index_of(const Node& variable) const {
    return variable.value + (variable.op == Op::actor_var ? bus_variables_ : 0);
  }

  void note_meters() {
    for (VarId id = 0; id < kBuiltinCount; ++id) {
      counters_[id] = {
          .rises = true, .is_hopeless = id < kCellLoops || id > kTime, .longest_step = kOne};
    }
    Fixed& longest = counters_[kTime].longest_step;
    for (const PhaseCode& phase : program_.phases) longest = std::max(longest, phase.play.seconds);
    for (const RoadCode& road : program_.roads)
      longest = std::max(longest, road.transition.seconds);
    for (const Fixed length : program_.lengths) longest = std::max(longest, length);

    const Scene& scene = *program_.scene;
    for (std::size_t i = kBuiltinCount; i < counters_.size(); ++i) {
      counters_[i].farthest_setting =
          std::abs(i < bus_variables_ ? scene.variables[i].start
                                      : scene.actor_variables[i - bus_variables_].start);
    }
    for (const Setting& setting : program_.scenario->set) {
      Fixed& farthest = counters_[setting.variable].farthest_setting;
      farthest = std::max(farthest, std::abs(setting.value));
    }
  }

  void note_write(const Instruction& write) {
    using Arithmetic = Instruction::Arithmetic;
    Counter& counter = counters_[index_of(program_.nodes[write.target])];
    Interval amount = bounds_.of(write.value);
    if (write.arithmetic == Arithmetic::assign) {
      counter.farthest_setting = std::max({counter.farthest_setting, -amount.low, amount.high});
      return;
    }
    if (write.arithmetic == Arithmetic::subtract) amount = mirrored(amount);
    counter.is_hopeless |= write.arithmetic == Arithmetic::multiply || bounds_.may_fault(write);
    counter.note_step(amount);
  }

  void note_moves(const Timeline::Step& step) {
    using Kind = Timeline::Step::Kind;
    if (step.kind != Kind::to && step.kind != Kind::by) return;
    for (std::int32_t i = step.parts.begin; i < step.parts.end; ++i) {
      const Move& move = program_.timeline.moves[i];
      Counter& counter = counters_[move.target];
      // Rounding can make `in_out` go back by a millionth.
      counter.is_hopeless |=
          step.kind == Kind::to || step.ease == Ease::in_out || bounds_.may_fault(move);
      const Interval amount = bounds_.of({move.amount});
      counter.note_step(step.negated ? mirrored(amount) : amount);
    }
  }

  void read_code() {
    for (const FlowOp& op : program_.flow) {
      if (op.code == FlowOp::Code::require) read_tests(op.id);
    }
    for (const Candidate& candidate : program_.candidates) {
      read_tests(candidate.when);
      read(candidate.weight.expr);
      read(candidate.chance.expr, kChances);
    }
    for (const Ignition& ignition : program_.ignitions) read(ignition.weight.expr);
    for (const Timeline::Step& step : program_.timeline.steps) read(step.seconds);
    for (const Move& move : program_.timeline.moves) read(move.amount);
    for (const Instruction& instruction : program_.instructions) {
      read_tests(instruction.when);
      Interval felt = instruction.code == Instruction::Code::branch ? kChances : Interval{};
      if (instruction.target != kNone) {
        const Node& target = program_.nodes[instruction.target];
        read(target.a);
        if (instruction.arithmetic == Instruction::Arithmetic::assign)
          felt = range_of(index_of(target));
      }
      read(instruction.value.expr, felt);
    }
  }

  void read_tests(TestId first) {
    for_each_new_test(program_, first, seen_tests_, [&](const Test& test) {
      if (test.variable != kNone) {
        compare(counters_[test.variable], test.within);
      } else {
        read(test.expr);
      }
    });
  }

  void read(ExprId expr, Interval felt = {}) {
    if (expr == kNone) return;
    const Node& node = program_.nodes[expr];
    if (node.tested != kNone) return compare(counters_[node.tested], node.within);
    path_.push_back(expr);
    const bool is_variable = node.op == Op::variable || node.op == Op::actor_var;
    if (is_variable && !counters_[index_of(node)].is_hopeless) {
      Counter& counter = counters_[index_of(node)];
      const auto horizon = horizon_at(program_, bounds_, path_, felt, counter);
      counter.is_hopeless = !horizon;
      counter.horizon = std::max(counter.horizon, horizon.value_or(0));
    }
    for (const ExprId operand : {node.a, node.b, node.c}) read(operand, felt);
    path_.pop_back();
  }

  static void compare(Counter& counter, Interval within) {
    within = counter.oriented(within);
    const Fixed last_change = within.high < Interval::kBeyond ? within.high + 1 : within.low;
    counter.horizon = std::max(counter.horizon, -floor_whole(-last_change));
  }

  const Program& program_;
  const Bounds& bounds_;
  /// `counters_` has the actor variables after the bus's.
  std::size_t bus_variables_;
  std::vector<Counter> counters_;
  std::vector<bool> seen_tests_;
  std::vector<ExprId> path_;
};

}  // namespace

std::vector<Horizon> find_horizons(const Program& program, const Bounds& bounds,
                                   const Relevance& core) {
  return HorizonFinder(program, bounds, core).find();
}

}  // namespace animbus::exact
