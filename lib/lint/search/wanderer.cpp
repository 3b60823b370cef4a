#include "lint/search/wanderer.h"

#include <map>
#include <tuple>

namespace animbus {
namespace {

constexpr std::int32_t kNarrowBands = 24;
/// A run ends after so many steps that show nothing new.
constexpr std::int32_t kDullSteps = 40;

}  // namespace

Wanderer::Wanderer(StateGraph& search, const Usage& usage, const Ladder& ladder, Budget& budget)
    : search_(search),
      budget_(budget),
      space_(search.explorer().scene(), usage, ladder.detail()),
      broad_(space_, budget, ladder.cuts(0)),
      narrow_(space_, budget, ladder.cuts(kNarrowBands)) {}

bool Wanderer::claim(const Camp& camp) {
  const auto [id, is_new] = shown_.intern(key_);
  if (is_new) camps_.emplace_back();
  if (!is_new && std::tie(camps_[id].time, camps_[id].depth) <= std::tie(camp.time, camp.depth))
    return false;
  camps_[id] = camp;
  return true;
}

bool Wanderer::note_new_states() {
  bool is_new = false;
  Explorer& explorer = search_.explorer();
  for (; noted_ < std::ssize(search_.stops()); ++noted_) {
    const Place place = explorer.place_at(noted_);
    const Box box = explorer.box_at(noted_, space_);
    if (box.empty()) continue;
    budget_.spend(12 + 2 * std::ssize(narrow_.slots()));
    const Camp camp = {noted_, explorer.state_at(noted_).slots[kTime],
                       search_.stops()[noted_].depth};
    key_.assign(1, static_cast<char>(place.kind));
    pack_count(key_, place.id);
    const State& state = explorer.state_at(noted_);
    for (MachineId id = 0; id < state.machine_count() && !state.layers.empty(); ++id)
      pack_word(key_, state.position(id).phase);
    const std::size_t of_place = key_.size();
    pack_count(key_, 0);
    broad_.pack(box, key_);
    is_new |= claim(camp);
    if (const Slot time = space_.slot_of(kTime); narrow_.has_cuts(time)) {
      pack_count(key_, narrow_.band_of(time, box.slots[time].low));
      is_new |= claim(camp);
    }
    for (const Slot slot : narrow_.slots()) {
      key_.resize(of_place);
      pack_count(key_, slot + 1);
      pack_count(key_, narrow_.band_of(slot, box.slots[slot].low));
      is_new |= claim(camp);
    }
  }
  return is_new;
}

std::vector<Vertex> Wanderer::landmarks() {
  note_new_states();
  std::vector<Vertex> all = transformed(camps_, [](const Camp& camp) { return camp.vertex; });
  sort_unique(all);
  return all;
}

std::string Wanderer::broad_features(Vertex state) {
  std::string key;
  const Box box = search_.explorer().box_at(state, space_);
  if (!box.empty()) broad_.pack(box, key);
  return key;
}

Wanderer::Camp* Wanderer::pick_camp(const Compass& compass) {
  const int rivals = compass ? 24 : 12;
  // What takes the longest to show is the edge of what is known.
  const std::int32_t love_of_depth = below(2);
  const auto cost = [&](const Camp& camp) {
    return 2 * camp.runs + *camp.distance - love_of_depth * camp.depth / (4 + camp.runs);
  };
  Camp* best = nullptr;
  for (int i = 0; i < rivals; ++i) {
    // The newest lie furthest on.
    const std::size_t among =
        std::array{camps_.size(), camps_.size() / 8 + 1, camps_.size() / 64 + 1}[i % 3];
    Camp& camp = camps_[camps_.size() - 1 - below(among)];
    if (!camp.distance) camp.distance = compass ? compass(camp.vertex) : 0;
    if (camp.distance != kNone && (best == nullptr || cost(camp) < cost(*best))) best = &camp;
  }
  budget_.spend(rivals);
  return best;
}

Habit Wanderer::new_habit() {
  // In sixteenths.
  const std::int32_t whims = std::array{0, 1, 4, 16}[below(4)];
  const std::int32_t stops = std::array{0, 0, 5, 11}[below(4)];
  return [this, whims, stops, usual = std::map<std::int32_t, std::int32_t>()](
             Matter matter, std::int32_t options) mutable {
    if (matter.kind == Matter::Kind::stop) return below(16) < stops ? 1 : 0;
    if (matter.kind == Matter::Kind::harm) return below(16) == 0 ? below(options) : 0;
    const auto pick = [&] {
      const bool is_extreme = matter.kind == Matter::Kind::amount && below(3) != 0;
      return is_extreme ? below(2) * (options - 1) : below(options);
    };
    if (matter.id == kNone || below(16) < whims) return pick();
    const auto [known, is_new] = usual.try_emplace(matter.id);
    if (is_new) known->second = pick();
    return std::min(known->second, options - 1);
  };
}

void Wanderer::run_from(Vertex from, const std::function<bool()>& enough, const Compass& compass) {
  const Habit habit = new_habit();
  for (std::int32_t dull = 0; dull < kDullSteps && !budget_.is_spent() && !enough(); ++dull) {
    const Vertex to = search_.wander(from, habit);
    if (note_new_states()) dull = 0;
    // A step that leads astray is made again, with other luck.
    const bool is_astray = to == kNone || (compass && compass(to) == kNone);
    if (is_astray) dull += kDullSteps / 8;
    if (!is_astray) from = to;
  }
}

void Wanderer::wander(const std::function<bool()>& enough, const Compass& compass) {
  note_new_states();
  for (Camp& camp : camps_) camp = {camp.vertex, camp.time, camp.depth};
  while (!budget_.is_spent() && !enough() && !camps_.empty()) {
    Camp* const camp = pick_camp(compass);
    if (camp == nullptr) continue;
    ++camp->runs;
    run_from(camp->vertex, enough, compass);
  }
}

void Wanderer::loop_on(Vertex from, std::int32_t loops) {
  const Habit still = [](Matter /*matter*/, std::int32_t /*options*/) { return 0; };
  Habit habit = still;
  std::vector<Vertex> passed = {from};
  for (std::int32_t steps = 0; steps < 3 * loops && !budget_.is_spent(); ++steps) {
    const Vertex to = search_.wander(passed.back(), habit);
    if (to == kNone) {
      habit = new_habit();
    } else if (contains(passed, to)) {
      return;
    } else {
      passed.push_back(to);
    }
  }
}

}  // namespace animbus
