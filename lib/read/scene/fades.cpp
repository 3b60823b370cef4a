#include <fmt/core.h>

#include "read/scene/parts.h"

namespace animbus::reading {
namespace {

Interruption read_interruption(Reader& reader, const YamlNode& node) {
  using enum Interruption;
  Interruption whose = none;
  for (const YamlNode* item : reader.items(node)) {
    const bool is_source = reader.is_keyword(*item, "source");
    if (!is_source && !reader.is_keyword(*item, "target")) {
      reader.wrong_kind(*item, "what interrupts a fade", "`source`, `target` or a list of both");
    } else if (whose == none) {
      whose = is_source ? source : target;
    } else if (whose == (is_source ? target : source)) {
      whose = is_source ? target_then_source : source_then_target;
    } else {
      reader.bad_value(item->span, fmt::format("`{}` is listed twice", item->text()), "delete one");
    }
  }
  return whose;
}

}  // namespace

void read_entrance(Reader& reader, const Fields& fields, Road& road) {
  const auto amount = [&](std::string_view key, Unit unit) {
    return reader.number(fields[key], ticked(key), Sign::not_negative, unit).value_or(0);
  };
  road.offset = reader.expression(fields["offset"], Type::number, "an offset", Unit::percent);
  if (fields["fade"].is_scalar() && fields["fade"].text().ends_with('%')) {
    const Span key = fields.entry("fade")->key.span;
    reader
        .bad_value(key, "`fade` takes seconds, not a percentage",
                   "for a part of the source's loop, write `fade_share`")
        .edit = replacing(key, "fade_share");
  } else {
    road.fade = amount("fade", Unit::seconds);
  }
  road.fade_share = amount("fade_share", Unit::percent);
  road.interrupted_by = read_interruption(reader, fields["interrupted_by"]);
  road.ordered = reader.flag(fields["ordered"], "`ordered`");

  const auto first_of = [&](std::initializer_list<std::string_view> keys) {
    const auto found = std::ranges::find_if(keys, [&](auto key) { return fields.has(key); });
    return found != keys.end() ? *found : "";
  };
  const auto refuse = [&](std::string_view key, std::string message, std::string help) {
    reader.bad_value(fields.entry(key)->key.span, std::move(message), std::move(help));
  };
  const std::string_view fade = first_of({"fade", "fade_share"});
  const std::string_view transition = first_of({"transition", "transition_share"});
  const std::string_view of_fade = first_of({"interrupted_by", "ordered"});
  if (const std::string_view key = first_of({"fade", "fade_share", "offset"});
      !key.empty() && road.to_cell != kNone) {
    refuse(key, fmt::format("only a road to a phase can have `{}`", key),
           key == "offset" ? "delete it: a stage starts its ignition from the beginning"
                           : "use a `transition`, or delete it");
  } else if (!fade.empty() && !transition.empty()) {
    refuse(fade, fmt::format("a road cannot have both `{}` and `{}`", fade, transition),
           "delete one: the target plays during a fade, and only after a transition");
  } else if (fade.empty() && !of_fade.empty() && !fields.is_damaged()) {
    refuse(of_fade, fmt::format("`{}` goes only with a `fade`", of_fade),
           "give the road a `fade`, or delete it: nothing cuts a transition");
  }
}

}  // namespace animbus::reading
