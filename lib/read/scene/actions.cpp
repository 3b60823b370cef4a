#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "model/action_names.h"
#include "read/scene/parts.h"

namespace animbus::reading {
namespace {

constexpr std::array<std::string_view, 9> kVerbs = {
    "wait", "wait_until", "do", "to", "by", "sequence", "group", "repeat", "reverse"};

void turn_round(Action& action) {
  if (action.kind == Action::Kind::by) {
    action.negated = !action.negated;
    if (action.ease == Ease::in || action.ease == Ease::out) {
      action.ease = action.ease == Ease::in ? Ease::out : Ease::in;
    }
  }
  if (action.kind == Action::Kind::sequence) std::reverse(action.parts.begin(), action.parts.end());
  for (Action& part : action.parts) turn_round(part);
}

class ActionReader {
 public:
  ActionReader(Reader& reader, ActionHome home)
      : reader_(reader), in_clip_(home == ActionHome::clip) {}

  Action read(const YamlNode& node) {
    if (node.is_list()) return {.parts = parts(node), .span = node.span};
    const Fields fields(reader_, node, kActionShape);
    const InScope in_scope(reader_, fields.scope());
    const std::string_view verb = verb_of(fields, node);
    Action action = verb.empty() ? Action{} : read_verb(fields, verb);
    action.span = node.span;
    return action;
  }

 private:
  Action read_verb(const Fields& fields, std::string_view verb) {
    const YamlNode& value = fields[verb];
    const Span key = fields.entry(verb)->key.span;
    if (verb == "wait") return {.kind = Action::Kind::wait, .seconds = seconds(value)};
    if (verb == "wait_until") return wait_until(value, key);
    if (verb == "sequence") return {.parts = parts(value)};
    if (verb == "group") return {.kind = Action::Kind::group, .parts = parts(value)};
    if (verb == "repeat") return repeat(fields, key);
    if (verb == "reverse") {
      const bool outer = std::exchange(in_reverse_, true);
      Action action = read(value);
      in_reverse_ = outer;
      turn_round(action);
      return action;
    }
    if (verb == "do") {
      if (!in_clip_)
        return {.kind = Action::Kind::effects, .effects = read_effects(reader_, value)};
      reader_.bad_value(key, "a clip's action cannot run effects",
                        "move them to the phase's `on_enter` or `on_loop`, or to a timeline");
      return {};
    }
    if (verb == "to" && in_reverse_) {
      reader_.bad_value(key, "`to` cannot be reversed, since where it starts is not known",
                        "use `by`, or write the way back as another `to`");
    }
    return {.kind = verb == "to" ? Action::Kind::to : Action::Kind::by,
            .seconds = seconds(fields["over"]),
            .moves = moves(value),
            .ease = ease(fields["ease"])};
  }

  /// The one key that says what the action is; empty if there is none.
  std::string_view verb_of(const Fields& fields, const YamlNode& node) {
    std::string_view verb;
    for (const std::string_view key : kVerbs) {
      if (!fields.has(key)) continue;
      if (!verb.empty()) {
        reader_.bad_value(node.span,
                          fmt::format("one action cannot be both `{}` and `{}`", verb, key),
                          "write two actions, in a list or a `group`");
        return {};
      }
      verb = key;
    }
    for (const std::string_view key : {"do", "sequence", "group", "wait_until"}) {
      if (verb.empty() && fields.entry(key) != nullptr) verb = key;
    }
    if (verb.empty() && !fields.is_damaged()) {
      reader_.bad_value(node.span, "this action does not say what to do",
                        "give it " + listed(kVerbs, "or"));
    }
    for (const std::string_view key : {"over", "ease", "action"}) {
      const bool fits = key == "action" ? verb == "repeat" : verb == "to" || verb == "by";
      if (verb.empty() || fits || !fields.has(key)) continue;
      reader_.complaints.error(
          "unknown-key", fields.entry(key)->key.span,
          fmt::format("`{}` is not a key of a `{}`", key, verb),
          key == "action" ? "only `repeat` has one" : "only `to` and `by` have one");
    }
    return verb;
  }

  std::vector<Action> parts(const YamlNode& node) {
    std::vector<Action> all;
    for (const YamlNode* item : reader_.items(node)) all.push_back(read(*item));
    return all;
  }

