#include "lint/search/counter_folds.h"

#include <numeric>

#include "analysis/bounds.h"
#include "analysis/ranges/box.h"

namespace animbus {
namespace {

/// A longer period saves nothing, and larger steps could overflow within a run.
constexpr Fixed kLongestStride = 10'000 * kOne;

/// All that a program does with one variable.
struct CounterHabits {
  bool rises = false;
  bool falls = false;
  /// It is read or written in a way that tells all values apart.
  bool exact = false;
  /// Covers all that it is compared with.
  Interval compared = {kMaxFixed, -kMaxFixed};
  /// A multiple of each divisor of a `%`; 1 if there is none.
  Fixed period = 1;
};

class CounterSurvey {
 public:
  CounterSurvey(const Program& program, const std::vector<VarId>& inputs)
      : program_(program),
        bounds_(program, inputs),
        habits_(program.ranges.size() + program.actor_ranges.size()) {
    for (const VarId id : {kCellLoops, kPhaseLoops, kTotalLoops}) habits_[id].rises = true;
    for (const Test& test : program.tests) {
      if (test.variable != kNone) {
        note_test(test.variable, test.within);
      } else {
        note_read(test.expr);
      }
    }
    for (const Instruction& instruction : program.instructions) note_instruction(instruction);
    for (const Candidate& candidate : program.candidates) {
      note_read(candidate.weight.expr);
      note_read(candidate.chance.expr);
    }
    for (const Ignition& ignition : program.ignitions) note_read(ignition.weight.expr);
    for (const Timeline::Step& step : program.timeline.steps) note_read(step.seconds);
    for (const Move& move : program.timeline.moves) note_read(move.amount);
  }

  const CounterHabits& of(VarId variable) const { return habits_[variable]; }

 private:
  VarId variable_in(ExprId expr) const {
    const Node& node = program_.nodes[expr];
    return variable_named(*program_.scene, {.op = node.op, .value = node.value});
  }

  void note_test(VarId variable, Interval within) {
    Interval& compared = habits_[variable].compared;
    for (const Fixed end : {within.low, within.high}) {
      if (in_bounds(end)) compared = hull(compared, point(end));
    }
  }

  void note_read(ExprId expr) {
    if (expr == kNone) return;
    const Node& node = program_.nodes[expr];
    if (node.op == Op::constant) return;
    if (node.tested != kNone) return note_test(node.tested, node.within);
    if (is_comparison(node.op)) {
      note_side(node.a, node.b);
      return note_side(node.b, node.a);
    }
    if (node.op == Op::modulo && note_remainder(node)) return;
    if (const VarId variable = variable_in(expr); variable != kNone) habits_[variable].exact = true;
    for (const ExprId operand : {node.a, node.b, node.c}) note_read(operand);
  }

  void note_side(ExprId side, ExprId other) {
    const VarId variable = variable_in(side);
    if (variable == kNone) return note_read(side);
    // Its own bounds keep a folded value among those that the other side was judged against.
    const Interval own = bounds_.of({side});
    for (const Fixed end : {own.low, own.high}) {
      if (std::abs(end) < kMaxFixed) note_test(variable, point(end));
    }
    habits_[variable].compared = hull(habits_[variable].compared, bounds_.of({other}));
    note_read(program_.nodes[side].a);
  }

  bool note_remainder(const Node& node) {
    const VarId variable = variable_in(node.a);
    const Interval divisor = bounds_.of({node.b});
    if (variable == kNone || !is_point(divisor) || divisor.low <= 0) return false;
    Fixed& period = habits_[variable].period;
    const Int128 multiple = Int128{period / std::gcd(period, divisor.low)} * divisor.low;
    if (multiple > kLongestStride) return false;
    period = static_cast<Fixed>(multiple);
    note_read(program_.nodes[node.a].a);
    note_read(node.b);
    return true;
  }

  void note_step(VarId variable, const Operand& amount, bool subtracts) {
    const Interval size = bounds_.of(amount);
    CounterHabits& habits = habits_[variable];
    (subtracts ? habits.falls : habits.rises) |= size.high > 0;
    (subtracts ? habits.rises : habits.falls) |= size.low < 0;
    habits.exact |= size.high > kLongestStride || size.low < -kLongestStride;
    note_read(amount.expr);
  }

