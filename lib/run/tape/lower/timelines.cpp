#include "run/tape/lower/timelines.h"

#include "analysis/intervals.h"

namespace animbus::tape {
namespace {

using StepKind = Timeline::Step::Kind;

bool is_gradual(const Timeline::Step& step) {
  return step.kind == StepKind::to || step.kind == StepKind::by;
}

bool may_take_time(const Timeline::Step& step) {
  return is_gradual(step) || step.kind == StepKind::wait || step.kind == StepKind::wait_until ||
         step.kind == StepKind::group;
}

}  // namespace

TimelineWriter::TimelineWriter(EffectWriter& bus)
    : bus_(bus),
      out_(bus.out),
      timeline_(bus.program.timeline),
      waiting_(timeline_.reacts ? out_.word(0) : 0),
      busy_(timeline_.reacts || !timeline_.moves.empty() ? out_.word(0) : 0),
      has_reacted_(out_.spare_word()),
      // But for the turns of a repeat that are counted, a moment takes each step twice at most.
      most_steps_(bus.program.limits.max_instant_steps - 2 * std::ssize(timeline_.steps)),
      steps_left_(out_.word(most_steps_)) {
  for (std::int32_t id = 0; id < end_of(timeline_.strands); ++id) {
    strands_.push_back({out_.spare_word(), out_.spare_word(), out_.word(0), out_.spare_word(),
                        out_.spare_word(), polls(id)});
  }
  for (std::int32_t i = 0; i < timeline_.memory_size; ++i) words_.push_back(out_.spare_word());
  amounts_.resize(timeline_.moves.size());
  for (const Step& step : timeline_.steps) {
    for (std::int32_t i = step.parts.begin; is_gradual(step) && i < step.parts.end; ++i) {
      const Interval amount = bus.range_of(timeline_.moves[i].amount);
      amounts_[i] = step.negated ? mirrored(amount) : amount;
    }
  }
}

std::span<const Timeline::Step> TimelineWriter::steps_of(std::int32_t strand) const {
  const auto first = timeline_.steps.begin() + timeline_.strands[strand].first_step;
  return {first, std::ranges::find(first, timeline_.steps.end(), Kind::end, &Step::kind)};
}

bool TimelineWriter::polls(std::int32_t strand) const {
  return std::ranges::any_of(steps_of(strand), [&](const Step& step) {
    bool does = step.kind == Kind::wait_until;
    for (std::int32_t id = step.parts.begin; step.kind == Kind::group && id < step.parts.end; ++id)
      does = does || polls(id);
    return does;
  });
}

/// The steps, with those of their groups.
std::int64_t TimelineWriter::weight_of(std::span<const Step> steps) const {
  std::int64_t weight = std::ssize(steps);
  for (const Step& step : steps) {
    for (std::int32_t id = step.parts.begin; step.kind == Kind::group && id < step.parts.end; ++id)
      weight += weight_of(steps_of(id));
  }
  return weight;
}

/// Whether that is sure.
bool TimelineWriter::takes_time(std::span<const Step> steps) const {
  for (const Step& step : steps) {
    if (step.kind == Kind::repeat && step.times == 0) return false;
    if (step.seconds == kNone) continue;
    const Node& seconds = bus_.program.nodes[step.seconds];
    if ((seconds.op == Op::constant || seconds.options != 0) && seconds.value > 0) return true;
  }
  return false;
}

void TimelineWriter::start() {
  if (strands_.empty()) return;
  bus_.charge(weight_of(steps_of(0)));
  start(0);
}

TimelineWriter::Coroutine TimelineWriter::coroutine(std::int32_t strand) {
  Coroutine co{.strand = strands_[strand], .yield = out_.label()};
  for (const Step& step : steps_of(strand)) {
    if (may_take_time(step)) co.resumptions.push_back(out_.label());
  }
  return co;
}

void TimelineWriter::start(std::int32_t strand) {
  Coroutine co = coroutine(strand);
  if (out_.is_reached()) write_steps(strand, co);
}

void TimelineWriter::resume(std::int32_t strand) {
  if (strands_.empty()) return;
  Coroutine co = coroutine(strand);
  co.is_resumed = true;
  if (co.resumptions.empty() || !out_.is_reached()) return;
  const Value due = co.strand.due;
  if (strand != 0)
    out_.jump_if(co.strand.polls ? same(due, kFar) : !same(due, bus_.time), co.yield);
  out_.jump_by(co.strand.at, co.resumptions);
  write_steps(strand, co);
}

void TimelineWriter::write_steps(std::int32_t strand, Coroutine& co) {
  const std::span<const Step> steps = steps_of(strand);
  // Of each repeat that is open: its first step, and what follows it.
  std::vector<std::pair<Label, Label>> repeats;
  for (const Step& step : steps) {
    switch (step.kind) {
      case Kind::effects: bus_.run(step.parts); break;
      case Kind::wait_until: write_wait_until(step, co); break;
      case Kind::group: write_group(step, co); break;
      case Kind::repeat:
        repeats.emplace_back(out_.label(), out_.label());
        if (step.times > 0) out_.set(words_[step.memory], step.times);
        if (step.times == 0) out_.jump(repeats.back().second);
        // A turn that is resumed halfway leads back here.
        if (co.is_resumed &&
            std::ranges::any_of(std::span(&step, &timeline_.steps[step.jump]), may_take_time))
          out_.expect(repeats.back().first);
        out_.bind(repeats.back().first);
        break;
      case Kind::again:
        write_again(step, repeats.back().first);
        out_.bind(repeats.back().second);
        repeats.pop_back();
        break;
      default: write_timed(step, co);
    }
  }
  strands_[strand].may_end |= out_.is_reached();
  out_.set(co.strand.due, kFar);
  out_.bind(co.yield);
}

void TimelineWriter::write_again(const Step& step, Label head) {
  const std::span<const Step> turn(&timeline_.steps[step.jump], &step);
  const std::int64_t weight = weight_of(turn) + 1;
  const Value turns = step.times == Action::kForever ? 1 : words_[step.memory];
  if (!turns.is_constant()) out_.take_from(turns, 1);
  out_.when(turns > 0, [&] {
    bus_.charge(weight);
    if (!takes_time(turn)) {
      out_.take_from(steps_left_, weight);
      bus_.give_up_if(steps_left_ < 0);
    }
    out_.jump(head);
  });
}

void TimelineWriter::write_timed(const Step& step, Coroutine& co) {
  const Strand& strand = co.strand;
  const Value* words = words_.data() + step.memory;
  for (std::int32_t i = step.parts.begin; i < step.parts.end; ++i, words += 2) {
    const Value amount = bus_.evaluate(timeline_.moves[i].amount);
    out_.set(words[0], step.negated ? out_.subtract(0, amount) : amount);
    out_.set(words[1], step.kind == Kind::to ? bus_.read(timeline_.moves[i].target) : 0);
  }
  const Value seconds = bus_.evaluate(step.seconds);
  const Label next = out_.label();
  bus_.give_up_if(seconds < 0);
  out_.when(same(seconds, 0), [&] {
    write_moves(step, kOne);
    out_.jump(next);
  });
  if (is_gradual(step)) {
    out_.set(strand.began_at, bus_.time);
    out_.set(strand.length, seconds);
    out_.set(strand.moving, co.next_move++);
    out_.add_to(busy_, 1);
  }
  out_.set(strand.due, out_.add(bus_.time, seconds));
  out_.set(strand.at, co.next_rest);
  out_.jump(co.yield);
  out_.bind(co.resumptions[co.next_rest++]);
  if (strand.polls) out_.jump_if(!same(strand.due, bus_.time), co.yield);
  if (is_gradual(step)) {
    out_.set(strand.moving, 0);
    out_.take_from(busy_, 1);
  }
  out_.bind(next);
}

void TimelineWriter::write_wait_until(const Step& step, Coroutine& co) {
  const Label waits = out_.label();
  const Label next = out_.label();
  bus_.require(step.until, waits);
  out_.jump(next);
  out_.bind(waits);
  out_.set(co.strand.due, kFar - 1);
  for (const Value& count : {waiting_, busy_}) out_.add_to(count, 1);
  out_.set(co.strand.at, co.next_rest);
  out_.jump(co.yield);
  out_.bind(co.resumptions[co.next_rest++]);
  bus_.require(step.until, co.yield);
  out_.set(has_reacted_, 1);
  for (const Value& count : {waiting_, busy_}) out_.take_from(count, 1);
  out_.bind(next);
}

void TimelineWriter::write_group(const Step& step, Coroutine& co) {
  const Range branches = step.parts;
  const Label join = out_.label();
  for (std::int32_t id = branches.begin; id < branches.end; ++id) start(id);
  out_.set(co.strand.at, co.next_rest);
  out_.jump(join);
  out_.bind(co.resumptions[co.next_rest++]);
  for (std::int32_t id = branches.begin; id < branches.end; ++id) resume(id);
  out_.bind(join);
  Value soonest = kFar;
  bool may_end = true;
  for (std::int32_t id = branches.begin; id < branches.end; ++id) {
    soonest = id == branches.begin ? strands_[id].due : out_.min(soonest, strands_[id].due);
    may_end &= strands_[id].may_end;
  }
  out_.set(co.strand.due, soonest);
  may_end ? out_.jump_if(co.strand.due < kFar, co.yield) : out_.jump(co.yield);
}

void TimelineWriter::move(std::int32_t id) {
  if (timeline_.moves.empty()) return;
  const Strand& strand = strands_[id];
  std::vector<Label> cases = {out_.label()};
  for (const Step& step : steps_of(id)) {
    if (is_gradual(step)) cases.push_back(out_.label());
  }
  out_.jump_by(strand.moving, cases);
  auto next = cases.begin();
  for (const Step& step : steps_of(id)) {
    if (!is_gradual(step)) continue;
    out_.bind(*++next);
    const Value played = out_.subtract(bus_.time, strand.began_at);
    const Fixed longest = std::max<Fixed>(bus_.range_of(step.seconds).high, 1);
    const Value part =
        out_.ratio(played.within({0, longest}), kOne, strand.length.within({1, longest}));
    write_moves(step, eased(step.ease, part.within({0, kOne})).within({0, kOne}));
    out_.jump(cases.front());
  }
  out_.bind(cases.front());
  for (const Step& step : steps_of(id)) {
    for (std::int32_t part = step.parts.begin; step.kind == Kind::group && part < step.parts.end;
         ++part)
      move(part);
  }
}

Value TimelineWriter::eased(Ease ease, Value part) {
  const auto squared = [&](Value x) { return out_.ratio(x, x, kOne); };
  switch (ease) {
    case Ease::in: return squared(part);
    case Ease::out: return out_.subtract(kOne, squared(out_.subtract(kOne, part)));
    case Ease::in_out:
      return out_.ratio(squared(part), out_.subtract(3 * kOne, out_.times(part, 2)), kOne);
    default: return part;
  }
}

void TimelineWriter::write_moves(const Step& step, Value progress) {
  const Value* words = words_.data() + step.memory;
  for (std::int32_t i = step.parts.begin; i < step.parts.end; ++i, words += 2) {
    const VarId target = timeline_.moves[i].target;
    const Value now = bus_.read(target);
    if (step.kind == Kind::to) {
      const Value from = words[1].within(now.range);
      const Value distance = bus_.operate(Op::subtract, words[0].within(amounts_[i]), from);
      const Value value = out_.add(from, out_.ratio(distance, progress, kOne));
      bus_.write(target, value.within(hull(from.range, amounts_[i])));
    } else {
      const Interval gifts = hull(amounts_[i], point(0));
      const Value given = out_.ratio(words[0].within(amounts_[i]), progress, kOne).within(gifts);
      const Value result =
          bus_.operate(Op::add, now, bus_.operate(Op::subtract, given, words[1].within(gifts)));
      out_.set(words[1], given);
      bus_.write(target, result);
    }
  }
}

}  // namespace animbus::tape
