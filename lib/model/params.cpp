#include "model/params.h"

#include <algorithm>

#include "base/text.h"
#include "model/arithmetic.h"
#include "model/digraph.h"
#include "model/print.h"

namespace animbus {
namespace {

/// Each param is two vertices: its declared value, and the one that counts.
class ParamSolver {
 public:
  ParamSolver(const Scene& scene, std::span<const Setting> settings)
      : scene_(scene), last_(scene.variables.size()), values_(2 * scene.variables.size()) {
    for (const Setting& setting : settings) last_[setting.variable] = &setting;
  }

  std::optional<ParamValues> solve() {
    ParamValues params = present_params(scene_);
    std::vector<Arc> needs;
    for (const auto& entry : params) add_needs(entry.first, needs);
    const Digraph graph(values_.size(), std::move(needs));
    std::vector<Vertex> wanted;
    for (const auto& entry : params) wanted.push_back(counting(entry.first));
    std::vector<Vertex> order = graph.paths_from(wanted).order;
    const Components components = graph.components();
    std::ranges::sort(order, {}, [&](Vertex vertex) { return components.of[vertex]; });
    for (const Vertex vertex : order) {
      const std::optional<Fixed> value = value_at(vertex);
      if (!value || components.cyclic[components.of[vertex]]) return std::nullopt;
      values_[vertex] = *value;
    }
    for (auto& [id, value] : params) value = values_[counting(id)];
    return params;
  }

 private:
  static Vertex declared(VarId id) { return 2 * id; }
  Vertex counting(VarId id) const { return declared(id) + (last_[id] != nullptr ? 1 : 0); }
  Vertex meant_in(Vertex user, VarId id) const {
    return user / 2 == id ? declared(id) : counting(id);
  }

  ExprId formula_at(Vertex vertex) const {
    const VarId id = vertex / 2;
    return vertex == declared(id) ? scene_.variables[id].formula : last_[id]->formula;
  }

  void add_needs(VarId id, std::vector<Arc>& needs) const {
    for (Vertex user = declared(id); user <= counting(id); ++user) {
      for (const VarId needed : params_in(scene_, formula_at(user)))
        needs.push_back({user, meant_in(user, needed)});
    }
  }

  std::optional<Fixed> value_at(Vertex vertex) const {
    const ExprId formula = formula_at(vertex);
    return formula == kNone ? last_[vertex / 2]->value : evaluate(vertex, formula);
  }

  std::optional<Fixed> evaluate(Vertex user, ExprId expr) const {
    if (expr == kNone) return 0;
    const Expr& node = scene_.exprs[expr];
    if (node.written != kNone) return evaluate(user, node.written);
    if (node.op == Op::constant) return node.value;
    if (node.op == Op::variable && scene_.variables[node.value].is_param)
      return values_[meant_in(user, static_cast<VarId>(node.value))];
    const auto a = evaluate(user, node.a);
    if (a && is_settled_by_left(node.op, *a)) return a;
    const auto b = evaluate(user, node.b);
    const auto c = evaluate(user, node.c);
    return a && b && c ? apply_to_constants(node.op, *a, *b, *c) : std::nullopt;
  }

  const Scene& scene_;
  std::vector<const Setting*> last_;
  std::vector<Fixed> values_;
};

}  // namespace

ParamValues present_params(const Scene& scene) {
  ParamValues values;
  for (VarId id = kBuiltinCount; id < std::ssize(scene.variables); ++id) {
    if (scene.variables[id].is_param) values.emplace_back(id, scene.variables[id].start);
  }
  return values;
}

std::optional<ParamValues> params_under(const Scene& scene, std::span<const Setting> settings) {
  if (std::ranges::none_of(scene.variables, &Variable::is_param)) return ParamValues();
  return ParamSolver(scene, settings).solve();
}

std::vector<VarId> params_in(const Scene& scene, ExprId expr) {
  std::vector<VarId> found;
  for (std::vector<ExprId> pending = {expr}; !pending.empty();) {
    const ExprId id = pending.back();
    pending.pop_back();
    if (id == kNone) continue;
    const Expr& node = scene.exprs[id];
    if (node.op == Op::variable && scene.variables[node.value].is_param)
      add_once(found, static_cast<VarId>(node.value));
    append(pending, std::array{node.c, node.b, node.a, node.written});
  }
  return found;
}

void show_final_values(std::vector<Setting>& settings, const ParamValues& values) {
  for (Setting& setting : settings) {
    const auto param = std::ranges::find(values, setting.variable, &ParamValues::value_type::first);
    if (param != values.end()) setting.value = param->second;
  }
}

std::string changed_params_text(const Scene& scene, const ParamValues& values) {
  std::vector<std::string> changed;
  for (const auto& [id, value] : values) {
    if (value != scene.variables[id].start) changed.push_back(setting_text(scene, {id, value}));
  }
  return join(changed, ", ");
}

}  // namespace animbus
