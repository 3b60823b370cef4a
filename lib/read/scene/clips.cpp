#include <fmt/core.h>

#include <algorithm>

#include "base/text.h"
#include "read/scene/parts.h"

namespace animbus::reading {
namespace {

constexpr Fixed kEndless = kMaxFixed + 1;

/// Of a clip's action, or `kEndless` if it is that long or longer.
Fixed length_of(const Scene& scene, const Action& action) {
  Int128 length = action.seconds == kNone ? 0 : scene.exprs[action.seconds].value;
  for (const Action& part : action.parts) {
    const Int128 own = length_of(scene, part);
    length = action.kind == Action::Kind::group ? std::max(length, own) : length + own;
  }
  if (action.kind == Action::Kind::repeat) {
    length = action.times == Action::kForever ? kEndless : length * action.times;
  }
  return static_cast<Fixed>(std::min<Int128>(length, kEndless));
}

Clip read_clip(Reader& reader, const Named& entry) {
  Clip clip{.name = entry.name, .span = entry.key.span, .scope = reader.complaints.scope};
  const auto length = [&](const YamlNode& node) {
    return reader.number(node, "a clip's length", Sign::not_negative, Unit::seconds).value_or(kOne);
  };
  if (!entry.value.is_map()) {
    clip.length = length(entry.value);
    return clip;
  }
  const Fields fields(reader, entry.value, kClipShape);
  const InScope in_scope(reader, fields.scope());
  clip.scope = fields.scope();
  clip.length = length(fields["length"]);
  if (!fields.has("action")) return clip;
  clip.action = read_action(reader, fields["action"], ActionHome::clip);
  if (!fields.has("length")) clip.length = length_of(reader.scene, *clip.action);
  if (clip.length == kEndless && !fields.is_damaged()) {
    reader.bad_value(
        entry.key.span,
        fmt::format("the action of {} does not end, so the clip has no length", ticked(clip.name)),
        "give the clip a `length`");
  }
  return clip;
}

ClipId add_clip(Reader& reader, Clip clip) {
  if (const ClipId of_controller = reader.clip_names.find(clip.name); of_controller != kNone) {
    clip.used = true;
    reader.scene.clips[of_controller] = std::move(clip);
    return of_controller;
  }
  const ClipId id = reader.builder.add(std::move(clip));
  reader.clip_names.add(reader.scene.clips[id].name, id);
  return id;
}

Playback::Entry read_playback_entry(Reader& reader, const YamlNode& node) {
  if (!node.is_scalar()) {
    reader.wrong_kind(node, "what plays",
                      "seconds or a clip's name, or a list of one for each actor");
    return {};
  }
  const ParsedFixed seconds = reader.literal(node, Unit::seconds);
  if (seconds.status != ParsedFixed::Status::not_a_number) {
    reader.check_sign(seconds.value, Sign::not_negative, node.span, "a length");
    return {.seconds = seconds.value};
  }
  const std::string name = composed(node.text());
  const bool may_be_clip = reader.clip_names.has(name) || reader.complaints.is_excused(name);
  if (!may_be_clip && (is_digit(name[0]) || !reader.params_in(node).empty())) {
    // Without params, this reports why it is no number.
    return {.seconds =
                reader.number(node, "a length", Sign::not_negative, Unit::seconds).value_or(0)};
  }
  return {.clip = use_clip(reader, name, node.span)};
}

}  // namespace

void read_clips(Reader& reader, const YamlNode& table) {
  reader.has_clip_table = !is_absent(table) || reader.controller != nullptr;
  for (const Named& entry : reader.table(table, "clip")) {
    if (!is_absent(entry.value) || !reader.clip_names.has(entry.name))
      add_clip(reader, read_clip(reader, entry));
  }
}

ClipId use_clip(Reader& reader, const std::string& name, Span span) {
  ClipId id = reader.clip_names.find(name);
  if (id == kNone && reader.has_clip_table) {
    const std::string_view param = reader.closest_param(name);
    const bool means_param =
        !param.empty() && reader.complaints.suggest(name, reader.clip_names.names()).empty();
    reader.complaints.unknown_name(span, name, "clip",
                                   means_param ? std::span(&param, 1) : reader.clip_names.names(),
                                   "declare it under `clips`");
    return kNone;
  }
  if (!reader.has_clip_table) warn_of_false_clip(reader, name, span);
  if (id == kNone) id = add_clip(reader, {.name = name, .declared = false, .span = span});
  reader.scene.clips[id].used = true;
  return id;
}

Playback read_playback(Reader& reader, const YamlNode& node, Fixed default_seconds) {
  Playback playback;
  for (const YamlNode* item : reader.items(node)) {
    playback.entries.push_back(read_playback_entry(reader, *item));
  }
  if (playback.entries.empty()) return {.entries = {{.seconds = default_seconds}}};
  playback.per_actor = node.is_list();
  playback.span = node.span;
  return playback;
}

}  // namespace animbus::reading
