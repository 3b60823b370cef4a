#include "analysis/ranges/ranges.h"

#include <tuple>
#include <utility>

#include "analysis/packing.h"

namespace animbus {
namespace {

/// How often the bounds of a box jump to thresholds before they jump to their limits.
constexpr std::int32_t kSteppedGrowths = 21;

}  // namespace

Ranges::Ranges(const Program& program, const Usage& usage, const SceneGraph& graph, Budget& budget,
               Precision precision)
    : scene_(*program.scene),
      usage_(usage),
      graph_(graph),
      budget_(budget),
      precision_(std::move(precision)),
      stepper_(program, usage, precision_, budget) {}

void Ranges::add(Place place, Box box) {
  std::vector<BoxStepper::Lead> leads;
  stepper_.add_leads(place, {std::move(box)}, leads);
  for (BoxStepper::Lead& lead : leads) flow(std::move(lead));
}

void Ranges::add_starts(const Box& start) {
  for (const CellId cell : first_cells(scene_, usage_)) add({Place::Kind::start, cell}, start);
}

bool Ranges::follow(Events unwanted) {
  if (!stepper_.can_follow()) {
    zones_.clear();
    return false;
  }
  std::vector<BoxStepper::Lead> leads;
  while (!pending_.empty() && !budget_.is_spent() && (events_ & unwanted) == 0) {
    const Vertex from = -std::get<2>(pending_.top());
    pending_.pop();
    zones_[from].queued = false;
    events_ |= zones_[from].events |= stepper_.step(zones_[from].place, zones_[from].box, 0, leads);
    if (precision_.is_fine()) zones_[from].roads = stepper_.roads_taken();
    std::vector<Vertex> next;
    next.reserve(leads.size());
    const bool may_be_instant = stepper_.may_be_instant(zones_[from].place, zones_[from].box);
    std::vector<Vertex> at_once;
    for (BoxStepper::Lead& lead : leads) {
      const bool takes_time = lead.stays || !may_be_instant;
      next.push_back(flow(std::move(lead)));
      if (!takes_time) at_once.push_back(next.back());
    }
    sort_unique(next);
    zones_[from].at_once = std::move(at_once);
    zones_[from].next = std::move(next);
  }
  const bool is_whole = !budget_.is_spent() && (events_ & unwanted) == 0;
  if (!is_whole) zones_.clear();
  return is_whole;
}

void Ranges::pack(const BoxStepper::Lead& lead) {
  key_.assign(1, static_cast<char>(lead.place.kind));
  pack_count(key_, lead.place.id);
  pack_count(key_,
             (lead.place.entrance + 1) * std::uint64_t{kManyFadingLoops + 1} + lead.place.loops);
  stepper_.partition_at(lead.place).pack(lead.box, key_);
  budget_.spend(2 + std::ssize(lead.box.slots) / 8 + std::ssize(key_) / 4);
}

Vertex Ranges::vertex_of(Place place) const {
  if (place.kind == Place::Kind::road) return graph_.arc_of(place.id).to;
  return place.kind <= Place::Kind::cell ? place.id : graph_.phase_vertex(place.id);
}

void Ranges::blur(const Partition& partition, Box& box) {
  for (const std::vector<Slot>* slots : {&precision_.blurred, &precision_.blurred_at_ends}) {
    for (const Slot slot : *slots) {
      const Interval bands =
          overlap(partition.bands_around(slot, box.slots[slot]), space().contents()[slot].declared);
      if (slots == &precision_.blurred || size_of(bands) >= kFarOff) box.slots[slot] = bands;
    }
  }
}

Vertex Ranges::flow(BoxStepper::Lead lead) {
  if (components_.empty()) {
    components_ = graph_.digraph().components().of;
    budget_.spend(std::ssize(components_) + std::ssize(scene_.roads));
  }
  pack(lead);
  const auto [id, is_new] = keys_.intern(key_);
  if (is_new) {
    // A new box costs its memory too.
    budget_.spend(std::ssize(lead.box.slots));
    zones_.push_back({lead.place});
  }
  Zone& zone = zones_[id];
  Box& box = lead.box;
  const Partition& partition = stepper_.partition_at(lead.place);
  if (is_new) blur(partition, box);
  merge(box, zone.box);
  const auto vertex = static_cast<Vertex>(id);
  if (box.slots == zone.box.slots && box.shapes == zone.box.shapes) return vertex;
  if (zone.growths > precision_.patience) {
    space().widen(zone.box, box, zone.growths > precision_.patience + kSteppedGrowths);
    for (const Slot slot : partition.slots())
      space().narrow_slot(box, slot, partition.bands_around(slot, zone.box.slots[slot]));
  }
  zone.box = std::move(box);
  if (!std::exchange(zone.queued, true)) {
    ++zone.growths;
    const Fixed time = precision_.clock != kNone ? zone.box.slots[precision_.clock].high : 0;
    pending_.emplace(components_[vertex_of(zone.place)], -time, -vertex);
  }
  return vertex;
}

Vertex Ranges::zone_of(const BoxStepper::Lead& lead) {
  pack(lead);
  const std::optional<StateId> id = keys_.find(key_);
  if (!id) return kNone;
  const Box& whole = zones_[*id].box;
  const auto holds = [](Interval outer, Interval inner) { return hull(outer, inner) == outer; };
  const bool has_casts =
      (lead.box.shapes & ~whole.shapes) == 0 || (whole.shapes & BoxSpace::kAnyShape) != 0;
  return has_casts && std::ranges::equal(whole.slots, lead.box.slots, holds)
             ? static_cast<Vertex>(*id)
             : kNone;
}

Vertex Ranges::zone_near(Place place, Box box) {
  std::vector<BoxStepper::Lead> leads;
  stepper_.add_leads(place, {std::move(box)}, leads);
  if (leads.empty()) return kNone;
  pack(leads.front());
  const std::optional<StateId> id = keys_.find(key_);
  return id ? static_cast<Vertex>(*id) : kNone;
}

Digraph Ranges::digraph() const {
  std::vector<Arc> arcs;
  for (Vertex from = 0; from < std::ssize(zones_); ++from) {
    for (const Vertex to : zones_[from].next) arcs.push_back({from, to});
  }
  return {zones_.size(), std::move(arcs)};
}

std::vector<Vertex> Ranges::circling_zones() const {
  std::vector<Arc> instant;
  for (Vertex from = 0; from < std::ssize(zones_); ++from) {
    for (const Vertex to : zones_[from].at_once) instant.push_back({from, to});
  }
  const Components parts = Digraph(zones_.size(), std::move(instant)).components();
  std::vector<Vertex> found;
  for (Vertex id = 0; id < std::ssize(zones_); ++id) {
    if (parts.cyclic[parts.of[id]]) found.push_back(id);
  }
  return found;
}

Box Ranges::at_looks(RoadId road) {
  if (zones_.empty()) return space().anywhere();
  const Road& it = scene_.roads[road];
  const auto looks_of = [](const Road& of) {
    return std::tuple(of.from_cell, of.from_phase, is_looked_at_between_loop_ends(of));
  };
  if (last_looked_at_ != nullptr && looks_of(*last_looked_at_) == looks_of(it)) return last_looks_;
  last_looked_at_ = &it;
  last_looks_ = {};
  if (zones_at_.empty()) {
    zones_at_.resize(graph_.digraph().size());
    for (Vertex id = 0; id < std::ssize(zones_); ++id)
      zones_at_[vertex_of(zones_[id].place)].push_back(id);
  }
  const Moment from = is_looked_at_between_loop_ends(it) ? Moment::entry : Moment::loop_end;
  const auto visit = [&](Vertex vertex) {
    for (const Vertex id : zones_at_[vertex])
      merge(last_looks_, stepper_.at_looks(zones_[id].place, zones_[id].box, from));
  };
  if (it.from_phase != kNone) {
    visit(graph_.phase_vertex(it.from_phase));
  } else if (it.from_cell != kNone) {
    visit(it.from_cell);
    for (const PhaseId phase : scene_.cells[it.from_cell].phases) visit(graph_.phase_vertex(phase));
  } else {
    for (PhaseId phase = 0; phase < std::ssize(scene_.phases); ++phase)
      visit(graph_.phase_vertex(phase));
  }
  return last_looks_;
}

}  // namespace animbus
