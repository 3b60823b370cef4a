#include "read/unity/build_layer.h"

#include <fmt/core.h>

#include <algorithm>
#include <functional>
#include <set>
#include <tuple>
#include <utility>

#include "read/unity/build_phase.h"
#include "read/unity/routes.h"
#include "read/unity/terms.h"

// Two known departures from Unity: a source that stood still as a fade in percent began runs on at
// speed 1; and a transition that leads back to its own state through Entry, and that the next state
// may interrupt out of order, can be cut by its own other routes.

namespace animbus::unity {
namespace {

/// Unity picks the whole route at once, and then plays the transition. So a layer passes junctions
/// in no time, and each is made once for all that the last road has to know of the first.
struct Junction {
  Destination node;
  /// Of the transition. Only its target is left to cut it.
  Fixed seconds = 0;
  Fixed offset = 0;
  bool target_may_cut = false;
  /// The triggers that were set, though the road here has cleared them.
  std::set<std::size_t> fired;

  auto key() const {
    return std::tie(node.kind, node.index, seconds, offset, target_may_cut, fired);
  }
  bool operator<(const Junction& other) const { return key() < other.key(); }
};

/// An exit time within a state's first frame is crossed as that frame ends.
Fixed exit_time_in(const State* state, Fixed exit_time) {
  const std::optional<Fixed> loop = state != nullptr ? state->loop_seconds() : std::nullopt;
  if (!loop || *loop == 0) return exit_time;
  const Fixed earliest = (kFrame * kOne + *loop - 1) / *loop;
  return std::max(exit_time, exit_time <= kOne ? std::min(earliest, kOne) : earliest);
}

class LayerBuilder {
 public:
  LayerBuilder(const Layer& layer, CellId cell, SceneDraft& draft)
      : layer_(layer),
        cell_(cell),
        draft_(draft),
        scene_(draft.scene),
        builder_(draft.builder),
        router_(layer, draft.budget),
        first_phase_(static_cast<PhaseId>(scene_.phases.size())),
        any_state_cuts_in_time_(
            draft.purpose != Purpose::earlier_shards &&
            std::ranges::any_of(layer.any_state,
                                [](const Transition& it) { return it.exit_time.has_value(); }) &&
            has_transition(layer, std::mem_fn(&Transition::has_duration))),
        recalls_sources_(any_state_cuts_in_time_ ||
                         has_transition(layer, std::mem_fn(&Transition::source_may_cut))) {
    for (const Machine& machine : layer.machines) {
      note_triggers(machine.from_entry);
      note_triggers(machine.after_exit);
    }
  }

  bool build() {
    for (const State& state : layer_.states) add_phase(state.name, build_phase(state, draft_));
    add_ignitions();
    add_list(kNone, roads_of(layer_.any_state, nullptr));
    PhaseId id = first_phase_;
    for (const State& state : layer_.states) add_list(id++, roads_of(state.transitions, &state));
    // The roads of one junction may add more.
    for (std::size_t i = 0; id < std::ssize(scene_.phases); ++i, ++id)
      add_list(id, junction_roads(*junctions_[i], id));
    if (!junctions_.empty()) keep_any_state_out_of_junctions();
    return is_exact_;
  }

 private:
  /// How many routes are spelt out past junctions: for one transition, and in all.
  static constexpr std::size_t kMostRoutesEach = 64;
  static constexpr std::size_t kMostRoutes = 2000;

  void note_triggers(const std::vector<Transition>& transitions) {
    for (const Transition& transition : transitions) {
      for (const Condition& condition : transition.conditions) {
        if (condition.on_trigger) routed_triggers_.insert(condition.parameter);
      }
    }
  }

  PhaseId add_phase(std::string_view name, Phase phase) {
    phase.name = phase_names_.claim(name);
    phase.stage = cell_;
    return builder_.add(std::move(phase));
  }

  static bool arrives(const Route& route) { return route.to.kind == Destination::Kind::state; }
  PhaseId phase_at(const Route& route) const { return first_phase_ + route.to.index; }

  void add_ignitions() {
    const Destination entry{Destination::Kind::entry, 0};
    const std::vector<Route>& starts = router_.branches_of(entry);
    const bool is_settled = starts.size() == 1 && arrives(starts[0]);
    const PhaseId first = is_settled ? phase_at(starts[0]) : junction_phase({.node = entry});
    std::vector<PhaseId>& ignitions = scene_.cells[cell_].ignitions;
    ignitions = {first};
    // Whether Unity goes by the entry transitions at the very start is not known.
    if (draft_.purpose == Purpose::lint)
      add_once(ignitions, first_phase_ + layer_.machines[0].default_state);
  }

  /// The first that is open is taken. `from` is `kNone` for Any State.
  void add_list(PhaseId from, std::vector<Road> roads) {
    std::int64_t priority = std::ssize(roads);
    for (Road& road : roads) {
      road.from_cell = cell_;
      road.from_phase = from;
      road.from_any = from == kNone;
      road.priority = --priority;
      builder_.add(std::move(road));
    }
  }

