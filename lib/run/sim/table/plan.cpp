#include "run/sim/table/plan.h"

#include <algorithm>
#include <boost/pending/disjoint_sets.hpp>

#include "analysis/bounds.h"
#include "engine/timing.h"
#include "engine/writes.h"
#include "model/walk.h"
#include "run/sim/table/op.h"

namespace animbus {
namespace {

/// A `max_loops` or a loop count up to this is cheaper inside the states than beside them.
constexpr Fixed kFewLoops = 64 * kOne;

bool is_chain_of_waits(const Timeline& timeline) {
  const auto counts_far = [](const Timeline::Step& step) { return step.times > kFewLoops / kOne; };
  return timeline.strands.size() <= 1 && timeline.moves.empty() &&
         std::ranges::none_of(timeline.steps, counts_far);
}

/// Ties together all that must be of one kind, and finds which of those groups are loose.
class Grouping {
 public:
  Grouping(const Program& program, Looseness looseness)
      : program_(program),
        bounds_(program, {}),
        changes_(written_variables(program)),
        pinned_(static_cast<std::int32_t>(program.ranges.size())),
        first_expr_(pinned_ + 1),
        groups_(first_expr_ + program.nodes.size()) {
    find_what_changes();
    tie_code();
    tie_timeline();
    tie_promises();
    if (looseness == Looseness::everything) seed_everything();
    loose_.resize(first_expr_ + program.nodes.size());
    for (const std::int32_t seed : seeds_) loose_[groups_.find_set(seed)] = true;
    loose_[groups_.find_set(pinned_)] = false;
  }

  bool changes(VarId variable) const { return changes_[variable]; }
  bool is_loose_variable(VarId variable) { return loose_[groups_.find_set(variable)]; }
  bool is_loose(ExprId expr) { return expr != kNone && is_loose_variable(first_expr_ + expr); }

 private:
  void tie(std::int32_t a, std::int32_t b) { groups_.union_set(a, b); }

  /// Ties `owner` to the expression and to all that it reads.
  void tie_expr(std::int32_t owner, ExprId expr) {
    if (expr == kNone) return;
    const Node& node = program_.nodes[expr];
    if (node.op == Op::constant) return;
    tie(owner, first_expr_ + expr);
    if (node.op == Op::variable && changes_[node.value]) tie(owner, static_cast<VarId>(node.value));
    if (reads_actors(node.op) || node.op == Op::at_other) tie(owner, pinned_);
    if (node.op == Op::uniform || (node.op == Op::randint && !is_narrow(expr)))
      seeds_.push_back(owner);
    for (const ExprId operand : {node.a, node.b, node.c}) tie_expr(owner, operand);
  }

  void tie_alone(ExprId expr) { tie_expr(first_expr_ + expr, expr); }

  bool is_narrow(ExprId draw) const {
    const Interval values = bounds_.of({draw});
    return values.high - values.low < TableOp::kWidestRange * kOne;
  }

  void find_what_changes() {
    for (const VarId variable : {kCellLoops, kPhaseLoops, kTotalLoops, kTime})
      changes_[variable] = true;
    const auto pin = [&](VarId variable) {
      changes_[variable] = true;
      tie(variable, pinned_);
    };
    pin(kCurrentCell);
    pin(kCurrentPhase);
    if (program_.keeps_phase_time) pin(kPhaseTime);
    if (program_.keeps_progress) pin(kProgress);
    for (const Instruction& instruction : program_.instructions) {
      if (instruction.code != Instruction::Code::join &&
          instruction.code != Instruction::Code::leave)
        continue;
      for (const VarId variable : {kIntegrity, kIntegrityMax, kActorCount, kJoinQueue, kExitQueue})
        pin(variable);
    }
  }

  void tie_code() {
    for (const Test& test : program_.tests) {
      if (test.variable == kNone) tie_alone(test.expr);
    }
    for (const ExprId measure : program_.measures) tie_alone(measure);
    for (const Candidate& candidate : program_.candidates) {
      tie_alone(candidate.weight.expr);
      tie_alone(candidate.chance.expr);
    }
    for (const Ignition& ignition : program_.ignitions) tie_expr(pinned_, ignition.weight.expr);
    for (const Instruction& instruction : program_.instructions) {
      if (instruction.code == Instruction::Code::write) {
        tie_expr(instruction.variable, instruction.value.expr);
        if (instruction.arithmetic == Instruction::Arithmetic::multiply)
          seeds_.push_back(instruction.variable);
      } else if (instruction.code == Instruction::Code::branch) {
        tie_alone(instruction.value.expr);
      } else {
        tie_expr(pinned_, instruction.target);
        tie_expr(pinned_, instruction.value.expr);
      }
    }
  }

  void tie_timeline() {
    for (const Move& move : program_.timeline.moves) {
      tie(kTime, move.target);
      tie_expr(kTime, move.amount);
      seeds_.push_back(kTime);
    }
    const bool stays_tabled = is_chain_of_waits(program_.timeline);
    for (const Timeline::Step& step : program_.timeline.steps) {
      tie_expr(kTime, step.seconds);
      if (stays_tabled || step.kind != Timeline::Step::Kind::effects) continue;
      for (std::int32_t at = step.parts.begin; at < step.parts.end; ++at)
        tie_to_clock(program_.instructions[at]);
    }
  }