  Action wait_until(const YamlNode& condition, Span key) {
    if (in_clip_) {
      reader_.bad_value(key, "a clip's action cannot wait for a condition",
                        "use `wait`, or move it to a scenario's `timeline`");
      return {};
    }
    if (is_absent(condition))
      reader_.bad_value(key, "`wait_until` is empty", "write the condition to wait for");
    return {.kind = Action::Kind::wait_until, .until = read_conditions(reader_, condition)};
  }

  Action repeat(const Fields& fields, Span key) {
    constexpr std::string_view kRole = "the count of a `repeat`";
    Action action{.kind = Action::Kind::repeat, .times = Action::kForever};
    const YamlNode& count = fields["repeat"];
    if (!reader_.is_keyword(count, "forever")) {
      action.times = 0;
      const bool is_word = count.text().find_first_of("0123456789") == std::string_view::npos &&
                           reader_.params_in(count).empty();
      const std::optional<Fixed> times =
          is_word ? std::nullopt
                  : fold(reader_.context, reader_.expression(count, Type::number, kRole), kRole);
      if (times && *times >= 0 && is_whole(*times)) {
        action.times = *times / kOne;
      } else if (times || is_word) {
        reader_.wrong_kind(count, kRole, "a whole number, 0 or more, or `forever`");
        if (!count.is_scalar()) return {};
      }
    }
    const YamlNode& body = fields["action"];
    if (is_absent(body) && !body.is_list()) {
      if (!fields.is_damaged())
        reader_.bad_value(key, "there is nothing to repeat", "add an `action`");
      return {};
    }
    action.parts.push_back(read(body));
    return action;
  }

  ExprId amount(const YamlNode& node, std::string_view role, Unit unit) {
    const ExprId expr = reader_.expression(node, Type::number, role, unit, {.random = true});
    if (!in_clip_ || expr == kNone || reader_.scene.exprs[expr].op == Op::constant) return expr;
    const std::optional<Fixed> value = fold(reader_.context, expr, "a number in a clip's action");
    return value ? reader_.constant(*value, node.span) : kNone;
  }

  ExprId seconds(const YamlNode& node) {
    const ExprId expr = amount(node, "a length", Unit::seconds);
    if (expr == kNone || reader_.scene.exprs[expr].op != Op::constant) return expr;
    const Fixed value = reader_.scene.exprs[expr].value;
    return reader_.check_sign(value, Sign::not_negative, node.span, "a length") ? expr : kNone;
  }

  Ease ease(const YamlNode& node) {
    if (is_absent(node)) return Ease::linear;
    for (std::size_t i = 0; i < kEaseNames.size(); ++i) {
      if (reader_.is_keyword(node, kEaseNames[i])) return static_cast<Ease>(i);
    }
    reader_.wrong_kind(node, "`ease`", listed(kEaseNames, "or"));
    return Ease::linear;
  }

  std::vector<Move> moves(const YamlNode& table) {
    std::vector<Move> all;
    for (const Named& entry : reader_.table(table, "variable")) {
      const std::int32_t target = in_clip_ ? channel(entry) : moved_variable(entry.key);
      if (target == kNone) continue;
      const ExprId value = amount(entry.value, "an amount", Unit::none);
      if (value != kNone) all.push_back({target, value, entry.key.span});
    }
    return all;
  }

  std::int32_t channel(const Named& entry) {
    for (std::int32_t id = 0; id < kPoseChannels; ++id) {
      if (reader_.is_keyword(entry.key, kChannelNames[id])) return id;
    }
    reader_.complaints.unknown_name(entry.key.span, entry.name, "part of an actor's pose",
                                    kChannelNames, "move the variable in a scenario's `timeline`");
    return kNone;
  }

  VarId moved_variable(const YamlNode& key) {
    const VarId id = reader_.variable(key);
    if (id == kNone || !check_writable(reader_.context, id, key.span)) return kNone;
    if (reader_.scene.variables[id].type == Type::number) return id;
    reader_.complaints.error(
        "type-mismatch", key.span,
        fmt::format("only a number can be moved, but {} is a boolean", ticked(key.text())),
        "set it with `do` instead");
    return kNone;
  }

  Reader& reader_;
  bool in_clip_;
  bool in_reverse_ = false;
};

}  // namespace

Action read_action(Reader& reader, const YamlNode& node, ActionHome home) {
  return ActionReader(reader, home).read(node);
}

}  // namespace animbus::reading
