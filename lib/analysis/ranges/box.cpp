#include "analysis/ranges/box.h"

#include <bit>
#include <optional>

namespace animbus {
namespace {

constexpr Fixed kMostActors = static_cast<Fixed>(kMaxActors) * kOne;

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

/// The least of the thresholds and their neighbours that is `value` or more.
Fixed next_landing(const VariableRole& role, Fixed value) {
  const Fixed step = role.whole ? kOne : 1;
  const auto next = std::lower_bound(role.thresholds.begin(), role.thresholds.end(), value - step);
  if (next == role.thresholds.end()) return kMaxFixed;
  return *next - step >= value ? *next - step : *next >= value ? *next : *next + step;
}

Fixed previous_landing(const VariableRole& role, Fixed value) {
  const Fixed step = role.whole ? kOne : 1;
  const auto past = std::upper_bound(role.thresholds.begin(), role.thresholds.end(), value + step);
  if (past == role.thresholds.begin()) return -kMaxFixed;
  const Fixed last = *(past - 1);
  return last + step <= value ? last + step : last <= value ? last : last - step;
}

}  // namespace

bool merge(Box& into, const Box& other) {
  if (other.empty()) return false;
  if (into.empty()) {
    into = other;
    return true;
  }
  bool grew = (other.shapes & ~into.shapes) != 0;
  into.shapes |= other.shapes;
  for (std::size_t i = 0; i < into.slots.size(); ++i) {
    const Interval both = hull(into.slots[i], other.slots[i]);
    grew |= both != into.slots[i];
    into.slots[i] = both;
  }
  return grew;
}

BoxSpace::BoxSpace(const Scene& scene, const Usage& usage)
    : scene_(scene), usage_(usage), slot_of_(usage.variables.size(), kNone) {
  for (const bool inputs : {false, true}) {
    if (inputs) first_input_ = variable_in_.size();
    for (VarId id = 0; id < std::ssize(slot_of_); ++id) {
      const bool queue = (id == kJoinQueue || id == kExitQueue) && usage.cast_changes();
      const bool needed =
          usage.variables[id].read || queue || id == kActorCount || id == kIntegrity;
      if (!needed || id == kIntegrityMax || usage.is_free(id) != inputs) continue;
      slot_of_[id] = static_cast<std::int32_t>(variable_in_.size());
      variable_in_.push_back(id);
      declared_.push_back(declared(id));
    }
  }
}

Interval BoxSpace::declared(VarId variable) const {
  switch (variable) {
    // A run is over the moment that its integrity is 0 or that it is interrupted.
    case kIntegrity: return {1, kMaxFixed};
    case kInterrupted: return point(0);
    case kActorCount: return {kOne, kMostActors};
    case kJoinQueue:
      return {0, usage_.by_scene.joins || usage_.by_scenarios.joins ? kMostActors : 0};
    case kExitQueue:
      return {0, usage_.by_scene.leaves || usage_.by_scenarios.leaves ? kMostActors : 0};
    default: break;
  }
  const Variable& it = variable_at(scene_, variable);
  const VariableRole& role = usage_.variables[variable];
  if (variable >= kBuiltinCount && !role.input && !role.written) return point(it.start);
  return {it.min, it.max};
}

Box BoxSpace::anywhere() const { return {declared_, kAnyShape}; }

Box BoxSpace::at_start() const {
  Box box = anywhere();
  for (std::size_t slot = 0; slot < first_input_; ++slot) {
    const VarId variable = variable_in_[slot];
    if (variable == kActorCount || variable == kRcActive) continue;
    box.slots[slot] = point(variable_at(scene_, variable).start);
  }
  free_inputs(box);
  return box;
}

Interval BoxSpace::get(const Box& box, VarId variable) const {
  if (variable == kIntegrityMax) {
    const auto most = [&](Fixed actors) {
      return static_cast<Fixed>(
          std::min<Int128>(multiply(actors, scene_.integrity_per_actor), kMaxFixed));
    };
    const Interval actors = get(box, kActorCount);
    return {most(actors.low), most(actors.high)};
  }
  if (slot_of_[variable] == kNone) return declared(variable);
  Interval values = box.slots[slot_of_[variable]];
  if (variable == kIntegrity) values.high = std::min(values.high, get(box, kIntegrityMax).high);
  return values;
}

void BoxSpace::set(Box& box, VarId variable, Interval values) const {
  if (!box.empty() && slot_of_[variable] != kNone) box.slots[slot_of_[variable]] = values;
}

void BoxSpace::narrow(Box& box, VarId variable, Interval within) const {
  if (box.empty()) return;
  Interval values = overlap(get(box, variable), within);
  if (usage_.variables[variable].whole) values = whole_part(values);
  if (is_empty(values)) box.clear();
  set(box, variable, values);
}

void BoxSpace::free_inputs(Box& box) const {
  if (box.empty()) return;
  drop_inputs(box);
  box.slots.insert(box.slots.end(), declared_.begin() + static_cast<std::ptrdiff_t>(first_input_),
                   declared_.end());
  if (usage_.by_scenarios.joins) set(box, kJoinQueue, {0, kMostActors});
  if (usage_.by_scenarios.leaves) set(box, kExitQueue, {0, kMostActors});
}

void BoxSpace::widen(const Box& before, Box& grown, bool all_the_way) const {
  for (std::size_t slot = 0; slot < before.slots.size(); ++slot) {
    const VariableRole& role = usage_.variables[variable_in_[slot]];
    Interval& values = grown.slots[slot];
    if (values.high > before.slots[slot].high) {
      values.high = all_the_way ? kMaxFixed : next_landing(role, values.high);
    }
    if (values.low < before.slots[slot].low) {
      values.low = all_the_way ? -kMaxFixed : previous_landing(role, values.low);
    }
    values = overlap(values, declared_[slot]);
  }
}

std::uint64_t BoxSpace::bit_of(const Shape& shape) {
  const auto index = std::find(shapes_.begin(), shapes_.end(), shape) - shapes_.begin();
  if (index == 64) return kAnyShape;
  if (index == std::ssize(shapes_)) shapes_.push_back(shape);
  return std::uint64_t{1} << index;
}

bool BoxSpace::keep_fitting(Box& box, const Cell& cell) {
  if (cell.required.empty() || box.empty()) return true;
  bool all_fit = true;
  std::uint64_t fitting = 0;
  for (std::uint64_t rest = box.shapes; rest != 0; rest &= rest - 1) {
    const int bit = std::countr_zero(rest);
    const std::optional<Shape> common = common_shape(shapes_[bit], cell.required);
    all_fit &= common == shapes_[bit];
    if (common) fitting |= bit_of(*common);
  }
  box.shapes = fitting;
  if (fitting == 0) box.clear();
  narrow(box, kActorCount, point(std::ssize(cell.required) * kOne));
  return all_fit;
}

void BoxSpace::set_cast(Box& box, const Cast& cast) {
  Shape shape;
  for (const Symbol type : cast) shape.push_back({type});
  box.shapes = bit_of(shape);
  set(box, kActorCount, point(std::ssize(cast) * kOne));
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
