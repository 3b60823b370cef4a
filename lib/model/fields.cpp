#include "model/fields.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "base/text.h"
#include "model/action_names.h"
#include "model/print.h"

namespace animbus {
namespace {

std::string flow_list(const std::vector<std::string>& items) {
  return "[" + join(items, ", ") + "]";
}

std::string one_or_list(const std::vector<std::string>& items) {
  return items.size() == 1 ? items.front() : flow_list(items);
}

std::string flow_mapping(const FieldList& fields) {
  return "{" + join(written_fields(fields), ", ") + "}";
}

/// Empty text is the default.
Field text_field(std::string key, const std::string& text, Span span = {}) {
  return {std::move(key), text.empty() ? std::string(kAbsent) : text, text.empty(), span};
}

Field list_field(std::string key, const std::vector<std::string>& items, Span span = {}) {
  return text_field(std::move(key), items.empty() ? "" : one_or_list(items), span);
}

Field switch_field(std::string key, bool value) {
  return {std::move(key), value ? "true" : "false", !value};
}

Field fixed_field(std::string key, Fixed value, Fixed otherwise = 0) {
  return {std::move(key), format_fixed(value), value == otherwise};
}

Field optional_field(std::string key, std::optional<Fixed> value) {
  return text_field(std::move(key), value ? format_fixed(*value) : "");
}

std::optional<Fixed> limit_unless(Fixed value, Fixed none) {
  return value == none ? std::nullopt : std::optional(value);
}

std::string interruption_text(Interruption whose) {
  constexpr std::array<const char*, 5> kTexts = {"", "source", "target", "[source, target]",
                                                 "[target, source]"};
  return kTexts.at(static_cast<std::size_t>(whose));
}

}  // namespace

std::vector<std::string> written_fields(const FieldList& fields) {
  std::vector<std::string> written;
  for (const Field& field : fields) {
    if (!field.is_default) written.push_back(field.key + ": " + field.text);
  }
  return written;
}

FieldList FieldPrinter::of_scene() const {
  const auto name_of_variable = [&](VarId id) { return quoted(scene_.variables[id].name); };
  return {{"actors", symbols_text(scene_.cast), !scene_.own_cast, scene_.cast_span},
          fixed_field("integrity_per_actor", scene_.integrity_per_actor, 10 * kOne),
          switch_field("endless", scene_.endless),
          fixed_field("frame", scene_.frame),
          conditions("always", scene_.always, kAbsent),
          list_field("remote", transformed(scene_.remote, name_of_variable))};
}

FieldList FieldPrinter::of(const Variable& variable) const {
  if (variable.is_param) return {{"", number_text(variable.formula), false, variable.start_span}};
  const bool is_number = variable.type == Type::number;
  return {
      {"start", variable.trigger ? "trigger" : value_text(scene_, variable.type, variable.start),
       false, variable.start_span},
      optional_field("min", is_number ? limit_unless(variable.min, -kMaxFixed) : std::nullopt),
      optional_field("max", is_number ? limit_unless(variable.max, kMaxFixed) : std::nullopt),
      switch_field("input", variable.input),
      switch_field("whole", variable.whole)};
}

FieldList FieldPrinter::of(const Clip& clip) const {
  return {{"length", format_fixed(clip.length)}, action("action", clip.action, true)};
}

FieldList FieldPrinter::of(const Cell& cell) const {
  const auto slot_text = [&](const ActorSlot& slot) {
    return slot.empty() ? std::string("any") : symbols_text(slot);
  };
  const auto name_of_phase = [&](PhaseId id) { return quoted(scene_.phases[id].name); };
  const std::vector<std::string> slots = transformed(cell.required, slot_text);
  FieldList fields = {list_field("ignitions", transformed(cell.ignitions, name_of_phase)),
                      text_field("requires", slots.empty() ? "" : flow_list(slots))};
  append(fields, hooks(cell.hooks));
  return fields;
}

FieldList FieldPrinter::of(const Phase& phase) const {
  FieldList fields = {{"play", text_of(phase.play), false, phase.play.span},
                      number("length", phase.live_length, kAbsent),
                      phase.live_speed != kNone ? number("speed", phase.live_speed, "")
                                                : fixed_field("speed", phase.speed, kOne),
                      number("weight", phase.weight, "1")};
  append(fields, hooks(phase.hooks));
  return fields;
}

FieldList FieldPrinter::of(const Road& road) const {
  const std::string transition = text_of(road.transition);
  const std::string& target =
      road.to_phase != kNone ? scene_.phases[road.to_phase].name : scene_.cells[road.to_cell].name;
  return {{"to", quoted(target)},
          text_field("name", road.name.empty() ? "" : quoted(road.name)),
          conditions("when", road.when, "always"),
          number("chance", road.chance, "1"),
          number("weight", road.weight, "1"),
          switch_field("immediate", road.immediate),
          optional_field("exit_time", road.exit_time),
          switch_field("self", road.self),
          switch_field("cuts_fades", road.cuts_fades),
          {"transition", transition, transition == "0", road.transition.span},
          fixed_field("transition_share", road.transition_share),
          fixed_field("fade", road.fade),
          fixed_field("fade_share", road.fade_share),
          number("offset", road.offset, "0"),
          text_field("interrupted_by", interruption_text(road.interrupted_by)),
          switch_field("ordered", road.ordered),
          {"priority", std::to_string(road.priority), road.priority == 0},
          effects("do", road.effects)};
}

FieldList FieldPrinter::of(const Promise& promise) const {
  const auto target = [&](const char* key, Promise::Kind kind) {
    return conditions(key, promise.kind == kind ? promise.target : Conditions(), kAbsent);
  };
  return {
      conditions("after", promise.after, kAbsent),     target("never", Promise::Kind::never),
      target("eventually", Promise::Kind::eventually), target("possible", Promise::Kind::possible),
      conditions("until", promise.until, kAbsent),     optional_field("within", promise.within)};
}

FieldList FieldPrinter::of(const Measure& measure) const { return {{"", quoted(measure.text)}}; }

FieldList FieldPrinter::of(const Scenario& scenario) const {
  FieldList fields = {
      text_field("actors", scenario.own_cast ? symbols_text(scenario.cast) : "",
                 scenario.cast_span),
      text_field("ticket",
                 scenario.ticket == kNone ? "" : quoted(scene_.cells[scenario.ticket].name))};
  for (const Setting& setting : scenario.set) {
    const Variable& variable = scene_.variables[setting.variable];
    const std::string key = "set." + identifier_text(variable.name);
    std::erase_if(fields, [&](const Field& earlier) { return earlier.key == key; });
    fields.push_back({key,
                      setting.formula != kNone ? number_text(setting.formula)
                                               : value_text(scene_, variable.type, setting.value),
                      false, setting.value_span});
  }
  for (const Override& swap : scenario.overrides) {
    fields.push_back({"overrides." + identifier_text(scene_.clips[swap.from].name),
                      quoted(scene_.clips[swap.to].name)});
  }
  const Anchor& at = scenario.anchor;
  const std::string anchor =
      flow_mapping({fixed_field("x", at.x), fixed_field("y", at.y), fixed_field("angle", at.angle),
                    fixed_field("actor", at.actor * kOne)});
  append(fields,
         FieldList{
             effects("each_loop", scenario.each_loop), action("timeline", scenario.timeline, false),
             switch_field("random_player", scenario.random_player),
             text_field("max_loops", scenario.max_loops ? std::to_string(*scenario.max_loops) : ""),
             optional_field("max_time", scenario.max_time),
             text_field("anchor", anchor == "{}" ? "" : anchor)});
  return fields;
}

std::string FieldPrinter::text_of(const Effect& effect) const {
  switch (effect.kind) {
    case Effect::Kind::join:
      return quoted("join " +
                    identifier_text(scene_.symbols.text(scene_.exprs[effect.value].value)));
    case Effect::Kind::leave: return quoted("leave " + expr_text(scene_, effect.value));
    case Effect::Kind::each_actor: return flow_mapping({{"each_actor", effects_text(effect.body)}});
    case Effect::Kind::branch:
      return flow_mapping({conditions("when", effect.when, ""),
                           number("chance", effect.chance, ""),
                           {"do", effects_text(effect.body)},
                           effects("else", effect.otherwise)});
    default: return quoted(effect_text(scene_, effect));
  }
}

std::string FieldPrinter::text_of(const Playback& playback) const {
  const std::vector<std::string> entries =
      transformed(playback.entries, [&](const Playback::Entry& entry) {
        return entry.clip == kNone ? format_fixed(entry.seconds)
                                   : quoted(scene_.clips[entry.clip].name);
      });
  return playback.per_actor ? flow_list(entries) : one_or_list(entries);
}

std::string FieldPrinter::number_text(ExprId expr) const {
  const Expr& node = scene_.exprs[expr];
  const std::string text = expr_text(scene_, expr);
  return node.op == Op::constant && node.written == kNone ? text : quoted(text);
}

std::string FieldPrinter::quoted(std::string_view text) const {
  return quote_ != nullptr ? quote_(text) : std::string(text);
}

std::string FieldPrinter::when_text(const Conditions& when) const {
  constexpr std::size_t kMostInOneExpression = 8;
  if (when.empty()) return "";
  if (quote_ == nullptr) return conditions_for_people(scene_, when);
  if (when.size() <= kMostInOneExpression) return quoted(conditions_text(scene_, when));
  return flow_list(transformed(when, [&](ExprId part) { return quoted(expr_text(scene_, part)); }));
}

std::string FieldPrinter::effects_text(const Effects& effects) const {
  return one_or_list(transformed(effects, [&](const Effect& one) { return text_of(one); }));
}

std::string FieldPrinter::action_text(const Action& action, bool in_clip) const {
  const std::vector<std::string> parts =
      transformed(action.parts, [&](const Action& part) { return action_text(part, in_clip); });
  switch (action.kind) {
    case Action::Kind::wait: return flow_mapping({{"wait", number("", action.seconds, "0").text}});
    case Action::Kind::wait_until:
      return flow_mapping({conditions("wait_until", action.until, "")});
    case Action::Kind::effects: return flow_mapping({{"do", effects_text(action.effects)}});
    case Action::Kind::sequence: return one_or_list(parts);
    case Action::Kind::group: return flow_mapping({{"group", flow_list(parts)}});
    case Action::Kind::repeat:
      return flow_mapping(
          {{"repeat", action.times == Action::kForever ? "forever" : std::to_string(action.times)},
           {"action", parts.front()}});
    case Action::Kind::to:
    case Action::Kind::by: break;
  }
  return flow_mapping({{action.kind == Action::Kind::to ? "to" : "by", moves_text(action, in_clip)},
                       number("over", action.seconds, ""),
                       {"ease", std::string(kEaseNames.at(static_cast<std::size_t>(action.ease))),
                        action.ease == Ease::linear}});
}

std::string FieldPrinter::moves_text(const Action& action, bool in_clip) const {
  return flow_mapping(transformed(action.moves, [&](const Move& move) {
    return Field{
        quoted(in_clip ? kChannelNames.at(move.target) : scene_.variables[move.target].name),
        action.negated ? quoted("-(" + expr_text(scene_, move.amount) + ")")
                       : number_text(move.amount)};
  }));
}

std::string FieldPrinter::symbols_text(const std::vector<Symbol>& symbols) const {
  return one_or_list(
      transformed(symbols, [&](Symbol symbol) { return quoted(scene_.symbols.text(symbol)); }));
}

Field FieldPrinter::number(std::string key, ExprId expr, std::string_view otherwise) const {
  if (expr == kNone) return {std::move(key), std::string(otherwise), true};
  return {std::move(key), number_text(expr), false, scene_.exprs[expr].span};
}

Field FieldPrinter::conditions(std::string key, const Conditions& all,
                               std::string_view otherwise) const {
  std::string text = when_text(all);
  if (text.empty()) return {std::move(key), std::string(otherwise), true};
  // Those of `always` may come from several files.
  const Span first = scene_.exprs[all.front()].span;
  const bool in_one_file = first.source == scene_.exprs[all.back()].span.source;
  return {std::move(key), std::move(text), false, in_one_file ? first : Span()};
}

Field FieldPrinter::effects(std::string key, const Effects& all) const {
  if (all.empty()) return text_field(std::move(key), "");
  return {std::move(key), effects_text(all), false, all.front().span};
}

Field FieldPrinter::action(std::string key, const std::optional<Action>& whole,
                           bool in_clip) const {
  if (!whole) return text_field(std::move(key), "");
  return {std::move(key), action_text(*whole, in_clip), false, whole->span};
}

FieldList FieldPrinter::hooks(const Hooks& all) const {
  return {effects("on_enter", all.on_enter), effects("on_first_frame", all.on_first_frame),
          effects("on_loop", all.on_loop), effects("on_update", all.on_update),
          effects("on_exit", all.on_exit)};
}

}  // namespace animbus
