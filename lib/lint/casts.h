#pragma once

#include <vector>

#include "analysis/usage.h"
#include "lint/search/script.h"

namespace animbus {

/// How much a scene can tell about its cast.
struct CastSurvey {
  CastSurvey(const Scene& scene, const Usage& usage);

  /// Every start that the scene can tell from the others, or if there are too many, some.
  std::vector<Start> starts(const Scene& scene, const Usage& usage, bool& all) const;

  bool types_matter = false;
  /// One actor's type is compared with another's.
  bool types_compared = false;
  /// No decision depends on who is aboard.
  bool blind = false;
  /// No condition, `requires` or list of clips tells this size from a larger one.
  std::size_t horizon = 1;
  /// Nor can anything else, such as a sum over the actors.
  bool horizon_holds = true;
  /// The types that expressions name.
  std::vector<Symbol> named_types;
};

bool fits(const Cast& cast, const Cell& cell);
/// Whether the cast fits the target of any road from the ticket.
bool can_leave(const Scene& scene, const Cast& cast, CellId ticket);
/// The scenario's own ticket, or all.
std::vector<CellId> tickets_of(const Scene& scene, const Scenario& scenario);

/// Runs that the file asks for, and that share one program.
struct DeclaredRuns {
  /// The part of a scenario that is not just inputs: overrides, joins and leaves. It has no name
  /// if it has none of those.
  Scenario scenario;
  std::vector<Start> starts;
};

/// For the scene's cast and each scenario's, if theirs are the params that it was read with. The
/// first has no overrides, and may have no start.
std::vector<DeclaredRuns> declared_runs(const Scene& scene, const Usage& usage,
                                        const CastSurvey& survey);

}  // namespace animbus
