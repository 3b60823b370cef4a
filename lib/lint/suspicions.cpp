#include "lint/suspicions.h"

#include "lint/rules/table.h"

namespace animbus {

Suspicions::Suspicions(const Analysis& analysis)
    : analysis_(analysis),
      aim_(analysis.aim),
      stuck_rule_(analysis.scene.promises.empty() ? &kSoftlock : &kBrokenPromise) {
  const bool asks_all = analysis.question().kind == Question::Kind::everything;
  if (asks_all) incidents_ = {{kStranding, &kMayStrand}};
  if (asks_all && !analysis.scene.always.empty())
    incidents_.emplace_back(kBrokenAlways, &kAlwaysBroken);
  if (!analysis.scene.promises.empty()) incidents_ = {{kFlagRaised, &kBrokenPromise}};
  for (const auto& [event, rule] : incidents_) all_.insert({rule, {}});
  if (aim_.goal != 0) all_.insert({stuck_rule_, {}});
  if (asks_all) all_.insert({&kInstantCycle, {}});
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
    if (is_fine_ && !all_.contains(it)) return;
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
