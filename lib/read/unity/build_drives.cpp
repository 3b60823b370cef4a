#include "read/unity/build_drives.h"

#include "read/unity/terms.h"

namespace animbus::unity {
namespace {

class DriveBuilder {
 public:
  DriveBuilder(const Drive& drive, Scene& scene)
      : drive_(drive),
        scene_(scene),
        target_(scene.variables[variable_of(drive.target)]),
        terms_(scene, drive.span) {}

  Effect build() {
    if (!drive_.only_if) return unguarded();
    return {.kind = Effect::Kind::branch,
            .when = {terms_.is_set(*drive_.only_if)},
            .body = {unguarded()},
            .span = drive_.span};
  }

 private:
  Effect unguarded() {
    switch (drive_.kind) {
      case Drive::Kind::set: return set_to(fitted(drive_.value));
      case Drive::Kind::add: return write(Effect::Kind::add, terms_.number(fitted(drive_.value)));
      case Drive::Kind::random: return drawn();
      default: return copied();
    }
  }

  bool is_boolean() const { return target_.type == Type::boolean; }
  Fixed fitted(Fixed value) const { return target_.whole ? value / kOne * kOne : value; }

  Effect write(Effect::Kind kind, ExprId value) {
    return {.kind = kind,
            .target = terms_.parameter(drive_.target),
            .value = value,
            .span = drive_.span};
  }

  Effect assign(ExprId value) {
    const ExprId target = terms_.parameter(drive_.target);
    Effect effect = assignment_to(scene_.exprs, target, Effect::Kind::assign, value);
    effect.span = drive_.span;
    return effect;
  }

  Effect set_to(Fixed value) {
    if (target_.trigger && value != 0) return write(Effect::Kind::fire, kNone);
    return assign(is_boolean() ? terms_.boolean(value != 0) : terms_.number(value));
  }

  Effect either(Conditions when, Effect then, Effect otherwise) const {
    return {.kind = Effect::Kind::branch,
            .when = std::move(when),
            .body = {std::move(then)},
            .otherwise = {std::move(otherwise)},
            .span = drive_.span};
  }

  Effect by_truth(Conditions when, Fixed if_true, Fixed if_false) {
    Effect then = set_to(if_true);
    return either(std::move(when), std::move(then), set_to(if_false));
  }

  ExprId draw(Fixed low, Fixed high) {
    const ExprId least = terms_.number(low);
    return terms_.apply(target_.whole ? Op::randint : Op::uniform, least, terms_.number(high));
  }

  Effect drawn() {
    if (is_boolean()) {
      Effect effect = by_truth({}, kOne, 0);
      effect.chance = terms_.number(drive_.value);
      return effect;
    }
    const Fixed low = fitted(drive_.range.low);
    const Fixed high = fitted(drive_.range.high);
    Effect any = assign(draw(low, high));
    if (!drive_.prevents_repeats || !target_.whole || low == high || high - low >= kMaxFixed)
      return any;
    // Some steps on from the present value, round the range.
    const ExprId present = terms_.plus(terms_.parameter(drive_.target), -low);
    const ExprId moved = terms_.apply(Op::add, present, draw(kOne, high - low));
    const ExprId wrapped = terms_.apply(Op::modulo, moved, terms_.number(high - low + kOne));
    Effect other = assign(terms_.plus(wrapped, low));
    SceneBuilder builder(scene_);
    const VarId id = variable_of(drive_.target);
    return either({builder.compare(id, Op::greater_equal, low, drive_.span),
                   builder.compare(id, Op::less_equal, high, drive_.span)},
                  std::move(other), std::move(any));
  }

  ExprId converted(ExprId value) {
    if (const std::optional<Drive::Range> from = drive_.converted_from) {
      const auto width = [](Drive::Range range) {
        return std::clamp(range.high - range.low, -kMaxFixed, kMaxFixed);
      };
      const ExprId scaled = terms_.times(terms_.plus(value, -from->low), width(drive_.range));
      value = terms_.plus(width(*from) != 0 ? terms_.over(scaled, width(*from)) : terms_.number(0),
                          drive_.range.low);
    }
    return target_.whole ? terms_.apply(Op::floor, value) : value;
  }

  Effect store(ExprId number) {
    if (scene_.exprs[number].op == Op::constant) return set_to(scene_.exprs[number].value);
    if (!is_boolean()) return assign(number);
    return by_truth({terms_.test(Op::not_equal, number, terms_.number(0))}, kOne, 0);
  }

  Effect copied() {
    const ExprId source = terms_.parameter(drive_.source);
    if (scene_.exprs[source].type == Type::number) return store(converted(source));
    Effect then = store(converted(terms_.number(kOne)));
    return either({source}, std::move(then), store(converted(terms_.number(0))));
  }

  const Drive& drive_;
  Scene& scene_;
  const Variable& target_;
  Terms terms_;
};

}  // namespace

Effects build_drives(std::span<const Drive> drives, Scene& scene) {
  return transformed(drives,
                     [&](const Drive& drive) { return DriveBuilder(drive, scene).build(); });
}

}  // namespace animbus::unity
