#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "editor/forms.h"
#include "read/yaml/tree.h"

// A scene file as it is written, whatever is wrong with it. The scene's reader would not do: it
// passes over what follows an error, what another file replaces and what a library has to spare.

namespace animbus::editor {

/// What a key of a table declares.
enum class Thing : std::uint8_t {
  ticket,
  stage,
  depot,
  layer,
  phase,
  param,
  variable,
  trigger,
  actor_variable,
  clip,
  promise,
  measure,
  scenario,
};

std::string_view noun_of(Thing thing);

/// A key or a scalar.
struct Spot {
  const YamlNode* node = nullptr;
  /// Of a key of the format, that of its mapping. Of any other, that of its value, or its own.
  const Form* form = nullptr;
  Role role = Role::text;
  std::optional<Thing> declares;
  /// Set for a key.
  const YamlNode* value = nullptr;
  /// Set for a key of the format, known or not.
  const YamlNode* mapping = nullptr;
  /// Set for a road's target, and for its key `to`.
  const YamlNode* road = nullptr;
  /// The name of the stage or layer that it stands in, or null.
  const YamlNode* stage = nullptr;
  /// The innermost key that it stands under and that declares something or is one of the scene's,
  /// as an index among the spots; or -1.
  std::int32_t parent = -1;
};

/// One document of a file.
struct Part {
  const Source* source = nullptr;
  const YamlNode* root = nullptr;
  /// It reaches up to the next.
  std::uint32_t begin = 0;
  /// In the order of the text.
  std::vector<Spot> spots;

  const std::string& path() const { return source->name(); }
  bool is_library() const;
  /// Null if the cursor touches none.
  const Spot* spot_at(std::uint32_t offset) const;
};

class SceneFile {
 public:
  /// Lines that YAML cannot parse are left out. Throws `Failure` past a limit.
  SceneFile(const std::string& path, std::string_view bytes);

  const Source& source() const { return *source_; }
  const std::vector<Part>& parts() const { return parts_; }
  /// Null if it has none.
  const Part* part_at(std::uint32_t offset) const;
  /// The first place at which it is no YAML, if there is one.
  const std::optional<Span>& flaw() const { return flaw_; }

 private:
  std::shared_ptr<const Source> source_;
  YamlFile tree_;
  std::vector<Part> parts_;
  std::optional<Span> flaw_;
};

inline bool touches(const Span& span, std::uint32_t offset) {
  return span.begin <= offset && offset <= span.end;
}

}  // namespace animbus::editor
