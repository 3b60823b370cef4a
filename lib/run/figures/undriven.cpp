#include "run/figures/undriven.h"

#include <algorithm>

#include "base/text.h"
#include "engine/writes.h"
#include "model/print.h"
#include "run/player/inputs.h"

namespace animbus {
namespace {

class UndrivenFinder {
 public:
  explicit UndrivenFinder(const Result& result)
      : result_(result),
        scene_(result.scene()),
        program_(result.study.compile()),
        written_(written_variables(program_)),
        seen_(written_.size()),
        feeders_(written_.size()) {
    std::vector<const Instruction*> guards;
    for (std::int32_t at = 0; at < std::ssize(program_.instructions); ++at) {
      const Instruction& instruction = program_.instructions[at];
      while (!guards.empty() && guards.back()->next <= at) guards.pop_back();
      if (instruction.code == Instruction::Code::branch) guards.push_back(&instruction);
      if (instruction.variable == kNone) continue;
      std::vector<ExprId>& feeders = feeders_[instruction.variable];
      feeders.push_back(instruction.value.expr);
      for (const Instruction* guard : guards) {
        append(feeders, guard->source->when);
        feeders.push_back(guard->value.expr);
      }
    }
  }

  std::vector<UndrivenInput> find() {
    std::vector<bool> visited(scene_.cells.size());
    for (std::size_t id = 0; id < scene_.phases.size(); ++id) {
      const PhaseFigures& figures = result_.phases[id];
      if (figures.entries > 0) visited[scene_.phases[id].stage] = true;
      if (figures.entries > 0 && figures.loops == 0) blame_standstill(scene_.phases[id]);
    }
    for (std::size_t id = 0; id < scene_.roads.size(); ++id) {
      const Road& road = scene_.roads[id];
      const bool looked_at = road.from_phase != kNone
                                 ? result_.phases[road.from_phase].entries > 0
                                 : road.from_cell == kNone || visited[road.from_cell];
      if (!looked_at || result_.roads[id] != 0) continue;
      for (const ExprId part : road.when) blame(part, true);
      for (const ExprId number : {road.chance, road.weight}) blame(number, true);
    }
    while (!pending_.empty()) {
      const VarId variable = pending_.back();
      pending_.pop_back();
      for (const ExprId feeder : feeders_[variable]) blame(feeder, true);
    }
    return std::move(found_);
  }

 private:
  /// A bus that stands finishes no loop, so `--each-loop` would not get it going.
  void blame_standstill(const Phase& phase) {
    if (phase.live_speed == kNone) return;
    const Node& speed = program_.nodes[phase.live_speed];
    if (speed.op == Op::variable && scene_.variables[speed.value].start > 0) return;
    stands_ = true;
    blame(phase.live_speed, true);
    stands_ = false;
  }

  /// Looks for inputs that keep `expr` from being `wanted`.
  void blame(ExprId expr, bool wanted) {
    if (expr == kNone) return;
    const Node& node = program_.nodes[expr];
    if (node.tested != kNone) {
      const Variable& variable = scene_.variables[node.tested];
      const bool inside = wanted != node.inverted;
      if (node.within.contains(variable.start) == inside) return;
      if (variable.type == Type::boolean) return suggest(node.tested, kOne - variable.start);
      const Interval beside = node.within.high < variable.max
                                  ? Interval{.low = node.within.high + 1}
                                  : Interval{.high = node.within.low - 1};
      return suggest(node.tested, round_value_in(inside ? node.within : beside, variable));
    }
    if (node.op == Op::variable) {
      const Variable& variable = scene_.variables[node.value];
      if (variable.trigger && !wanted) return;
      return suggest(static_cast<VarId>(node.value),
                     round_value_in({.low = variable.start + 1}, variable));
    }
    for (const ExprId operand : {node.a, node.b, node.c}) {
      blame(operand, wanted != (node.op == Op::logical_not));
    }
  }

  void suggest(VarId id, Fixed value) {
    const Variable& variable = scene_.variables[id];
    if (seen_[id] || value == variable.start || variable.is_made_up) return;
    seen_[id] = true;
    if (written_[id]) return pending_.push_back(id);
    // Nothing in this study writes it, so one of the scene's own can only be driven from outside.
    if (id != kCurrentSpeed && id < kBuiltinCount) return;
    std::string flag = "--set " + shell_quoted(setting_text(scene_, {id, value}));
    if (variable.trigger)
      flag = "--each-loop " + shell_quoted("fire " + identifier_text(variable.name));
    if (id == kCurrentSpeed && !stands_)
      flag = "--each-loop " + shell_quoted("current_speed += 0.1");
    found_.push_back({variable.name, flag});
  }

  const Result& result_;
  const Scene& scene_;
  Program program_;
  std::vector<bool> written_;
  std::vector<bool> seen_;
  /// By variable: the values and the conditions of the effects that write it.
  std::vector<std::vector<ExprId>> feeders_;
  /// Written variables that a road waits for, which may themselves wait for an input.
  std::vector<VarId> pending_;
  std::vector<UndrivenInput> found_;
  bool stands_ = false;
};

}  // namespace

std::vector<UndrivenInput> find_undriven_inputs(const Result& result) {
  return UndrivenFinder(result).find();
}

}  // namespace animbus
