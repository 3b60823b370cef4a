#include "run/player/random_player.h"

#include <algorithm>
#include <iterator>
#include <span>

#include "model/arithmetic.h"
#include "model/builder.h"
#include "model/walk.h"
#include "run/player/inputs.h"

// A seed keeps its runs from release to release, so none of these draws may change.
//
// At the start the player sets each input that `read_at_the_start` names; a trigger may then be
// false too. Its pauses are in docs/runs.md. Between them:
// - To choose by odds of a : b is a `chance` of a / (a + b), rounded down, for the first.
// - To pick one of n is a choice between the first n / 2 and the rest, by their numbers, and then a
//   pick among those.
// - To set an input is a pick among its values, for each actor if it is theirs. Several go in the
//   order of their ids.
// - A move chooses by 1 : 3 to stray, which sets a picked input, or to aim.
// - To aim, it chooses by 1 : 1 the bus or a picked layer, among those with any aim. It goes
//   inwards from the scene to the stage to the phase that the machine is in, and at each chooses
//   between the aims there and those further in, by their number to twice the number of all that
//   lie further in. It picks one of the aims where it stops.
//
// The aims of the scene are its `from_any`; of a stage, its `roads` and then its `from_any`; of a
// phase, its roads and then its `speed` and `length` together. An aim sets each input that it
// names, but to no value that by itself makes a part of its `when` false.

namespace animbus {
namespace {

constexpr Fixed kPlayingTime = 120 * kOne;
constexpr Fixed kShortestPause = kOne / 10;
constexpr Fixed kLongestFurtherPause = 3 * kOne;
constexpr std::int64_t kMovesBetweenRests = 20;
/// Long enough for a long clip to play out, or an idle phase to get bored.
constexpr Fixed kLongestRest = 15 * kOne;
/// Of the moves, one in so many strays.
constexpr std::size_t kStrayOdds = 4;
/// A road that starts anywhere often leads where there is no way back, as to a death.
constexpr std::size_t kWeightOfInnerAims = 2;
/// Keeps the timeline from growing with the roads times the values, as for many `n != 7`.
constexpr std::size_t kMostValuesOfAnAim = 8;

/// Of a condition or number in which only `variable` varies; otherwise nothing.
std::optional<Fixed> value_if(const Scene& scene, ExprId id, VarId variable, Fixed value) {
  if (id == kNone) return 0;
  const Expr& node = scene.exprs[id];
  if (node.op == Op::constant) return node.value;
  if (variable_named(scene, node) == variable) return value;
  if (!is_plain_operator(node.op)) return std::nullopt;
  const std::optional<Fixed> a = value_if(scene, node.a, variable, value);
  const std::optional<Fixed> b = value_if(scene, node.b, variable, value);
  const std::optional<Fixed> c = value_if(scene, node.c, variable, value);
  return a && b && c ? checked_result(node.op, *a, *b, *c) : std::nullopt;
}

std::vector<Fixed> thinned(std::vector<Fixed> values) {
  if (values.size() <= kMostValuesOfAnAim) return values;
  std::vector<Fixed> kept(kMostValuesOfAnAim);
  for (std::size_t i = 0; i < kept.size(); ++i)
    kept[i] = values[i * (values.size() - 1) / (kept.size() - 1)];
  return kept;
}

void move_to_end(Effects more, Effects& list) { std::ranges::move(more, std::back_inserter(list)); }

class PlayerWriter {
 public:
  /// `played` starts as a copy of `scene`, and takes the player's expressions.
  PlayerWriter(const Scene& scene, std::vector<FreeInput> inputs, Scene& played)
      : scene_(scene), inputs_(std::move(inputs)), played_(played), builder_(played) {}

  Action write() {
    const ExprId further = number(Op::multiply, uniform(kOne), uniform(kLongestFurtherPause));
    const ExprId pause = number(Op::add, constant(kShortestPause), further);
    const Action moves = repeated(kMovesBetweenRests, {waiting(pause), doing(one_move())});
    return {.parts = {doing(opening()),
                      repeated(Action::kForever, {moves, waiting(uniform(kLongestRest))})}};
  }

 private:
  /// The effects that pick one of some aims, and follow it.
  struct Aims {
    Effects effects;
    std::size_t count = 0;
  };

