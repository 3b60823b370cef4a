#pragma once

#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "read/csharp/sites.h"

namespace animbus::csharp {

/// In a string's text: any characters, which only the running game knows.
inline constexpr char kUnknownPart = '\x01';

bool fits(std::string_view pattern, std::string_view text);

/// One value that an expression may have.
struct StringValue {
  std::string text = {kUnknownPart};
  /// Where it is written or put together; null if it is wholly unknown.
  const Script* script = nullptr;
  Range place;
  /// No guess lies on its way.
  bool is_sure = false;
  /// The serialised field that it is the first value of, if any.
  const Declaration* default_of = nullptr;

  bool operator==(const StringValue& other) const {
    return script == other.script && place.begin == other.place.begin && text == other.text;
  }
};

struct SerialisedField {
  Symbol field;
  bool is_sure = false;

  bool operator==(const SerialisedField&) const = default;
};

struct Strings {
  std::vector<StringValue> values;
  /// It may also be whatever the project's data gives these.
  std::vector<SerialisedField> fields;
  /// Or the name of an enumerator, a class or an object.
  bool may_be_a_name = false;
  /// Or whatever an event or a package passes to a method.
  bool may_be_passed_in = false;

  /// Some way was not followed to its end.
  bool is_untraced() const;
  void add(const Strings& more, bool is_sure = true);
};

/// Finds the strings that an expression may stand for, back through variables, fields, arguments
/// and results. The order of statements and their conditions are not followed. A hash of
/// `Animator.StringToHash` stands for its string.
class StringFinder {
 public:
  explicit StringFinder(Codebase& code) : code_(code), sites_(code) {}

  Strings of(const Script& script, Range expression);

 private:
  Strings of_operators(const Script& script, Range expression);
  Strings of_operand(const Script& script, Range operand);
  Strings of_call(const Script& script, Range call);
  Strings of_format(const Script& script, Range call, Range format);
  Strings of_items(const Script& script, Index open);
  Strings of_word(const Script& script, Index index);
  bool is_in_a_wrapper(const Symbol& symbol);
  const Strings& of_symbol(const Symbol& symbol);
  Strings of_results(const Script& script, Range body);
  Strings of_declaration(const Symbol& variable);
  void add_writes(const Symbol& variable, Strings& all);
  void add_arguments(const Symbol& parameter, Strings& all);

  Codebase& code_;
  SiteFinder sites_;
  std::unordered_map<const Declaration*, Strings> known_;
  int depth_ = 0;
  std::size_t work_ = 0;
};

}  // namespace animbus::csharp
