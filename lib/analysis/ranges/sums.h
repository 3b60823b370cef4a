#pragma once

#include <functional>
#include <vector>

#include "analysis/usage.h"

// Sums of variables, such as `time - last_shot` or `home - away`. Bounds on one say how its
// variables relate.

namespace animbus {

struct Term {
  VarId variable = kNone;
  /// A plain count, so that nothing is rounded.
  std::int64_t factor = 0;

  bool operator==(const Term&) const = default;
};

/// In order of variable, with no factor of 0.
using Terms = std::vector<Term>;

void add_term(Terms& terms, Term more);

/// Adds `factor` times an expression to `terms`. Each part of it that is no whole multiple of a
/// variable that only the scene changes goes to `other`, with its factor.
void add_expression(const Scene& scene, const Usage& usage, ExprId expr, std::int64_t factor,
                    Terms& terms, const std::function<void(ExprId, std::int64_t)>& other);

/// The sums of two or more variables that a scene compares or keeps level, and the remainders that
/// it takes.
struct Sums {
  struct Sum {
    /// The first factor is positive.
    Terms terms;
    /// If above 0, only its remainder by this is followed.
    Fixed modulus = 0;
    /// As `VariableRole::cuts`.
    std::vector<Fixed> cuts;
  };

  /// An expression, or for a comparison its left side less its right, is `sign * sum + offset`;
  /// for a `%`, the remainder of that.
  struct Use {
    std::int32_t sum = kNone;
    std::int32_t sign = 1;
    Fixed offset = 0;
  };

  /// None.
  Sums() = default;
  Sums(const Scene& scene, const Usage& usage);

  Use use_at(ExprId expr) const { return uses.empty() ? Use() : uses[expr]; }

  std::vector<Sum> all;
  /// By expression.
  std::vector<Use> uses;
};

}  // namespace animbus
