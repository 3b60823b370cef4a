#include "read/unity/build_scene.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>
#include <tuple>
#include <utility>

#include "model/builder.h"
#include "model/keys.h"
#include "read/unity/names.h"
#include "read/unity/routes.h"

namespace animbus::unity {
namespace {

/// Unity picks the whole route at once, and then plays the transition. So the bus passes junctions
/// in no time, and each is made once for all that the last road has to know of the first.
struct Junction {
  Destination node;
  /// How long the transition lasts.
  Fixed seconds = 0;
  /// The triggers that were set, though the road here has cleared them.
  std::set<std::size_t> fired;

  bool operator<(const Junction& other) const {
    return std::tie(node.kind, node.index, seconds, fired) <
           std::tie(other.node.kind, other.node.index, other.seconds, other.fired);
  }
};

constexpr Origin kController = {
    .has_only_phases = true,
    .is_scripted = true,
    .stage = "layer",
    .phase = "state",
    .road = "transition",
    .any_phase = "Any State",
    .entry = "Entry",
    .to_correct = "correct its conditions, or delete it",
    .to_restart = "delete it, or tick Can Transition To Self",
    .to_stop_restarts =
        "untick Can Transition To Self in the transition's Settings, or use a trigger",
    .to_delay_a_rival = "give the other a condition, or a later exit time",
    .to_outrank_a_rival =
        "move it above the other in the Inspector, or narrow the other's conditions",
    .to_narrow_an_earlier_list = "narrow the other's conditions: Any State is looked at first",
    .to_clear_a_trigger = "call ResetTrigger on entering the state that listens for it",
};

Variable boolean_named(std::string name, Span span) {
  return {.name = std::move(name), .type = Type::boolean, .min = 0, .max = kOne, .span = span};
}

/// A state's phase has the state's index, and a parameter's variable follows the built-in ones.
class LayerBuilder {
 public:
  LayerBuilder(const Layer& layer, SizeLimit& budget)
      : layer_(layer), budget_(budget), router_(layer, budget) {
    for (const Machine& machine : layer.machines) {
      note_triggers(machine.from_entry);
      note_triggers(machine.after_exit);
    }
  }

  Scene build(const std::vector<Parameter>& parameters) {
    builder_.add(Cell{.name = layer_.name == "start" ? "begin" : "start",
                      .kind = CellKind::ticket,
                      .span = layer_.span});
    builder_.add(Cell{.name = layer_.name, .own_ignitions = true, .span = layer_.span});
    builder_.add(Road{.from_cell = kTicket, .to_cell = kStage, .span = layer_.span});
    for (const Parameter& parameter : parameters) add_parameter(parameter);
    for (const State& state : layer_.states) add_state(state);
    add_all_roads();
    if (!junctions_.empty()) keep_any_state_out_of_junctions();
    assign_keys(scene_);
    builder_.settle_cast();
    scene_.scenarios = {builder_.plain_scenario("default", layer_.span)};
    return std::move(scene_);
  }

 private:
  enum OwnCell : CellId { kTicket, kStage };

  void note_triggers(const std::vector<Transition>& transitions) {
    for (const Transition& transition : transitions) {
      for (const Condition& condition : transition.conditions) {
        if (condition.on_trigger) routed_triggers_.insert(condition.parameter);
      }
    }
  }

  void add_parameter(const Parameter& parameter) {
    using Kind = Parameter::Kind;
    Variable variable{.name = variable_names_.claim(parameter.name), .span = parameter.span};
    const bool trigger = parameter.kind == Kind::trigger;
    if (trigger || parameter.kind == Kind::boolean)
      variable = boolean_named(variable.name, variable.span);
    variable.start = trigger ? 0 : parameter.start;
    variable.trigger = trigger;
    variable.input = !trigger;
    variable.whole = parameter.kind == Kind::whole;
    const VarId id = builder_.add(std::move(variable));
    if (!trigger || parameter.start == 0) return;
    scene_.cells[kTicket].hooks.on_enter.push_back({.kind = Effect::Kind::fire,
                                                    .target = builder_.variable(id, layer_.span),
                                                    .span = layer_.span});
  }

  VarId make_up_variable(const std::string& name, bool trigger) {
    Variable variable = boolean_named(variable_names_.claim(name), layer_.span);
    variable.trigger = trigger;
    variable.is_made_up = true;
    return builder_.add(std::move(variable));
  }

