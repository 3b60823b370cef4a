#include "run/solve/probe.h"

#include "model/builder.h"

namespace animbus::exact {
namespace {

class ProbeLowering {
 public:
  ProbeLowering(Scene& scene, const Measure& measure, Probe::Kind kind)
      : builder_(scene), measure_(measure), root_(builder_.add(measure)) {
    probe = {kind, add_variable("flag", Type::boolean), add_variable("value", measure.type())};
    Promise watch{.name = measure.name,
                  .kind = Promise::Kind::possible,
                  .after = {root_},
                  .span = measure.span,
                  .flag = probe.flag,
                  .active = probe.value};
    for (const Occasion occasion : kOccasions) watch.tests[index_of(occasion)] = test(occasion);
    scene.promises = {std::move(watch)};
  }

  Probe probe;

 private:
  Effects test(Occasion occasion) {
    if (probe.kind == Probe::Kind::condition) {
      if (occasion != Occasion::rest) return {branch(root_, {set(probe.flag, true)})};
      return {branch(root_, {set(probe.flag, true), set(probe.value, true)},
                     {set(probe.value, false)})};
    }
    const Effect keep = assign(probe.value, root_);
    // This is false only where the number would fault.
    const ExprId is_sound = builder_.condition(Op::equal, root_, root_);
    if (probe.kind == Probe::Kind::final) {
      // A program is watched only if it does something at a rest.
      if (occasion == Occasion::road || occasion == Occasion::rest) return {set(probe.flag, false)};
      return {branch(is_sound, {set(probe.flag, true), keep})};
    }
    const ExprId is_beyond =
        builder_.condition(probe.kind == Probe::Kind::lowest ? Op::less : Op::greater, root_,
                           builder_.variable(probe.value));
    return {branch(builder_.variable(probe.flag), {branch(is_beyond, {keep})},
                   {branch(is_sound, {set(probe.flag, true), keep})})};
  }

  VarId add_variable(const std::string& part, Type type) {
    Variable variable{.name = measure_.name + " (" + part + ")",
                      .type = type,
                      .writable = false,
                      .is_made_up = true,
                      .is_of_promise = true,
                      .span = measure_.span};
    if (type == Type::boolean) std::tie(variable.min, variable.max) = std::pair(0, kOne);
    return builder_.add(std::move(variable));
  }

  Effect assign(VarId variable, ExprId value) {
    return {.target = builder_.variable(variable), .value = value};
  }
  Effect set(VarId variable, bool value) {
    return assign(variable, builder_.constant(Type::boolean, from_bool(value)));
  }
  static Effect branch(ExprId when, Effects body, Effects otherwise = {}) {
    return {.kind = Effect::Kind::branch,
            .when = {when},
            .body = std::move(body),
            .otherwise = std::move(otherwise)};
  }

  SceneBuilder builder_;
  const Measure& measure_;
  ExprId root_;
};

}  // namespace

std::optional<Spread>& Probe::spread_in(MeasureFigures& figures) const {
  constexpr std::array kSpreads = {&MeasureFigures::first, &MeasureFigures::final,
                                   &MeasureFigures::lowest, &MeasureFigures::highest};
  return figures.*kSpreads.at(static_cast<std::size_t>(kind));
}

Probe attach_probe(Scene& scene, const Measure& measure, Probe::Kind kind) {
  return ProbeLowering(scene, measure, kind).probe;
}

}  // namespace animbus::exact
