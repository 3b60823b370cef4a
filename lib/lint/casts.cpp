#include "lint/casts.h"

#include <algorithm>
#include <set>
#include <tuple>

#include "model/params.h"

namespace animbus {
namespace {

constexpr std::size_t kLargestHorizon = 12;
constexpr std::size_t kMostStarts = 600;

/// The least number of actors that is more than `value`, at `each` for an actor.
std::size_t actors_above(Fixed value, Fixed each) {
  return static_cast<std::size_t>(std::clamp<Fixed>(value / each + 1, 1, kMaxActors));
}

void survey_expression(const Scene& scene, const Expr& node, CastSurvey& survey) {
  if (goes_through_actors(node.op)) survey.horizon_holds = false;
  if ((node.op == Op::actor_type || node.op == Op::actor_var) && node.a != kNone) {
    const Expr& number = scene.exprs[node.a];
    survey.horizon_holds &= number.op == Op::constant;
    if (number.op == Op::constant) {
      survey.horizon = std::max(survey.horizon, actors_above(number.value - 1, kOne));
    }
  }
  survey.types_matter |= node.op == Op::actor_type;
  if (!is_comparison(node.op)) return;
  for (const auto& [side, other] : {std::pair(node.a, node.b), std::pair(node.b, node.a)}) {
    const Expr& type = scene.exprs[other];
    if (scene.exprs[side].op == Op::actor_type && type.op == Op::constant) {
      add_once(survey.named_types, static_cast<Symbol>(type.value));
    } else if (scene.exprs[side].op == Op::actor_type) {
      survey.types_compared = true;
    }
  }
}

void survey_effects(const Scene& scene, const Usage& usage, CastSurvey& survey) {
  const auto bus_variable = [&](const Effect& effect) {
    const bool of_bus = effect.target != kNone && scene.exprs[effect.target].op == Op::variable;
    return of_bus ? static_cast<VarId>(scene.exprs[effect.target].value) : kNone;
  };
  bool integrity_falls = false;
  bool integrity_rises = false;
  for_each_effect(scene, [&](const Effect& effect) {
    if (effect.target != kNone) survey_expression(scene, scene.exprs[effect.target], survey);
    if (bus_variable(effect) == kIntegrity) {
      const Expr& amount = scene.exprs[effect.value];
      const bool plain = amount.op == Op::constant && amount.value >= 0;
      integrity_falls |=
          !plain || effect.kind == Effect::Kind::subtract || effect.kind == Effect::Kind::multiply;
      integrity_rises |= !plain || effect.kind != Effect::Kind::subtract;
    }
    if (effect.kind != Effect::Kind::each_actor) return;
    for_each_effect(effect.body, [&](const Effect& inner) {
      const VarId id = bus_variable(inner);
      const bool felt =
          id == kIntegrity || id == kInterrupted || (id != kNone && usage.variables[id].read);
      if (felt || inner.kind == Effect::Kind::join) survey.horizon_holds = false;
    });
  });
  // A cast that stands for all larger ones has no top to its integrity, until someone joins.
  const bool integrity_read = usage.variables[kIntegrity].read;
  if (integrity_falls && (usage.by_scene.joins || (integrity_read && integrity_rises))) {
    survey.horizon_holds = false;
  }
}

/// Whether a decision can depend on more than that a loop or a transition takes some time.
bool lengths_matter(const Scene& scene, const Usage& usage) {
  return usage.variables[kTime].read || usage.variables[kPhaseTime].read || !scene.layers.empty() ||
         std::ranges::any_of(scene.roads, &Road::fades);
}

std::size_t longest_telling_list(const Scene& scene, const Usage& usage) {
  const bool some_clip_is_empty =
      std::ranges::any_of(scene.clips, [](const Clip& clip) { return clip.length == 0; });
  const bool any_length_tells = lengths_matter(scene, usage);
  std::size_t longest = 1;
  const auto note = [&](const Playback& list) {
    const Playback::Entry& first = list.entries.front();
    const bool may_be_empty = first.clip != kNone ? some_clip_is_empty : first.seconds == 0;
    if (may_be_empty || any_length_tells) longest = std::max(longest, list.entries.size());
  };
  for (const Phase& phase : scene.phases) note(phase.play);
  for (const Road& road : scene.roads) note(road.transition);
  return longest;
}

/// The types that matter at one place in a cast of `size`, and one that stands for the rest.
ActorSlot types_to_try(const Scene& scene, const Usage& usage, const CastSurvey& survey,
                       std::size_t size, std::size_t place) {
  ActorSlot types = survey.named_types;
  for (const Cell& cell : scene.cells) {
    if (!usage.cast_changes() && cell.required.size() != size) continue;
    for (std::size_t i = 0; i < cell.required.size(); ++i) {
      if (i != place && !usage.by_scene.leaves) continue;
      for (const Symbol type : cell.required[i]) add_once(types, type);
    }
  }
  types.push_back(static_cast<Symbol>(scene.symbols.size()));
  if (survey.types_compared) types.push_back(types.back() + 1);
  return types;
}

/// Adds the casts with one of each slot's types. Returns false if it had to leave some out.
bool add_casts(const std::vector<ActorSlot>& slots, std::set<Cast>& casts) {
  constexpr std::size_t kMostOfOneShape = 128;
  std::vector<std::size_t> picks(slots.size());
  for (std::size_t made = 0; made < kMostOfOneShape && casts.size() < kMostStarts; ++made) {
    Cast cast(slots.size());
    for (std::size_t i = 0; i < slots.size(); ++i) cast[i] = slots[i][picks[i]];
    casts.insert(cast);
    std::size_t i = 0;
    for (; i < slots.size() && ++picks[i] == slots[i].size(); ++i) picks[i] = 0;
    if (i == slots.size()) return true;
  }
  return false;
}

Effects cast_changes_in(const Effects& effects) {
  Effects kept;
  for (Effect effect : effects) {
    effect.body = cast_changes_in(effect.body);
    effect.otherwise = cast_changes_in(effect.otherwise);
    if (effect.kind == Effect::Kind::join || effect.kind == Effect::Kind::leave ||
        !effect.body.empty() || !effect.otherwise.empty()) {
      kept.push_back(std::move(effect));
    }
  }
  return kept;
}

/// Returns whether any is left.
bool keep_cast_changes(Action& action) {
  if (action.kind == Action::Kind::to || action.kind == Action::Kind::by) {
    action.kind = Action::Kind::wait;
    action.moves.clear();
  }
  action.effects = cast_changes_in(action.effects);
  bool any = !action.effects.empty();
  for (Action& part : action.parts) any |= keep_cast_changes(part);
  return any;
}

/// As much of the clips' lengths as a decision can depend on.
std::vector<Fixed> telling_lengths(const Scene& scene, const Usage& usage,
                                   const std::vector<Override>& overrides) {
  std::vector<Fixed> lengths;
  for (const Clip& clip : scene.clips) lengths.push_back(clip.length);
  for (const Override& change : overrides) lengths[change.from] = scene.clips[change.to].length;
  if (lengths_matter(scene, usage)) return lengths;
  for (Fixed& length : lengths) length = std::min<Fixed>(length, 1);
  return lengths;
}

}  // namespace

CastSurvey::CastSurvey(const Scene& scene, const Usage& usage)
    : horizon(longest_telling_list(scene, usage)) {
  for (const Cell& cell : scene.cells) {
    horizon = std::max(horizon, cell.required.size() + 1);
    for (const ActorSlot& slot : cell.required) types_matter |= !slot.empty();
  }
  for_each_expression(scene, [&](ExprId root, Whereabouts /*where*/) {
    for_each_node(scene, root,
                  [&](ExprId id) { survey_expression(scene, scene.exprs[id], *this); });
  });
  survey_effects(scene, usage, *this);
  for (const VarId id : {kActorCount, kIntegrity, kIntegrityMax}) {
    const VariableRole& role = usage.variables[id];
    horizon_holds &= !role.read_exactly && !(id == kIntegrityMax && role.read);
    if (role.thresholds.empty()) continue;
    const Fixed each = id == kActorCount ? kOne : scene.integrity_per_actor;
    horizon = std::max(horizon, actors_above(role.thresholds.back(), each));
  }
  horizon_holds &= !usage.by_scene.leaves;
  const auto is_read = [](const VariableRole& role) { return role.read; };
  blind = horizon == 1 && horizon_holds && !types_matter && !usage.variables[kJoinQueue].read &&
          !usage.variables[kExitQueue].read && !usage.variables[kIntegrity].written &&
          std::none_of(usage.variables.begin() + std::ssize(scene.variables), usage.variables.end(),
                       is_read);
}

std::vector<Start> CastSurvey::starts(const Scene& scene, const Usage& usage, bool& all) const {
  const std::vector<CellId> tickets = cells_of_kind(scene, CellKind::ticket);
  std::set<std::vector<ActorSlot>> shapes;
  for (const CellId ticket : tickets) {
    for (const RoadId id : scene.cells[ticket].roads) {
      shapes.insert(scene.cells[scene.roads[id].to_cell].required);
    }
  }
  const bool any_size = shapes.erase(std::vector<ActorSlot>()) != 0;
  const std::size_t largest = horizon_holds ? horizon : std::max<std::size_t>(horizon + 1, 4);
  all = !any_size || (horizon_holds && horizon <= kLargestHorizon);
  for (std::size_t size = 1; any_size && size <= std::min(largest, kLargestHorizon); ++size) {
    shapes.emplace(size);
  }
  if (any_size && largest > kLargestHorizon) shapes.emplace(std::min(largest, kMaxActors));

  std::set<Cast> casts;
  for (std::vector<ActorSlot> slots : shapes) {
    for (std::size_t i = 0; i < slots.size() && casts.size() < kMostStarts; ++i) {
      if (slots[i].empty()) slots[i] = types_to_try(scene, usage, *this, slots.size(), i);
    }
    all &= add_casts(slots, casts) && !(types_compared && slots.size() > 2);
  }
  std::vector<Start> found;
  for (const Cast& cast : casts) {
    if (found.size() >= kMostStarts) {
      all = false;
      break;
    }
    const bool or_larger = any_size && horizon_holds && cast.size() == horizon;
    for (const CellId ticket : tickets) found.push_back({cast, ticket, or_larger});
  }
  return found;
}

bool fits(const Cast& cast, const Cell& cell) {
  const auto takes = [](const ActorSlot& slot, Symbol type) {
    return slot.empty() || contains(slot, type);
  };
  return cell.required.empty() ||
         std::equal(cell.required.begin(), cell.required.end(), cast.begin(), cast.end(), takes);
}

bool can_leave(const Scene& scene, const Cast& cast, CellId ticket) {
  const std::vector<RoadId>& roads = scene.cells[ticket].roads;
  return roads.empty() || std::ranges::any_of(roads, [&](RoadId id) {
           return fits(cast, scene.cells[scene.roads[id].to_cell]);
         });
}

std::vector<CellId> tickets_of(const Scene& scene, const Scenario& scenario) {
  if (scenario.ticket != kNone) return {scenario.ticket};
  return cells_of_kind(scene, CellKind::ticket);
}

std::vector<DeclaredRuns> declared_runs(const Scene& scene, const Usage& usage,
                                        const CastSurvey& survey) {
  std::vector<DeclaredRuns> runs = {{.scenario = {.cast = scene.cast}}};
  std::set<std::tuple<std::size_t, CellId, Cast>> listed;
  const auto add_starts = [&](std::size_t to, const Scenario& scenario, bool even_if_stranded) {
    for (const CellId ticket : tickets_of(scene, scenario)) {
      if ((even_if_stranded || can_leave(scene, scenario.cast, ticket)) &&
          listed.emplace(to, ticket, scenario.cast).second) {
        runs[to].starts.push_back({scenario.cast, ticket});
      }
    }
  };
  // A cast or an override never meets another scenario's params.
  const ParamValues params = present_params(scene);
  if (params_under(scene, {}) == params) add_starts(0, runs.front().scenario, false);
  for (const Scenario& whole : scene.scenarios) {
    if (whole.params != params) continue;
    Scenario part = {.name = whole.name, .cast = whole.cast, .overrides = whole.overrides};
    if (!survey.blind && cast_changes_of(whole).any()) {
      part.each_loop = cast_changes_in(whole.each_loop);
      part.timeline = whole.timeline;
      if (part.timeline && !keep_cast_changes(*part.timeline)) part.timeline.reset();
    }
    const std::vector<Fixed> lengths = telling_lengths(scene, usage, part.overrides);
    auto same = std::ranges::find_if(runs, [&](const DeclaredRuns& other) {
      return !cast_changes_of(part).any() && !cast_changes_of(other.scenario).any() &&
             telling_lengths(scene, usage, other.scenario.overrides) == lengths;
    });
    if (same == runs.end()) same = runs.insert(same, {std::move(part)});
    // A run that cannot leave its ticket is `cast-mismatch`'s matter, but may break a promise too.
    add_starts(same - runs.begin(), whole, !scene.promises.empty());
  }
  return runs;
}

}  // namespace animbus