  /// An Entry or Exit with too many branches to repeat in every road that leads there.
  PhaseId junction_phase(const Junction& junction) {
    const auto [entry, is_new] = junction_phases_.try_emplace(junction);
    if (!is_new) return entry->second;
    const Machine& machine = layer_.machines[junction.node.index];
    const std::string name =
        fmt::format("({}{})", junction.node.kind == Destination::Kind::entry ? "Entry" : "Exit",
                    machine.parent == kNone ? "" : " of " + machine.name);
    junctions_.push_back(&entry->first);
    return entry->second = add_phase(name, {.is_made_up = true, .span = machine.span});
  }

  ExprId is_not(VarId id, Span span) {
    return builder_.condition(Op::logical_not, builder_.variable(id, span));
  }

  ExprId compare_phase(Op op, PhaseId phase, Span span) {
    return builder_.compare(kCurrentPhase, op, scene_.phases[phase].symbol, span);
  }

  ExprId expression_of(const Condition& condition, Span span) {
    if (condition.op == Op::constant)
      return builder_.constant(Type::boolean, condition.value, span);
    const VarId id = variable_of(condition.parameter);
    if (scene_.variables[id].type == Type::number)
      return builder_.compare(id, condition.op, condition.value, span);
    return condition.op == Op::equal ? is_not(id, span) : builder_.variable(id, span);
  }

  /// Each condition of `legs` once, without the triggers that are known to have `fired`.
  Conditions conditions_of(const std::vector<const Transition*>& legs,
                           const std::set<std::size_t>& fired, Span span) {
    Conditions when;
    std::set<std::tuple<std::size_t, Op, Fixed>> seen;
    for (const Transition* leg : legs) {
      draft_.budget.spend(1 + leg->conditions.size());
      if (leg->broken) when.push_back(builder_.variable(draft_.never_for(leg), span));
      for (const Condition& condition : leg->conditions) {
        const bool holds = condition.on_trigger && fired.contains(condition.parameter);
        if (!holds && seen.emplace(condition.parameter, condition.op, condition.value).second)
          when.push_back(expression_of(condition, span));
      }
    }
    return when;
  }

  /// A road along `route`, for a transition that is as far as `so_far`.
  Road road_along(const Route& route, Junction so_far, Span span) {
    Road road{
        .when = conditions_of(route.legs, so_far.fired, span), .immediate = true, .span = span};
    if (arrives(route)) {
      road.to_phase = phase_at(route);
      road.fade = so_far.seconds;
      if (so_far.offset != 0) road.offset = builder_.constant(Type::number, so_far.offset, span);
      if (so_far.target_may_cut) road.interrupted_by = Interruption::target;
      return road;
    }
    for (const Transition* leg : route.legs) {
      for (const Condition& condition : leg->conditions) {
        if (condition.on_trigger && routed_triggers_.contains(condition.parameter))
          so_far.fired.insert(condition.parameter);
      }
    }
    so_far.node = route.to;
    road.to_phase = junction_phase(so_far);
    return road;
  }

  /// The first road of a timed transition; `source` is null for Any State.
  Road first_road(const Transition& transition, const State* source, Route route) {
    route.legs.insert(route.legs.begin(), &transition);
    Junction timing{.seconds = transition.seconds,
                    .offset = transition.offset,
                    .target_may_cut = transition.target_may_cut()};
    if (!arrives(route)) {
      const Fixed loop = source != nullptr ? source->loop_seconds().value_or(kOne) : kOne;
      timing.seconds = static_cast<Fixed>(
          std::clamp<Int128>(multiply(loop, transition.share), transition.seconds, kMaxFixed));
      return road_along(route, timing, transition.span);
    }
    Road road = road_along(route, timing, transition.span);
    road.fade_share = transition.share;
    road.interrupted_by = transition.interrupted_by;
    road.ordered = transition.ordered &&
                   (source == nullptr || transition.interrupted_by != Interruption::none);
    return road;
  }

  /// A fade that begins at a junction has forgotten its transition and its source. So where those
  /// matter, routes go past junctions, as far as there is room.
  std::vector<Route> routes_of(const Transition& transition, const State* source) {
    std::vector<Route> routes = router_.routes_after(transition);
    const bool needs_source =
        source == nullptr || recalls_sources_ || (transition.share > 0 && !source->loop_seconds());
    if (!needs_source || draft_.purpose == Purpose::earlier_shards ||
        std::ranges::all_of(routes, arrives))
      return routes;
    auto spelt_out = router_.spelt_out_after(transition, std::min(kMostRoutesEach, routes_left_));
    is_exact_ = is_exact_ && spelt_out;
    if (!spelt_out) return routes;
    routes_left_ -= spelt_out->size();
    return std::move(*spelt_out);
  }

