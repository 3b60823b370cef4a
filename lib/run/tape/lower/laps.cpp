#include "run/tape/lower/laps.h"

#include "analysis/uses.h"
#include "engine/writes.h"
#include "run/tape/lower/taped_run.h"

namespace animbus::tape {

namespace {

std::map<VarId, Drifter> counters_of(const Program& program) {
  std::map<VarId, Drifter> counters;
  const std::vector<Writes> writes = find_writes(program, Bounds(program, {}));
  for (VarId id = kBuiltinCount; id < end_of(program.ranges); ++id) {
    const Writes& of = writes[id];
    const bool falls = of.steps.low < 0;
    if (of.is_set || of.is_scaled || falls == (of.steps.high > 0)) continue;
    counters[id] = {std::vector{falls ? -program.ranges[id].low : program.ranges[id].high}, falls};
  }
  return counters;
}

/// About as many as the limits leave the bus. It steers speed only.
Fixed likely_most_loops(const Program& program) {
  const Limits& limits = program.limits;
  Int128 seconds = 1;
  for (const PhaseCode& phase : program.phases) seconds += phase.play.seconds;
  if (limits.max_time == kNever) return limits.max_loops;
  return static_cast<Fixed>(std::min<Int128>(
      limits.max_loops, Int128{limits.max_time} * std::ssize(program.phases) * kOne / seconds));
}

}  // namespace

std::optional<std::map<VarId, Drifter>> drifters_of(const Program& program) {
  constexpr std::size_t kMostEdges = 32;
  const auto writes_actor = [](const Instruction& one) {
    return one.code == Instruction::Code::write_actor;
  };
  if (!program.measures.empty() || changes_cast(program) ||
      std::ranges::any_of(program.instructions, writes_actor))
    return std::nullopt;
  std::map<VarId, Drifter> drifters = counters_of(program);
  for (const VarId clock : program.clocks) drifters[clock] = {};
  // The clock of a fade's source is worked out from it.
  if (program.keeps_sources) drifters[kPhaseLoops] = {};
  ReadWalker walker(program, [&](const Read& read) {
    if (!is_meter(read.variable) && read.variable != kPhaseTime &&
        !drifters.contains(read.variable))
      return;
    auto& [edges, falls] = drifters[read.variable];
    if (edges && read.within) {
      const Interval within =
          falls ? Interval{-read.within->high, -read.within->low} : *read.within;
      for (const Fixed edge : {within.low, within.high + 1}) add_once(*edges, edge);
    }
    if (edges && (!read.within || edges->size() > kMostEdges)) edges.reset();
  });
  // Not the amounts of the timeline's moves. Before the world acts again a whole lap is played,
  // which puts right any meter that laps set back.
  walker.through_decisions();
  for (const Instruction& instruction : program.instructions) walker.through(instruction);
  return drifters;
}

LapWriter::LapWriter(TapeWriter& out, const Program& program)
    : out_(out),
      pause_((48 + std::ssize(program.phases) +
              (std::ssize(program.roads) + std::ssize(program.ranges)) / 8) *
             kOne),
      next_look_(likely_most_loops(program) > 5 * pause_ ? out.word(pause_)
                                                         : program.limits.max_loops) {}

void LapWriter::write_look(const Words& words) {
  const Value draws(Tape::kDrawsLow, kAnyWord);
  const Value last_draws = out_.spare_word();
  const Value last_due = out_.spare_word();
  // While it is looking out for a lap, when it will stop; otherwise 0.
  const Value patience = out_.spare_word();
  const Label disturbed = out_.label();
  const Label looking = out_.label();
  const Label pause = out_.label();
  const Label done = out_.label();
  out_.jump_if(same(next_look_, pause_), disturbed);
  out_.jump_if(!same(draws, last_draws), disturbed);
  out_.jump_if(!same(words.world_due, last_due), disturbed);
  out_.jump_if(words.is_world_busy > 0, disturbed);
  out_.jump_if(patience > 0, looking);
  const Notes notes = take_notes(words);
  out_.set(patience, out_.add(out_.add(words.loops, pause_), out_.ratio(words.loops, 1, 8)));
  out_.jump(done);

  out_.bind(looking);
  out_.jump_if(words.loops > patience, pause);
  require_lap(words, notes, done);
  const Value laps = laps_ahead(words, notes);
  // It goes on looking, since these laps may be part of a longer one.
  out_.when(laps > 0, [&] {
    out_.take_from(patience, words.loops);
    skip_laps(laps, words, notes);
    out_.add_to(patience, words.loops);
  });
  out_.jump(done);

  out_.bind(disturbed);
  out_.set(last_draws, draws);
  out_.set(last_due, words.world_due);
  out_.bind(pause);
  out_.set(patience, 0);
  const Value later = out_.add(out_.add(words.loops, pause_), out_.ratio(words.loops, 1, 4));
  out_.set(next_look_, out_.min(later, words.max_loops));
  out_.bind(done);
}

LapWriter::Notes LapWriter::take_notes(const Words& words) {
  const auto note = [&](const Value& value) {
    const Value kept = out_.spare_word();
    out_.set(kept, value);
    return kept;
  };
  Notes notes = {.alike = transformed(words.alike, note),
                 .sums = {note(words.loops), note(words.time)}};
  append(notes.sums, transformed(words.sums, note));
  for (const Meter& meter : words.meters) {
    notes.meters.push_back(note(meter.value));
    notes.paces.push_back(note(meter.pace.value_or(0)));
  }
  for (const auto& array : words.arrays) {
    notes.arrays.push_back(out_.array(array.second));
    for_each_index(array.second, [&](Value index) {
      out_.store(notes.arrays.back(), index, out_.load(array.first, index));
    });
  }
  return notes;
}

void LapWriter::require_lap(const Words& words, const Notes& notes, Label otherwise) {
  for (std::size_t i = 0; i < words.alike.size(); ++i)
    out_.jump_if(!same(words.alike[i], notes.alike[i]), otherwise);
  for (std::size_t i = 0; i < words.meters.size(); ++i) {
    const Meter& meter = words.meters[i];
    const Value gain = out_.subtract(meter.value, notes.meters[i]);
    out_.when(!same(gain, 0), [&] {
      if (!meter.edges) return out_.jump(otherwise);
      if (meter.pace)
        out_.jump_if(!same(gain, out_.subtract(*meter.pace, notes.paces[i])), otherwise);
    });
  }
  // One that takes no time is the stepper's to end.
  out_.jump_if(same(words.time, notes.sums[1]), otherwise);
}

Value LapWriter::laps_ahead(const Words& words, const Notes& notes) {
  // So that no sum outgrows a word before the limit on work is checked.
  constexpr Fixed kMostLaps = 1 << 20;
  const Value laps = out_.local();
  const auto keep_below = [&](Value limit, Value now, Value before) {
    out_.when(now > before, [&] {
      // It is rounded, and a whole lap is left to be played, in which the limit is met.
      const Value room = out_.ratio(out_.subtract(limit, now), 1, out_.subtract(now, before));
      out_.set(laps, out_.min(laps, out_.subtract(room, 2)));
    });
  };
  out_.set(laps, kMostLaps);
  keep_below(words.max_loops, words.loops, notes.sums[0]);
  keep_below(words.world_due, words.time, notes.sums[1]);
  for (std::size_t i = 0; i < words.meters.size(); ++i) {
    Value next_edge = TapedRun::kFar;
    for (const Fixed edge : words.meters[i].edges.value_or(std::vector<Fixed>()))
      next_edge = out_.min(next_edge, out_.select(notes.meters[i] < edge, edge, TapedRun::kFar));
    keep_below(next_edge, words.meters[i].value, notes.meters[i]);
  }
  return laps;
}

void LapWriter::skip_laps(Value laps, const Words& words, const Notes& notes) {
  std::vector<Value> sums = {words.loops, words.time};
  append(sums, words.sums);
  const auto after_laps = [&](Value now, Value before) {
    return out_.add(now, out_.times(out_.subtract(now, before), laps));
  };
  for (std::size_t i = 0; i < sums.size(); ++i)
    out_.set(sums[i], after_laps(sums[i], notes.sums[i]));
  for (std::size_t i = 0; i < words.arrays.size(); ++i) {
    const Word array = words.arrays[i].first;
    for_each_index(words.arrays[i].second, [&](Value index) {
      out_.store(array, index,
                 after_laps(out_.load(array, index), out_.load(notes.arrays[i], index)));
    });
  }
}

void LapWriter::for_each_index(std::int32_t size, const std::function<void(Value index)>& body) {
  const Value index = out_.local();
  const Label again = out_.label();
  out_.set(index, 0);
  out_.bind(again);
  out_.when(index < size, [&] {
    body(index);
    out_.add_to(index, 1);
    out_.jump(again);
  });
}

}  // namespace animbus::tape