  static Action waiting(ExprId seconds) { return {.kind = Action::Kind::wait, .seconds = seconds}; }
  static Action doing(Effects effects) {
    return {.kind = Action::Kind::effects, .effects = std::move(effects)};
  }
  static Action repeated(std::int64_t times, std::vector<Action> parts) {
    return {.kind = Action::Kind::repeat, .times = times, .parts = {{.parts = std::move(parts)}}};
  }

  ExprId add(const Expr& node) {
    played_.exprs.push_back(node);
    return static_cast<ExprId>(played_.exprs.size()) - 1;
  }
  ExprId constant(Fixed value) { return builder_.constant(Type::number, value); }
  ExprId number(Op op, ExprId a, ExprId b) { return add({.op = op, .a = a, .b = b}); }
  ExprId uniform(Fixed most) {
    const ExprId least = constant(0);
    return number(Op::uniform, least, constant(most));
  }

  /// Nothing is drawn if a weight is 0.
  Effects either(std::size_t weight, Effects first, std::size_t other_weight, Effects second) {
    if (weight == 0 || other_weight == 0) return weight == 0 ? std::move(second) : std::move(first);
    const auto part = static_cast<Fixed>(weight * kOne / (weight + other_weight));
    Effects one;
    one.push_back({.kind = Effect::Kind::branch,
                   .chance = constant(part),
                   .body = std::move(first),
                   .otherwise = std::move(second)});
    return one;
  }

  /// By halving, since a pick by number would need a variable that every result then had.
  Effects one_of(std::span<Effects> options) {
    if (options.size() <= 1) return options.empty() ? Effects() : std::move(options.front());
    const std::size_t half = options.size() / 2;
    Effects first = one_of(options.first(half));
    return either(half, std::move(first), options.size() - half, one_of(options.subspan(half)));
  }

  Effects setting(VarId id, const std::vector<Fixed>& values) {
    const Type type = variable_at(scene_, id).type;
    const VarId of_actors = id - static_cast<VarId>(scene_.variables.size());
    const ExprId target = of_actors < 0
                              ? builder_.variable(id)
                              : add({.op = Op::actor_var, .type = type, .value = of_actors});
    std::vector<Effects> writes = transformed(values, [&](Fixed value) {
      return Effects{
          {.target = target, .value = builder_.constant(type, value), .is_of_player = true}};
    });
    Effects picked = one_of(writes);
    if (of_actors < 0 || picked.empty()) return picked;
    return {{.kind = Effect::Kind::each_actor, .body = std::move(picked)}};
  }

  std::vector<const FreeInput*> inputs_named_in(const Conditions& expressions) const {
    std::vector<VarId> named = variables_in(scene_, expressions);
    std::ranges::sort(named);
    std::vector<const FreeInput*> found;
    for (const VarId id : named) {
      const auto input = std::ranges::lower_bound(inputs_, id, {}, &FreeInput::variable);
      if (input != inputs_.end() && input->variable == id) found.push_back(&*input);
    }
    return found;
  }

  static Conditions expressions_of(const Road& road) {
    Conditions all = road.when;
    append(all, std::array{road.chance, road.weight});
    return all;
  }

  /// Gives each input in `named` one of the values that do not plainly fail `when`.
  Effects aim(const Conditions& named, const Conditions& when) {
    const Conditions parts = conjuncts(scene_, when);
    Effects effects;
    for (const FreeInput* input : inputs_named_in(named)) {
      std::vector<Fixed> values = input->values;
      std::erase_if(values, [&](Fixed value) {
        return std::ranges::any_of(parts, [&](ExprId part) {
          return value_if(scene_, part, input->variable, value) == 0;
        });
      });
      move_to_end(setting(input->variable, thinned(std::move(values))), effects);
    }
    return effects;
  }

  std::vector<Effects> aims_at(const std::vector<RoadId>& roads) {
    return transformed(roads, [&](RoadId id) {
      return aim(expressions_of(scene_.roads[id]), scene_.roads[id].when);
    });
  }

  /// One of `own`, or else what the places within offer.
  Aims among(std::vector<Effects> own, Aims inner) {
    std::erase_if(own, [](const Effects& effects) { return effects.empty(); });
    return {
        either(own.size(), one_of(own), kWeightOfInnerAims * inner.count, std::move(inner.effects)),
        own.size() + inner.count};
  }

  void add_place(ExprId is_there, Aims aims, Aims& places) {
    if (aims.count == 0) return;
    places.effects.push_back(
        {.kind = Effect::Kind::branch, .when = {is_there}, .body = std::move(aims.effects)});
    places.count += aims.count;
  }

