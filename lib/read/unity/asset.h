#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "read/yaml/tree.h"

// Unity's text format: a stream of objects, each headed `--- !u!CLASS &ID`, that name each other.

namespace animbus::unity {

enum class ClassId : std::int64_t {
  game_object = 1,
  clip = 74,
  controller = 91,
  animator = 95,
  behaviour = 114,
  blend_tree = 206,
  override_controller = 221,
  playable_director = 320,
  prefab_instance = 1001,
  state_transition = 1101,
  state = 1102,
  state_machine = 1107,
  /// From an Entry or from a sub-state machine: it has conditions but no timing.
  plain_transition = 1109,
};

/// Thrown for a file that cannot be read as a controller.
struct Refusal {
  Diagnostic error;
  /// What the error points into, if nothing else keeps it alive.
  std::shared_ptr<const Source> source;
};

struct ObjectText {
  ClassId type = ClassId::clip;
  std::int64_t id = 0;
  /// From its header up to the next.
  std::string_view text;
};

/// True for the header of Unity's binary format.
bool is_binary(std::string_view bytes);

/// Finds the objects without parsing them.
std::vector<ObjectText> split_objects(std::string_view text);

/// The value of a YAML scalar that is written on one line; empty if it is none.
std::string scalar_value(std::string_view written);

struct Object : ObjectText {
  Span header;
  /// The name of its class, as written.
  std::string_view class_name;
  YamlNode fields;
};

/// `{fileID: ID, guid: GUID}`.
struct Reference {
  /// Empty within the same file.
  std::string guid;
  /// 0 for "none".
  std::int64_t id = 0;

  bool operator==(const Reference& other) const = default;
  bool operator<(const Reference& other) const {
    return id != other.id ? id < other.id : guid < other.guid;
  }
};

class Asset {
 public:
  /// Throws `Refusal`, or `Failure` past a limit.
  Asset(const std::string& name, std::string_view bytes);

  const std::shared_ptr<const Source>& source() const { return source_; }
  const std::vector<Object>& objects() const { return objects_; }
  /// These give null if there is no such object in this file.
  const Object* find(std::int64_t id) const;
  const Object* find(const YamlNode& reference, ClassId type) const;
  const Object* first(ClassId type) const;

  /// Refuses the file as a whole.
  [[noreturn]] void refuse(std::string message, std::string help) const;

 private:
  std::shared_ptr<const Source> source_;
  YamlFile yaml_;
  std::vector<Object> objects_;
  std::unordered_map<std::int64_t, std::size_t> by_id_;
};

// Fields. Older versions of Unity lack some; one that is there but malformed throws `Refusal`.

Reference reference_in(const YamlNode& field);
/// 0 if it leads to another file, whose ids mean nothing in this one.
std::int64_t local_id_in(const YamlNode& field);
/// May be infinite or NaN.
double number_in(const YamlNode& field, double otherwise = 0);
/// For a number that stands for nothing in the field `key`. `place` is used if that is absent.
[[noreturn]] void refuse_code(const YamlNode& field, std::string_view key, Span place);
inline bool flag_in(const YamlNode& field) { return number_in(field) != 0; }
/// An absent field has no place of its own.
inline Span span_or(const YamlNode& field, Span otherwise) {
  return field.span.source != nullptr ? field.span : otherwise;
}

}  // namespace animbus::unity