  std::vector<Road> roads_of(const std::vector<Transition>& transitions, const State* source) {
    std::vector<Road> roads;
    for (const Transition& transition : transitions) {
      const std::vector<Route> routes = routes_of(transition, source);
      for (std::size_t i = 0; i < routes.size(); ++i) {
        Road& road = roads.emplace_back(first_road(transition, source, routes[i]));
        road.description = transition.name;
        road.immediate = !transition.exit_time;
        const Fixed exit_time =
            transition.exit_time ? exit_time_in(source, *transition.exit_time) : kOne;
        if (exit_time != kOne) road.exit_time = exit_time;
        road.self = source == nullptr && transition.to_self;
        road.cuts_fades = source == nullptr && !road.immediate && any_state_cuts_in_time_;
        if (source == nullptr && !transition.to_self) guard_against_self({routes.data(), i}, road);
        if (source != nullptr && transition.source_may_cut() && routes.size() > 1)
          guard_against_other_routes(routes, *source, road);
        if (draft_.purpose == Purpose::lint) hedge(transition, routes[i], road);
      }
    }
    return roads;
  }

  /// A route from Any State that is closed because it leads to the current state must not let a
  /// later route of the same transition through.
  void guard_against_self(std::span<const Route> earlier, Road& road) {
    for (const Route& route : earlier) {
      if (!arrives(route) || phase_at(route) == road.to_phase) continue;
      ExprId open = compare_phase(Op::equal, phase_at(route), road.span);
      for (const ExprId part : conditions_of(route.legs, {}, road.span))
        open = builder_.condition(Op::logical_and, open, part);
      road.when.push_back(builder_.condition(Op::logical_not, open));
    }
  }

  /// A state's transition cannot cut its own fade, by whichever route.
  void guard_against_other_routes(std::span<const Route> routes, const State& source, Road& road) {
    std::set<PhaseId> targets;
    for (const Route& route : routes) {
      if (arrives(route) && &layer_.states[route.to.index] != &source)
        targets.insert(phase_at(route));
    }
    draft_.budget.spend(targets.size());
    for (const PhaseId target : targets)
      road.when.push_back(compare_phase(Op::not_equal, target, road.span));
  }

  /// Lets lint's runs pass a road by where Unity's might.
  void hedge(const Transition& transition, const Route& route, Road& road) {
    if (transition.may_be_missed) road.when.push_back(is_not(draft_.missed(), road.span));
    if (transition.is_uncertain || route.is_uncertain)
      road.chance = builder_.constant(Type::number, kOne / 2, road.span);
  }

  std::vector<Road> junction_roads(const Junction& junction, PhaseId phase) {
    std::vector<Road> roads;
    for (const Route& route : router_.branches_of(junction.node)) {
      const Span span =
          route.legs.empty() ? layer_.machines[junction.node.index].span : route.legs[0]->span;
      Road& road = roads.emplace_back(road_along(route, junction, span));
      const bool is_last = road.when.empty();
      // As the source of a fade, it must not cut that.
      if (recalls_sources_ && junction.seconds > 0)
        road.when.push_back(compare_phase(Op::equal, phase, span));
      if (is_last) break;
    }
    return roads;
  }

  void keep_any_state_out_of_junctions() {
    bool is_needed = false;
    for (const RoadId id : scene_.cells[cell_].from_any) {
      Road& road = scene_.roads[id];
      if (road.immediate) road.when.push_back(is_not(draft_.routing(), road.span));
      is_needed = is_needed || road.immediate;
    }
    for (const PhaseId id : scene_.cells[cell_].phases) {
      Phase& phase = scene_.phases[id];
      if (!is_needed || !phase.is_made_up) continue;
      const auto setting = [&](Fixed value) -> Effects {
        return {{.target = builder_.variable(draft_.routing(), phase.span),
                 .value = builder_.constant(Type::boolean, value, phase.span),
                 .span = phase.span}};
      };
      phase.hooks = {.on_enter = setting(kOne), .on_exit = setting(0)};
    }
  }

  const Layer& layer_;
  CellId cell_;
  SceneDraft& draft_;
  Scene& scene_;
  SceneBuilder& builder_;
  Router router_;
  /// The states' phases follow it in their order, and then the junctions.
  PhaseId first_phase_;
  /// An exit time of Any State's can come during a fade.
  bool any_state_cuts_in_time_;
  /// Some fade can be cut by the transitions of its source, or by its clock.
  bool recalls_sources_;
  bool is_exact_ = true;
  std::size_t routes_left_ = kMostRoutes;
  UniqueNames phase_names_;
  /// The triggers that any Entry or Exit tests.
  std::set<std::size_t> routed_triggers_;
  std::map<Junction, PhaseId> junction_phases_;
  /// In the order of their phases.
  std::vector<const Junction*> junctions_;
};

}  // namespace

bool build_layer(const Layer& layer, CellId cell, SceneDraft& draft) {
  return LayerBuilder(layer, cell, draft).build();
}

}  // namespace animbus::unity