  void tie_to_clock(const Instruction& instruction) {
    if (instruction.code == Instruction::Code::write) {
      tie(kTime, instruction.variable);
    } else if (instruction.code == Instruction::Code::branch) {
      for (const ExprId part : instruction.source->when) tie_expr(kTime, part);
      tie_expr(kTime, instruction.value.expr);
    } else if (instruction.code != Instruction::Code::jump) {
      tie(kTime, pinned_);
    }
  }

  /// Flags are tabled, so that an `end` knows which promises its runs have broken.
  void tie_promises() {
    for (const Promise& promise : program_.scene->promises) {
      tie(promise.flag, pinned_);
      if (promise.active != kNone) tie(promise.active, pinned_);
    }
    for (const VarId clock : program_.clocks) tie(clock, kTime);
  }

  void seed_everything() {
    const Relevance relevance = find_relevance(program_, {.every_instruction = true});
    for (VarId variable = 0; variable < pinned_; ++variable) {
      const VariableUse& use = relevance.variables[variable];
      const bool has_few_values =
          is_meter(variable) &&
          (!use.in_core || (variable != kTime && use.fold.cutoff() <= kFewLoops / 4));
      if (changes_[variable] && !has_few_values) seeds_.push_back(variable);
    }
    if (!program_.timeline.strands.empty()) seeds_.push_back(kTime);
  }

  const Program& program_;
  Bounds bounds_;
  std::vector<bool> changes_;
  // The members of the groups are the variables, then one for all that must be tabled, then the
  // expressions.
  std::int32_t pinned_;
  std::int32_t first_expr_;
  boost::disjoint_sets_with_storage<> groups_;
  std::vector<std::int32_t> seeds_;
  std::vector<bool> loose_;
};

/// Makes the stepper ask its world or its chance wherever it would have evaluated something loose.
void put_stand_ins(TablePlan& plan, Grouping& grouping) {
  const auto replace_chance = [&](Operand& chance) {
    if (!grouping.is_loose(chance.expr)) return;
    plan.loose_numbers[chance.expr] = true;
    chance = {kNone, kOne / 2};
  };
  for (Test& test : plan.program.tests) {
    if (test.variable == kNone && grouping.is_loose(test.expr)) test.variable = kRcActive;
  }
  for (Candidate& candidate : plan.program.candidates) {
    replace_chance(candidate.chance);
    const ExprId weight = candidate.weight.expr;
    if (!grouping.is_loose(weight)) continue;
    plan.loose_numbers[weight] = true;
    plan.program.nodes[weight] = {.op = Op::variable, .value = kRcActive};
  }
  for (Instruction& instruction : plan.program.instructions) {
    if (instruction.code == Instruction::Code::branch) replace_chance(instruction.value);
    if (instruction.variable != kNone && plan.loose[instruction.variable]) instruction.value = {};
  }
  for (const ExprId measure : plan.program.measures) {
    plan.loose_measures.push_back(grouping.is_loose(measure));
    if (plan.loose_measures.back()) plan.program.nodes[measure] = {};
  }
  if (plan.loose_timeline) plan.program.timeline = {};
}

}  // namespace

TablePlan::TablePlan(const Program& original, Looseness looseness)
    : program(original),
      loose_numbers(original.nodes.size()),
      of_promises(nodes_of_promises(*original.scene)) {
  Grouping grouping(original, looseness);
  for (VarId variable = 0; variable < std::ssize(original.ranges); ++variable) {
    loose.push_back(grouping.is_loose_variable(variable));
    if (is_reported(*original.scene, variable) && grouping.changes(variable)) {
      (loose.back() ? loose_results : tabled_results).push_back(variable);
    }
  }
  loose_clock = loose[kTime];
  loose_timeline = loose_clock && !is_chain_of_waits(original.timeline);
  put_stand_ins(*this, grouping);

  could_fix_meters = !contains(loose, true) && original.measures.empty() &&
                     original.phases.size() <= TableOp::kPhaseBits;
  fixed_meters = could_fix_meters && looseness == Looseness::nothing;
  if (!fixed_meters) {
    Limits& limits = program.limits;
    const bool tables_few_loops = looseness != Looseness::everything && !loose[kTotalLoops];
    if (limits.max_loops > (tables_few_loops ? kFewLoops : 0)) limits.max_loops = kNever;
    limits.max_time = kNever;
  }

  RelevanceOptions options{
      .wanted = tabled_results, .every_instruction = true, .limits_decide = true};
  if (grouping.changes(kRcActive)) options.wanted.push_back(kRcActive);
  for (const Promise& promise : original.scene->promises) {
    if (promise.is_judged_by_runs()) options.wanted.push_back(promise.flag);
  }
  relevance = find_relevance(program, options);
  // The other promises would ask questions by values that no state holds.
  if (program.is_watched()) drop_irrelevant_code(program, relevance);
  for (VarId variable = 0; variable < std::ssize(loose); ++variable) {
    if (loose[variable] || !grouping.changes(variable))
      relevance.variables[variable].in_core = false;
  }
}

Fixed TablePlan::time_ahead(const State& state) const {
  if (loose_clock || state.ended()) return 0;
  if (program.is_plain) return state.left;
  // How long a bus may stand depends on a `max_time` that the table need not know.
  if (state.stands) return kMaxFixed;
  return state.is_at_rest() ? time_to_any_stop(program, state) : 0;
}

}  // namespace animbus
