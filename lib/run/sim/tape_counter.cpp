#include "run/sim/tape_counter.h"

namespace animbus {
namespace {

using tape::TapedRun;

BusPlace place_in(const Fixed* row) {
  return {static_cast<CellId>(row[TapedRun::kCell]), static_cast<PhaseId>(row[TapedRun::kPhase])};
}

[[gnu::always_inline]] inline Reading reading_in(const Fixed* words, bool is_condition) {
  if (is_condition) {
    const Fixed first = words[TapedRun::kFirst];
    return {.first = first < TapedRun::kFar ? first : kNever,
            .seconds = words[TapedRun::kSecondsHeld]};
  }
  const Fixed last = words[TapedRun::kLast];
  return {.last = last < TapedRun::kFar ? std::optional(last) : std::nullopt,
          .lowest = words[TapedRun::kLowest],
          .highest = words[TapedRun::kHighest]};
}

}  // namespace

TapeCounter::TapeCounter(const Program& program, const TapedRun& taped)
    : memory(taped.tape.memory),
      scene_(*program.scene),
      taped_(taped),
      sums_(scene_),
      runs_by_bits_((std::min(end_of(scene_.phases), TapedRun::kPhaseBits) + 7) / 8),
      readings_(program),
      end_(taped.start) {}

std::vector<Fixed>& TapeCounter::unwanted() {
  if (unwanted_.empty()) unwanted_ = taped_.tape.memory;
  return unwanted_;
}

void TapeCounter::count_rows(std::uint64_t first, std::size_t count, const EndListener& listener) {
  const std::size_t size = taped_.row_size;
  const Fixed* const begin = &memory[taped_.rows];
  const Fixed* const end = begin + count * size;
  // Short loops, whose turns the processor can overlap.
  std::uint64_t number = first;
  for (const Fixed* row = begin; row != end; row += size) {
    sums_.add_end(number++, static_cast<Ending>(row[TapedRun::kEnding]),
                  place_number(scene_, place_in(row)),
                  static_cast<std::uint64_t>(row[TapedRun::kLoops]) / kOne);
  }
  for (const Fixed* row = begin; row != end; row += size) sums_.time.add(row[TapedRun::kSeconds]);
  for (std::size_t part = 0; part < runs_by_bits_.size(); ++part) {
    for (const Fixed* row = begin; row != end; row += size)
      ++runs_by_bits_[part][row[TapedRun::kPhasesReached] >> 8 * part & 0xff];
  }
  for (std::size_t i = 0; i < taped_.variables.size(); ++i) {
    Int128 sum = 0;
    for (const Fixed* row = begin; row != end; row += size)
      sum += row[TapedRun::kFirstVariable + i];
    sums_.variables[taped_.variables[i]] += sum;
  }
  std::size_t column = TapedRun::kFirstVariable + taped_.variables.size();
  for (const std::int32_t id : taped_.promises) {
    Tally::OutcomeSum broken;
    number = first;
    for (const Fixed* row = begin; row != end; row += size, ++number) {
      const std::uint64_t is_broken = row[column] != 0 ? 1 : 0;
      broken.add({is_broken, number | (is_broken - 1)});
    }
    sums_.promises[id].add(broken);
    ++column;
  }
  for (std::size_t id = 0; id < readings_.all().size(); ++id) {
    const bool is_condition = scene_.measures[id].is_condition();
    for (const Fixed* row = begin; row != end; row += size)
      sums_.measures[id].add(reading_in(row + column, is_condition), is_condition);
    column += TapedRun::kMeasureColumns;
  }
  for (const Fixed* row = begin; listener && row != end; row += size) {
    read_end(row);
    listener(first++, end_, readings_);
  }
  runs_ += count;
}

void TapeCounter::make_room() {
  if (sums_.time.sum - time_taken_out_ < TapedRun::kFar) return;
  add_counts_to(sums_);
  unwanted_ = memory;
  time_taken_out_ = sums_.time.sum;
}

void TapeCounter::read_end(const Fixed* row) {
  for (std::size_t i = 0; i < taped_.variables.size(); ++i)
    end_.slots[taped_.variables[i]] = row[TapedRun::kFirstVariable + i];
  end_.slots[kTime] = row[TapedRun::kSeconds];
  end_.slots[kTotalLoops] = row[TapedRun::kLoops];
  end_.cell = place_in(row).cell;
  end_.phase = place_in(row).phase;
  end_.rest = Rest::ended;
  end_.ending = static_cast<Ending>(row[TapedRun::kEnding]);
  const Fixed* words =
      row + TapedRun::kFirstVariable + taped_.variables.size() + taped_.promises.size();
  for (std::size_t id = 0; id < readings_.all().size(); ++id, words += TapedRun::kMeasureColumns)
    readings_[id] = reading_in(words, scene_.measures[id].is_condition());
}

void TapeCounter::add_counts_to(Tally& tally) const {
  const auto count = [&](tape::Word array, std::size_t index) {
    return static_cast<std::uint64_t>(memory[array + index]) -
           static_cast<std::uint64_t>(unwanted_.empty() ? 0 : unwanted_[array + index]);
  };
  for (std::size_t id = 0; id < tally.phases.size(); ++id) {
    tally.phases[id].loops += count(taped_.loops, id);
    tally.phases[id].entries += count(taped_.entries, id);
    tally.phases[id].reached += count(taped_.reached, id);
    tally.phases[id].seconds += count(taped_.seconds, id);
  }
  for (std::size_t id = 0; id < tally.roads.size(); ++id)
    tally.roads[id] += count(taped_.roads, id);
}

Tally TapeCounter::tally() const {
  Tally whole = sums_;
  add_counts_to(whole);
  for (PhaseId id = 0; id < std::min(end_of(scene_.phases), TapedRun::kPhaseBits); ++id) {
    for (std::size_t bits = 0; bits < 256; ++bits)
      whole.phases[id].reached += (bits >> id % 8 & 1) * runs_by_bits_[id / 8][bits];
  }
  std::vector<Fixed> constants = taped_.start.slots;
  for (const VarId variable : taped_.variables) constants[variable] = 0;
  for (VarId variable = 0; variable < std::ssize(constants); ++variable) {
    if (is_reported(scene_, variable))
      whole.variables[variable] += Int128{constants[variable]} * runs_;
  }
  return whole;
}

}  // namespace animbus
