#include "run/solve/cause_of_size.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.h"
#include "model/print.h"
#include "model/walk.h"

namespace animbus::exact {
namespace {

/// A part of the state, and the values that it has in a sample of the states.
struct Suspect {
  enum class Kind { variable, actor_variable, timeline, cast, position };

  Kind kind = Kind::variable;
  VarId variable = kNone;
  MachineId machine = kBus;
  std::vector<Fixed> values;
};

Fixed digest(std::span<const Fixed> words, std::size_t first, std::size_t stride) {
  std::uint64_t sum = 0;
  for (std::size_t i = first; i < words.size(); i += stride) sum = sum * 1'000'003 + words[i] + 1;
  return static_cast<Fixed>(sum);
}

Fixed value_of(const Suspect& suspect, const State& state) {
  switch (suspect.kind) {
    case Suspect::Kind::variable:
      return suspect.machine == kBus ? state.slots[suspect.variable]
                                     : state.own(suspect.machine, suspect.variable);
    case Suspect::Kind::position: {
      const MachineState& at = state.position(suspect.machine);
      return digest(
          std::array{Fixed{at.phase}, at.left, at.length, at.fade.left, at.fade.source_played}, 0,
          1);
    }
    case Suspect::Kind::timeline: return digest(state.timeline, 0, 1);
    case Suspect::Kind::cast: return digest(state.actors, State::kActorType, state.actor_words);
    default:
      return digest(state.actors, State::kActorVariables + suspect.variable, state.actor_words);
  }
}

/// Those with the most distinct values first.
std::vector<Suspect> find_suspects(ChainBuilder& builder) {
  constexpr std::size_t kSample = 20'000;
  const Relevance& core = builder.reduction().core;
  const Program& program = builder.reduction().program;
  const MachineId machines = program.scene->machine_count();
  std::vector<Suspect> all;
  for (VarId id = 0; id < std::ssize(core.variables); ++id) {
    const bool follows = id == kCurrentCell || id == kCurrentPhase || id == kIntegrityMax;
    if (!core.variables[id].in_core || follows) continue;
    for (MachineId owner = 0; owner < (contains(kOwnBuiltins, id) ? machines : 1); ++owner)
      all.push_back({Suspect::Kind::variable, id, owner});
  }
  for (VarId id = 0; id < std::ssize(core.actor_variables); ++id) {
    if (core.actor_variables[id].in_core) all.push_back({Suspect::Kind::actor_variable, id});
  }
  all.insert(all.end(), {{Suspect::Kind::timeline}, {Suspect::Kind::cast}});
  for (MachineId id = 0; id < machines && !program.is_plain; ++id)
    all.push_back({Suspect::Kind::position, kNone, id});
  const std::size_t states = builder.states_found();
  const std::size_t count = std::min({states, kSample, 100 * kSample / all.size()});
  for (std::size_t i = 0; i < count; ++i) {
    // A large prime stride keeps out of step with the order in which states are found.
    const State& state = builder.state(static_cast<StateId>(i * 2'147'483'659 % states));
    for (Suspect& suspect : all) suspect.values.push_back(value_of(suspect, state));
  }
  for (Suspect& suspect : all) {
    std::vector<Fixed>& values = suspect.values;
    sort_unique(values);
  }
  std::ranges::stable_sort(
      all, [](const Suspect& a, const Suspect& b) { return a.values.size() > b.values.size(); });
  return all;
}

/// The first condition or number that reads it, by preference one that needs its exact value.
ExprId reader_of(const Program& program, Op op, VarId variable) {
  enum Read : std::uint8_t { kNot, kCompared, kExact };
  std::vector<Read> reads;
  for (const Node& node : program.nodes) {
    Read read = node.op == op && node.value == variable ? kExact : kNot;
    for (const ExprId operand : {node.a, node.b, node.c}) {
      if (operand != kNone) read = std::max(read, reads[operand]);
    }
    reads.push_back(node.tested != kNone ? std::min(read, kCompared) : read);
  }
  const std::vector<bool> of_promises = nodes_of_promises(*program.scene);
  ExprId best = kNone;
  const auto offer = [&](ExprId expr) {
    if (expr == kNone || of_promises[expr]) return;
    if (reads[expr] > (best == kNone ? kNot : reads[best])) best = expr;
  };
  for (const Test& test : program.tests) offer(test.expr);
  for (const Candidate& candidate : program.candidates) {
    offer(candidate.weight.expr);
    offer(candidate.chance.expr);
  }
  for (const Ignition& ignition : program.ignitions) offer(ignition.weight.expr);
  for (const RoadCode& road : program.roads) offer(road.offset.expr);
  for (const Phase& phase : program.scene->phases) {
    offer(phase.live_speed);
    offer(phase.live_length);
  }
  for (const Instruction& instruction : program.instructions) offer(instruction.value.expr);
  for (const Timeline::Step& step : program.timeline.steps) offer(step.seconds);
  return best;
}

std::string machine_text(const Scene& scene, MachineId machine) {
  return machine == kBus ? "the bus" : "`" + scene.cells[scene.layers[machine - 1]].name + "`";
}

std::string accusation(const Program& program, const Suspect& suspect) {
  const Scene& scene = *program.scene;
  if (suspect.kind == Suspect::Kind::cast) return "`join` and `leave` make many different casts";
  if (suspect.kind == Suspect::Kind::timeline) {
    return fmt::format("the `timeline` ({}) can be at many different points",
                       program.scenario->timeline->span.place());
  }
  if (suspect.kind == Suspect::Kind::position)
    return machine_text(scene, suspect.machine) + " can be at many different points of its loops";
  const bool of_bus = suspect.kind == Suspect::Kind::variable;
  const std::string& name =
      (of_bus ? scene.variables : scene.actor_variables)[suspect.variable].name;
  std::string text = fmt::format("`{}{}` takes many values", of_bus ? "" : "actor.", name);
  if (suspect.machine != kBus) text += " in " + machine_text(scene, suspect.machine);
  if (of_bus) {
    text += fmt::format(" (seen from {} to {})", format_fixed(suspect.values.front()),
                        format_fixed(suspect.values.back()));
  }
  const ExprId reader = reader_of(program, of_bus ? Op::variable : Op::actor_var, suspect.variable);
  if (reader != kNone) return text + " and is read by " + quoted_expr(scene, reader);
  if (of_bus && suspect.variable == kTime) return text + " and is read by `max_time`";
  if (of_bus && suspect.variable == kTotalLoops) return text + " and is read by `max_loops`";
  return text;
}

std::string draw_text(const Scene& scene, Site site) {
  switch (site.kind) {
    case Site::Kind::expression: return quoted_expr(scene, site.id);
    case Site::Kind::road: return fmt::format("the road `{}`", scene.roads[site.id].key);
    case Site::Kind::ignition:
      return fmt::format("the ignitions of `{}`", scene.cells[site.id].name);
    default: return "the tickets";
  }
}

}  // namespace

std::string quoted_expr(const Scene& scene, ExprId expr) {
  return fmt::format("`{}` ({})", expr_text(scene, expr), scene.exprs[expr].span.place());
}

std::string cause_of_size(ChainBuilder& builder) {
  constexpr std::int64_t kWideDraw = 1000;
  const Program& program = builder.reduction().program;
  std::vector<std::string> causes;
  const WidestDraw widest = builder.walker().widest_draw();
  if (widest.options > kWideDraw) {
    causes.push_back(fmt::format("{} has {} possible values",
                                 draw_text(*program.scene, widest.site),
                                 with_commas(widest.options)));
  } else if (builder.step_is_too_wide()) {
    return fmt::format("one step makes many draws, such as {}, which can fall in too many ways",
                       draw_text(*program.scene, builder.walker().last_draw()));
  }
  const std::vector<Suspect> suspects = find_suspects(builder);
  const std::size_t most = suspects.front().values.size();
  for (const Suspect& suspect : suspects) {
    const std::size_t values = suspect.values.size();
    if (causes.size() < 3 && values > 1 && 4 * values > most)
      causes.push_back(accusation(program, suspect));
  }
  if (const Scene& scene = *program.scene; !scene.layers.empty()) {
    constexpr std::size_t kMostNames = 5;
    std::vector<std::string> names;
    names.reserve(scene.machine_count());
    for (MachineId id = 0; id < scene.machine_count(); ++id)
      names.push_back(machine_text(scene, id));
    causes.push_back("these machines have to be followed together: " +
                     join_some(names, kMostNames));
  }
  if (causes.empty() && program.scenario->timeline) {
    return fmt::format("the `timeline` ({}) takes many steps",
                       program.scenario->timeline->span.place());
  }
  return causes.empty() ? "the scene has many phases and roads" : join(causes, "; ");
}

}  // namespace animbus::exact