  void add_state(const State& state) {
    Playback::Entry play{.seconds = state.seconds};
    if (!state.clip.empty()) {
      const auto [known, is_new] = clips_.try_emplace(state.clip);
      if (is_new)
        known->second = builder_.add(
            Clip{.name = state.clip, .length = state.seconds, .used = true, .span = state.span});
      play = {.clip = known->second};
    }
    builder_.add(
        Phase{.name = phase_names_.claim(state.name),
              .stage = kStage,
              .play = {.entries = {play}, .is_assumed = state.length_assumed, .span = state.span},
              .speed = state.speed,
              .span = state.span});
  }

  void add_all_roads() {
    const Destination entry{Destination::Kind::entry, 0};
    const std::vector<Route>& starts = router_.branches_of(entry);
    const bool is_settled = starts.size() == 1 && starts[0].to.kind == Destination::Kind::state;
    scene_.cells[kStage].ignitions = {is_settled ? starts[0].to.index
                                                 : junction_phase({.node = entry})};
    add_list(kNone, roads_of(layer_.any_state, nullptr));
    const auto states = static_cast<PhaseId>(layer_.states.size());
    for (PhaseId id = 0; id < states; ++id)
      add_list(id, roads_of(layer_.states[id].transitions, &layer_.states[id]));
    // The roads of one junction may add more.
    for (PhaseId id = states; id < std::ssize(scene_.phases); ++id)
      add_list(id, junction_roads(*junctions_[id - states]));
  }

