#include "lint/suspicions.h"

#include "lint/rules/table.h"

namespace animbus {

namespace {

/// Those whose roads have a cycle on which nothing is sure to take time.
std::vector<MachineId> machines_with_timeless_cycles(const Analysis& analysis) {
  const Scene& scene = analysis.scene;
  const auto may_be_empty = [&](const Playback& playback) {
    const auto [clip, seconds] = playback.entries.front();
    return clip == kNone ? seconds == 0 : std::ranges::count(scene.clips, 0, &Clip::length) > 0;
  };
  const bool may_skip_loops =
      std::ranges::any_of(scene.phases,
                          [&](const Phase& it) { return it.is_live() || may_be_empty(it.play); }) ||
      std::ranges::any_of(scene.roads, [](const Road& it) { return it.offset != kNone; });
  std::vector<Arc> arcs = analysis.graph.digraph().arcs();
  std::vector<MachineId> machines;
  for (RoadId id = 0; id < std::ssize(scene.roads); ++id) {
    const Road& road = scene.roads[id];
    const bool is_timeless =
        (road.immediate || may_skip_loops) && road.fade == 0 && may_be_empty(road.transition);
    if (!is_timeless) arcs[id].to = kNone;
  }
  const std::vector<Arc> by_road = arcs;
  std::erase_if(arcs, [](const Arc& arc) { return arc.to == kNone; });
  const Components parts = Digraph(analysis.graph.digraph().size(), std::move(arcs)).components();
  for (RoadId id = 0; id < std::ssize(scene.roads); ++id) {
    const Arc& arc = by_road[id];
    if (arc.to != kNone && parts.of[arc.from] == parts.of[arc.to])
      add_once(machines, scene.machine_of(scene.roads[id]));
  }
  return machines;
}

}  // namespace

Suspicions::Suspicions(const Analysis& analysis)
    : analysis_(analysis),
      aim_(analysis.aim),
      stuck_rule_(analysis.scene.promises.empty() ? &kSoftlock : &kBrokenPromise) {
  const bool asks_all = analysis.question().kind == Question::Kind::everything;
  if (asks_all && analysis.usage.focus == kBus) incidents_ = {{kStranding, &kMayStrand}};
  if (asks_all && !analysis.scene.always.empty())
    incidents_.emplace_back(kBrokenAlways, &kAlwaysBroken);
  if (!analysis.scene.promises.empty()) incidents_ = {{kFlagRaised, &kBrokenPromise}};
  for (const auto& [event, rule] : incidents_) all_.insert({rule, {}});
  if (aim_.goal != 0) all_.insert({stuck_rule_, {}});
  if (asks_all) all_.insert({&kInstantCycle, {}});
  if (!asks_all || analysis.scene.layers.empty()) return;
  const std::vector<MachineId> restless = machines_with_timeless_cycles(analysis);
  may_circle_together_ = restless.size() > 1 && contains(restless, analysis.usage.focus);
}

void Suspicions::keep_only_traps() {
  incidents_.clear();
  all_ = {{stuck_rule_, {}}};
}

Suspicions::Zones Suspicions::narrow(Ranges& ranges, bool are_fine, Cunning cunning,
                                     Budget& budget) {
  const std::vector<Ranges::Zone>& zones = ranges.zones();
  const auto asks_for = [&](const Rule* rule) {
    return std::ranges::count(all_, rule, &Suspicion::first) > 0;
  };
  std::set<Suspicion> left;
  const auto suspect = [&](const Rule* rule, Vertex zone, std::vector<Vertex>& list) {
    const Suspicion it = {rule, zones[zone].place};
    if ((is_fine_ && !all_.contains(it)) || is_ruled_out(it)) return;
    list.push_back(zone);
    left.insert(it);
  };
  Zones found;
  for (const auto& [event, rule] : incidents_) {
    if (!asks_for(rule)) continue;
    for (Vertex zone = 0; zone < std::ssize(zones); ++zone) {
      if ((zones[zone].events & event) != 0) suspect(rule, zone, found.risky);
    }
  }
  if (asks_for(&kInstantCycle)) {
    for (const Vertex zone : ranges.circling_zones()) suspect(&kInstantCycle, zone, found.risky);
  }
  if (aim_.goal != 0 && asks_for(stuck_rule_)) {
    for (const Vertex zone : stuck_zones(ranges, cunning, budget))
      suspect(stuck_rule_, zone, found.stuck);
  }
  if (may_circle_together_ && asks_for(&kInstantCycle)) left.insert({&kInstantCycle, {}});
  all_ = std::move(left);
  is_fine_ = are_fine;
  if (found.stuck.empty()) return found;

  std::vector<Vertex> next_to_aim;
  for (Vertex zone = 0; zone < std::ssize(zones); ++zone) {
    if ((zones[zone].events & aim_.goal) != 0) next_to_aim.push_back(zone);
  }
  const std::vector<bool> has_hope = ranges.digraph().reversed().reachable_from(next_to_aim);
  std::ranges::copy_if(found.stuck, std::back_inserter(found.doomed),
                       [&](Vertex id) { return !has_hope[id]; });
  return found;
}

void Suspicions::narrow(const AllTimings::Outlook& outlook) {
  if (all_.erase({stuck_rule_, {}}) > 0) {
    for (const PhaseId phase : outlook.stuck)
      all_.insert({stuck_rule_, {Place::Kind::loop, phase}});
  }
  outlook_ = outlook;
  drop_if([&](const Suspicion& it) { return is_ruled_out(it); });
}

bool Suspicions::is_ruled_out(const Suspicion& it) const {
  if (!outlook_) return false;
  if (it.first == &kInstantCycle) return !outlook_->circles;
  if (it.first == stuck_rule_ && contains(outlook_->stuck, phase_of(it.second))) return false;
  return std::ranges::none_of(incidents_, [&](const auto& incident) {
    return incident.second == it.first && (outlook_->events & incident.first) != 0;
  });
}

std::vector<Vertex> Suspicions::stuck_zones(Ranges& ranges, Cunning cunning, Budget& budget) {
  const std::vector<Ranges::Zone>& zones = ranges.zones();
  std::vector<bool> known = transformed(zones, [&](const Ranges::Zone& zone) {
    const bool owes = aim_.debt == kNone || ranges.space().get(zone.box, aim_.debt).high != 0;
    return !owes || !aim_.concerns(phase_of(zone.place)) || escaping_.contains(zone.place);
  });
  const std::vector<bool> escapes =
      find_escapes(ranges, analysis_.usage, aim_.goal, std::move(known), cunning, budget);
  std::set<Place> failing;
  std::vector<Arc> arcs;
  for (Vertex from = 0; from < std::ssize(zones); ++from) {
    if (escapes[from]) continue;
    failing.insert(zones[from].place);
    for (const Vertex to : zones[from].next) {
      if (!escapes[to]) arcs.push_back({from, to});
    }
  }
  for (const Ranges::Zone& zone : zones) {
    if (phase_of(zone.place) != kNone && !failing.contains(zone.place))
      escaping_.insert(zone.place);
  }
  if (failing.empty()) return {};

  // A bus that is stuck stays among zones that do not escape, so it goes round in them. A debt is
  // no less unpaid if the run ends soon.
  const Components parts = Digraph(zones.size(), std::move(arcs)).components();
  std::vector<Vertex> found;
  for (Vertex id = 0; id < std::ssize(zones); ++id) {
    const bool lingers = parts.cyclic[parts.of[id]] || (aim_.debt != kNone && !escapes[id]);
    if (lingers && phase_of(zones[id].place) != kNone) found.push_back(id);
  }
  std::ranges::stable_sort(found, {}, [&](Vertex id) { return parts.of[id]; });
  return found;
}

void Suspicions::explain(const Ranges& ranges, const std::vector<Trap>& traps, Zones& zones) {
  const auto place_of = [&](Vertex id) { return ranges.zones()[id].place; };
  std::vector<Vertex> trapped = zones.stuck;
  std::erase_if(trapped, [&](Vertex id) {
    return std::ranges::none_of(
        traps, [&](const Trap& trap) { return contains(trap.phases, place_of(id).id); });
  });
  if (trapped.empty()) return;
  const std::vector<bool> is_near = ranges.digraph().reversed().reachable_from(trapped);
  for (std::vector<Vertex>* list : {&zones.stuck, &zones.doomed})
    std::erase_if(*list, [&](Vertex id) { return is_near[id]; });
  std::erase_if(all_, [&](const Suspicion& it) { return it.first == &kSoftlock; });
  for (const Vertex id : zones.stuck) all_.insert({stuck_rule_, place_of(id)});
}

}  // namespace animbus
