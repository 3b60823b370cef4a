#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "read/csharp/strings.h"
#include "read/unity/controller.h"

// Where scripts hand a name to an Animator.

namespace animbus::unity {

/// What a method does with the name.
enum class Role : std::uint8_t { sets, reads, resets, plays, asks_for_state, hashes };

struct AnimatorMethod {
  std::string_view name;
  Role role = Role::sets;
  /// Set if it takes a parameter's name.
  std::optional<Parameter::Kind> kind;
};

/// Null if an Animator has no such method that takes a name.
const AnimatorMethod* animator_method(std::string_view name);

struct AnimatorCall {
  const AnimatorMethod* method = nullptr;
  const csharp::Script* script = nullptr;
  /// Of the method's name.
  csharp::Index at = 0;
  /// It is made on an Animator, and with no test that the name exists.
  bool is_sure = false;
  csharp::Strings names;

  Span span() const { return script->span_of({at, at + 1}); }
  /// The value is written as its argument.
  bool holds(const csharp::StringValue& value) const {
    return value.script == script && value.place.begin == at + 2;
  }
  /// As `SetBool(name, false)` does.
  bool clears() const { return script->word((*script)[at + 1].partner - 1) == "false"; }
};

/// "Assets/Hero.cs:12".
std::string file_and_line(const Span& span);

/// A quick look.
bool may_call_an_animator(const csharp::Script& script);

std::vector<AnimatorCall> animator_calls_in(const csharp::Script& script, csharp::Codebase& code,
                                            csharp::StringFinder& strings);

/// Whether the string at `index` is plainly not for an Animator, as in `Input.GetButton("Jump")`.
bool is_for_something_else(const csharp::Script& script, csharp::Index index);

}  // namespace animbus::unity
