#include "read/scene/fields.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "base/text.h"

namespace animbus::reading {
namespace {

constexpr std::array<std::string_view, 2> kCommonKeys = {"description", "allow"};

/// The place of `text`, in any letter case, or the number of keys.
std::size_t index_of_key(std::span<const std::string_view> keys, std::string_view text) {
  const auto matches = [&](std::string_view key) { return same_letters(text, key); };
  return std::ranges::find_if(keys, matches) - keys.begin();
}

struct Synonym {
  std::string_view written;
  std::string_view key;
};

/// What other tools call the same things.
constexpr std::array<Synonym, 28> kSynonyms = {{
    {"if", "when"},         {"condition", "when"},  {"conditions", "when"},
    {"target", "to"},       {"next", "roads"},      {"transitions", "roads"},
    {"then", "do"},         {"effects", "do"},      {"probability", "chance"},
    {"variables", "vars"},  {"parameters", "vars"}, {"states", "phases"},
    {"states", "stages"},   {"duration", "play"},   {"duration", "over"},
    {"duration", "length"}, {"clip", "play"},       {"name", "scene"},
    {"version", "format"},  {"default", "start"},   {"initial", "start"},
    {"when", "after"},      {"if", "after"},        {"timeout", "within"},
    {"crossfade", "fade"},  {"blend", "fade"},      {"machines", "layers"},
    {"params", "set"},
}};

std::string_view synonym_in(const Shape& shape, std::string_view written) {
  for (const Synonym& synonym : kSynonyms) {
    if (same_letters(written, synonym.written) &&
        index_of_key(shape.keys, synonym.key) < shape.keys.size()) {
      return synonym.key;
    }
  }
  return {};
}

std::string_view closest_key(const Shape& shape, std::string_view written) {
  std::vector<std::string_view> keys(shape.keys.begin(), shape.keys.end());
  append(keys, kCommonKeys);
  return closest_name(written, keys);
}

/// The mappings that do have this key, which may only be indented wrongly.
std::string homes_of(std::string_view key) {
  std::vector<std::string> homes;
  for (const Shape* shape : kAllShapes) {
    if (index_of_key(shape->keys, key) < shape->keys.size()) homes.emplace_back(shape->noun);
  }
  return join(homes, " or ");
}

/// `weight: #actors` is an empty value and a comment, and would pass for an absent key.
bool report_length_operator(Reader& reader, const YamlEntry& entry) {
  constexpr std::string_view kOperand = "#actors";
  if (!entry.value.is_null() || !entry.value.text().empty()) return false;
  const Source* source = entry.key.span.source;
  const std::string_view text = source->text();
  const std::size_t at = text.find_first_not_of(": ", entry.key.span.end);
  if (at == std::string_view::npos || text.substr(at, kOperand.size()) != kOperand) return false;
  const Span span = span_in(*source, at, at + kOperand.size());
  reader
      .bad_value(
          span,
          fmt::format("`#` begins a YAML comment, which leaves {} empty", ticked(entry.key.text())),
          "the number of actors is `actor_count`")
      .edit = replacing(span, "actor_count");
  return true;
}

bool takes_expression(std::string_view key) {
  return key == "when" || key == "weight" || key == "chance" || key == "always" || key == "wait" ||
         key == "over" || key == "offset" || key == "speed" || key == "length" ||
         (key != "within" && contains(kPromiseKeys, key));
}

}  // namespace

Fields::Fields(Reader& reader, const YamlNode& node, const Shape& shape)
    : shape_(&shape), scope_(reader.complaints.scope) {
  if (!node.is_map() && !is_absent(node)) {
    reader.wrong_kind(node, shape.noun,
                      "a mapping with keys such as " + listed(shape.keys.first(2), "and"));
    reader.excuse_all(node);
    damaged_ = true;
  }
  open_scope(reader, node);
  const InScope in_scope(reader, scope_);
  std::array<const YamlEntry*, kMostKeys + kCommonKeys.size()> seen{};
  for (const YamlEntry& entry : node.entries()) {
    const std::string_view text = entry.key.text();
    std::size_t index = index_of_key(shape.keys, text);
    const bool is_common = index == shape.keys.size();
    if (is_common) index += index_of_key(kCommonKeys, text);
    const bool is_known = index < shape.keys.size() + kCommonKeys.size();
    if (is_known && !reader.is_spoilt(entry.key)) {
      const auto key = is_common ? kCommonKeys[index - shape.keys.size()] : shape.keys[index];
      if (text != key) reader.complaints.key_case(entry.key.span, key);
      if (const YamlEntry* first = std::exchange(seen[index], &entry)) {
        seen[index] = first;
        reader.duplicate(fmt::format("`{}` is given twice in {}", key, shape.noun), entry.key.span,
                         first->key.span,
                         key == "when" ? "join the conditions with `and`, or write them as a list"
                                       : "delete one of them, or join them");
      } else if (!reader.is_spoilt(entry.value) &&
                 !(takes_expression(key) && report_length_operator(reader, entry))) {
        if (!is_common) entries_[index] = &entry;
        continue;
      }
    } else if (!reader.is_spoilt(entry.key)) {
      report_unknown(reader, entry);
    }
    damaged_ = true;
    if (!entry.value.is_scalar()) reader.excuse_all(entry.value);
  }
}

void Fields::open_scope(Reader& reader, const YamlNode& node) {
  const auto entries = node.entries();
  const auto allow = std::ranges::find_if(
      entries, [](const YamlEntry& entry) { return same_letters(entry.key.text(), "allow"); });
  if (allow == entries.end() || is_absent(allow->value) || reader.is_spoilt(allow->value)) return;
  std::vector<Scope>& scopes = reader.scene.scopes;
  if (shape_ != &kSceneShape) {
    scopes.push_back({.parent = scope_});
    scope_ = static_cast<ScopeId>(scopes.size() - 1);
  }
  for (const YamlNode* item : reader.items(allow->value)) {
    if (auto rule = reader.name(*item, "a rule to allow")) {
      scopes[scope_].allows.push_back({std::move(*rule), item->span});
    }
  }
}

void Fields::report_unknown(Reader& reader, const YamlEntry& entry) {
  const YamlNode& key = entry.key;
  const std::string_view text = key.text();
  if (key.is_null() && text.empty() && key.in_flow && entry.value.is_null()) {
    reader.complaints.error("syntax", key.span, "there is a comma too many", "delete it").edit =
        replacing(key.span, "");
    return;
  }
  Diagnostic& error = reader.complaints.error(
      "unknown-key", key.span,
      fmt::format("{} is not a key of {}", text.empty() ? described(key) : ticked(text),
                  shape_->noun),
      "its keys are " + listed(shape_->keys, "and"));
  // It may be a cell or a phase that is indented wrongly.
  if (shape_ == &kSceneShape || shape_ == &kStageShape || shape_ == &kLayerShape ||
      shape_ == &kPhaseShape || (!entry.value.is_scalar() && shape_ != &kRoadShape)) {
    reader.excuse_all(key);
  }
  const std::size_t sign = text.find_first_of(":=");
  const std::string_view head = trim(text.substr(0, sign));
  const std::string homes = homes_of(text);
  std::string_view meant = synonym_in(*shape_, text);
  if (meant.empty() && homes.empty()) meant = closest_key(*shape_, text);
  if (text == "<<") {
    error.help = "`<<` merges only mappings: write an alias of one, as in `<<: *name`";
  } else if (sign != std::string_view::npos &&
             index_of_key(shape_->keys, head) < shape_->keys.size()) {
    error.help = "a key is followed by a colon and a space";
    error.edit = replacing(key.span, fmt::format("{}: {}", head, trim(text.substr(sign + 1))));
  } else if (!meant.empty()) {
    error.help_without_mend = std::exchange(error.help, fmt::format("did you mean `{}`?", meant));
    if (key.style == YamlNode::Style::plain) error.edit = replacing(key.span, meant);
  } else if (shape_ == &kLayerShape && text == "roads") {
    error.help =
        "a layer is never left; give the road to one of its phases, or put it in `from_any`";
  } else if (!homes.empty()) {
    error.help =
        fmt::format("it belongs in {}; here the keys are {}", homes, listed(shape_->keys, "and"));
  } else if (key.in_flow && entry.value.is_null()) {
    error.help = "inside braces a comma ends a value: write a list in `[...]`, or quote the value";
  }
}

const YamlEntry* Fields::entry(std::string_view key) const {
  const auto found = std::find(shape_->keys.begin(), shape_->keys.end(), key);
  return found == shape_->keys.end() ? nullptr : entries_[found - shape_->keys.begin()];
}

const YamlNode& Fields::operator[](std::string_view key) const {
  static const YamlNode kNotGiven;
  const YamlEntry* found = entry(key);
  return found != nullptr ? found->value : kNotGiven;
}

}  // namespace animbus::reading
