#include "run/sim/table/cursor.h"

namespace animbus {
namespace {

Fixed longest_stretch(const Program& program) {
  Fixed loop = 0;
  for (const PhaseCode& phase : program.phases) loop = std::max(loop, phase.play.seconds);
  if (std::ranges::any_of(program.scene->phases, &Phase::is_live))
    loop = std::max(loop, kMaxFixed / 2);
  Int128 longest = loop;
  for (const RoadCode& road : program.roads) {
    longest =
        std::max({longest, Int128{road.transition.seconds}, multiply(road.transition_share, loop)});
  }
  return static_cast<Fixed>(std::min<Int128>(longest, Interval::kBeyond));
}

}  // namespace

TableCursor::TableCursor(const Program& program, const TablePlan& plan)
    : machine_(program, initial_state(program), SeededChance(0, 0), {}, {}),
      loose_timeline_(plan.loose_timeline),
      loose_clock_(plan.loose_clock),
      most_loops_(kMostWork),
      most_seconds_(kMaxFixed - longest_stretch(program) - 1),
      readings_(program) {
  ScenarioWorld::apply_settings(machine_);
  start_ = machine_.state;
  for (VarId variable = 0; variable < std::ssize(plan.loose); ++variable) {
    if (plan.loose[variable]) loose_.push_back(variable);
  }
  // The limits that the table's states leave out.
  if (plan.program.limits.max_time != program.limits.max_time) {
    most_seconds_ = std::min(most_seconds_, program.limits.max_time - 1);
  }
  if (plan.program.limits.max_loops != program.limits.max_loops) {
    most_loops_ = std::min(most_loops_, program.limits.max_loops / kOne - 2);
  }
}

void TableCursor::complete(State& state, bool new_stretch) const {
  const State& own = machine_.state;
  for (const VarId variable : loose_) state.slots[variable] = own.slots[variable];
  if (loose_clock_) {
    for (const VarId clock : machine_.program.clocks) state.slots[clock] = clock_reading(clock);
  }
  if (loose_timeline_) {
    state.timeline = own.timeline;
  } else if (loose_clock_ && !state.timeline.empty() && state.timeline[Timeline::kLeft] > 0) {
    state.timeline[Timeline::kLeft] = wait_left_;
  }
  if (loose_clock_ && !new_stretch) state.left -= into_stretch_;
  if (own.ended()) state.ending = own.ending;
}

template <TableOp::Code kDraw>
[[gnu::noinline]] TableOp* TableCursor::draw_on(TableOp* op) {
  SeededChance chance = machine_.chance;
  TableMeters meters = meters_;
  op = follow_draws<kDraw>(op, chance, meters);
  machine_.chance = chance;
  meters_ = meters;
  return op;
}

inline Fixed TableCursor::drawn(const TableOp& op) {
  return op.change.amount + machine_.chance.range(op.change.options, {}) * op.change.unit;
}

inline std::int64_t TableCursor::store(const TableOp& op, Fixed value) {
  if (value < op.change.low || value > op.change.high) [[unlikely]] {
    return machine_.write(op.variable, value) ? 1 : 0;
  }
  machine_.state.slots[op.variable] = value;
  return 1;
}

inline bool TableCursor::let_pass(TableOp& op, Fixed seconds) {
  if (seconds > meters_.seconds_left) [[unlikely]]
    return false;
  meters_.seconds_left -= seconds;
  machine_.state.slots[kTime] += seconds;
  op.stretch.sum += static_cast<std::uint64_t>(seconds);
  return true;
}

inline std::int64_t TableCursor::race(TableOp& op) {
  const Fixed most = op.stretch.seconds - into_stretch_;
  if (wait_left_ < most) {
    if (!let_pass(op, wait_left_)) return TableOp::kTooNearTheLimit;
    into_stretch_ += wait_left_;
    return TableOp::kStopsOnTheWay;
  }
  if (!let_pass(op, most)) return TableOp::kTooNearTheLimit;
  into_stretch_ = 0;
  wait_left_ -= most;
  if (wait_left_ == 0) [[unlikely]]
    return TableOp::kBothEnd;
  return TableOp::kGetsThere;
}

std::int64_t TableCursor::pass_time(TableOp& op) {
  const Fixed most = op.stretch.seconds - into_stretch_;
  const Fixed seconds = machine_.world.next_stop(machine_.program, machine_.state, most);
  if (!let_pass(op, seconds)) return TableOp::kTooNearTheLimit;
  into_stretch_ = seconds == most ? 0 : into_stretch_ + seconds;
  if (!machine_.world.stop(machine_, seconds)) return TableOp::kEnded;
  return seconds == most ? TableOp::kGetsThere : TableOp::kStopsOnTheWay;
}

inline void TableCursor::note(const TableOp& op, std::optional<Fixed> value) {
  readings_.note(op.index, most_seconds_ - meters_.seconds_left + op.measured.seconds, value);
}

TableOp* TableCursor::follow(TableOp* op) {
  using Code = TableOp::Code;
  const Fixed* const slots = machine_.state.slots.data();
  const auto stop = [&](bool too_near) {
    too_near_ = too_near;
    return op;
  };
  while (true) {
    // The commonest ops are quicker to reach by comparing than through the switch.
    while (op->code == Code::test) {
      // A real branch, so that the ops after it need not wait for the variable.
      if (Interval{op->change.low, op->change.high}.contains(slots[op->variable])) {
        op = op->next + 1;
        asm volatile("");
      } else {
        op = op->next;
      }
    }
    if (op->code == Code::commit) {
      if (!meters_.add_steps(*op)) return stop(true);
      into_stretch_ &= static_cast<Fixed>(op->steps.thresholds[0]);
      op = op->next;
    }
    switch (op->code) {
      case Code::test:
      case Code::commit: break;
      case Code::flip:
        op = draw_on<Code::flip>(op);
        if (op->code == Code::flip) return stop(true);
        break;
      case Code::pick:
        op = draw_on<Code::pick>(op);
        if (op->code == Code::pick) return stop(true);
        break;
      case Code::end: return stop(!meters_.add_steps(*op));
      case Code::shift:
        op = op->next + store(*op, (slots[op->variable] & op->change.kept) + op->change.amount);
        break;
      case Code::shift_drawn:
        op = op->next + store(*op, (slots[op->variable] & op->change.kept) + drawn(*op));
        break;
      case Code::scale:
        op = op->next + store(*op, narrowed(multiply(slots[op->variable], op->change.amount)));
        break;
      case Code::race: op = op->next + race(*op); break;
      case Code::pass_time: op = op->next + pass_time(*op); break;
      case Code::wait_drawn:
        wait_left_ = drawn(*op);
        op = op->next + TableOp::kYes;
        break;
      case Code::note:
        note(*op, op->measured.has_value ? std::optional(op->measured.value) : std::nullopt);
        op = op->next;
        break;
      case Code::gauge:
      case Code::search:
      case Code::execute:
      case Code::evaluate:
      case Code::roll:
      case Code::weigh:
      case Code::pick_weighed:
      case Code::wait:
      case Code::watch:
      case Code::test_clock:
      case Code::restart_clock:
      case Code::start_timeline: op = op->next + run_on_machine(*op); break;
      case Code::hole:
      case Code::visit:
      case Code::hand_over: return stop(false);
      default: __builtin_unreachable();
    }
  }
}

std::int64_t TableCursor::pick_weighed(const TableOp::List& weights) {
  sums_.clear();
  Fixed sum = 0;
  for (std::size_t i = 0; i < weights.size; i += 2) {
    sum += machine_.value({static_cast<ExprId>(weights.sums[i]), weights.sums[i + 1]});
    if (!in_bounds(sum)) {
      machine_.state.end(Ending::overflow);
      return TableOp::kEnded;
    }
    sums_.push_back(sum);
  }
  return 1 + static_cast<std::int64_t>(machine_.chance.pick(sums_, {}));
}

Fixed TableCursor::clock_reading(VarId clock) const {
  const std::vector<Fixed>& slots = machine_.state.slots;
  return std::min(slots[kTime] - slots[clock], machine_.program.ranges[clock].high);
}

std::int64_t TableCursor::watch(ExprId condition) {
  const std::optional<Fixed> value = machine_.evaluate_quietly(condition);
  return !value ? TableOp::kEnded : *value != 0 ? TableOp::kYes : TableOp::kNo;
}

std::int64_t TableCursor::run_on_machine(const TableOp& op) {
  bool yes = false;
  switch (op.code) {
    case TableOp::Code::search:
      return static_cast<std::int64_t>(machine_.chance.pick({op.list.sums, op.list.size}, {}));
    case TableOp::Code::pick_weighed: return pick_weighed(op.list);
    case TableOp::Code::watch: return watch(op.index);
    case TableOp::Code::gauge:
      note(op, machine_.evaluate_quietly(machine_.program.measures[op.index]));
      return 0;
    case TableOp::Code::test_clock:
      return Interval{op.change.low, op.change.high}.contains(clock_reading(op.variable)) ? 1 : 0;
    case TableOp::Code::restart_clock:
      machine_.state.slots[op.variable] = machine_.state.slots[kTime];
      return 0;
    case TableOp::Code::weigh: yes = machine_.weight_of({op.index}) != 0; break;
    case TableOp::Code::execute: machine_.run(Hook::road, {op.index, op.index + 1}); break;
    case TableOp::Code::evaluate: yes = machine_.evaluate(op.index) != 0; break;
    case TableOp::Code::roll: yes = machine_.succeeds(machine_.evaluate(op.index), op.index); break;
    case TableOp::Code::wait:
      wait_left_ = machine_.evaluate(op.index);
      yes = BusTimelineHost(machine_).check_length(wait_left_, op.index) && wait_left_ > 0;
      break;
    default: ScenarioWorld::start_timeline(machine_);
  }
  return machine_.state.ended() ? TableOp::kEnded : yes ? TableOp::kYes : TableOp::kNo;
}

}  // namespace animbus
