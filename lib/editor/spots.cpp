#include "editor/spots.h"

#include <algorithm>
#include <array>

#include "base/text.h"
#include "read/expr/parse.h"
#include "read/scene/overlay.h"
#include "read/yaml/decode.h"

namespace animbus::editor {
namespace {

/// What the schema does not tell of a key's value.
struct KeyUse {
  /// Empty for any.
  std::string_view shape;
  std::string_view key;
  /// Of its scalars.
  std::optional<Role> values;
  /// If it is a table: what its keys declare, or else name.
  std::optional<Thing> declares;
  Role keys = Role::text;
};

constexpr std::array<KeyUse, 28> kKeyUses = {{
    {"scene", "tickets", {}, Thing::ticket},
    {"scene", "stages", {}, Thing::stage},
    {"scene", "depots", {}, Thing::depot},
    {"scene", "layers", {}, Thing::layer},
    {"", "phases", {}, Thing::phase},
    {"scene", "params", {}, Thing::param},
    {"scene", "vars", {}, Thing::variable},
    {"scene", "actor_vars", {}, Thing::actor_variable},
    {"scene", "clips", {}, Thing::clip},
    {"scene", "promises", {}, Thing::promise},
    {"scene", "measures", {}, Thing::measure},
    {"scene", "scenarios", {}, Thing::scenario},
    {"scene", "include", Role::file},
    {"scene", "remote", Role::variable},
    {"scene", "from_any", Role::destination},
    {"", "from_any", Role::phase},
    {"phase", "roads", Role::target},
    {"", "roads", Role::destination},
    {"", "ignitions", Role::phase},
    {"", "actors", Role::actor_type},
    {"", "requires", Role::actor_type},
    {"", "allow", Role::rule},
    {"scenario", "ticket", Role::ticket},
    {"scenario", "overrides", Role::clip, {}, Role::clip},
    {"scenario", "set", {}, {}, Role::variable},
    {"action", "to", {}, {}, Role::variable},
    {"action", "by", {}, {}, Role::variable},
    {"action", "repeat", Role::constant},
}};

class SpotFinder {
 public:
  explicit SpotFinder(Part& part) : spots_(part.spots) { walk(*part.root, scene_form(), {}); }

 private:
  struct Context {
    KeyUse use;
    const YamlNode* stage = nullptr;
    const YamlNode* road = nullptr;
    std::int32_t parent = -1;
    /// Its actions move a pose, not variables.
    bool is_in_clip = false;
  };

  void walk(const YamlNode& node, const Form& form, const Context& around) {
    for (const YamlNode& item : node.items())
      walk(item, form.item != nullptr ? *form.item : form, around);
    for (const YamlEntry& entry : node.entries()) {
      if (form.entry != nullptr) {
        add_name(entry, *form.entry, around);
      } else if (!form.keys.empty()) {
        add_key(entry, node, form, around);
      }
    }
    if (!node.is_scalar()) return;
    spots_.push_back({.node = &node,
                      .form = &form,
                      .role = around.use.values.value_or(form.role),
                      .road = form.shape == "road" ? &node : around.road,
                      .stage = around.stage,
                      .parent = around.parent});
  }

  void add_name(const YamlEntry& entry, const Form& form, Context around) {
    std::optional<Thing> thing = around.use.declares;
    if (thing == Thing::variable && same_letters(entry.value.text(), "trigger"))
      thing = Thing::trigger;
    spots_.push_back({.node = &entry.key,
                      .form = &form,
                      .role = around.is_in_clip ? Role::pose : around.use.keys,
                      .declares = thing,
                      .value = &entry.value,
                      .stage = around.stage,
                      .parent = around.parent});
    if (thing) around.parent = last_spot();
    if (thing == Thing::stage || thing == Thing::layer) around.stage = &entry.key;
    around.is_in_clip |= thing == Thing::clip;
    around.use = {.values = around.use.values};
    walk(entry.value, form, around);
  }

  void add_key(const YamlEntry& entry, const YamlNode& mapping, const Form& form, Context around) {
    const std::string_view key = entry.key.text();
    const bool is_target = form.shape == "road" && same_letters(key, "to");
    around.road = is_target ? &mapping : nullptr;
    spots_.push_back({.node = &entry.key,
                      .form = &form,
                      .value = &entry.value,
                      .mapping = &mapping,
                      .road = around.road,
                      .stage = around.stage,
                      .parent = around.parent});
    if (form.shape == "scene") around.parent = last_spot();
    const auto* use = std::ranges::find_if(kKeyUses, [&](const KeyUse& one) {
      return (one.shape.empty() || one.shape == form.shape) && same_letters(key, one.key);
    });
    if (!is_target) around.use = use != kKeyUses.end() ? *use : KeyUse();
    if (const Form* of_value = form.of_key(key)) walk(entry.value, *of_value, around);
  }

  std::int32_t last_spot() const { return static_cast<std::int32_t>(spots_.size()) - 1; }

  std::vector<Spot>& spots_;
};

/// Blanks the line of `offset`, or the last before it that has any text. False if there is none.
bool blank_line(const Source& source, std::uint32_t offset, std::string& text) {
  for (std::uint32_t line = source.position(offset).line; line > 0; --line) {
    const std::size_t begin = source.line_start(line);
    const std::size_t size = source.line(line).size();
    if (trim(std::string_view(text).substr(begin, size)).empty()) continue;
    text.replace(begin, size, size, ' ');
    return true;
  }
  return false;
}

}  // namespace

std::string_view noun_of(Thing thing) {
  constexpr std::array<std::string_view, 13> kNouns = {
      "ticket",  "stage",          "depot", "layer",   "phase",   "param",   "variable",
      "trigger", "actor variable", "clip",  "promise", "measure", "scenario"};
  return kNouns.at(static_cast<std::size_t>(thing));
}

bool Part::is_library() const {
  return reading::parse_boolean(reading::field_of(*root, "library").text()).value_or(false);
}

const Spot* Part::spot_at(std::uint32_t offset) const {
  const auto spot =
      std::ranges::find_if(spots, [&](const Spot& one) { return touches(one.node->span, offset); });
  return spot != spots.end() ? &*spot : nullptr;
}

SceneFile::SceneFile(const std::string& path, std::string_view bytes) {
  constexpr int kMostLinesLeftOut = 8;
  const Decoded decoded = decode(path, bytes);
  source_ = decoded.source;
  if (decoded.error) {
    flaw_ = decoded.error->span;
    return;
  }
  std::string text = source_->text();
  tree_ = parse_yaml(*source_, text);
  if (tree_.error) flaw_ = tree_.error->span;
  for (int tries = 0; tree_.error && tries < kMostLinesLeftOut; ++tries) {
    if (!blank_line(*source_, tree_.error->span.begin, text)) break;
    tree_ = parse_yaml(*source_, text);
  }
  for (const YamlDocument& document : tree_.documents)
    SpotFinder(parts_.emplace_back(Part{source_.get(), &document.root, document.offset}));
}

const Part* SceneFile::part_at(std::uint32_t offset) const {
  if (parts_.empty()) return nullptr;
  return &std::ranges::upper_bound(parts_.begin() + 1, parts_.end(), offset, {}, &Part::begin)[-1];
}

}  // namespace animbus::editor
