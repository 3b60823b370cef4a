#include "analysis/ranges/box.h"

namespace animbus {
namespace {

constexpr Fixed kMostActors = static_cast<Fixed>(kMaxActors) * kOne;

/// The least of the stops and their neighbours that is `value` or more.
Fixed next_landing(const VariableRole& role, Fixed value) {
  const Fixed step = role.whole ? kOne : 1;
  const auto next = std::ranges::lower_bound(role.stops, value - step);
  if (next == role.stops.end()) return kMaxFixed;
  const bool is_compared = std::ranges::binary_search(role.thresholds, *next);
  return is_compared && *next - step >= value ? *next - step
         : *next >= value                     ? *next
                                              : *next + step;
}

Fixed previous_landing(const VariableRole& role, Fixed value) {
  const Fixed step = role.whole ? kOne : 1;
  const auto past = std::ranges::upper_bound(role.stops, value + step);
  if (past == role.stops.begin()) return -kMaxFixed;
  const Fixed last = *(past - 1);
  const bool is_compared = std::ranges::binary_search(role.thresholds, last);
  return is_compared && last + step <= value ? last + step : last <= value ? last : last - step;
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
  into.rewritten |= other.rewritten;
  into.has_changed_cast &= other.has_changed_cast;
  for (const auto list : {&Box::slots, &Box::moved}) {
    for (std::size_t i = 0; i < (into.*list).size(); ++i) {
      const Interval both = hull((into.*list)[i], (other.*list)[i]);
      grew |= both != (into.*list)[i];
      (into.*list)[i] = both;
    }
  }
  return grew;
}

BoxSpace::BoxSpace(const Scene& scene, const Usage& usage, Detail detail)
    : scene_(scene),
      usage_(usage),
      actors_apart_(detail.actors),
      sums_(detail.sums ? Sums(scene, usage) : Sums()),
      slot_of_(usage.variables.size(), kNone),
      sums_with_(usage.variables.size()) {
  const auto is_outside = [&](VarId id) {
    return usage.is_free(id) || usage.variables[id].foreign;
  };
  for (VarId id = 0; id < std::ssize(slot_of_); ++id) {
    if (!is_outside(id)) add_variable(id);
  }
  add_sums();
  if (usage.variables[kIntegrity].written) {
    full_integrity_ = static_cast<Slot>(contents_.size());
    contents_.emplace_back();
  }
  if (usage.by_scene.any()) {
    joiner_types_ = static_cast<Slot>(contents_.size());
    contents_.resize(contents_.size() + 2);
  }
  first_input_ = static_cast<Slot>(contents_.size());
  for (VarId id = 0; id < std::ssize(slot_of_); ++id) {
    if (is_outside(id)) add_variable(id);
  }
}

void BoxSpace::add_variable(VarId id) {
  const bool queue = (id == kJoinQueue || id == kExitQueue) && usage_.by_scene.any();
  const bool needed = usage_.variables[id].read || queue || id == kActorCount || id == kIntegrity;
  if (!needed || id == kIntegrityMax) return;
  slot_of_[id] = static_cast<Slot>(contents_.size());
  contents_.resize(
      contents_.size() + slot_count(id),
      {.variable = id, .is_whole = usage_.variables[id].whole, .declared = declared(id)});
  contents_.back().is_shared = id >= std::ssize(scene_.variables);
  if (id == kTime || id == kPhaseTime || variable_at(scene_, id).is_clock)
    timed_.push_back({slot_of_[id]});
  contents_.back().is_clock = variable_at(scene_, id).is_clock;
}

void BoxSpace::add_sums() {
  first_sum_ = static_cast<Slot>(contents_.size());
  for (std::int32_t sum = 0; sum < std::ssize(sums_.all); ++sum) {
    const auto is_whole_term = [&](Term term) { return usage_.variables[term.variable].whole; };
    const Fixed modulus = sums_.all[sum].modulus;
    const bool whole =
        is_whole(modulus) && std::ranges::all_of(sums_.all[sum].terms, is_whole_term);
    contents_.push_back({.sum = sum, .modulus = modulus, .is_whole = whole});
    if (modulus > 0) contents_.back().declared = {0, modulus - (whole ? kOne : 1)};
    for (const Term& term : sums_.all[sum].terms)
      sums_with_[term.variable].push_back({slot_of_sum(sum), term.factor});
  }
  append(timed_, sums_with_[kTime]);
}

Slot BoxSpace::slot_count(VarId variable) const {
  const bool of_actors = variable >= std::ssize(scene_.variables);
  return of_actors && !usage_.variables[variable].changes_outside() ? actors_apart_ + 1 : 1;
}

Slot BoxSpace::slot_of(VarId variable, std::int32_t actor) const {
  const Slot first = slot_of_[variable];
  return actor == 0 || first == kNone ? first : first + std::min(actor, slot_count(variable) - 1);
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

Box BoxSpace::anywhere() const {
  return {transformed(contents_, [](const Content& it) { return it.declared; }), kAnyShape};
}

Box BoxSpace::at_start() const {
  Box box = anywhere();
  for (Slot slot = 0; slot < first_sum_; ++slot) {
    const VarId variable = contents_[slot].variable;
    if (variable == kActorCount || variable == kRcActive) continue;
    box.slots[slot] = point(variable_at(scene_, variable).start);
  }
  if (joiner_types_ != kNone) box.slots[joiner_types_] = box.slots[leaver_indices()] = point(0);
  settle_sums(box);
  return box;
}

Interval BoxSpace::get(const Box& box, VarId variable) const {
  if (variable == kIntegrityMax) {
    const auto most = [&](Fixed actors) {
      return static_cast<Fixed>(
          std::min<Int128>(Int128{actors / kOne} * scene_.integrity_per_actor, kMaxFixed));
    };
    const Interval actors = box.slots[slot_of_[kActorCount]];
    return {most(actors.low), most(actors.high)};
  }
  const Slot first = slot_of_[variable];
  if (first == kNone) return declared(variable);
  Interval values = box.slots[first];
  if (variable == kIntegrity) values.high = std::min(values.high, get(box, kIntegrityMax).high);
  for (Slot i = slot_count(variable); i-- > 1;) values = hull(values, box.slots[first + i]);
  // The world's own joins and leaves are in no box until they happen.
  const bool by_world = (variable == kJoinQueue && usage_.by_scenarios.joins) ||
                        (variable == kExitQueue && usage_.by_scenarios.leaves);
  return by_world && !box.has_changed_cast ? Interval{values.low, kMostActors} : values;
}

void BoxSpace::set(Box& box, VarId variable, Interval values) const {
  if (box.empty() || slot_of_[variable] == kNone) return;
  std::fill_n(box.slots.begin() + slot_of_[variable], slot_count(variable), values);
}

void BoxSpace::narrow(Box& box, VarId variable, Interval within) const {
  if (box.empty()) return;
  within = overlap(get(box, variable), within);
  if (usage_.variables[variable].whole) within = whole_part(within);
  if (is_empty(within)) box.clear();
  if (variable != kJoinQueue && variable != kExitQueue) set(box, variable, within);
}

Interval BoxSpace::as_held(Slot slot, Interval values) const {
  const Content& content = contents_[slot];
  if (content.modulus == 0) return values;
  if (size_of(values) >= kFarOff) return content.declared;
  return overlap(surviving(Op::modulo, values, point(content.modulus)), content.declared);
}

void BoxSpace::narrow_slot(Box& box, Slot slot, Interval within) const {
  if (box.empty()) return;
  Interval& values = box.slots[slot];
  if (within.low <= values.low && within.high >= values.high) return;
  values = overlap(values, within);
  if (contents_[slot].is_whole) values = whole_part(values);
  if (is_empty(values)) box.clear();
}

void BoxSpace::move(Box& box, Slot slot, Interval values) const {
  if (!box.empty() && slot != kNone) move(box, slot, values, change_from(box.slots[slot], values));
}

void BoxSpace::move(Box& box, Slot slot, Interval values, Interval by) const {
  const auto shift = [&](Slot which, Interval to, Interval change) {
    box.slots[which] = as_held(which, to);
    if (which < std::ssize(box.moved)) box.moved[which] = sum_of(box.moved[which], change);
    for (std::size_t i = 0; i < timed_.size(); ++i) {
      if (timed_[i].slot == which) box.rewritten |= 1U << i;
    }
  };
  shift(slot, values, by);
  if (contents_[slot].variable == kNone) return;
  for (const Follower& sum : sums_with_[contents_[slot].variable]) {
    const Interval change = scaled(by, sum.factor);
    shift(sum.slot, sum_of(box.slots[sum.slot], change), change);
  }
}

void BoxSpace::pass_time(Box& box, Interval seconds) const {
  if (box.empty()) return;
  box.rewritten = 0;
  for (const Follower& it : timed_) {
    if (const Content& content = contents_[it.slot]; content.is_clock) {
      const Fixed latest = box.slots[it.slot].high + std::max<Fixed>(seconds.high, 0);
      box.slots[it.slot] = clamped({0, latest}, content.declared);
      continue;
    }
    const Interval change = scaled(seconds, it.factor);
    box.slots[it.slot] = as_held(it.slot, sum_of(box.slots[it.slot], change));
    if (!box.moved.empty()) box.moved[it.slot] = sum_of(box.moved[it.slot], change);
  }
}

Interval BoxSpace::bounds_of(const Box& box, const Terms& terms) const {
  Interval total = point(0);
  for (const Term& term : terms) {
    const Slot slot = slot_of_[term.variable];
    total = sum_of(total,
                   scaled(slot != kNone ? box.slots[slot] : declared(term.variable), term.factor));
  }
  return opened(total);
}

void BoxSpace::settle_sums(Box& box) const {
  for (std::int32_t sum = 0; sum < std::ssize(sums_.all) && !box.empty(); ++sum) {
    const Terms& terms = sums_.all[sum].terms;
    narrow_slot(box, slot_of_sum(sum), as_held(slot_of_sum(sum), bounds_of(box, terms)));
    for (std::size_t i = 0;
         terms.size() == 2 && sums_.all[sum].modulus == 0 && i < 2 && !box.empty(); ++i) {
      const Term other = terms[1 - i];
      const Interval own = change_from(scaled(box.slots[slot_of_[other.variable]], other.factor),
                                       box.slots[slot_of_sum(sum)]);
      if (std::abs(terms[i].factor) == 1)
        narrow_slot(box, slot_of_[terms[i].variable], scaled(opened(own), terms[i].factor));
    }
  }
}

void BoxSpace::free_inputs(Box& box) const {
  if (box.empty()) return;
  box.has_changed_cast = false;
  box.slots.resize(contents_.size());
  for (std::size_t slot = first_input_; slot < contents_.size(); ++slot)
    box.slots[slot] = contents_[slot].declared;
}

void BoxSpace::free_foreign(Box& box) const {
  for (std::size_t slot = first_input_; slot < box.slots.size(); ++slot) {
    if (usage_.variables[contents_[slot].variable].foreign)
      box.slots[slot] = contents_[slot].declared;
  }
}

void BoxSpace::widen(const Box& before, Box& grown, bool all_the_way) const {
  for (std::size_t slot = 0; slot < before.slots.size(); ++slot) {
    const Content& content = contents_[slot];
    if (content.is_clock && !all_the_way) continue;
    const VariableRole* role =
        all_the_way || content.variable == kNone ? nullptr : &usage_.variables[content.variable];
    Interval& values = grown.slots[slot];
    if (values.high > before.slots[slot].high)
      values.high = role != nullptr ? next_landing(*role, values.high) : kMaxFixed;
    if (values.low < before.slots[slot].low)
      values.low = role != nullptr ? previous_landing(*role, values.low) : -kMaxFixed;
    values = overlap(values, content.declared);
  }
  for (std::size_t slot = 0; slot < before.moved.size(); ++slot) {
    if (grown.moved[slot].high > before.moved[slot].high) grown.moved[slot].high = kMaxFixed;
    if (grown.moved[slot].low < before.moved[slot].low) grown.moved[slot].low = -kMaxFixed;
  }
}

}  // namespace animbus
