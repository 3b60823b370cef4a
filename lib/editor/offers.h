#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "editor/mentions.h"

namespace animbus::editor {

/// The protocol's `CompletionItemKind`, which picks an icon.
enum class ItemKind { function = 3, variable = 6, place = 7, key = 10, keyword = 14, file = 17 };

struct Offer {
  std::string label;
  ItemKind kind = ItemKind::keyword;
  std::string detail;
  std::string meaning;
  /// What is written, if not the label.
  std::string text;
};

struct Offers {
  std::vector<Offer> all;
  /// The part of the name that stands before the cursor.
  std::string_view begun;
  /// And after it, where it is plain how far the name goes.
  std::string_view rest;
  /// A quote, dot or slash before the cursor begins a name, and is not the end of something.
  bool follows_its_sign = false;
};

/// What could be typed at the `kCursorMark` in a key or a scalar. `may_be_key` is for a scalar that
/// lacks only its colon to be one.
Offers offers_at(const Spot& spot, const std::vector<const SceneNames*>& scenes, bool may_be_key);

}  // namespace animbus::editor
