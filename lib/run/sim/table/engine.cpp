#include "run/sim/table/engine.h"

#include <algorithm>

namespace animbus {
namespace {

// Rough prices, in units of work on the stepper. They steer speed only, never a result.
constexpr std::int64_t kHolePrice = 30;
constexpr std::int64_t kRecordingSlowdown = 4;
constexpr std::int64_t kHandoverPrice = 6;
constexpr std::int64_t kLargestBalance = std::int64_t{1} << 40;

}  // namespace

TableEngine::TableEngine(const Program& program, std::uint64_t seed, Looseness looseness,
                         std::size_t capacity, Runner& runner, TableAccount& account)
    : program_(program),
      seed_(seed),
      runner_(runner),
      account_(account),
      sums_(runner.sums()),
      plan_(program, looseness),
      table_(capacity),
      cursor_(program, plan_),
      recorder_(program, plan_, table_, cursor_),
      start_values_(initial_state(program).slots),
      start_(recorder_.start()) {}

bool TableEngine::is_usable() const {
  constexpr std::size_t kMostResults = 64;
  // The ops for loose values know of one machine, and of no fade.
  if (!program_.has_plain_loops && contains(plan_.loose, true)) return false;
  // The cursor, which would play such a timeline, knows no tabled value.
  if (program_.timeline.reacts && plan_.loose_timeline) return false;
  return start_ != nullptr && cursor_.has_room() && plan_.loose_results.size() <= kMostResults;
}

[[gnu::always_inline]] inline void TableEngine::count_end(std::uint64_t number, Ending ending,
                                                          const TableOp& op, const Totals& totals) {
  sums_.add_end(number, ending, table_.note(&op).subject, totals.loops);
  times_.add(totals.time, sums_.time);
  ++runs_by_phases_[0][totals.phases & 0xff];
  for (std::size_t byte = 1; byte < runs_by_phases_.size() && totals.phases >> 8 * byte != 0;
       ++byte) {
    ++runs_by_phases_[byte][totals.phases >> 8 * byte & 0xff];
  }
  saved_ += checked_work(number, totals.work);
}

[[gnu::noinline]] void TableEngine::note_first_breaks(std::uint64_t number, const TableOp& end) {
  for (const TallyEvent& event : table_.events(table_.note(&end).events)) {
    if (event.kind == TallyEvent::Kind::broken_promise) sums_.promises[event.id].add({0, number});
  }
}

std::uint64_t TableEngine::run_on_cursor(std::uint64_t first, std::uint64_t end) {
  while (first < end &&
         finish_on_cursor(first, start_, SeededChance(seed_, first), cursor_.fresh_meters()))
    ++first;
  return first;
}

// A run that only draws never needs the cursor. Runs go in pairs, since each draw must wait for the
// op that the last one chose.
template <TableOp::Code kDraw, bool kIsWatched>
[[gnu::noinline]] std::uint64_t TableEngine::run_metered(std::uint64_t first, std::uint64_t end) {
  const auto finish = [&](std::uint64_t number, TableOp* op, SeededChance chance,
                          TableMeters meters) {
    op = follow_draws<kDraw>(op, chance, meters);
    if (op->code != Code::end || !meters.add_steps(*op)) [[unlikely]] {
      return finish_on_cursor(number, op, chance, meters);
    }
    count_end(number, table_.note(op).ending, *op, cursor_.totals_at(meters));
    if (kIsWatched && table_.note(op).breaks_promises) note_first_breaks(number, *op);
    return true;
  };
  for (; end - first >= 2; first += 2) {
    SeededChance chance(seed_, first);
    SeededChance other_chance(seed_, first + 1);
    TableMeters meters = cursor_.fresh_meters();
    TableMeters other_meters = meters;
    TableOp* op = start_;
    TableOp* other = start_;
    while (op->code == kDraw && meters.add_steps(*op)) {
      op = after_draw<kDraw>(*op, chance);
      if (other->code != kDraw || !other_meters.add_steps(*other)) break;
      other = after_draw<kDraw>(*other, other_chance);
    }
    const bool stayed = finish(first, op, chance, meters);
    if (!finish(first + 1, other, other_chance, other_meters) || !stayed) return first + 1;
  }
  return run_on_cursor(first, end);
}

// An `end` is known only once a metered run has got there, so no limit can lie on the way to it.
template <TableOp::Code kDraw>
[[gnu::noinline]] std::uint64_t TableEngine::run_unmetered(std::uint64_t first, std::uint64_t end) {
  const auto is_known = [](const TableOp* op) { return op->code == Code::end && op->range != 0; };
  for (; end - first >= 2; first += 2) {
    SeededChance chance(seed_, first);
    SeededChance other_chance(seed_, first + 1);
    TableOp* op = start_;
    TableOp* other = start_;
    while (op->code == kDraw && other->code == kDraw) {
      ++op->steps.uses;
      ++other->steps.uses;
      op = after_draw<kDraw>(*op, chance);
      other = after_draw<kDraw>(*other, other_chance);
    }
    op = follow_draws<kDraw>(op, chance, UseCounter{});
    other = follow_draws<kDraw>(other, other_chance, UseCounter{});
    if (!is_known(op) || !is_known(other)) [[unlikely]] {
      for (const std::uint64_t number : {first, first + 1}) {
        chance = SeededChance(seed_, number);
        follow_draws<kDraw>(start_, chance, UseCounter{-1});
      }
      finish_on_cursor(first, start_, SeededChance(seed_, first), cursor_.fresh_meters());
      ++first;
      break;
    }
    for (TableOp* last : {op, other}) {
      KnownEnd& known = known_ends_[last->range - 1];
      ++last->steps.uses;
      ++known.repeats;
      saved_ += known.totals.work;
    }
  }
  if (first < end)
    finish_on_cursor(first, start_, SeededChance(seed_, first), cursor_.fresh_meters());
  return first;
}

std::uint64_t TableEngine::run(std::uint64_t first, std::uint64_t end) {
  saved_ = 0;
  const bool picks = start_->code == Code::pick;
  std::uint64_t stop = 0;
  if (plan_.fixed_meters) {
    stop = picks ? run_unmetered<Code::pick>(first, end) : run_unmetered<Code::flip>(first, end);
  } else if (!plan_.loose_results.empty() || !program_.measures.empty()) {
    stop = run_on_cursor(first, end);
  } else if (program_.is_watched()) {
    stop = picks ? run_metered<Code::pick, true>(first, end)
                 : run_metered<Code::flip, true>(first, end);
  } else {
    stop = picks ? run_metered<Code::pick, false>(first, end)
                 : run_metered<Code::flip, false>(first, end);
  }
  account_.runs_in_table += stop - first;
  account_.balance = std::min(account_.balance + saved_ / 2, kLargestBalance);
  return std::min(stop + 1, end);
}

void TableEngine::add_uses_to(Tally& tally) const {
  table_.add_uses_to(tally);
  times_.add_rest_to(tally.time);
  const std::span<const PhaseId> phases = table_.phases_with_bits();
  const auto reach = [&](std::uint32_t bits, std::uint64_t runs) {
    for (std::size_t bit = 0; bit < phases.size(); ++bit) {
      if ((bits >> bit & 1) != 0) tally.phases[phases[bit]].reached += runs;
    }
  };
  for (std::size_t byte = 0; 8 * byte < phases.size(); ++byte) {
    for (std::uint32_t bits = 0; bits < 256; ++bits)
      reach(bits << 8 * byte, runs_by_phases_[byte][bits]);
  }
  for (const auto& [op, totals, repeats] : known_ends_) {
    if (repeats == 0) continue;
    const Table::Note& note = table_.note(op);
    tally.add_end(Tally::kNoRun, note.ending, note.subject, totals.loops, repeats);
    tally.time.add(totals.time, repeats);
    reach(totals.phases, repeats);
  }
}

[[gnu::noinline]] bool TableEngine::finish_on_cursor(std::uint64_t number, TableOp* op,
                                                     SeededChance chance, TableMeters meters) {
  cursor_.restart(chance, meters);
  op = cursor_.follow(op);
  const bool is_done = op->code == Code::end && !cursor_.too_near_a_limit();
  if (is_done) {
    count_cursors_end(number, *op);
  } else {
    finish_slowly(number, op);
  }
  return is_done;
}

void TableEngine::count_cursors_end(std::uint64_t number, TableOp& op) {
  const State& loose = cursor_.loose_state();
  for (const VarId variable : plan_.loose_results) {
    sums_.variables[variable] += loose.slots[variable] - start_values_[variable];
  }
  count_end(number, loose.ended() ? loose.ending : table_.note(&op).ending, op, cursor_.totals());
  if (table_.note(&op).breaks_promises) note_first_breaks(number, op);
  if (!program_.measures.empty())
    sums_.add_readings(*program_.scene, cursor_.readings(), cursor_.totals().time);
  if (plan_.fixed_meters && op.range == 0 && known_ends_.size() < UINT16_MAX) {
    known_ends_.push_back({&op, cursor_.totals()});
    op.range = static_cast<std::uint16_t>(known_ends_.size());
  }
}

void TableEngine::finish_slowly(std::uint64_t number, TableOp* op) {
  while (true) {
    if (cursor_.too_near_a_limit()) {
      op = detour_of(op);
    } else if (op->code == Code::end) {
      return count_cursors_end(number, *op);
    } else if (op->code == Code::visit) {
      reach_phases(number, table_.events(table_.note(op).events), true);
      op = op->next;
    } else if (op->code == Code::hand_over) {
      ++op->steps.uses;
      const Table::Note& note = table_.note(op);
      return hand_over(number, table_.handover(note.subject), table_.events(note.events));
    } else {
      op = fill(op, account_.balance > 0);
    }
    if (op == nullptr) {
      const TableRecorder::Step& step = recorder_.unrecorded();
      add_events(step.events, 1, sums_);
      return hand_over(number, step.handover, step.events);
    }
    op = cursor_.follow(op);
  }
}

void TableEngine::reach_phases(std::uint64_t number, std::span<const TallyEvent> events,
                               bool only_without_bit) {
  for (const TallyEvent& event : events) {
    if (event.kind != TallyEvent::Kind::entry) continue;
    if (!only_without_bit || table_.bit_of(event.id) == 0) runner_.reach(number, event.id);
  }
}

// The stepper alone says how a run fails for its work.
inline std::int64_t TableEngine::checked_work(std::uint64_t number, std::int64_t work) {
  if (work > program_.limits.max_work) runner_.run(number);
  return work;
}

TableOp* TableEngine::fill(TableOp* hole, bool may_grow) {
  TableOp* next = recorder_.fill(hole, may_grow);
  account_.balance -= kHolePrice + kRecordingSlowdown * recorder_.last_work();
  return next;
}

TableOp* TableEngine::detour_of(TableOp* op) {
  if (table_.note(op).detour != nullptr) return table_.note(op).detour;
  // Without room, the op itself says which step to replay.
  if (!table_.has_room_for(1)) return fill(op, false);
  TableOp* hole = table_.add_holes(1, table_.note(op).parent);
  table_.note(hole).origin = table_.note(op).origin;
  table_.note(hole).last_step = true;
  return table_.note(op).detour = hole;
}

void TableEngine::hand_over(std::uint64_t number, const Table::Handover& handover,
                            std::span<const TallyEvent> events) {
  const Totals totals = cursor_.totals();
  const std::span<const PhaseId> phases = table_.phases_with_bits();
  for (std::size_t bit = 0; bit < phases.size(); ++bit) {
    if ((totals.phases >> bit & 1) != 0) runner_.reach(number, phases[bit]);
  }
  reach_phases(number, events, false);
  state_ = handover.state;
  cursor_.complete(state_, handover.new_stretch);
  state_.slots[kTime] = totals.time + handover.seconds - plan_.time_ahead(state_);
  state_.slots[kTotalLoops] = (totals.loops + handover.loops) * kOne;
  state_.work = checked_work(number, totals.work + handover.work);
  const std::int64_t stepped =
      runner_.resume(number, state_, cursor_.chance(), cursor_.readings()).work - state_.work;
  account_.balance += totals.work / 2 + stepped / TableAccount::kInvestedPart - kHandoverPrice;
}

}  // namespace animbus
