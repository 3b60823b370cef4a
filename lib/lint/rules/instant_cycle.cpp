#include <fmt/core.h>

#include <set>

#include "base/text.h"
#include "lint/gaps.h"
#include "lint/rules/checks.h"
#include "lint/story.h"
#include "lint/words.h"

namespace animbus {

namespace {

/// What goes round, as a witness shows it.
struct Circle {
  std::vector<RoadId> roads;
  /// Those that finish a loop of 0 s.
  std::vector<PhaseId> phases;
  bool takes_luck = false;
};

Circle circle_in(const Witness& witness, std::size_t first_leg) {
  using Kind = Witness::Event::Kind;
  Circle circle;
  std::set<std::pair<Kind, std::int32_t>> listed_already;
  for (const Witness::Event& event : witness.events) {
    if (event.leg < first_leg || !listed_already.emplace(event.kind, event.id).second) continue;
    if (event.kind == Kind::road) circle.roads.push_back(event.id);
    if (event.kind == Kind::loop) circle.phases.push_back(event.id);
    circle.takes_luck |= event.kind == Kind::draw;
  }
  std::rotate(circle.roads.begin(), std::min_element(circle.roads.begin(), circle.roads.end()),
              circle.roads.end());
  return circle;
}

std::string circle_words(const Scene& scene, const Circle& circle) {
  constexpr std::size_t kMostNames = 8;
  std::vector<std::string> names;
  for (const RoadId id : circle.roads) {
    const PhaseId to = scene.roads[id].to_phase;
    names.push_back(to != kNone && !scene.layers.empty() ? ticked(scene.phases[to].key)
                                                         : target_words(scene, id));
  }
  names.insert(names.begin(), names.back());
  if (names.size() > kMostNames) {
    names.erase(names.begin() + kMostNames - 1, names.end() - 1);
    names[kMostNames - 2] = "...";
  }
  return join(names, " -> ");
}

std::string who_circles(const Scene& scene, const Circle& circle) {
  std::vector<std::string> machines;
  for (const RoadId id : circle.roads)
    add_once(machines, machine_words(scene, scene.roads[id].from_cell));
  return listed(machines);
}

/// The witness up to where the bus begins to circle, with the inputs that keep it there.
Witness way_in(Witness witness, std::size_t first_leg, const Circle& circle) {
  using Kind = Witness::Event::Kind;
  const auto has = [](const std::vector<std::int32_t>& ids, std::int32_t id) {
    return contains(ids, id);
  };
  std::vector<Witness::Event>& events = witness.events;
  std::erase_if(events, [&](const Witness::Event& event) { return event.leg >= first_leg; });
  std::size_t end = events.size();
  for (std::size_t i = end; i-- > 0 && events[i].kind != Kind::input;) {
    const Witness::Event& event = events[i];
    if (event.kind != Kind::road && event.kind != Kind::loop) continue;
    if (!has(event.kind == Kind::road ? circle.roads : circle.phases, event.id)) break;
    end = i;
  }
  events.resize(end);
  return witness;
}

void report_circle(const Analysis& analysis, const Witness& witness, std::size_t first_leg,
                   const Circle& circle, std::string_view heading, Findings& findings) {
  constexpr std::size_t kMostNotes = 8;
  const Scene& scene = analysis.scene;
  std::vector<Note> notes =
      tell(scene, analysis.usage, way_in(witness, first_leg, circle), heading);
  const std::size_t most_notes = notes.size() + kMostNotes;
  Conditions conditions;
  for (const RoadId id : circle.roads) {
    const Road& road = scene.roads[id];
    append(conditions, road.when);
    if (notes.size() >= most_notes) continue;
    const std::string open = road.when.empty() ? "is always open" : "is open each time";
    notes.push_back({fmt::format("{}{} {} and takes no time", road_words(scene, id),
                                 layer_suffix(scene, road.from_cell), open),
                     road.span});
  }
  for (const PhaseId id : circle.phases) {
    if (notes.size() >= most_notes) break;
    notes.push_back({phase_words(scene, id) + " plays for 0 s", scene.phases[id].span});
  }

  Diagnostic* finding = nullptr;
  if (circle.roads.empty()) {
    const PhaseId phase = circle.phases.front();
    finding = &findings.add(
        kInstantCycle, scene.phases[phase],
        fmt::format("{} can loop for ever with no time passing: it plays for 0 s, and no road has "
                    "to be open",
                    phase_words(scene, phase)),
        "give it a length, or a road that is always open");
    notes.pop_back();
  } else {
    const std::string values = final_values(scene, witness, variables_in(scene, conditions));
    finding = &findings.add(
        kInstantCycle, scene.roads[circle.roads.front()],
        fmt::format("{} can circle for ever with no time passing: {}{}", who_circles(scene, circle),
                    circle_words(scene, circle),
                    values.empty() || !circle.phases.empty() ? "" : ", while " + values),
        !circle.phases.empty() ? "give one of these phases or roads a length"
        : conditions.empty()   ? "give one of these roads a `transition`, or drop its `immediate`"
        : circle.roads.size() == 1
            ? "let the road wait for a trigger, which it clears, or drop its `self` or `immediate`"
            : "make the conditions exclude each other, or give one road a `transition`");
  }
  finding->notes = std::move(notes);
}

class CircleFinder {
 public:
  CircleFinder(Analysis& analysis, Causes& causes, Findings& findings)
      : analysis_(analysis),
        causes_(causes),
        findings_(findings),
        known_roads_(analysis.scene.roads.size()),
        known_phases_(analysis.scene.phases.size()) {}

