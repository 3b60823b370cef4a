#include "run/sim/table/questions.h"

#include <algorithm>
#include <limits>
#include <utility>

namespace animbus {
namespace {

using TableCode = TableOp::Code;
using Arithmetic = Instruction::Arithmetic;

TableOp draw_op(TableCode code) {
  TableOp op{.code = code};
  op.steps.thresholds.fill(std::numeric_limits<std::uint64_t>::max());
  return op;
}

/// The largest output of the generator for which `below(whole)` is less than `part`.
std::uint64_t threshold(Fixed part, Fixed whole) {
  return static_cast<std::uint64_t>(((static_cast<UInt128>(part) << 64) - 1) /
                                    static_cast<UInt128>(whole));
}

std::optional<TableOp::Change> plain_draw(const Program& program, ExprId expr) {
  const Node& node = program.nodes[expr];
  if (node.options == 0) return std::nullopt;
  return TableOp::Change{
      .amount = node.value, .options = node.options, .unit = node.op == Op::randint ? kOne : 1};
}

TableOp indexed_op(TableCode code, std::int32_t index) {
  TableOp op{.code = code};
  op.index = index;
  return op;
}

TableOp test_op(TableCode code, VarId variable, Interval within) {
  TableOp op = indexed_op(code, variable);
  op.change = {within.low, within.high};
  return op;
}

}  // namespace

Questioner::Questioner(const Program& original, const TablePlan& plan, TableOracle& oracle)
    : measured_values(original.measures.size(), kStale),
      original_(original),
      plan_(plan),
      oracle_(oracle) {}

void Questioner::begin_step(Fixed horizon) {
  known_.clear();
  horizon_ = horizon;
}

void Questioner::note_loose_change() {
  known_.clear();
  for (std::size_t id = 0; id < measured_values.size(); ++id) {
    if (plan_.loose_measures[id]) measured_values[id] = kStale;
  }
}

void Questioner::measured(const State& state, std::size_t measure, std::optional<Fixed> value) {
  // A loose measure has a constant for a stand-in, so it differs only from `kStale`.
  const Fixed word = value.value_or(kNoValue);
  if (std::exchange(measured_values[measure], word) == word) return;
  TableOp op = indexed_op(plan_.loose_measures[measure] ? TableCode::gauge : TableCode::note,
                          static_cast<std::int32_t>(measure));
  op.measured = {plan_.loose_clock ? 0 : state.slots[kTime] - horizon_, value.has_value(), word};
  oracle_.answer({op, 1});
}

bool Questioner::chance(Fixed p, Site site) {
  if (plan_.loose_numbers[site.id])
    return ask_loose({indexed_op(TableCode::roll, site.id), 3}) == TableOp::kYes;
  const std::array<Fixed, 2> sums = {p, kOne};
  return pick(sums, site) == 0;
}

Fixed Questioner::read(State& state, VarId variable, ExprId expr) {
  if (expr == kNone || !plan_.loose_numbers[expr]) return state.slots[variable];
  // The least weight stands in for any, so that only the true sum can overflow.
  return ask_loose({indexed_op(TableCode::weigh, expr), 3}) == TableOp::kYes ? 1 : 0;
}

Group Questioner::candidates(Group group) {
  weights_.clear();
  has_loose_weight_ = false;
  return group;
}

void Questioner::judged(const State& /*state*/, RoadId road, Verdict verdict, Fixed weight) {
  if (verdict != Verdict::open) return;
  const ExprId expr = original_.scene->roads[road].weight;
  const bool is_loose = expr != kNone && plan_.loose_numbers[expr];
  has_loose_weight_ |= is_loose;
  weights_.insert(weights_.end(), {is_loose ? expr : kNone, weight});
}

std::size_t Questioner::pick(std::span<const Fixed> sums, Site site) {
  if (site.kind == Site::Kind::road && has_loose_weight_) {
    const std::int64_t answer =
        ask_loose({{.code = TableCode::pick_weighed}, std::ssize(sums) + 1, weights_});
    return std::max<std::int64_t>(answer - 1, 0);
  }
  TableQuestion question{{.code = TableCode::search}, std::ssize(sums), sums};
  if (sums.size() <= TableOp::kWidestPick) {
    question.op = draw_op(sums.size() == 2 ? TableCode::flip : TableCode::pick);
    for (std::size_t i = 0; i + 1 < sums.size(); ++i)
      question.op.steps.thresholds[i] = threshold(sums[i], sums.back());
  }
  return oracle_.answer(question);
}

std::int64_t Questioner::range(std::int64_t n, Site site) {
  if (n == 2) return static_cast<std::int64_t>(pick(std::array<Fixed, 2>{1, 2}, site));
  if (n > TableOp::kWidestRange) return oracle_.answer({{}, n});
  TableOp op = draw_op(TableCode::pick);
  op.range = static_cast<std::uint16_t>(n);
  return oracle_.answer({op, n});
}

std::int64_t Questioner::ask_loose(const TableQuestion& question) {
  if (state_->ended()) return TableOp::kEnded;
  const std::int64_t answer = oracle_.answer(question);
  // The cursor knows the true ending.
  if (answer == TableOp::kEnded) state_->end(Ending::overflow);
  return answer;
}

bool Questioner::start_loose_timeline() {
  return ask_loose({{.code = TableCode::start_timeline}, 2}) != TableOp::kEnded;
}

Fixed Questioner::next_stop(const Program& program, const State& state, Fixed most) {
  if (!plan_.loose_clock) return ScenarioWorld().next_stop(program, state, most);
  const bool waits = !state.timeline.empty() && state.timeline[Timeline::kLeft] > 0;
  TableQuestion question{.op = {.code = waits ? TableCode::race : TableCode::pass_time},
                         .answers = TableOp::kTooNearTheLimit + 1,
                         .phase = state.rest == Rest::loop ? state.phase : kNone};
  question.op.stretch = {most, 0};
  note_loose_change();
  const std::int64_t answer = ask_loose(question);
  wait_ends_ = waits && (answer == TableOp::kStopsOnTheWay || answer == TableOp::kBothEnd);
  return answer >= TableOp::kGetsThere ? most : 0;
}

bool Questioner::begin_wait(ExprId seconds) {
  TableOp op = indexed_op(TableCode::wait, seconds);
  if (const auto draw = plain_draw(original_, seconds); draw && draw->amount > 0) {
    op.code = TableCode::wait_drawn;
    op.change = *draw;
  }
  return ask_loose({op, 3}) == TableOp::kYes;
}

bool Questioner::test(State& state, VarId variable, Interval within, ExprId expr) {
  const bool is_stand_in = expr != kNone && original_.nodes[expr].tested == kNone;
  if (is_stand_in) {
    const TableCode code = plan_.of_promises[expr] ? TableCode::watch : TableCode::evaluate;
    return ask_loose({indexed_op(code, expr), 3}) == TableOp::kYes;
  }
  if (!plan_.loose[variable]) return within.contains(state.slots[variable]);
  if (original_.scene->variables[variable].is_clock)
    return oracle_.answer({test_op(TableCode::test_clock, variable, within), 2}) != 0;

  auto known =
      std::ranges::find_if(known_, [&](const Known& one) { return one.variable == variable; });
  if (known == known_.end()) known = known_.insert(known, {variable, original_.ranges[variable]});
  Interval& values = known->values;
  if (within.low <= values.low && values.high <= within.high) return true;
  if (within.high < values.low || values.high < within.low) return false;

  const bool yes = oracle_.answer({test_op(TableCode::test, variable, within), 2}) != 0;
  if (yes) {
    values = {std::max(values.low, within.low), std::min(values.high, within.high)};
  } else if (within.low <= values.low) {
    values.low = within.high + 1;
  } else if (values.high <= within.high) {
    values.high = within.low - 1;
  }
  return yes;
}

TableOp Questioner::change_of(TableCode code, VarId variable) const {
  Interval plain = original_.ranges[variable];
  if (variable == kIntegrity) plain = {1, state_->slots[kIntegrityMax]};
  if (variable == kInterrupted) plain = {0, 0};
  TableOp op = indexed_op(code, variable);
  op.change = {plain.low, plain.high};
  return op;
}

std::optional<TableOp> Questioner::simple_write(const Instruction& write) const {
  const bool scales = write.arithmetic == Arithmetic::multiply;
  const Fixed sign = write.arithmetic == Arithmetic::subtract ? -1 : 1;
  TableOp op = change_of(scales ? TableCode::scale : TableCode::shift, write.variable);
  op.change.kept = write.arithmetic == Arithmetic::assign ? 0 : -1;
  op.change.amount = sign * write.value.constant;
  if (write.value.is_constant()) return op;

  const auto draw = plain_draw(original_, write.value.expr);
  if (scales || !draw) return std::nullopt;
  op.code = TableCode::shift_drawn;
  op.change.amount = sign * draw->amount;
  op.change.options = draw->options;
  op.change.unit = sign * draw->unit;
  return op;
}

bool Questioner::writes_itself(State& /*state*/, const Instruction& write, Fixed /*operand*/) {
  if (!plan_.loose[write.variable]) return false;
  if (original_.scene->variables[write.variable].is_clock) {
    oracle_.answer({indexed_op(TableCode::restart_clock, write.variable), 1});
    return true;
  }
  const auto index = static_cast<std::int32_t>(&write - plan_.program.instructions.data());
  note_loose_change();
  ask_loose(
      {simple_write(original_.instructions[index]).value_or(indexed_op(TableCode::execute, index)),
       2});
  return true;
}

void Questioner::change_if_loose(VarId variable, Arithmetic arithmetic, Fixed amount) {
  if (!plan_.loose[variable]) return;
  note_loose_change();
  oracle_.answer(
      {simple_write({.arithmetic = arithmetic, .variable = variable, .value = {kNone, amount}})
           .value(),
       2});
}

void Questioner::entered_cell(const State& /*state*/) {
  for (const VarId counter : {kCellLoops, kPhaseLoops})
    change_if_loose(counter, Arithmetic::assign, 0);
}

void Questioner::entered_phase(const State& state) {
  events.push_back({TallyEvent::Kind::entry, state.phase});
  change_if_loose(kPhaseLoops, Arithmetic::assign, 0);
}

void Questioner::finished_loop(const State& state) {
  events.push_back({TallyEvent::Kind::loop, state.phase});
  for (const VarId counter : {kCellLoops, kPhaseLoops, kTotalLoops})
    change_if_loose(counter, Arithmetic::add, kOne);
}

void Questioner::time_passed(const State& state, Fixed seconds) {
  for (MachineId id = 0; id < state.machine_count() && !plan_.loose_clock; ++id) {
    const MachineState& at = state.position(id);
    if (at.rest == Rest::loop) events.push_back({TallyEvent::Kind::seconds, at.phase, seconds});
  }
}

void Questioner::took(const State& /*state*/, RoadId road) {
  events.push_back({TallyEvent::Kind::road, road});
  const Range triggers = original_.roads[road].triggers;
  for (std::int32_t i = triggers.begin; i < triggers.end; ++i) {
    change_if_loose(original_.triggers[i], Arithmetic::assign, 0);
  }
}

}  // namespace animbus
