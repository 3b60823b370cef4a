#pragma once

#include <array>
#include <string_view>

#include "read/scene/reader.h"
#include "read/scene/shapes.h"

namespace animbus::reading {

/// A mapping of the format, sorted by key. Making one reports its unknown, repeated and miscased
/// keys, and opens a scope if it has an `allow`.
class Fields {
 public:
  Fields(Reader& reader, const YamlNode& node, const Shape& shape);

  /// Absent if the key is not given, or not of this shape.
  const YamlNode& operator[](std::string_view key) const;
  /// Null unless the key is written, with a value or without.
  const YamlEntry* entry(std::string_view key) const;
  bool has(std::string_view key) const { return !is_absent((*this)[key]); }
  /// Something in it is reported, which may be why a key is missing.
  bool is_damaged() const { return damaged_; }
  ScopeId scope() const { return scope_; }

 private:
  void open_scope(Reader& reader, const YamlNode& node);
  void report_unknown(Reader& reader, const YamlEntry& entry);

  const Shape* shape_;
  std::array<const YamlEntry*, kMostKeys> entries_{};
  ScopeId scope_;
  bool damaged_ = false;
};

}  // namespace animbus::reading