  /// The first that is open is taken. `from` is `kNone` for Any State.
  void add_list(PhaseId from, std::vector<Road> roads) {
    std::int64_t priority = std::ssize(roads);
    for (Road& road : roads) {
      road.from_cell = kStage;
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
    return entry->second = builder_.add(Phase{.name = phase_names_.claim(name),
                                              .stage = kStage,
                                              .is_made_up = true,
                                              .span = machine.span});
  }

  /// Lint holds that any trigger may fire, so it does not go on to report the transition or the
  /// states behind it.
  ExprId never_for(const Transition* broken, Span span) {
    const auto [entry, is_new] = nevers_.try_emplace(broken);
    if (is_new) entry->second = make_up_variable(fmt::format("(never {})", nevers_.size()), true);
    return builder_.variable(entry->second, span);
  }

  ExprId expression_of(const Condition& condition, Span span) {
    if (condition.op == Op::constant)
      return builder_.constant(Type::boolean, condition.value, span);
    const auto id = static_cast<VarId>(kBuiltinCount + condition.parameter);
    if (scene_.variables[id].type == Type::number)
      return builder_.compare(id, condition.op, condition.value, span);
    const ExprId is_set = builder_.variable(id, span);
    return condition.op == Op::equal ? builder_.condition(Op::logical_not, is_set) : is_set;
  }

  /// Each condition of `legs` once, without the triggers that are known to have `fired`.
  Conditions conditions_of(const std::vector<const Transition*>& legs,
                           const std::set<std::size_t>& fired, Span span) {
    Conditions when;
    std::set<std::tuple<std::size_t, Op, Fixed>> seen;
    for (const Transition* leg : legs) {
      budget_.spend(1 + leg->conditions.size());
      if (leg->broken) when.push_back(never_for(leg, span));
      for (const Condition& condition : leg->conditions) {
        const bool holds = condition.on_trigger && fired.contains(condition.parameter);
        if (!holds && seen.emplace(condition.parameter, condition.op, condition.value).second)
          when.push_back(expression_of(condition, span));
      }
    }
    return when;
  }

  /// A road along `route`, on which `seconds` are still to pass.
  Road road_along(const Route& route, Fixed seconds, std::set<std::size_t> fired, Span span) {
    const bool arrives = route.to.kind == Destination::Kind::state;
    Road road{.to_phase = route.to.index,
              .when = conditions_of(route.legs, fired, span),
              .transition = {.entries = {{.seconds = arrives ? seconds : 0}}, .span = span},
              .immediate = true,
              .span = span};
    if (arrives) return road;
    for (const Transition* leg : route.legs) {
      for (const Condition& condition : leg->conditions) {
        if (condition.on_trigger && routed_triggers_.contains(condition.parameter)) {
          fired.insert(condition.parameter);
        }
      }
    }
    road.to_phase = junction_phase({route.to, seconds, std::move(fired)});
    return road;
  }

  /// The first road of a timed transition; `source` is null for Any State.
  Road first_road(const Transition& transition, const State* source, Route route) {
    route.legs.insert(route.legs.begin(), &transition);
    const auto lasting = [&](Fixed seconds) {
      return road_along(route, seconds, {}, transition.span);
    };
    if (transition.share == 0) return lasting(transition.seconds);
    if (source != nullptr && route.to.kind != Destination::Kind::state) {
      const auto loop = static_cast<Fixed>(divide(source->seconds, source->speed));
      const Int128 seconds = std::min<Int128>(multiply(loop, transition.share), kMaxFixed);
      return lasting(std::max(transition.seconds, static_cast<Fixed>(seconds)));
    }
    // Only this road knows the length of the state that it leaves.
    Road road = lasting(0);
    road.transition.entries.front().seconds = transition.seconds;
    road.transition_share = transition.share;
    return road;
  }

  std::vector<Road> roads_of(const std::vector<Transition>& transitions, const State* source) {
    std::vector<Road> roads;
    for (const Transition& transition : transitions) {
      const std::vector<Route> routes = router_.routes_after(transition);
      for (std::size_t i = 0; i < routes.size(); ++i) {
        Road& road = roads.emplace_back(first_road(transition, source, routes[i]));
        road.description = transition.name;
        road.immediate = !transition.exit_time;
        if (transition.exit_time != kOne) road.exit_time = transition.exit_time;
        road.self = source == nullptr && transition.to_self;
        if (source == nullptr && !transition.to_self) guard_against_self({routes.data(), i}, road);
      }
    }
    return roads;
  }

  /// A route from Any State that is closed because it leads to the current state must not let a
  /// later route of the same transition through.
  void guard_against_self(std::span<const Route> earlier, Road& road) {
    for (const Route& route : earlier) {
      if (route.to.kind != Destination::Kind::state || route.to.index == road.to_phase) continue;
      ExprId open = builder_.compare(kCurrentPhase, Op::equal, scene_.phases[route.to.index].symbol,
                                     road.span);
      for (const ExprId part : conditions_of(route.legs, {}, road.span))
        open = builder_.condition(Op::logical_and, open, part);
      road.when.push_back(builder_.condition(Op::logical_not, open));
    }
  }

  std::vector<Road> junction_roads(const Junction& junction) {
    std::vector<Road> roads;
    for (const Route& route : router_.branches_of(junction.node)) {
      const Span span =
          route.legs.empty() ? layer_.machines[junction.node.index].span : route.legs[0]->span;
      if (roads.emplace_back(road_along(route, junction.seconds, junction.fired, span))
              .when.empty())
        break;
    }
    return roads;
  }

  void keep_any_state_out_of_junctions() {
    VarId routing = kNone;
    for (const RoadId id : scene_.cells[kStage].from_any) {
      Road& road = scene_.roads[id];
      if (!road.immediate) continue;
      if (routing == kNone) routing = make_up_variable("(routing)", false);
      road.when.push_back(
          builder_.condition(Op::logical_not, builder_.variable(routing, road.span)));
    }
    for (Phase& phase : scene_.phases) {
      if (routing == kNone || !phase.is_made_up) continue;
      const auto setting = [&](Fixed value) -> Effects {
        return {{.target = builder_.variable(routing, phase.span),
                 .value = builder_.constant(Type::boolean, value, phase.span),
                 .span = phase.span}};
      };
      phase.hooks = {.on_enter = setting(kOne), .on_exit = setting(0)};
    }
  }

  const Layer& layer_;
  SizeLimit& budget_;
  Router router_;
  Scene scene_{.name = layer_.name, .origin = &kController, .span = layer_.span, .endless = true};
  SceneBuilder builder_{scene_};
  UniqueNames phase_names_;
  UniqueNames variable_names_;
  std::map<std::string_view, ClipId> clips_;
  /// The triggers that any Entry or Exit tests.
  std::set<std::size_t> routed_triggers_;
  std::map<const Transition*, VarId> nevers_;
  std::map<Junction, PhaseId> junction_phases_;
  /// In the order of their phases.
  std::vector<const Junction*> junctions_;
};

}  // namespace

Scene build_scene(const Layer& layer, const std::vector<Parameter>& parameters, SizeLimit& budget) {
  budget.spend(parameters.size());
  return LayerBuilder(layer, budget).build(parameters);
}

}  // namespace animbus::unity