  void note_instruction(const Instruction& instruction) {
    using Arithmetic = Instruction::Arithmetic;
    if (instruction.target == kNone) return note_read(instruction.value.expr);
    const VarId variable = variable_in(instruction.target);
    note_read(program_.nodes[instruction.target].a);
    if (instruction.arithmetic != Arithmetic::assign) {
      habits_[variable].exact |= instruction.arithmetic == Arithmetic::multiply;
      return note_step(variable, instruction.value, instruction.arithmetic == Arithmetic::subtract);
    }
    if (instruction.value.is_constant()) return;
    // `n = n + 1` is a step too.
    const Node& sum = program_.nodes[instruction.value.expr];
    if ((sum.op == Op::add || sum.op == Op::subtract) && variable_in(sum.a) == variable) {
      note_read(program_.nodes[sum.a].a);
      return note_step(variable, {sum.b}, sum.op == Op::subtract);
    }
    note_read(instruction.value.expr);
  }

  const Program& program_;
  Bounds bounds_;
  std::vector<CounterHabits> habits_;
};

/// The numbers that a search keeps as they are, though they lack a bound.
std::vector<VarId> unbounded_variables(const Program& program, const Relevance& relevance,
                                       const std::vector<VarId>& inputs) {
  const auto own = static_cast<VarId>(program.ranges.size());
  std::vector<VarId> found;
  for (VarId id = 0; id < own + std::ssize(program.actor_ranges); ++id) {
    const bool kept =
        id < own ? relevance.variables[id].in_core && relevance.variables[id].cutoff == kNever
                 : relevance.actor_variables[id - own];
    const bool counts = id >= kBuiltinCount || (id >= kCellLoops && id < kTime);
    const Variable& declared = variable_at(*program.scene, id);
    if (kept && counts && (declared.min <= -kMaxFixed || declared.max >= kMaxFixed) &&
        std::find(inputs.begin(), inputs.end(), id) == inputs.end()) {
      found.push_back(id);
    }
  }
  return found;
}

}  // namespace

CounterFolds::CounterFolds(const Program& program, const Relevance& relevance,
                           const std::vector<VarId>& inputs) {
  const std::vector<VarId> candidates = unbounded_variables(program, relevance, inputs);
  if (candidates.empty()) return;
  const CounterSurvey survey(program, inputs);
  for (const VarId id : candidates) {
    const CounterHabits& habits = survey.of(id);
    const Variable& declared = variable_at(*program.scene, id);
    const Interval told_apart = hull(habits.compared, point(declared.start));
    const Fixed last = habits.rises ? told_apart.high : -told_apart.low;
    const bool is_clamped = (habits.rises ? declared.max : -declared.min) < kMaxFixed;
    if (habits.exact || habits.rises == habits.falls || is_clamped || last > kMaxFixed / 2)
      continue;
    folds_.push_back({id, habits.rises ? 1 : -1, floor_whole(last) + kOne, habits.period});
  }
}

void CounterFolds::apply(State& state) const {
  for (const Fold& fold : folds_) {
    const auto move_back = [&](Fixed& value) {
      const Fixed past = fold.sign * value - fold.edge;
      if (past > 0) value = fold.sign * (fold.edge + past % fold.period);
    };
    const auto index = fold.variable - std::ssize(state.slots);
    if (index < 0) move_back(state.slots[fold.variable]);
    for (std::int32_t actor = 0; index >= 0 && actor < state.actor_count(); ++actor) {
      move_back(state.actor(actor)[State::kActorVariables + index]);
    }
  }
}

Interval CounterFolds::unfolded(VarId variable, Fixed value) const {
  for (const Fold& fold : folds_) {
    if (fold.variable == variable && fold.sign * value >= fold.edge) {
      return hull(point(value), point(fold.sign * kMaxFixed));
    }
  }
  return point(value);
}

}  // namespace animbus
