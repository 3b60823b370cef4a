#include "run/sim/table/table.h"

#include <algorithm>
#include <utility>

namespace animbus {

void add_events(std::span<const TallyEvent> events, std::uint64_t times, Tally& tally) {
  for (const auto& [kind, id, amount] : events) {
    switch (kind) {
      case TallyEvent::Kind::entry: tally.phases[id].entries += times; break;
      case TallyEvent::Kind::loop: tally.phases[id].loops += times; break;
      case TallyEvent::Kind::seconds: tally.phases[id].seconds += Int128{amount} * times; break;
      case TallyEvent::Kind::road: tally.roads[id] += times; break;
      case TallyEvent::Kind::final_value: tally.variables[id] += Int128{amount} * times; break;
      case TallyEvent::Kind::broken_promise: tally.promises[id].count += times; break;
    }
  }
}

Table::Table(std::size_t capacity) : capacity_(capacity) {
  // The few ops that close a step are added without asking for room.
  constexpr std::size_t kSpare = 8;
  ops_.reserve(capacity + kSpare);
}

TableOp* Table::add_holes(std::size_t count, const TableOp* parent) {
  ops_.resize(used_ + count);
  for (std::uint32_t i = 0; i < count; ++i) notes_.push_back({parent, i});
  used_ += count;
  return &ops_[used_ - count];
}

TableOp* Table::rest(std::string_view key) {
  const auto [id, is_new] = keys_.intern(key);
  if (is_new) {
    rests_.push_back(add_holes(1, nullptr));
    notes_.back().origin = id;
    extra_bytes_ += key.size();
  }
  return rests_[id];
}

Range Table::keep(std::span<const TallyEvent> events) {
  const auto begin = static_cast<std::int32_t>(events_.size());
  append(events_, events);
  extra_bytes_ += events.size_bytes();
  return {begin, static_cast<std::int32_t>(events_.size())};
}

const Fixed* Table::keep(std::span<const Fixed> sums) {
  extra_bytes_ += sums.size_bytes();
  return sums_.emplace_back(sums.begin(), sums.end()).data();
}

std::int32_t Table::keep(Handover handover) {
  const State& state = handover.state;
  extra_bytes_ +=
      sizeof handover +
      (state.slots.size() + state.actors.size() + state.timeline.size()) * sizeof(Fixed);
  handovers_.push_back(std::move(handover));
  return static_cast<std::int32_t>(handovers_.size() - 1);
}

std::uint32_t Table::bit_of(PhaseId phase) {
  const std::size_t bit = std::find(phases_with_bits_.begin(), phases_with_bits_.end(), phase) -
                          phases_with_bits_.begin();
  if (bit == TableOp::kPhaseBits) return 0;
  if (bit == phases_with_bits_.size()) phases_with_bits_.push_back(phase);
  return 1U << bit;
}

void Table::unify_draw(TableOp& draw) {
  using Code = TableOp::Code;
  if (draw.code == Code::flip && has_picks_) draw.code = Code::pick;
  if (draw.code != Code::pick || std::exchange(has_picks_, true)) return;
  for (TableOp& op : ops_) {
    if (op.code == Code::flip) op.code = Code::pick;
  }
}

void Table::add_uses_to(Tally& tally) const {
  for (std::size_t i = 0; i < used_; ++i) {
    const TableOp& op = ops_[i];
    const Note& about = notes_[i];
    if (op.has_steps() || op.code == TableOp::Code::hand_over)
      add_events(events(about.events), op.steps.uses, tally);
    if (op.passes_time() && about.subject != kNone) {
      tally.phases[about.subject].seconds += static_cast<Int128>(op.stretch.sum);
    }
  }
}

}  // namespace animbus
