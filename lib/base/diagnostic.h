#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/source.h"

namespace animbus {

/// An index into `Scene::scopes`: the mapping that something stands in, for `allow`.
using ScopeId = std::int32_t;
inline constexpr ScopeId kSceneScope = 0;

enum class Severity { error, warning };

/// A further line of explanation, such as a step of a witness. Its span may be empty.
struct Note {
  std::string message;
  Span span;
};

/// How `lint --fix` mends a finding. It does so only where there is nothing to guess.
enum class Fix : std::uint8_t {
  none,
  edit,
  /// Tabs become spaces, in the whole file.
  spaces,
  /// The value at its span is taken out of its list or mapping.
  removal,
};

/// One finding about a file. Its texts hold users' names as they are; reports escape them.
struct Diagnostic {
  std::string rule;
  Severity severity = Severity::error;
  Span span;
  std::string message;
  /// How to mend it.
  std::string help;
  /// The mend, where that is known. It stays within one line.
  std::optional<Edit> edit;
  Fix fix = Fix::none;
  std::vector<Note> notes;
  ScopeId scope = kSceneScope;
  /// If `help` does no more than suggest the mend: what to say should that prove wrong.
  std::string help_without_mend;
  /// Ranks the findings of one rule at one place, such as by the length of a wait.
  std::int64_t gravity = 0;
  /// It is true, but seldom worth mending, so it is shown only if its rule is enabled by name.
  bool is_minor = false;
  /// It is minor, too, if another finding begins here.
  Span yields_to;

  void mend_for_certain(std::optional<Edit> by) {
    edit = std::move(by);
    fix = Fix::edit;
  }
  bool can_be_fixed() const { return fix == Fix::edit ? edit.has_value() : fix != Fix::none; }
  /// The line of the `edit` as it should read, or nothing.
  std::string mended_line() const { return edit ? edit->line() : ""; }
};

}  // namespace animbus
