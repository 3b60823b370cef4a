#pragma once

#include <functional>
#include <vector>

#include "model/scene.h"

// Ways through the parts of a scene. Lint numbers all variables in one row: the bus's, then the
// actors'.

namespace animbus {

inline bool is_comparison(Op op) { return op >= Op::less && op <= Op::not_equal; }

/// The variable that an expression names, or `kNone`.
VarId variable_named(const Scene& scene, const Expr& expr);
const Variable& variable_at(const Scene& scene, VarId id);

/// Visits `expr` and all its operands; nothing for `kNone`.
void for_each_node(const Scene& scene, ExprId expr, const std::function<void(ExprId)>& visit);
/// Visits nested effects too.
void for_each_effect(const Effects& effects, const std::function<void(const Effect&)>& visit);
/// Visits the action itself too.
void for_each_action(const Action& action, const std::function<void(const Action&)>& visit);
/// Visits the effects of the scene itself and of its promises, not of its scenarios.
void for_each_effect(const Scene& scene, const std::function<void(const Effect&)>& visit);

/// Where an expression is evaluated: in one phase, anywhere in one cell, or with `kNone` anywhere.
struct Whereabouts {
  CellId cell = kNone;
  PhaseId phase = kNone;
};
/// Visits each list of effects of the scene itself, but not those nested in them.
void for_each_list(const Scene& scene,
                   const std::function<void(const Effects&, Whereabouts)>& visit);
/// Visits each whole expression that the scene itself evaluates; an effect's target is not one.
void for_each_expression(const Scene& scene, const std::function<void(ExprId, Whereabouts)>& visit);

bool depends_on_cast(const Scene& scene, ExprId expr);
/// Without a fault: it writes `integrity` or `interrupted`, or changes the cast.
bool can_end_a_run(const Scene& scene, const Effect& effect);

/// By `ExprId`: whether it is part of a condition that only a promise tests.
std::vector<bool> nodes_of_promises(const Scene& scene);

/// The parts of a `when` that must all hold, with each written `and` taken apart.
Conditions conjuncts(const Scene& scene, const Conditions& when);
/// Each once, in order of appearance.
std::vector<VarId> variables_in(const Scene& scene, const Conditions& conditions);
/// The conjuncts of `when` that are not written just so in `known`.
Conditions conjuncts_beyond(const Scene& scene, const Conditions& when, const Conditions& known);

}  // namespace animbus
