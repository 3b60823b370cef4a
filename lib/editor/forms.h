#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace animbus::editor {

/// How a scalar is read.
enum class Role : std::uint8_t {
  text,
  /// An expression that can name only params.
  constant,
  expression,
  effect,
  check,
  /// A clip, or else a constant.
  playback,
  /// A phase of the stage at hand, or else a cell.
  target,
  phase,
  /// A stage or a depot.
  destination,
  ticket,
  variable,
  clip,
  actor_type,
  /// What a clip's action moves.
  pose,
  file,
  rule,
};

/// What may stand at one place of a scene, as the schema says.
struct Form {
  std::string description;
  /// Of a scalar, as far as the schema tells.
  Role role = Role::text;
  /// The words of the format that it may be.
  std::vector<std::string> words;
  /// If it may be a mapping with fixed keys: what the schema calls that, and the keys.
  std::string shape;
  std::vector<std::pair<std::string, const Form*>> keys;
  /// If it may be a table of names: the form of their values.
  const Form* entry = nullptr;
  /// If it may be a list.
  const Form* item = nullptr;

  /// In any letter case. Null if it has no such key.
  const Form* of_key(std::string_view key) const;
};

const Form& scene_form();

/// A built-in name or function, as the manual explains it.
struct Term {
  std::string word;
  /// `clamp(x, lo, hi)`.
  std::string usage;
  std::string meaning;

  bool is_function() const { return usage.ends_with(')'); }
};

const std::vector<Term>& built_in_terms();
/// Null if there is none.
const Term* find_term(std::string_view word, bool is_function);

}  // namespace animbus::editor
