#include "analysis/ranges/partition.h"

#include "analysis/packing.h"

namespace animbus {
namespace {

/// One write can reach every band of a fine grid, and a few would multiply. What is left uncut is
/// still covered, by a box that reaches over several bands.
constexpr std::size_t kMostPieces = 2048;

}  // namespace

Partition::Partition(const BoxSpace& space, Budget& budget, Cuts cuts, Scopes scopes)
    : space_(space), budget_(budget), cuts_(std::move(cuts)), scopes_(std::move(scopes)) {
  if (!scopes_.empty()) return;
  std::vector<Slot>& all = scopes_.emplace_back();
  for (Slot slot = 0; slot < std::ssize(cuts_); ++slot) {
    if (!cuts_[slot].empty()) all.push_back(slot);
  }
}

bool Partition::enter(CellId cell) {
  const std::size_t before = scope_;
  if (scopes_.size() > 1) scope_ = cell;
  return scope_ != before;
}

bool Partition::cut_off(Boxes& boxes, std::size_t index, Slot slot) const {
  if (boxes[index].empty() || is_point(boxes[index].slots[slot])) return false;
  const BoxSpace::Content& content = space_.contents()[slot];
  if (content.is_shared || content.is_clock || boxes.size() >= kMostPieces || budget_.is_spent())
    return false;
  const Interval values = boxes[index].slots[slot];
  const auto next = std::ranges::upper_bound(cuts_[slot], values.low);
  if (next == cuts_[slot].end() || *next > values.high) return false;
  budget_.spend(2 + std::ssize(boxes[index].slots) / 8);
  boxes.push_back(boxes[index]);
  space_.narrow_slot(boxes.back(), slot, {.low = *next});
  space_.narrow_slot(boxes[index], slot, {.high = *next - 1});
  return true;
}

void Partition::cut(Boxes& boxes) const {
  for (std::size_t i = 0; i < boxes.size(); ++i) {
    space_.settle_sums(boxes[i]);
    for (const Slot slot : slots()) {
      if (cut_off(boxes, i, slot)) space_.settle_sums(boxes[i]);
    }
  }
  std::erase_if(boxes, [](const Box& box) { return box.empty(); });
}

void Partition::cut(Boxes& boxes, Slot slot) const {
  for (std::size_t i = 0; i < boxes.size() && has_cuts(slot); ++i) cut_off(boxes, i, slot);
  std::erase_if(boxes, [](const Box& box) { return box.empty(); });
}

bool Partition::are_alike(const Box& a, const Box& b) const {
  return (slots().empty() || a.rewritten == b.rewritten) &&
         std::ranges::all_of(slots(), [&](Slot slot) {
           const Interval x = a.slots[slot];
           const Interval y = b.slots[slot];
           return x == y || (band_of(slot, x.low) == band_of(slot, y.low) &&
                             band_of(slot, x.high) == band_of(slot, y.high));
         });
}

void Partition::gather(Boxes& boxes, Box more) const {
  // Two boxes that are not merged cost time, but no truth.
  constexpr std::ptrdiff_t kMostCompared = 32;
  if (more.empty()) return;
  const auto last = boxes.rbegin() + std::min(std::ssize(boxes), kMostCompared);
  const auto same =
      std::find_if(boxes.rbegin(), last, [&](const Box& box) { return are_alike(box, more); });
  if (same == last) return boxes.push_back(std::move(more));
  merge(*same, more);
}

void Partition::gather(Boxes& boxes, Boxes more) const {
  for (Box& box : more) gather(boxes, std::move(box));
}

void Partition::pack(const Box& box, std::string& key) const {
  for (const Slot slot : slots()) {
    const Interval values = box.slots[slot];
    const auto low = static_cast<Fixed>(band_of(slot, values.low));
    const auto high = is_point(values) ? low : static_cast<Fixed>(band_of(slot, values.high));
    pack_count(key, low + (high - low) * (std::ssize(cuts_[slot]) + 1));
  }
}

Interval Partition::bands_around(Slot slot, Interval values) const {
  if (!has_cuts(slot)) return kAnyNumber;
  const std::vector<Fixed>& cuts = cuts_[slot];
  const std::size_t low = band_of(slot, values.low);
  const std::size_t high = band_of(slot, values.high);
  return {low > 0 ? cuts[low - 1] : -kMaxFixed, high < cuts.size() ? cuts[high] - 1 : kMaxFixed};
}

}  // namespace animbus
