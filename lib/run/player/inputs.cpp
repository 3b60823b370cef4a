#include "run/player/inputs.h"

#include <algorithm>

#include "analysis/usage.h"

// The values of an input decide the player's draws, so they may not change either. A number has one
// from each band that comparisons with constants tell apart: its start, or else the roundest value
// nearest to that. One that is also read in another way gets a blend tree's thresholds, or with
// fewer than two of those a spread over its range, and the values around the start of any variable
// that it is compared with.

namespace animbus {
namespace {

/// A write that only clears or lowers a variable leaves it to the game to raise it.
bool may_raise(const Scene& scene, const Effect& write) {
  if (write.kind == Effect::Kind::subtract) return false;
  if (write.kind != Effect::Kind::assign) return true;
  const Expr& value = scene.exprs[write.value];
  return value.op != Op::constant || value.value != 0;
}

/// By variable: whether it is the game's to change while a run goes on.
std::vector<bool> inputs_of_the_game(const Scene& scene) {
  std::vector<bool> is_input(scene.variables.size() + scene.actor_variables.size());
  for (VarId id = 0; id < std::ssize(is_input); ++id) {
    const Variable& variable = variable_at(scene, id);
    is_input[id] =
        !variable.is_made_up && (variable.input || variable.trigger || id == kCurrentSpeed);
  }
  for (const Scenario& scenario : scene.scenarios) {
    for_each_variable_driven(scene, scenario, [&](VarId id) {
      if (id >= kBuiltinCount) is_input[id] = true;
    });
  }
  for_each_list(scene, [&](const Effects& list, Whereabouts where) {
    // A ticket only gives first values, as for a controller's trigger that starts set.
    if (where.cell != kNone && scene.cells[where.cell].kind == CellKind::ticket) return;
    for_each_effect(list, [&](const Effect& effect) {
      if (effect.target == kNone || !may_raise(scene, effect)) return;
      const VarId id = variable_named(scene, scene.exprs[effect.target]);
      if (!variable_at(scene, id).input) is_input[id] = false;
    });
  });
  return is_input;
}

/// The scene as this scenario alone meets it, with its settings as first values. Neither another
/// scenario's settings nor a promise may change the player's values.
Scene as_met_by(Scene scene, Scenario scenario, const std::vector<bool>& is_free) {
  std::size_t id = 0;
  for (std::vector<Variable>* table : {&scene.variables, &scene.actor_variables}) {
    for (Variable& variable : *table) variable.input |= is_free[id++];
  }
  for (const Setting& setting : scenario.set) {
    Variable& variable = scene.variables[setting.variable];
    variable.start = std::clamp(setting.value, variable.min, variable.max);
    variable.input = false;
  }
  scenario.set.clear();
  scene.scenarios = {std::move(scenario)};
  scene.promises.clear();
  return scene;
}

class ValueFinder {
 public:
  explicit ValueFinder(const Scene& scene)
      : scene_(scene), usage_(scene), bends_(usage_.variables.size()), rivals_(bends_.size()) {
    for (const Phase& phase : scene.phases) {
      for (const ExprId root : {phase.live_speed, phase.live_length})
        for_each_node(scene, root, [&](ExprId id) { note_bends(scene.exprs[id]); });
    }
    for_each_expression(scene, [&](ExprId root, Whereabouts /*where*/) {
      for_each_node(scene, root, [&](ExprId id) { note_rivals(id); });
    });
  }

  bool is_read(VarId id) const { return usage_.variables[id].read; }

  std::vector<Fixed> values_of(VarId id) const {
    const Variable& variable = variable_at(scene_, id);
    if (variable.trigger) return {kOne};
    if (variable.type == Type::boolean) return {0, kOne};
    std::vector<Fixed> values = one_of_each_band(variable, usage_.variables[id].cuts);
    if (!usage_.variables[id].read_exactly) return values;
    std::vector<Fixed> more = bends_[id];
    sort_unique(more);
    if (more.size() < 2) append(more, spread_over(variable));
    append(more, rivals_[id]);
    for (Fixed value : more) {
      if (variable.whole) value = floor_whole(value);
      if (value >= variable.min && value <= variable.max) values.push_back(value);
    }
    sort_unique(values);
    return values;
  }

