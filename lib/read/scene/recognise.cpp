#include "read/scene/recognise.h"

#include <algorithm>
#include <array>
#include <set>

#include "base/text.h"
#include "read/expr/complaints.h"
#include "read/expr/parse.h"
#include "read/scene/overlay.h"
#include "read/scene/reader.h"
#include "read/scene/shapes.h"
#include "read/unity/unity.h"
#include "read/yaml/errors.h"

namespace animbus::reading {
namespace {

constexpr std::array<std::string_view, 3> kCellTables = {"tickets", "stages", "depots"};
/// Keys of cells that other tools' files hardly have at that depth.
constexpr std::array<std::string_view, 4> kTellingKeys = {"roads", "phases", "ignitions",
                                                          "gate_entrance"};
/// Nearly every scene has all of these.
constexpr std::array<std::string_view, 5> kUsualKeys = {"tickets", "stages", "depots", "phases",
                                                        "roads"};

/// A GitLab CI file has `include` and `stages`.
constexpr std::array<std::string_view, 6> kKeysBesideInclude = {
    "scene", "params", "layers", "promises", "measures", "scenarios"};

/// The key that `text` is, or nearly is; else empty.
std::string_view near_key(std::string_view text, std::span<const std::string_view> keys) {
  if (contains(keys, text)) return text;
  const std::string_view key = closest_name(text, keys);
  return text.size() <= key.size() + 2 && key.size() <= text.size() + 2 ? key : "";
}

bool has_a_cell(const YamlNode& table) {
  for (const YamlEntry& cell : table.entries()) {
    for (const YamlEntry& entry : cell.value.entries()) {
      if (same_letters(entry.key.text(), "roads")) return true;
      if (!near_key(entry.key.text(), kTellingKeys).empty() && entry.value.is_map()) return true;
    }
  }
  return false;
}

/// Other tools have `layers` too, and those of maps even have `roads`.
bool has_a_layer(const YamlNode& table) {
  const auto entries = table.entries();
  return std::ranges::any_of(entries,
                             [](const YamlEntry& layer) { return layer.value["phases"].is_map(); });
}

bool has_only_names(const YamlNode& table) {
  const auto entries = table.entries();
  return std::ranges::all_of(entries, [](const YamlEntry& entry) { return entry.value.size == 0; });
}

/// Whether `word` stands somewhere as a key, quoted or not.
bool has_key(std::string_view text, std::string_view word) {
  for (auto at = text.find(word); at != std::string_view::npos; at = text.find(word, at + 1)) {
    const char before = at == 0 ? '\n' : text[at - 1];
    const std::size_t next = text.find_first_not_of("\"' ", at + word.size());
    const bool begins_word = before != '_' && before != '-' && (before < 'a' || before > 'z');
    if (begins_word && next != std::string_view::npos && text[next] == ':') return true;
  }
  return false;
}

/// Results name a scene's tables too, and as JSON Lines they are no YAML.
bool is_saved_result(std::string_view text) {
  constexpr std::size_t kHead = 4096;
  const std::string_view head = trim(text.substr(0, kHead));
  if (same_letters(head.substr(0, 9), "<!doctype")) return true;
  return (head.starts_with('{') || head.starts_with('[')) && has_key(head, "format") &&
         has_key(head, "scenario") && has_key(head, "method");
}

/// Adds those of `kUsualKeys` that stand at any depth, with a value that could be a scene's.
void find_usual_keys(const YamlNode& node, std::set<std::string_view>& found) {
  for (const YamlNode& item : node.items()) find_usual_keys(item, found);
  for (const auto& [key, value] : node.entries()) {
    for (const std::string_view usual : kUsualKeys) {
      if (same_letters(key.text(), usual) && (!value.is_scalar() || usual == "roads"))
        found.insert(usual);
    }
    find_usual_keys(value, found);
  }
}

bool has_signs_of_cells(const YamlNode& root) {
  int signs = 0;
  int foreign_keys = 0;
  bool has_bare_sign = false;
  for (const auto& [key, value] : root.entries()) {
    const std::string_view known = near_key(key.text(), kSceneShape.keys);
    const bool is_table = contains(kCellTables, known);
    if ((is_table && has_a_cell(value)) || (known == "layers" && has_a_layer(value))) return true;
    const bool is_name = known == "scene" && value.is_scalar();
    if (is_table || is_name || known == "endless" || known == "integrity_per_actor") ++signs;
    has_bare_sign |=
        is_name || (is_table && known != "stages" && value.is_map() && has_only_names(value));
    if (known.empty() && key.text() != "description" && key.text() != "allow") ++foreign_keys;
  }
  return (signs >= 2 && foreign_keys < signs) || (has_bare_sign && foreign_keys == 0);
}

/// It may have no more than an `include` and a few values.
bool builds_on_another(const YamlNode& root) {
  const YamlNode& include = field_of(root, "include");
  if (is_absent(include)) return false;
  const auto is_controller = [](const YamlNode& it) {
    return unity::is_controller_name(it.text());
  };
  bool has_own_key = std::ranges::any_of(one_or_more(include), is_controller);
  bool has_foreign_key = false;
  for (const auto& [key, value] : root.entries()) {
    const std::string name = ascii_lower(key.text());
    if (contains(kKeysBesideInclude, name)) return true;
    if (name == "include" || name == "description" || name == "allow") continue;
    const bool is_own = contains(kSceneKeys, name) && (name != "stages" || value.is_map());
    (is_own ? has_own_key : has_foreign_key) = true;
  }
  return has_own_key && !has_foreign_key;
}

}  // namespace

bool looks_like_scene(const YamlNode& root) {
  // One slip can turn a whole scene into a list.
  if (!root.is_map()) return std::ranges::any_of(root.items(), has_signs_of_cells);
  return builds_on_another(root) || parse_boolean(trim(field_of(root, "library").text())) == true ||
         has_signs_of_cells(root);
}

bool looks_like_scene(std::string_view text) {
  // A pointer may stand for a scene, and passing over it would pass a scene unread.
  if (is_lfs_pointer(text)) return true;
  if (is_saved_result(text)) return false;
  const std::string lower = ascii_lower(text);
  const auto count = [&](std::span<const std::string_view> words) {
    return std::ranges::count_if(words,
                                 [&](std::string_view word) { return has_key(lower, word); });
  };
  if (("\n" + lower).find("\nlibrary: true") != std::string::npos) return true;
  if (has_key(lower, "include") && count(kKeysBesideInclude) > 0) return true;
  const auto tables = count(kCellTables);
  if (has_key(lower, "layers") && has_key(lower, "phases") && has_key(lower, "roads")) return true;
  return tables >= 2 || (tables == 1 && (count(kTellingKeys) > 0 || has_key(lower, "scene")));
}

bool looks_like_part_of_scene(const YamlNode& root) {
  const auto is_scene_key = [](const YamlEntry& entry) {
    return entry.key.text() != "description" &&
           !near_key(entry.key.text(), kSceneShape.keys).empty();
  };
  const bool is_indented = root.style == YamlNode::Style::block && root.span.start().column > 1;
  const std::string text = ascii_lower(root.span.text());
  return is_indented || std::ranges::any_of(root.entries(), is_scene_key) ||
         has_key(text, "expect") || std::ranges::any_of(kTellingKeys, [&](std::string_view key) {
           return has_key(text, key);
         });
}

bool looks_like_jumbled_scene(const YamlNode& root) {
  // The schema of scenes has every key.
  if (!root["$schema"].is_null()) return false;
  std::set<std::string_view> found;
  find_usual_keys(root, found);
  return found.size() + 1 >= kUsualKeys.size();
}

bool has_words_of_scene(std::string_view text) {
  if (is_saved_result(text)) return false;
  const std::string lower = ascii_lower(text);
  const auto is_there = [&](std::string_view word) {
    return lower.find(word) != std::string::npos;
  };
  return std::ranges::count_if(kUsualKeys, is_there) + 1 >= std::ssize(kUsualKeys);
}

bool is_wiped(std::string_view bytes) {
  const auto is_filled_with = [&](char filler) {
    const std::string run(std::min<std::size_t>(bytes.size(), 16), filler);
    return bytes.starts_with(run) || bytes.ends_with(run);
  };
  return !bytes.empty() && (is_filled_with('\0') || is_filled_with('\xff'));
}

}  // namespace animbus::reading
