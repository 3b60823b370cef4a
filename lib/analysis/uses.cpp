#include "analysis/uses.h"

#include <cstdlib>

#include "engine/timing.h"
#include "model/walk.h"

namespace animbus {
namespace {

constexpr Interval kChances{0, kOne};

void note_write(const Instruction& write, const Bounds& bounds, Writes& of) {
  using Arithmetic = Instruction::Arithmetic;
  const Interval amount = bounds.of(write.value);
  of.may_fault |= bounds.may_fault(write);
  of.is_scaled |= write.arithmetic == Arithmetic::multiply;
  if (write.arithmetic == Arithmetic::assign) {
    of.is_set = true;
    of.farthest_setting = std::max(of.farthest_setting, size_of(amount));
  } else {
    of.steps = hull(of.steps, write.arithmetic == Arithmetic::subtract ? mirrored(amount) : amount);
  }
}

void note_move(const Timeline::Step& step, const Move& move, const Bounds& bounds, Writes& of) {
  const Interval amount = bounds.of({move.amount});
  of.moves.push_back(&move);
  of.may_fault |= bounds.may_fault(move);
  // Rounding can make `in_out` go back by a millionth.
  of.is_scaled |= step.kind == Timeline::Step::Kind::to || step.ease == Ease::in_out;
  of.steps = hull(of.steps, step.negated ? mirrored(amount) : amount);
}

/// The most by which the clock moves on in one step.
Fixed longest_stretch(const Program& program) {
  Fixed longest = kOne;
  for (const PhaseCode& phase : program.phases) longest = std::max(longest, phase.play.seconds);
  for (const RoadCode& road : program.roads) longest = std::max(longest, road.transition.seconds);
  return longest;
}

}  // namespace

ReadWalker::ReadWalker(const Program& program, std::function<void(const Read&)> visit)
    : program_(program), visit_(std::move(visit)), seen_tests_(program.tests.size()) {}

void ReadWalker::through_decisions() {
  for (const FlowOp& op : program_.flow) {
    if (op.code == FlowOp::Code::require) through_tests(op.id);
  }
  for (const Candidate& candidate : program_.candidates) {
    through_tests(candidate.when);
    through(candidate.weight.expr);
    through(candidate.chance.expr, kChances);
  }
  for (const Ignition& ignition : program_.ignitions) through(ignition.weight.expr);
  if (!program_.is_plain) through_timing();
  for (const Timeline::Step& step : program_.timeline.steps) {
    through(step.seconds);
    through_tests(step.until);
  }
}

void ReadWalker::through_timing() {
  const Scene& scene = *program_.scene;
  for (const RoadCode& road : program_.roads) through(road.offset.expr, kChances);
  for (PhaseId id = 0; id < std::ssize(scene.phases); ++id) {
    through(scene.phases[id].live_speed);
    through(scene.phases[id].live_length);
    if (!has_source_clock(program_, id)) continue;
    // The source's clock counts its loops, as far as its last exit time.
    const Fixed exit_time = last_source_exit_time(program_, id);
    if (exit_time > kOne) visit_({kPhaseLoops, Interval{.high = exit_time}});
  }
}

void ReadWalker::through(const Instruction& instruction) {
  through_tests(instruction.when);
  Interval felt = instruction.code == Instruction::Code::branch ? kChances : Interval{};
  if (instruction.target != kNone) {
    through(program_.nodes[instruction.target].a);
    const Variable& target = variable_at(*program_.scene, program_.variable_in(instruction.target));
    if (instruction.arithmetic == Instruction::Arithmetic::assign) felt = {target.min, target.max};
  }
  through(instruction.value.expr, felt);
}

void ReadWalker::through(ExprId expr, Interval felt) {
  if (expr == kNone) return;
  const Node& node = program_.nodes[expr];
  if (node.tested != kNone) return visit_({node.tested, node.within});
  path_.push_back(expr);
  if (const VarId variable = program_.variable_in(expr); variable != kNone)
    visit_({variable, std::nullopt, path_, felt});
  for (const ExprId operand : {node.a, node.b, node.c}) through(operand, felt);
  path_.pop_back();
}

void ReadWalker::through_tests(TestId first) {
  for (std::vector<TestId> pending = {first}; !pending.empty();) {
    const TestId at = pending.back();
    pending.pop_back();
    if (at < 0 || seen_tests_[at]) continue;
    seen_tests_[at] = true;
    const Test& test = program_.tests[at];
    test.variable != kNone ? visit_({test.variable, test.within}) : through(test.expr);
    pending.insert(pending.end(), {test.yes, test.no});
  }
}

std::vector<Writes> find_writes(const Program& program, const Bounds& bounds) {
  std::vector<Writes> all(program.ranges.size() + program.actor_ranges.size());
  for (VarId id = 0; id < std::ssize(all); ++id)
    all[id].farthest_setting = std::abs(variable_at(*program.scene, id).start);
  for (const Setting& setting : program.scenario->set) {
    Fixed& farthest = all[setting.variable].farthest_setting;
    farthest = std::max(farthest, std::abs(setting.value));
  }
  for (const VarId meter : {kCellLoops, kPhaseLoops, kTotalLoops}) all[meter].steps.high = kOne;
  all[kTime].steps.high = longest_stretch(program);
  all[kPhaseTime].steps = all[kTime].steps;
  for (const VarId clock : program.clocks) all[clock].steps = all[kTime].steps;
  for (const VarId trigger : program.triggers) all[trigger].is_set = true;
  for (std::int32_t at = 0; at < end_of(program.instructions); ++at) {
    const Instruction& write = program.instructions[at];
    if (write.target == kNone) continue;
    Writes& of = all[program.variable_in(write.target)];
    of.instructions.push_back(at);
    note_write(write, bounds, of);
  }
  for (const Timeline::Step& step : program.timeline.steps) {
    if (step.kind != Timeline::Step::Kind::to && step.kind != Timeline::Step::Kind::by) continue;
    for (const Move& move :
         std::span(program.timeline.moves).subspan(step.parts.begin, step.parts.size()))
      note_move(step, move, bounds, all[move.target]);
  }
  return all;
}

}  // namespace animbus
