#pragma once

#include <map>
#include <vector>

#include "analysis/counters.h"
#include "engine/policies.h"

namespace animbus {

struct VariableUse {
  /// A decision depends on it, or it was asked for.
  bool in_core = false;
  /// Something that matters reads it.
  bool is_read = false;
  /// Something changes it once a run has started.
  bool is_written = false;
  /// No timeline moves it and no write to it can fault, so where it is dead any value will do.
  bool is_forgettable = false;
  /// It is only ever added to, or only taken from, and no bound is in the way.
  bool only_adds_up = false;
  /// It takes one value for each class of `Relevance::draws`, and not the true one.
  bool holds_classes = false;
  Fold fold;
};

/// What in a program bears on where a run goes and how it ends.
struct Relevance {
  /// By `VarId`.
  std::vector<VariableUse> variables;
  std::vector<VariableUse> actor_variables;
  /// Whether each instruction can change the core, or fault.
  std::vector<bool> instructions;
  /// Whether the cast or an actor variable of the core can change, or differ from run to run.
  bool actors_change = false;
  /// See `Counters::settled_reads`.
  std::map<ExprId, Fixed> settled_reads;
  /// For a wide `uniform` or `randint` whose value is only compared: the first of each class of its
  /// options that decide alike, rising from 0.
  std::map<ExprId, std::vector<std::int64_t>> draws;

  /// Null for a draw that is not among `draws`.
  const std::vector<std::int64_t>* classes_of(Site site) const {
    const auto found = site.kind == Site::Kind::expression ? draws.find(site.id) : draws.end();
    return found != draws.end() ? &found->second : nullptr;
  }
};

struct RelevanceOptions {
  /// Variables whose exact final values are wanted. A promise counts only if its flag is among
  /// them.
  std::vector<VarId> wanted;
  /// Every instruction but the watches' is to run, as it must where draws have to stay in step with
  /// `sim`'s.
  bool every_instruction = false;
  /// The program's `max_loops` and `max_time` count as decisions.
  bool limits_decide = false;
  /// For an open world: the variables that may take any value in their range. With any, the
  /// starting cast is taken to vary too.
  std::vector<VarId> inputs;
  /// Nothing is kept merely because it might pass 10^12.
  bool ignores_overflow = false;
};

/// The one analysis that divides a state into core and meters.
Relevance find_relevance(const Program& program, const RelevanceOptions& options = {});

/// Turns the instructions that do not matter into jumps and drops such moves of the timeline, so
/// that they make no draws. If no watch matters, the program has none afterwards.
void drop_irrelevant_code(Program& program, const Relevance& relevance);

}  // namespace animbus
