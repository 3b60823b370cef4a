// What a box knows of the types of the actors.

#include <bit>
#include <optional>

#include "analysis/ranges/box.h"

namespace animbus {
namespace {

bool slot_takes(const ActorSlot& slot, Symbol type) { return slot.empty() || contains(slot, type); }

/// The casts that match both; nothing if there are none.
std::optional<std::vector<ActorSlot>> common_shape(std::vector<ActorSlot> a,
                                                   const std::vector<ActorSlot>& b) {
  if (a.empty()) return b;
  if (a.size() != b.size()) return std::nullopt;
  for (std::size_t i = 0; i < a.size(); ++i) {
    if (a[i].empty()) {
      a[i] = b[i];
      continue;
    }
    std::erase_if(a[i], [&](Symbol type) { return !slot_takes(b[i], type); });
    if (a[i].empty()) return std::nullopt;
  }
  return a;
}

}  // namespace

std::uint64_t BoxSpace::bit_of(const Shape& shape) {
  const auto index = std::find(shapes_.begin(), shapes_.end(), shape) - shapes_.begin();
  if (index == 64) return kAnyShape;
  if (index == std::ssize(shapes_)) shapes_.push_back(shape);
  return std::uint64_t{1} << index;
}

bool BoxSpace::keep_fitting(Box& box, const Cell& cell) {
  if (cell.required.empty() || box.empty()) return true;
  const Interval size = point(std::ssize(cell.required) * kOne);
  const bool takes_all =
      get(box, kActorCount) == size && std::ranges::all_of(cell.required, &ActorSlot::empty);
  bool all_fit = true;
  std::uint64_t fitting = 0;
  for (std::uint64_t rest = box.shapes; rest != 0; rest &= rest - 1) {
    const int bit = std::countr_zero(rest);
    const std::optional<Shape> common = common_shape(shapes_[bit], cell.required);
    all_fit &= common == shapes_[bit] || takes_all;
    if (common) fitting |= bit_of(*common);
  }
  box.shapes = fitting;
  if (fitting == 0) box.clear();
  narrow(box, kActorCount, size);
  return all_fit;
}

void BoxSpace::set_cast(Box& box, const Cast& cast) {
  Shape shape;
  for (const Symbol type : cast) shape.push_back({type});
  box.shapes = bit_of(shape);
  set(box, kActorCount, point(std::ssize(cast) * kOne));
}

void BoxSpace::change_shapes(Box& box, std::int32_t leaving, Interval leavers, std::int32_t joining,
                             const ActorSlot& types) {
  constexpr std::size_t kLongestShape = 12;
  std::uint64_t changed = box.shapes & kAnyShape;
  for (std::uint64_t rest = box.shapes & ~kAnyShape; rest != 0; rest &= rest - 1) {
    const Shape before = shapes_[std::countr_zero(rest)];
    const Fixed last =
        leaving > 0 ? std::min<Fixed>(leavers.high, std::ssize(before) - 1) : leavers.low;
    for (Fixed leaver = leavers.low; leaver <= last; ++leaver) {
      Shape after = before;
      if (leaving > 0) after.erase(after.begin() + leaver);
      after.resize(after.size() + joining, types);
      changed |= after.size() <= kLongestShape ? bit_of(after) : kAnyShape;
    }
  }
  box.shapes = changed != 0 ? changed : kAnyShape;
}

void BoxSpace::settle_shapes(Box& box) const {
  if (box.empty() || (box.shapes & kAnyShape) != 0) return;
  const Interval actors = get(box, kActorCount);
  for (std::uint64_t rest = box.shapes; rest != 0; rest &= rest - 1) {
    const int bit = std::countr_zero(rest);
    if (!actors.contains(std::ssize(shapes_[bit]) * kOne)) box.shapes &= ~(std::uint64_t{1} << bit);
  }
  if (box.shapes == 0) box.clear();
}

bool BoxSpace::may_have_type(const Box& box, std::int32_t index, Symbol type, bool other) const {
  if ((box.shapes & kAnyShape) != 0) return true;
  for (std::uint64_t rest = box.shapes; rest != 0; rest &= rest - 1) {
    const Shape& shape = shapes_[std::countr_zero(rest)];
    for (std::int32_t i = 0; i < std::ssize(shape); ++i) {
      if (index != kNone && index != i) continue;
      if (other ? shape[i] != ActorSlot{type} : slot_takes(shape[i], type)) return true;
    }
  }
  return false;
}

std::vector<std::vector<ActorSlot>> BoxSpace::shapes_of(const Box& box) const {
  std::vector<Shape> found;
  if ((box.shapes & kAnyShape) != 0) return found;
  for (std::uint64_t rest = box.shapes; rest != 0; rest &= rest - 1) {
    found.push_back(shapes_[std::countr_zero(rest)]);
  }
  return found;
}

}  // namespace animbus
