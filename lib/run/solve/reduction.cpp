#include "run/solve/reduction.h"

#include <algorithm>

#include "analysis/bounds.h"
#include "model/walk.h"
#include "run/figures/study.h"

namespace animbus::exact {
namespace {

bool is_worth_pooling(const Program& program, const Bounds& bounds, Group group) {
  constexpr int kFewChances = 4;
  int chances = 0;
  Int128 weights = 0;
  for (const Candidate& one : std::span(program.candidates).subspan(group.begin, group.size())) {
    chances += bounds.of(one.chance).low < kOne ? 1 : 0;
    weights += size_of(bounds.of(one.weight));
  }
  // Whether the weights overflow would hang on which roads are open.
  return chances > kFewChances && weights <= kMaxFixed;
}

}  // namespace

Program without_guards(Program program) {
  Limits& limits = program.limits;
  if (!program.scenario->max_loops) limits.max_loops = kNever;
  limits.max_roads = limits.max_instant_moves = limits.max_instant_steps = kNever;
  return program;
}

Reduction::Reduction(Program whole, const Keeping& keeping, bool limits_decide)
    : program(std::move(whole)),
      core(find_relevance(program, {.wanted = keeping.wanted,
                                    .limits_decide = limits_decide,
                                    .ignores_overflow = keeping.ignores_overflow})),
      probe(keeping.probe) {
  const Bounds bounds(program, {}, keeping.ignores_overflow);
  pools_chances.resize(program.candidates.size());
  for (const Group group : program.groups)
    pools_chances[group.begin] = is_worth_pooling(program, bounds, group);
  drop_irrelevant_code(program, core);
  for (const VarId variable : reported_variables(*program.scene)) {
    VariableUse& use = core.variables[variable];
    if (!use.is_written && !(variable == kIntegrity && core.actors_change)) {
      constant.push_back(variable);
      use.in_core = false;
    }
    if (use.in_core && use.only_adds_up) {
      tallies.push_back(variable);
      use.in_core = use.is_read;
    }
    if (use.in_core) tracked.push_back(variable);
  }
  for (const VarId variable : keeping.wanted) {
    if (variable_at(*program.scene, variable).is_of_promise) tracked.push_back(variable);
  }
  core.variables[kRcActive].in_core = false;
  core.variables[kInterrupted].in_core = core.variables[kInterrupted].is_written;
  liveness_.emplace(program, core, keeping.forgets_wanted ? std::vector<VarId>() : keeping.wanted,
                    false);
  packer_.emplace(program, core);
}

}  // namespace animbus::exact
