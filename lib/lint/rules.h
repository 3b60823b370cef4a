#pragma once

#include <span>
#include <string>
#include <string_view>

#include "base/diagnostic.h"

namespace animbus {

struct Rule {
  std::string_view name;
  /// In a Unity controller, findings about reachability are warnings whatever this says.
  Severity severity = Severity::error;
  /// Runs only with `--enable`.
  bool off_by_default = false;
  /// False if `allow` and `--ignore` have no effect on it.
  bool can_be_silenced = true;
  /// False if the examples are excerpts of a Unity controller, not whole scene files.
  bool examples_are_scenes = true;
};

/// In the order in which the docs list them.
std::span<const Rule* const> all_rules();

/// Null if there is no such rule.
const Rule* find_rule(std::string_view name);

/// Throws `Failure` if there is none, with `place` before the message if that is given.
const Rule& rule_named(std::string_view name, const std::string& place = "");

/// What to say of a name that no rule has.
std::string guess_at_rule(std::string_view name);

}  // namespace animbus