  /// A phase of the bus is asked for only once its stage is known.
  ExprId is_in(const Phase& phase) {
    const Cell& cell = scene_.cells[phase.stage];
    if (cell.machine == kBus) return builder_.compare(kCurrentPhase, Op::equal, phase.symbol);
    const ExprId name = builder_.constant(Type::text, phase.symbol);
    return add({.op = Op::at_other, .type = Type::boolean, .a = name, .value = cell.symbol});
  }

  Aims aims_in(const Cell& cell) {
    Aims phases;
    for (const PhaseId id : cell.phases) {
      const Phase& phase = scene_.phases[id];
      std::vector<Effects> own = aims_at(phase.roads);
      own.push_back(aim({phase.live_speed, phase.live_length}, {}));
      add_place(is_in(phase), among(std::move(own), {}), phases);
    }
    std::vector<RoadId> shared = cell.roads;
    append(shared, cell.from_any);
    return among(aims_at(shared), std::move(phases));
  }

  Aims aims_of_bus() {
    Aims stages;
    for (const CellId id : cells_of_kind(scene_, CellKind::stage)) {
      const Cell& stage = scene_.cells[id];
      add_place(builder_.compare(kCurrentCell, Op::equal, stage.symbol), aims_in(stage), stages);
    }
    return among(aims_at(scene_.from_any), std::move(stages));
  }

  Effects one_move() {
    std::vector<Effects> strays = transformed(
        inputs_, [&](const FreeInput& input) { return setting(input.variable, input.values); });
    Aims bus = aims_of_bus();
    std::vector<Effects> layers;
    for (const CellId id : scene_.layers) {
      if (Aims layer = aims_in(scene_.cells[id]); layer.count > 0)
        layers.push_back(std::move(layer.effects));
    }
    const std::size_t of_bus = bus.count > 0 ? 1 : 0;
    const std::size_t of_layers = layers.empty() ? 0 : 1;
    Effects aimed = either(of_bus, std::move(bus.effects), of_layers, one_of(layers));
    return either(1, one_of(strays), of_bus + of_layers > 0 ? kStrayOdds - 1 : 0, std::move(aimed));
  }

  /// What is decided before the first pause is over, and perhaps never again.
  Conditions read_at_the_start() const {
    Conditions read;
    const auto add_roads = [&](const std::vector<RoadId>& roads) {
      for (const RoadId id : roads) append(read, expressions_of(scene_.roads[id]));
    };
    const auto is_taken_at_once = [&](RoadId id) {
      return scene_.roads[id].immediate && scene_.roads[id].when.empty();
    };
    for (const Cell& cell : scene_.cells) {
      if (cell.kind == CellKind::ticket) add_roads(cell.roads);
      for (const PhaseId id : cell.ignitions) {
        const Phase& phase = scene_.phases[id];
        read.push_back(phase.weight);
        if (std::ranges::any_of(phase.roads, is_taken_at_once)) add_roads(phase.roads);
      }
    }
    return read;
  }

  Effects opening() {
    const std::vector<Fixed> either_way = {0, kOne};
    Effects effects;
    for (const FreeInput* input : inputs_named_in(read_at_the_start())) {
      const bool is_trigger = variable_at(scene_, input->variable).trigger;
      move_to_end(setting(input->variable, is_trigger ? either_way : input->values), effects);
    }
    return effects;
  }

  const Scene& scene_;
  std::vector<FreeInput> inputs_;
  Scene& played_;
  SceneBuilder builder_;
};

}  // namespace

std::optional<Fixed> default_playing_time(const Scene& scene, const Scenario& scenario) {
  const bool has_no_end = scene.endless && !scenario.max_time && !scenario.max_loops;
  return scenario.random_player && has_no_end ? std::optional(kPlayingTime) : std::nullopt;
}

Scene with_random_player(const Scene& scene, const Scenario& scenario) {
  Scene played = scene;
  played.scenarios = {scenario};
  Scenario& own = played.scenarios.front();
  if (const std::optional<Fixed> time = default_playing_time(scene, scenario)) own.max_time = time;
  std::vector<FreeInput> inputs = free_inputs(scene, scenario);
  if (inputs.empty()) return played;
  Action both{.kind = Action::Kind::group};
  if (scenario.timeline) both.parts.push_back(*scenario.timeline);
  both.parts.push_back(PlayerWriter(scene, std::move(inputs), played).write());
  own.timeline = std::move(scenario.timeline ? both : both.parts.front());
  return played;
}

}  // namespace animbus
