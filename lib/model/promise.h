#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "model/expr.h"

namespace animbus {

/// The kinds of test, of which exactly one is made at a time. `end` is any end but arriving.
enum class Occasion : std::uint8_t { road, rest, end, arrival };

inline constexpr std::array kOccasions = {Occasion::road, Occasion::rest, Occasion::end,
                                          Occasion::arrival};

constexpr std::size_t index_of(Occasion occasion) { return static_cast<std::size_t>(occasion); }

/// What an author says of every run. `lower_promise` fills in all that follows `scope`.
struct Promise {
  enum class Kind : std::uint8_t { never, eventually, possible };

  std::string name;
  Kind kind = Kind::never;
  Conditions after;
  Conditions until;
  /// What is never to hold, or eventually, or possibly.
  Conditions target;
  std::optional<Fixed> within;
  Span span;
  ScopeId scope = kSceneScope;

  /// A boolean: it is broken; for `possible`, its target has held.
  VarId flag = kNone;
  /// A boolean: it is armed, or owed. `kNone` without `after`.
  VarId active = kNone;
  /// A clock: how long it has been owed. `kNone` without `within`.
  VarId age = kNone;
  /// By `Occasion`: branches, and assignments of constants to those three.
  std::array<Effects, kOccasions.size()> tests;

  Conditions conditions() const {
    Conditions all = target;
    append(all, after);
    append(all, until);
    return all;
  }
  /// No single run can break a `possible`.
  bool is_judged_by_runs() const { return kind != Kind::possible; }
  /// By the run whose variables have these values.
  bool is_broken_in(const std::vector<Fixed>& values) const {
    return is_judged_by_runs() && values[flag] != 0;
  }
};

struct Scene;

/// Adds the variables of a promise to the scene, and makes its tests. Nothing else knows what the
/// forms of a promise mean.
void lower_promise(Scene& scene, Promise& promise);

/// What has become of a promise at a test.
struct PromiseChange {
  /// `armed`, `disarmed`, `owed`, `paid`, `broken` or `met`.
  std::string_view status;
  std::string why;
};

/// For a test that has just changed its `flag` or `active`, which is `variable`. `values` are by
/// `VarId`.
PromiseChange change_of(const Scene& scene, const Promise& promise, VarId variable,
                        const std::vector<Fixed>& values);

}  // namespace animbus
