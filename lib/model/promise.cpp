#include "model/promise.h"

#include <algorithm>
#include <utility>

#include "model/builder.h"
#include "model/print.h"

namespace animbus {
namespace {

class PromiseLowering {
 public:
  PromiseLowering(Scene& scene, Promise& promise)
      : scene_(scene), builder_(scene), promise_(promise) {}

  void lower() {
    promise_.flag = add_variable("flag", Type::boolean, kOne);
    if (!promise_.after.empty()) promise_.active = add_variable("active", Type::boolean, kOne);
    if (promise_.within) {
      promise_.age = add_variable("age", Type::number, std::min(*promise_.within + 1, kMaxFixed));
      scene_.variables[promise_.age].is_clock = true;
    }
    for (const Occasion occasion : kOccasions) promise_.tests[index_of(occasion)] = test(occasion);
  }

 private:
  Effects test(Occasion occasion) {
    switch (promise_.kind) {
      case Promise::Kind::never: return test_never(occasion);
      case Promise::Kind::eventually: return test_eventually(occasion);
      default: return {branch(promise_.target, {raise_flag()})};
    }
  }

  Effects test_never(Occasion occasion) {
    Effects effects;
    if (promise_.active != kNone) effects = {branch(promise_.after, {set_active(true)})};
    if (!promise_.until.empty()) effects = {branch(promise_.until, {set_active(false)}, effects)};
    // The state in which a road is taken lasts no time.
    if (occasion == Occasion::road) return effects;
    const Effect judge = branch(promise_.target, {raise_flag()});
    effects.push_back(promise_.active != kNone ? if_active({judge}) : judge);
    return effects;
  }

  Effects test_eventually(Occasion occasion) {
    Effects effects;
    Effects pay = {set_active(false)};
    if (promise_.within) {
      // Every run ends, so a debt that is too old now will be so when it is paid or left unpaid.
      const ExprId is_late =
          builder_.compare(promise_.age, Op::greater, *promise_.within, promise_.span);
      const Effect restart = assign(promise_.age, 0);
      effects.push_back(if_active({branch({is_late}, {raise_flag()})}, {restart}));
      pay.push_back(restart);
    }
    effects.push_back(branch(promise_.target, pay, {branch(promise_.after, {set_active(true)})}));
    if (occasion == Occasion::arrival) effects.push_back(if_active({raise_flag()}));
    return effects;
  }

  VarId add_variable(const std::string& part, Type type, Fixed max) {
    return builder_.add(Variable{.name = promise_.name + " (" + part + ")",
                                 .type = type,
                                 .min = 0,
                                 .max = max,
                                 .writable = false,
                                 .used = true,
                                 .is_made_up = true,
                                 .is_of_promise = true,
                                 .span = promise_.span,
                                 .scope = promise_.scope});
  }

  Effect assign(VarId variable, Fixed value) {
    return {.target = builder_.variable(variable, promise_.span),
            .value = builder_.constant(scene_.variables[variable].type, value, promise_.span),
            .span = promise_.span,
            .scope = promise_.scope};
  }

  Effect raise_flag() { return assign(promise_.flag, kOne); }
  Effect set_active(bool value) { return assign(promise_.active, from_bool(value)); }

  Effect branch(Conditions when, Effects body, Effects otherwise = {}) const {
    return {.kind = Effect::Kind::branch,
            .when = std::move(when),
            .body = std::move(body),
            .otherwise = std::move(otherwise),
            .span = promise_.span,
            .scope = promise_.scope};
  }

  Effect if_active(Effects body, Effects otherwise = {}) {
    return branch({builder_.variable(promise_.active, promise_.span)}, std::move(body),
                  std::move(otherwise));
  }

  Scene& scene_;
  SceneBuilder builder_;
  Promise& promise_;
};

}  // namespace

void lower_promise(Scene& scene, Promise& promise) { PromiseLowering(scene, promise).lower(); }

PromiseChange change_of(const Scene& scene, const Promise& promise, VarId variable,
                        const std::vector<Fixed>& values) {
  const auto quoted = [&](const Conditions& all) {
    return "`" + conditions_text(scene, all) + "`";
  };
  const bool owes = promise.kind == Promise::Kind::eventually;
  if (variable == promise.active) {
    if (values[variable] != 0) return {owes ? "owed" : "armed", quoted(promise.after) + " holds"};
    return {owes ? "paid" : "disarmed", quoted(owes ? promise.target : promise.until) + " holds"};
  }
  const std::string target = quoted(promise.target);
  if (!owes) return {promise.is_judged_by_runs() ? "broken" : "met", target + " holds"};
  if (promise.within && values[promise.age] > *promise.within)
    return {"broken", target + " has been owed for over " + format_fixed(*promise.within) + " s"};
  return {"broken", "the bus has arrived, and " + target + " is still owed"};
}

}  // namespace animbus
