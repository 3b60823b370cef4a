#include <fmt/core.h>

#include "read/scene/parts.h"

namespace animbus::reading {
namespace {

Effect read_compound_effect(Reader& reader, const YamlNode& node, bool actor_at_hand) {
  const Fields fields(reader, node, kEffectShape);
  const InScope in_scope(reader, fields.scope());
  Effect effect{.kind = Effect::Kind::branch, .span = node.span, .scope = fields.scope()};
  if (fields.has("each_actor")) {
    for (const std::string_view key : {"when", "chance", "do", "else"}) {
      if (!fields.has(key)) continue;
      reader.bad_value(fields.entry(key)->key.span,
                       fmt::format("`{}` cannot stand beside `each_actor`", key),
                       "put one inside the other, as in `{when: ..., do: {each_actor: ...}}`");
      break;
    }
    effect.kind = Effect::Kind::each_actor;
    effect.body = read_effects(reader, fields["each_actor"], true);
    return effect;
  }
  effect.when = read_when(reader, fields, actor_at_hand);
  effect.chance = read_chance(reader, fields["chance"], {.actor_at_hand = actor_at_hand});
  effect.body = read_effects(reader, fields["do"], actor_at_hand);
  effect.otherwise = read_effects(reader, fields["else"], actor_at_hand);
  return effect;
}

}  // namespace

Conditions read_conditions(Reader& reader, const YamlNode& node, bool actor_at_hand) {
  Conditions conditions;
  for (const YamlNode* item : reader.items(node)) {
    const ExprId condition = reader.expression(*item, Type::boolean, "a condition", Unit::none,
                                               {.actor_at_hand = actor_at_hand});
    if (condition != kNone) conditions.push_back(condition);
  }
  return conditions;
}

Conditions read_when(Reader& reader, const Fields& fields, bool actor_at_hand) {
  const YamlEntry* entry = fields.entry("when");
  if (entry != nullptr && is_absent(entry->value)) {
    reader.bad_value(entry->key.span, "`when` is empty",
                     "write a condition, or delete the key to mean always; a condition that "
                     "begins with `#` is a YAML comment");
  }
  return read_conditions(reader, fields["when"], actor_at_hand);
}

Effects read_effects(Reader& reader, const YamlNode& node, bool actor_at_hand) {
  Effects effects;
  for (const YamlNode* item : reader.items(node)) {
    if (item->is_map()) {
      effects.push_back(read_compound_effect(reader, *item, actor_at_hand));
    } else if (item->is_list()) {
      reader.wrong_kind(*item, "an effect", "its entries in the outer list, or as `{do: [...]}`");
    } else if (auto effect = parse_effect(reader.context, expr_text_of(*item), actor_at_hand)) {
      effects.push_back(std::move(*effect));
    }
  }
  return effects;
}

}  // namespace animbus::reading
