#pragma once

#include <cstdint>
#include <memory>
#include <memory_resource>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "base/diagnostic.h"

namespace animbus {

inline constexpr int kMaxYamlNesting = 100;
inline constexpr std::int64_t kMaxAliasNodes = 1'000'000;

struct YamlEntry;

/// A small value that points into its `YamlFile` and its `Source`. An alias is a copy of the node
/// that it names, span and all. Merges (`<<`) are done; duplicate keys are kept.
struct YamlNode {
  enum class Kind : std::uint8_t { null, scalar, list, map };
  enum class Style : std::uint8_t { plain, single_quoted, double_quoted, block, flow };

  /// An empty value has the span of its key.
  Span span;
  const void* data = nullptr;
  std::uint32_t size = 0;
  Kind kind = Kind::null;
  Style style = Style::plain;
  /// It stands within `[...]` or `{...}`.
  bool in_flow = false;
  /// It has a tag, or a lone `!`, with which its span begins.
  bool tagged = false;

  bool is_null() const { return kind == Kind::null; }
  bool is_scalar() const { return kind == Kind::scalar; }
  bool is_list() const { return kind == Kind::list; }
  bool is_map() const { return kind == Kind::map; }

  /// Of a scalar; of a null, as written (`~`, `null` or nothing); otherwise empty.
  std::string_view text() const;
  /// Empty unless a list.
  std::span<const YamlNode> items() const;
  /// In file order; empty unless a map.
  std::span<const YamlEntry> entries() const;
  /// The value of the first entry with this key, else a null without a span. A linear search.
  const YamlNode& operator[](std::string_view key) const;

  /// Where each byte of `text()` stands in the source, and then its end. Empty if the text is a
  /// part of the source as it is.
  std::vector<std::uint32_t> source_offsets() const;
};

struct YamlEntry {
  YamlNode key;
  YamlNode value;
};

struct YamlDocument {
  YamlNode root;
  /// Where it begins: at its `---`, if it has one.
  std::uint32_t offset = 0;
  /// Only from `parse_yaml_past_errors`: it has no root, and its text runs up to `end`.
  std::optional<Diagnostic> error;
  std::uint32_t end = 0;
};

struct YamlFile {
  /// Those before any `error`. Empty ones too.
  std::vector<YamlDocument> documents;
  /// A `syntax` error, at which parsing stopped.
  std::optional<Diagnostic> error;
  std::unique_ptr<std::pmr::monotonic_buffer_resource> memory;
};

/// Parses `text`, which is the text of `source` or a copy of the same length with parts blanked
/// out. The result points into `source` but not into `text`. Throws `Failure` past a limit.
YamlFile parse_yaml(const Source& source, std::string_view text);

inline YamlFile parse_yaml(const Source& source) { return parse_yaml(source, source.text()); }

/// An error spoils only its own document, and parsing goes on at the next `---`.
YamlFile parse_yaml_past_errors(const Source& source);

inline std::string_view YamlNode::text() const {
  if (is_list() || is_map()) return {};
  return {static_cast<const char*>(data), size};
}

inline std::span<const YamlNode> YamlNode::items() const {
  return {static_cast<const YamlNode*>(data), is_list() ? size : 0};
}

inline std::span<const YamlEntry> YamlNode::entries() const {
  return {static_cast<const YamlEntry*>(data), is_map() ? size : 0};
}

}  // namespace animbus
