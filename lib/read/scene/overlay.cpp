#include "read/scene/overlay.h"

#include <algorithm>
#include <array>
#include <memory>
#include <unordered_map>

#include "base/text.h"
#include "read/scene/reader.h"

namespace animbus::reading {
namespace {

/// How the versions of a value become one.
enum class Merge : std::uint8_t {
  replace,
  append,
  own_only,
  // By name.
  names,
  cells,
  phases,
  scenarios,
  // Key by key.
  scene,
  cell,
  phase,
  scenario,
};

struct KeyMerge {
  Merge within;
  /// Empty for every name of a table.
  std::string_view key;
  Merge merge;
};

/// All else is replaced.
constexpr std::array<KeyMerge, 23> kMerges = {{
    {Merge::scene, "scene", Merge::own_only},
    {Merge::scene, "library", Merge::own_only},
    {Merge::scene, "include", Merge::own_only},
    {Merge::scene, "description", Merge::own_only},
    {Merge::scene, "params", Merge::names},
    {Merge::scene, "vars", Merge::names},
    {Merge::scene, "actor_vars", Merge::names},
    {Merge::scene, "clips", Merge::names},
    {Merge::scene, "promises", Merge::names},
    {Merge::scene, "measures", Merge::names},
    {Merge::scene, "tickets", Merge::cells},
    {Merge::scene, "stages", Merge::cells},
    {Merge::scene, "depots", Merge::cells},
    {Merge::scene, "layers", Merge::cells},
    {Merge::scene, "scenarios", Merge::scenarios},
    {Merge::scene, "always", Merge::append},
    {Merge::cells, "", Merge::cell},
    {Merge::cell, "phases", Merge::phases},
    {Merge::phases, "", Merge::phase},
    {Merge::scenarios, "", Merge::scenario},
    {Merge::scenario, "set", Merge::names},
    {Merge::scenario, "overrides", Merge::names},
    {Merge::scenario, "expect", Merge::append},
}};

Merge merge_of(Merge within, std::string_view key) {
  for (const KeyMerge& one : kMerges) {
    if (one.within == within && (one.key.empty() || same_letters(key, one.key))) return one.merge;
  }
  return Merge::replace;
}

template <class Part>
YamlNode node_of(YamlNode::Kind kind, std::span<const Part> parts, Span span,
                 std::pmr::memory_resource& memory) {
  Part* copy = std::pmr::polymorphic_allocator<Part>(&memory).allocate(parts.size());
  std::uninitialized_copy(parts.begin(), parts.end(), copy);
  return {.span = span,
          .data = copy,
          .size = static_cast<std::uint32_t>(parts.size()),
          .kind = kind,
          .style = YamlNode::Style::block};
}

class Overlay {
 public:
  explicit Overlay(std::pmr::memory_resource& memory) : memory_(memory) {}

  YamlNode merge_maps(std::span<const YamlNode* const> maps, Merge within) {
    struct Versions {
      std::vector<const YamlEntry*> entries;
      const YamlNode* last_in = nullptr;
    };
    std::vector<Versions> all;
    std::unordered_map<std::string, std::size_t> places;
    for (const YamlNode* map : maps) {
      for (const YamlEntry& entry : map->entries()) {
        const std::string_view key = entry.key.text();
        if (map != maps.back() && merge_of(within, key) == Merge::own_only) continue;
        const std::string name = within >= Merge::scene ? ascii_lower(key) : composed(key);
        std::size_t place = places.try_emplace(name, all.size()).first->second;
        if (place < all.size() && all[place].last_in == map) place = all.size();
        Versions& versions = place < all.size() ? all[place] : all.emplace_back();
        versions.entries.push_back(&entry);
        versions.last_in = map;
      }
    }
    const std::vector<YamlEntry> merged = transformed(all, [&](const Versions& versions) {
      return merge_entries(versions.entries, merge_of(within, versions.entries[0]->key.text()));
    });
    return map_of(merged, maps.back()->span, memory_);
  }

 private:
  /// A thing that is merged keeps the place where it is first defined.
  YamlEntry merge_entries(std::span<const YamlEntry* const> versions, Merge how) {
    const YamlEntry* last = versions.front();
    std::vector<const YamlNode*> given;
    for (const YamlEntry* version : versions) {
      if (is_absent(version->value) || version->value.size == 0) continue;
      last = version;
      given.push_back(&version->value);
    }
    const YamlNode& key = versions.front()->key;
    if (how == Merge::replace) return *last;
    if (given.size() < 2) return {key, last->value};
    if (how == Merge::append) return {key, joined_lists(given)};
    const auto odd = std::ranges::find_if_not(given, &YamlNode::is_map);
    return {key, odd != given.end() ? **odd : merge_maps(given, how)};
  }

  YamlNode joined_lists(std::span<const YamlNode* const> lists) {
    std::vector<YamlNode> items;
    for (const YamlNode* list : lists) append(items, one_or_more(*list));
    return node_of<YamlNode>(YamlNode::Kind::list, items, lists.back()->span, memory_);
  }

  std::pmr::memory_resource& memory_;
};

}  // namespace

const YamlNode& field_of(const YamlNode& map, std::string_view key) {
  static const YamlNode kNothing;
  for (const YamlEntry& entry : map.entries()) {
    if (same_letters(entry.key.text(), key)) return entry.value;
  }
  return kNothing;
}

std::span<const YamlNode> one_or_more(const YamlNode& node) {
  return node.is_list() || is_absent(node) ? node.items() : std::span(&node, 1);
}

YamlNode map_of(std::span<const YamlEntry> entries, Span span, std::pmr::memory_resource& memory) {
  return node_of(YamlNode::Kind::map, entries, span, memory);
}

YamlNode overlay_scenes(std::span<const YamlNode* const> scenes,
                        std::pmr::memory_resource& memory) {
  return Overlay(memory).merge_maps(scenes, Merge::scene);
}

}  // namespace animbus::reading
