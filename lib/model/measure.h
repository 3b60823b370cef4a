#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include "model/expr.h"

namespace animbus {

/// What an author wants to know of the runs: a condition or a number. It only watches.
struct Measure {
  std::string name;
  /// A pool of its own, whose last node is the whole. It is no part of `Scene::exprs`, so no
  /// analysis sees it, or pays for it.
  std::vector<Expr> nodes;
  /// As it would load again.
  std::string text;
  Span span;
  ScopeId scope = kSceneScope;

  Type type() const { return nodes.back().type; }
  bool is_condition() const { return type() == Type::boolean; }
  bool reads(VarId variable) const {
    return std::ranges::any_of(
        nodes, [&](const Expr& node) { return node.op == Op::variable && node.value == variable; });
  }
};

/// A node as it is once its pool has been put after so many others.
inline Expr moved_by(Expr node, ExprId count) {
  for (ExprId* operand : {&node.a, &node.b, &node.c}) {
    if (*operand != kNone) *operand += count;
  }
  return node;
}

}  // namespace animbus
