#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "model/fields.h"

namespace animbus {

/// A part of a scene, as text that does not depend on where or how it was written.
struct OutlinePart {
  /// `road`, and what its author calls that: `transition`.
  std::string_view kind;
  std::string_view noun;
  std::string key;
  FieldList fields;
  /// Empty if it may be spread over several files.
  Span span;

  /// The keys of the cell and the phase that hold it.
  std::string cell;
  std::string phase;
  /// It is the same part as one of its kind and `list` on the other side with which it shares one
  /// of these, the first being the surest.
  std::vector<std::string> identities;
  std::string list;
  /// Its order matters among those of its list that have one of these in common with it.
  std::vector<std::string> ties;
  /// What stands for it in its list.
  std::string label;
  /// What to say of it, if it is new or gone, beside its fields.
  std::string contents;
};

using Outline = std::vector<OutlinePart>;

/// All that can matter to a run or a result, but for the scenarios.
Outline outline_of(const Scene& scene);
/// The scenario, and each of its checks.
Outline outline_of(const Scene& scene, const Scenario& scenario);

}  // namespace animbus
