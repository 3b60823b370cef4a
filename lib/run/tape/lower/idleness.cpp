#include "run/tape/lower/idleness.h"

namespace animbus::tape {
namespace {

void raise_to(Fixed& number, Fixed least) { number = std::max(number, least); }

}  // namespace

Idleness::Idleness(const Program& program)
    : program_(program), scene_(*program.scene), every_stop_matters_(!program.clocks.empty()) {
  every_stop_matters_ |= drifts(scene_.always);
  for (const Promise& promise : scene_.promises)
    every_stop_matters_ |= drifts(promise.conditions());
  for (const ExprId measure : program.measures) every_stop_matters_ |= drifts(measure);
  for (const Phase& phase : scene_.phases) {
    every_stop_matters_ |= drifts(phase.live_speed) || drifts(phase.live_length);
    // Without a limit on time, the stops that a bus stands through are counted.
    every_stop_matters_ |=
        phase.is_live() && !scene_.layers.empty() && program.limits.max_time == kNever;
  }
}

bool Idleness::drifts(ExprId expr, Loop* loop) const {
  if (expr == kNone) return false;
  const Node& node = program_.nodes[expr];
  if (loop != nullptr && is_meter(node.tested)) {
    const Interval within = node.within;
    raise_to(loop->thresholds[node.tested],
             within.high < Interval::kBeyond ? within.high : within.low);
    return false;
  }
  const auto variable = static_cast<VarId>(node.value);
  if (node.op == Op::variable) return is_timer(variable) || is_meter(variable);
  return node.op >= Op::randint || goes_through_actors(node.op) || drifts(node.a, loop) ||
         drifts(node.b, loop) || drifts(node.c, loop);
}

bool Idleness::drifts(const Conditions& all, Loop* loop) const {
  return std::ranges::any_of(all, [&](ExprId part) { return drifts(part, loop); });
}

/// False if they can never be idle.
bool Idleness::add_effects(Block block, Loop& loop) const {
  constexpr std::int32_t kMostInstructions = 16;
  if (block.empty()) return true;
  loop.effects.push_back(block);
  const std::span all(&program_.instructions[block.begin], block.size());
  return block.size() <= kMostInstructions && std::ranges::all_of(all, [&](const Instruction& one) {
           if (one.code == Instruction::Code::branch)
             return one.source->chance == kNone && !drifts(one.source->when, &loop);
           return one.code == Instruction::Code::jump ||
                  (one.code == Instruction::Code::write && !drifts(one.value.expr, &loop));
         });
}

const std::optional<Idleness::Loop>& Idleness::of_list(Range groups) {
  const auto [known, is_new] = lists_.try_emplace(groups.begin);
  if (!is_new) return known->second;
  Loop loop;
  for (const Candidate& one : program_.candidates_in(groups)) {
    const Road& road = scene_.roads[one.road];
    if (road.chance != kNone || drifts(road.when, &loop) || drifts(road.weight, &loop))
      return known->second;
    if (road.exit_time.value_or(kOne) != kOne)
      loop.timed.push_back(road.exit_time > kOne ? program_.tests[one.when].yes : one.when);
  }
  return known->second = std::move(loop);
}

std::optional<Idleness::Loop> Idleness::of(PhaseId id) {
  constexpr std::size_t kMostTimed = 16;
  if (every_stop_matters_) return std::nullopt;
  Loop loop;
  for (const FlowOp& op : program_.ops_from(program_.phases[id].at_loop_end)) {
    const Block effects = op.code == FlowOp::Code::run             ? op.range
                          : op.code == FlowOp::Code::let_world_act ? program_.each_loop
                                                                   : Block();
    if (!add_effects(effects, loop)) return std::nullopt;
    if (op.code != FlowOp::Code::choose) continue;
    const std::optional<Loop>& list = of_list(op.range);
    if (!list || loop.timed.size() + list->timed.size() > kMostTimed) return std::nullopt;
    append(loop.timed, list->timed);
    for (const auto& [meter, threshold] : list->thresholds)
      raise_to(loop.thresholds[meter], threshold);
  }
  return loop;
}

}  // namespace animbus::tape
