#pragma once

#include <cstdint>
#include <functional>
#include <set>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "read/unity/controller.h"

// What a scene, a prefab or another file of Unity's text format names. Such files come to
// gigabytes, so they are read line by line, and not parsed.

namespace animbus::unity {

/// Stands for a name or a GUID.
using Digest = std::uint64_t;
inline Digest digest_of(std::string_view text) { return std::hash<std::string_view>()(text); }

/// Drops repeats, too.
void sort_digests(std::vector<Digest>& digests);

/// A value that a finding may point at.
struct WrittenValue {
  std::string text;
  /// In its file.
  std::uint64_t offset = 0;
};

/// What a serialised field holds, or an event hands to an Animator.
struct FieldValue {
  std::string text;
  /// For the argument of an event: the Animator's method.
  std::string field;
  bool is_argument = false;
  /// It is in an object that a field holds.
  bool is_nested = false;
  /// The GUID of its script; 0 where a prefab's value is overridden.
  Digest script = 0;
};

/// Each once, however many files have it.
using FieldValues = std::unordered_map<Digest, FieldValue>;

/// Of all the controllers in a file, with those objects that no layer leads to.
struct ControllerNames {
  std::vector<std::pair<std::string, Parameter::Kind>> parameters;
  /// States and state machines, which can be played.
  std::vector<std::string> states;
  /// Layers and tags.
  std::vector<std::string> others;
  /// The parameters that conditions and blend trees read.
  std::vector<Digest> read;
};

struct Serialised {
  /// It is binary, a Git LFS pointer, or could not be opened.
  bool is_unreadable = false;
  bool is_pointer = false;
  bool has_controller = false;
  bool has_vrchat_parameters = false;
  /// These three are sorted. The strings are those of scripts' fields and of animation events.
  std::vector<Digest> strings;
  std::vector<Digest> object_names;
  std::vector<Digest> references;
  /// The key of each among the `FieldValues`, and the offset at which it first stands.
  std::vector<std::pair<Digest, std::uint64_t>> values;
  /// The GUIDs of its Animators' controllers.
  std::vector<WrittenValue> animators;
  ControllerNames names;
};

using FieldNames = std::set<std::string, std::less<>>;

/// Adds to `values` those of the fields that are `wanted`.
Serialised scan_serialised(const std::string& path, const FieldNames& wanted, FieldValues& values);

/// For JSON and scripting languages: whatever stands in quotes.
Serialised scan_quoted(const std::string& path);

/// Adds it as a name, and as the path of a state.
void add_name(std::string_view text, std::vector<Digest>& names);

}  // namespace animbus::unity
