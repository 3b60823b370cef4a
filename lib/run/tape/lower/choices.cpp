#include "run/tape/lower/choices.h"

#include "analysis/intervals.h"

namespace animbus::tape {

void ChoiceWriter::choose_among(const FlowOp& op) {
  const List list = {op.range, op.id != kNone && here.moment != Moment::entry};
  const bool has_many_exits =
      here.moment == Moment::stop && op.id != kNone && !program.timetables[op.id].due_roads.empty();
  if (!has_many_exits || !loop_length().is_constant()) return choose_from(list);
  // Each exit time has a list of its own, which is found by halving.
  const std::vector<Fixed> exits = exits_before_end(std::span(&op, 1));
  const Value left = out.subtract(own().until, time);
  const Label between = out.label();
  const Label done = out.label();
  for_its_rank(left, exits, 0, [&](std::size_t rank) {
    if (rank < exits.size()) {
      out.when(same(left, exits[rank]), [&] {
        write_list({.groups = list.groups, .left = exits[rank]});
        out.jump(done);
      });
    }
    out.jump(between);
  });
  out.bind(between);
  write_list({.groups = list.groups, .is_timed = false});
  out.bind(done);
}

void ChoiceWriter::choose_in_fade(const Body& after_those_of_the_scene) {
  for_its_fade([&](const FadeCase& fade) {
    for (const auto& [whose, groups] : fade.lists) {
      if (whose == FadeList::Whose::source && fade.any_source && !groups.empty()) {
        const Here in_stage = {here.machine, here.cell, Here::kUnknown, here.moment};
        call({kSourceLists, here.cell, static_cast<std::int32_t>(here.moment)}, in_stage, [this] {
          for_its_source([this](Range roads) {
            write_list({roads, true, FadeList::Whose::source});
          });
        });
      } else {
        choose_from({groups, true, whose, whose >= FadeList::Whose::source ? fade.road : kNone});
      }
      if (whose == FadeList::Whose::scene) after_those_of_the_scene();
    }
  });
}

/// A long list that many phases look at is written once, and knows none of them.
void ChoiceWriter::choose_from(const List& list) {
  // A phase may be in many kinds of fade.
  const std::size_t few_roads = list.whose ? 1 : 8;
  const std::span<const Candidate> all = program.candidates_in(list.groups);
  if (all.empty()) return;
  const Road& first = scene.roads[all.front().road];
  const bool is_own = !list.whose && first.from_phase == here.phase;
  if (is_own || is_short(all.size(), few_roads)) return write_list(list);
  const CellId known = first.from_cell == kNone ? Here::kUnknown : here.cell;
  call({kList, list.groups.begin, list.groups.end, static_cast<std::int32_t>(here.moment),
        list.whose ? static_cast<std::int32_t>(*list.whose) : kNone, list.fading},
       {here.machine, known, Here::kUnknown, here.moment}, [this, list] { write_list(list); });
}

void ChoiceWriter::write_list(const List& list) {
  for (std::int32_t id = list.groups.begin; id < list.groups.end && out.is_reached(); ++id) {
    std::vector<Option> options;
    for (const Candidate& candidate : program.candidates_in({id, id + 1})) {
      if (list.left && candidate.exit_part != 0 &&
          !exit_before_end(candidate.exit_part).is(*list.left))
        continue;
      options.push_back({taking(candidate.road),
                         [&](Label closed) { return weight_if_open(list, candidate, closed); }});
    }
    pick(options, {});
  }
}

Value ChoiceWriter::weight_if_open(const List& list, Candidate candidate, Label closed) {
  const Condition is_on_time = program.is_plain ? same(0, 0) : own().began_at < time;
  const DueInFade due = list.whose
                            ? due_in_fade(program, candidate, *list.whose, here.moment, list.fading)
                            : DueInFade::as_ever;
  if (due == DueInFade::never) out.jump(closed);
  if (due == DueInFade::by_source) {
    out.jump_if(same(own().source_origin, kFar), closed);
    out.jump_if(!is_on_time, closed);
    out.jump_if(!same(due_by_source(scene.roads[candidate.road], time), time), closed);
  }
  if (candidate.exit_part != 0) {
    if (!list.is_timed) out.jump(closed);
    if (here.moment == Moment::stop) {
      out.jump_if(!same(due_time(candidate.exit_part), time), closed);
      out.jump_if(!is_on_time, closed);
    } else if (out.is_reached()) {
      // Only a loop that has no inside has its exit times at its end.
      out.jump_if(loop_length() > 1, closed);
    }
  }
  if (candidate.closed_in_cell != kNone)
    out.jump_if(same(cell(), candidate.closed_in_cell), closed);
  if (candidate.closed_in_phase != kNone)
    out.jump_if(same(phase(), candidate.closed_in_phase), closed);
  if (candidate.must_fit != kNone) require_fit(candidate.must_fit, closed);
  require(candidate.when, closed);
  const Value weight = weight_of(candidate.weight, closed);
  roll(value(candidate.chance), closed);
  return weight;
}

Value ChoiceWriter::weight_of(const Operand& operand, Label closed) {
  const Value weight = value(operand);
  give_up_if(weight < 0);
  out.jump_if(same(weight, 0), closed);
  return weight;
}

void ChoiceWriter::pick_ignition() {
  std::vector<Option> options;
  const Range all = program.cells[here.cell].ignitions;
  for (const Ignition& one : std::span(program.ignitions).subspan(all.begin, all.size()))
    options.push_back(
        {entering(one.phase), [&](Label closed) { return weight_of(one.weight, closed); }});
  pick(options, {});
  out.jump(give_up_);
}

void ChoiceWriter::pick(std::span<const Option> options, Ballot ballot) {
  // While few options are left, what follows each is written for both answers, and stays constant.
  constexpr std::size_t kFewOptions = 4;
  const bool forks = ballot.sums.size() + options.size() <= kFewOptions;
  for (; !options.empty(); options = options.subspan(1)) {
    const Option& option = options.front();
    const Label closed = out.label();
    const Value weight = option.weigh(closed);
    if (ballot.sums.empty() && options.size() == 1) out.jump(option.label);
    if (!out.is_reached()) {
      out.bind(closed);
      continue;
    }
    Value sum = operate(Op::add, ballot.sum(), weight);
    Value count = operate(Op::add, ballot.count, 1);
    if (out.is_led_to(closed) && forks) {
      Ballot with_it = {ballot.sums, count};
      with_it.sums.emplace_back(sum, option.label);
      pick(options.subspan(1), with_it);
      out.bind(closed);
      continue;
    }
    if (out.is_led_to(closed)) {
      const Value sum_if_open = std::exchange(sum, out.local(hull(sum.range, ballot.sum().range)));
      const Value count_if_open =
          std::exchange(count, out.local(hull(count.range, ballot.count.range)));
      const Label done = out.label();
      out.set(sum, sum_if_open);
      out.set(count, count_if_open);
      out.jump(done);
      out.bind(closed);
      out.set(sum, ballot.sum());
      out.set(count, ballot.count);
      out.bind(done);
    }
    ballot.sums.emplace_back(sum, option.label);
    ballot.count = count;
  }
  out.when(ballot.count > 1, [&] { draw_among(ballot); });
  out.when(ballot.count > 0, [&] { search(ballot.sums, [](Value part) { return part > 0; }); });
}

void ChoiceWriter::draw_among(const Ballot& ballot) {
  const Value whole = ballot.sum();
  const Value drawn = out.draw();
  const Value scaled = out.scale(drawn, whole);
  const auto is_under = [&](Value part) {
    return part.is_constant() && whole.is_constant()
               ? falls_short(drawn, part.range.low, whole.range.low)
               : Condition{Relation::below, scaled, part};
  };
  constexpr std::size_t kMostCounted = 8;
  if (ballot.sums.size() == 2 || ballot.sums.size() > kMostCounted)
    return search(ballot.sums, is_under);
  // One jump that may be guessed wrong, in place of several. The cases are counted from the last.
  const Value picked = out.local();
  out.set(picked, 0);
  std::vector<Label> cases = {ballot.sums.back().second};
  for (auto one = ballot.sums.rbegin() + 1; one != ballot.sums.rend(); ++one) {
    out.count_if(is_under(one->first), picked);
    cases.push_back(one->second);
  }
  out.jump_by_table(picked, cases);
}

void ChoiceWriter::search(std::span<const std::pair<Value, Label>> sums,
                          const std::function<Condition(Value sum)>& is_under) {
  if (sums.size() == 1) return out.jump(sums.front().second);
  const std::size_t half = sums.size() / 2;
  out.when(is_under(sums[half - 1].first), [&] { search(sums.first(half), is_under); });
  search(sums.subspan(half), is_under);
}

}  // namespace animbus::tape
