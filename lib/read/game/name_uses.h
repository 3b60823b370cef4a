#pragma once

#include <map>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "read/game/animator_calls.h"
#include "read/game/serialised.h"

namespace animbus::unity {

/// Where a name is written.
struct NamePlace {
  /// Among the survey's.
  std::size_t file = 0;
  std::uint64_t offset = 0;

  bool operator<(const NamePlace& other) const {
    return file != other.file ? file < other.file : offset < other.offset;
  }
};

/// A name on its way to an Animator.
struct NameUse {
  /// It may have unknown parts.
  std::string name;
  const AnimatorMethod* method = nullptr;
  /// It does get there, as far as the text shows.
  bool is_sure = false;
  /// The value that it is given is `false`, as written.
  bool clears = false;
  /// One in a script; in data, one for each file that has it.
  std::vector<NamePlace> places;
  /// Only in a script.
  Span span;
  /// Of the method's name, unless the name is written right there.
  Span call;
};

/// Joins the calls in the scripts to what scripts and data give them.
class UseFinder {
 public:
  /// The calls must outlive it.
  UseFinder(csharp::Codebase& code, std::span<const AnimatorCall> calls);

  /// The serialised fields whose values get to a call.
  FieldNames fields() const;
  /// `script` is that of the value, by number, or `kNoScript` where a prefab is overridden.
  void add_value(const FieldValue& value, std::size_t script, const std::vector<NamePlace>& places);
  /// Those of the values that were added, and then those of the scripts.
  std::vector<NameUse> take();

  static constexpr std::size_t kNoScript = SIZE_MAX;

 private:
  /// Many calls may take one field, and the surest of each method speaks for the rest.
  struct Field {
    const csharp::Declaration* declaration = nullptr;
    std::map<const AnimatorMethod*, NameUse> by_method;
  };

  std::vector<const Field*> fields_of(const FieldValue& value, std::size_t script);
  void add_call(const AnimatorCall& call);

  csharp::Codebase& code_;
  std::span<const AnimatorCall> calls_;
  /// By their names, and those of their types.
  std::map<std::string, std::map<std::string_view, Field>> fields_;
  /// Their first values in the scripts are no longer used.
  std::set<const csharp::Declaration*> given_in_data_;
  std::vector<NameUse> uses_;
};

}  // namespace animbus::unity