  void look_through(StateGraph& search, bool with_luck) {
    const std::vector<StateGraph::Stop>& stops = search.stops();
    std::vector<Arc> arcs;
    std::vector<std::size_t> original;
    for (std::size_t i = 0; i < search.digraph().arcs().size(); ++i) {
      const Arc& arc = search.digraph().arcs()[i];
      if (!stops[arc.from].instant || !stops[arc.to].instant ||
          (!with_luck && search.takes_luck(i)))
        continue;
      arcs.push_back(arc);
      original.push_back(i);
    }
    if (arcs.empty()) return;
    const Digraph instant(stops.size(), std::move(arcs));
    Components parts = instant.components();
    Budget& budget = analysis_.renew_budget();
    for (const Vertex vertex : search.nearest_first()) {
      const StateGraph::Stop& stop = stops[vertex];
      if (!parts.cyclic[parts.of[vertex]] || is_known(stop.road, stop.phase)) continue;
      if (budget.is_spent()) return analysis_.note_spent_budget(kInstantCycle);
      parts.cyclic[parts.of[vertex]] = false;
      Route route = search.route_to(vertex);
      const std::size_t first_leg = route.legs.size();
      for (const std::size_t arc : instant.cycle_through(vertex)) {
        route.legs.push_back(search.leg(original[arc]));
      }
      budget.spend(std::ssize(stops) + std::ssize(original) + Limits{}.max_instant_moves);
      judge(search.witness(route, Afterwards::spin), first_leg, way_in_heading(search));
    }
  }

 private:
  bool is_known(RoadId road, PhaseId phase) const {
    return road != kNone ? known_roads_[road] : phase != kNone && known_phases_[phase];
  }

  void judge(const Witness& witness, std::size_t first_leg, std::string_view heading) {
    const Circle circle = circle_in(witness, first_leg);
    if (!witness.holds || (circle.roads.empty() && circle.phases.empty()))
      return analysis_.note_doubt(kInstantCycle, {}, std::string(kNoReplay));
    if (circle.takes_luck && !witness.spins) return;
    const Scene& scene = analysis_.scene;
    // Each machine is judged in its turn, and the first that goes round answers for the circle.
    const MachineId first = circle.roads.empty()
                                ? scene.machine_of(scene.phases[circle.phases.front()])
                                : scene.machine_of(scene.roads[circle.roads.front()]);
    bool is_new = first == analysis_.usage.focus;
    for (const RoadId id : circle.roads) {
      // An `allow` on any road of a circle is about that circle.
      const bool allowed = findings_.excuse(kInstantCycle, analysis_.scene.roads[id].scope);
      is_new &= !known_roads_[id] && !allowed;
      known_roads_[id] = true;
      causes_.circling_roads.push_back(id);
    }
    for (const PhaseId id : circle.phases) {
      const bool allowed = findings_.excuse(kInstantCycle, analysis_.scene.phases[id].scope);
      is_new &= !known_phases_[id] && !allowed;
      known_phases_[id] = true;
      causes_.circling_phases.push_back(id);
    }
    if (is_new) report_circle(analysis_, witness, first_leg, circle, heading, findings_);
  }

  Analysis& analysis_;
  Causes& causes_;
  Findings& findings_;
  std::vector<bool> known_roads_;
  std::vector<bool> known_phases_;
};

}  // namespace

void check_instant_cycles(Analysis& analysis, Causes& causes, Findings& findings) {
  if (analysis.scene.origin->has_only_phases) return;
  CircleFinder finder(analysis, causes, findings);
  // One circle is played for each tangle, and one that luck soon breaks must not stand for all.
  for (const bool with_luck : {false, true}) {
    for (StateGraph& search : analysis.searches()) finder.look_through(search, with_luck);
  }
}

}  // namespace animbus
