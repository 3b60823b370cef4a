#include "run/tape/lower/laps.h"

#include "analysis/counters.h"
#include "engine/writes.h"

namespace animbus::tape {

std::optional<std::map<VarId, Fixed>> cutoffs_for_laps(const Program& program) {
  const auto writes_actor = [](const Instruction& one) {
    return one.code == Instruction::Code::write_actor;
  };
  if (!program.is_plain || !program.clocks.empty() || !program.measures.empty() ||
      changes_cast(program) || std::ranges::any_of(program.instructions, writes_actor))
    return std::nullopt;
  std::map<VarId, Fixed> cutoffs;
  ReadWalker walker(program, [&](const Read& read) {
    if (!is_meter(read.variable) && read.variable != kPhaseTime) return;
    Fixed& cutoff = cutoffs[read.variable];
    cutoff = std::max(cutoff, read.within ? settles_at(*read.within) : kNever);
  });
  walker.through_decisions();
  for (const Instruction& instruction : program.instructions) walker.through(instruction);
  return cutoffs;
}

LapWriter::LapWriter(TapeWriter& out, const Program& program)
    : out_(out),
      pause_((48 + std::ssize(program.phases) +
              (std::ssize(program.roads) + std::ssize(program.ranges)) / 8) *
             kOne),
      next_look_(program.limits.max_loops > 3 * pause_ ? out.word(pause_)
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
  out_.set(patience, out_.add(out_.add(words.loops, pause_), out_.ratio(words.loops, 1, 32)));
  out_.jump(done);

  out_.bind(looking);
  out_.jump_if(words.loops > patience, pause);
  require_lap(words, notes, done);
  skip_laps(words, notes, pause);
  out_.jump(pause);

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
    notes.paces.push_back(note(meter.pace));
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
    out_.when(!same(meter.value, notes.meters[i]), [&] {
      out_.jump_if(notes.meters[i] < meter.cutoff, otherwise);
      out_.jump_if(!same(out_.subtract(meter.value, notes.meters[i]),
                         out_.subtract(meter.pace, notes.paces[i])),
                   otherwise);
    });
  }
}

void LapWriter::skip_laps(const Words& words, const Notes& notes, Label otherwise) {
  // So that no sum outgrows a word before the limit on work is checked.
  constexpr Fixed kMostLaps = 1 << 20;
  std::vector<Value> sums = {words.loops, words.time};
  append(sums, words.sums);
  const std::array<Value, 2> limits = {words.max_loops, words.world_due};
  const Value laps = out_.local();
  out_.set(laps, kMostLaps);
  for (std::size_t i = 0; i < limits.size(); ++i) {
    const Value lap = out_.subtract(sums[i], notes.sums[i]);
    out_.jump_if(lap <= 0, otherwise);
    // It is rounded, and a whole lap is left to be played, in which the limits are met.
    const Value room = out_.subtract(out_.ratio(out_.subtract(limits[i], sums[i]), 1, lap), 2);
    out_.set(laps, out_.min(laps, room));
  }
  out_.jump_if(laps <= 0, otherwise);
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
