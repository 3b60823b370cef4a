#pragma once

#include <string>

#include "model/scene.h"

namespace animbus {

/// Adds to a scene, and keeps its parts linked. Every reader fills one. Cells come in the order of
/// `Scene::cells`, and the phases of a stage one after another.
class SceneBuilder {
 public:
  explicit SceneBuilder(Scene& scene) : scene_(scene) {}

  VarId add(Variable variable);
  VarId add_for_actors(Variable variable);
  ClipId add(Clip clip);
  CellId add(Cell cell);
  PhaseId add(Phase phase);
  /// Joins the end of the list that it starts in.
  RoadId add(Road road);

  /// Makes it an expression of the scene.
  ExprId add(const Measure& measure);
  ExprId constant(Type type, Fixed value, Span span = {});
  /// Marks the variable as used.
  ExprId variable(VarId id, Span span = {});
  /// For an operator that gives a boolean.
  ExprId condition(Op op, ExprId a, ExprId b = kNone);
  ExprId compare(VarId id, Op op, Fixed value, Span span = {});

  /// Gives a scene without a cast the usual one.
  void settle_cast();
  /// With the scene's cast, and nothing else.
  Scenario plain_scenario(std::string name, Span span) const;

 private:
  Scene& scene_;
};

}  // namespace animbus