 private:
  static std::vector<Fixed> one_of_each_band(const Variable& variable, std::vector<Fixed> cuts) {
    std::vector<Fixed> values;
    cuts.push_back(Interval::kBeyond);
    Fixed low = -kMaxFixed;
    for (const Fixed cut : cuts) {
      const Interval band{std::max(low, variable.min), std::min(cut - 1, variable.max)};
      low = cut;
      if (band.low > band.high) continue;
      if (band.contains(variable.start)) {
        values.push_back(variable.start);
      } else if (const Fixed value = round_value_in(band, variable);
                 !variable.whole || is_whole(value)) {
        values.push_back(value);
      }
    }
    return values;
  }

  static std::vector<Fixed> spread_over(const Variable& variable) {
    if (variable.min == -kMaxFixed || variable.max == kMaxFixed) {
      // A range that is open on one side need not lie near 0.
      const Fixed base = std::clamp<Fixed>(0, variable.min, variable.max);
      const Fixed unit = base == variable.max ? -kOne : kOne;
      return {base + unit / 2, base + unit, base + 2 * unit};
    }
    std::vector<Fixed> quarters;
    const Int128 width = variable.max - variable.min;
    for (int i = 0; i <= 4; ++i)
      quarters.push_back(variable.min + static_cast<Fixed>(width * i / 4));
    return quarters;
  }

  /// A blend tree's length is written with a clamp to each pair of thresholds, or with the
  /// distance from each child.
  void note_bends(const Expr& node) {
    const bool limits = node.op == Op::clamp || node.op == Op::min || node.op == Op::max;
    if (!limits && node.op != Op::add && node.op != Op::subtract) return;
    const VarId variable = variable_named(scene_, scene_.exprs[node.a]);
    for (const ExprId operand : {node.b, node.c}) {
      if (variable == kNone || operand == kNone) continue;
      if (const std::optional<Fixed> number = usage_.constant(operand))
        bends_[variable].push_back(node.op == Op::add ? -*number : *number);
    }
  }

  /// In `aim > limit` there is no threshold, but one is likely near where `limit` starts.
  void note_rivals(ExprId id) {
    const Expr& node = scene_.exprs[id];
    if (!is_comparison(node.op) || usage_.constant(node.a) || usage_.constant(node.b)) return;
    for (const auto& [own, other] : {std::pair(node.a, node.b), std::pair(node.b, node.a)}) {
      const VarId variable = variable_named(scene_, scene_.exprs[own]);
      const VarId rival = variable_named(scene_, scene_.exprs[other]);
      if (variable == kNone || rival == kNone) continue;
      const Fixed start = variable_at(scene_, rival).start;
      append(rivals_[variable], std::array{start - kOne, start, start + kOne});
    }
  }

  const Scene& scene_;
  Usage usage_;
  /// By variable: where a `speed` or `length` changes course, and what it is compared with.
  std::vector<std::vector<Fixed>> bends_;
  std::vector<std::vector<Fixed>> rivals_;
};

}  // namespace

std::vector<FreeInput> free_inputs(const Scene& scene, const Scenario& scenario) {
  std::vector<bool> is_free = inputs_of_the_game(scene);
  for (const Setting& setting : scenario.set) is_free[setting.variable] = false;
  for_each_variable_driven(scene, scenario, [&](VarId id) { is_free[id] = false; });
  is_free[kCurrentSpeed] = is_free[kCurrentSpeed] && scene.variables[kCurrentSpeed].used;
  if (!contains(is_free, true)) return {};
  const Scene met = as_met_by(scene, scenario, is_free);
  const ValueFinder finder(met);
  std::vector<FreeInput> inputs;
  for (VarId id = 0; id < std::ssize(is_free); ++id) {
    if (is_free[id] && finder.is_read(id)) inputs.push_back({id, finder.values_of(id)});
  }
  return inputs;
}

bool drives_anything(const Scene& scene, const Scenario& scenario) {
  if (scenario.timeline || !scenario.each_loop.empty()) return true;
  const std::vector<bool> is_input = inputs_of_the_game(scene);
  return std::ranges::any_of(scenario.set,
                             [&](const Setting& setting) { return is_input[setting.variable]; });
}

Fixed round_value_in(Interval wanted, const Variable& variable) {
  const Fixed low = std::max(wanted.low, variable.min);
  const Fixed high = std::min(wanted.high, variable.max);
  for (Fixed unit = kOne; unit > 1; unit /= 10) {
    const Fixed value = variable.start < low ? low + modulo(-low, unit) : high - modulo(high, unit);
    if (value >= low && value <= high) return value;
  }
  return variable.start < low ? low : high;
}

}  // namespace animbus
