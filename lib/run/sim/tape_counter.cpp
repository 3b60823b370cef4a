#include "run/sim/tape_counter.h"

namespace animbus {
namespace {

using tape::TapedRun;

BusPlace place_in(const Fixed* row) {
  return {static_cast<CellId>(row[TapedRun::kCell]), static_cast<PhaseId>(row[TapedRun::kPhase])};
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
  const bool is_watched = !taped_.promises.empty() || !readings_.empty();
  for (const Fixed* row = begin; (is_watched || listener) && row != end; row += size, ++first) {
    count_watched(first, row);
    if (!listener) continue;
    read_end(row);
    listener(first, end_, readings_);
  }
  runs_ += count;
}

void TapeCounter::make_room() {
  if (sums_.time.sum - time_taken_out_ < TapedRun::kFar) return;
  add_counts_to(sums_);
  unwanted_ = memory;
  time_taken_out_ = sums_.time.sum;
}

void TapeCounter::count_watched(std::uint64_t number, const Fixed* row) {
  const Fixed* words = row + TapedRun::kFirstVariable + taped_.variables.size();
  for (const std::int32_t id : taped_.promises)
    sums_.promises[id].add(*words++ != 0 ? Tally::OutcomeSum{1, number} : Tally::OutcomeSum());
  for (std::size_t id = 0; id < readings_.all().size(); ++id, words += TapedRun::kMeasureColumns) {
    Reading& reading = readings_[id];
    if (scene_.measures[id].is_condition()) {
      reading.first = words[TapedRun::kFirst] < TapedRun::kFar ? words[TapedRun::kFirst] : kNever;
      reading.seconds = words[TapedRun::kSecondsHeld];
    } else {
      const Fixed last = words[TapedRun::kLast];
      reading.last = last < TapedRun::kFar ? std::optional(last) : std::nullopt;
      reading.lowest = words[TapedRun::kLowest];
      reading.highest = words[TapedRun::kHighest];
    }
  }
  sums_.add_readings(scene_, readings_);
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
