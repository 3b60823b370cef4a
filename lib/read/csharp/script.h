#pragma once

#include <memory>
#include <string_view>
#include <vector>

#include "base/source.h"
#include "read/csharp/tokens.h"

namespace animbus::csharp {

/// Tokens, from `begin` up to `end`.
struct Range {
  Index begin = 0;
  Index end = 0;

  Index size() const { return end - begin; }
  bool holds(Index index) const { return index >= begin && index < end; }
};

struct Declaration {
  /// A property is a field, and a constructor a method.
  enum class Kind : std::uint8_t { type, field, method, parameter, local };

  Kind kind = Kind::local;
  std::string_view name;
  /// Its last word, so that of the items of an array, a list or a dictionary.
  std::string_view type;
  /// Of its name.
  Index at = 0;
  /// Of a type or a method: all that follows its name. Of the others: where they can be named.
  Range scope;
  /// The type of a member, or the method of a parameter, among the script's declarations; or -1.
  std::int32_t owner = -1;
  /// Unity saves its value in prefabs, scenes and assets.
  bool is_serialised = false;
  /// No other script gives it a value.
  bool is_constant = false;
  bool is_static = false;
  std::vector<std::string_view> bases;

  bool is_member() const { return kind == Kind::field || kind == Kind::method; }
};

/// A file of C#, with what it declares. It is outlined, not parsed, so no text is an error.
class Script {
 public:
  explicit Script(std::shared_ptr<const Source> source);

  const std::shared_ptr<const Source>& source() const { return source_; }
  Index size() const { return static_cast<Index>(tokens_.size()); }
  /// Outside the script there are blank tokens.
  const Token& operator[](Index index) const {
    return index >= 0 && index < size() ? tokens_[index] : kBlank;
  }
  char symbol(Index index) const { return (*this)[index].symbol; }
  /// Empty unless the token is a word.
  std::string_view word(Index index) const {
    const Token& token = (*this)[index];
    return code_.substr(token.begin, token.is_word() ? token.end - token.begin : 0);
  }
  std::string string_at(Index index) const { return string_value(code_, (*this)[index]); }
  Span span_of(Range range) const;

  /// In the order of their names.
  const std::vector<Declaration>& declarations() const { return declarations_; }
  /// The members of its enums.
  const std::vector<std::string_view>& enumerators() const { return enumerators_; }
  /// These give null if there is none.
  const Declaration* declared_at(Index name) const;
  const Declaration* local_named_at(Index index) const;
  const Declaration* type_around(Index index) const;
  const Declaration* owner_of(const Declaration& part) const {
    return part.owner >= 0 ? &declarations_[part.owner] : nullptr;
  }

  /// The token after this one, or after the brackets that it opens.
  Index after(Index index) const { return std::max(index, (*this)[index].partner) + 1; }
  /// Up to the next comma, semicolon or closing bracket.
  Range expression_from(Index begin) const;
  /// What stands between the commas in the brackets that open at `open`.
  std::vector<Range> items_in(Index open) const;
  /// The `<` of the type arguments that close at `close`, or -1 if that is no such `>`.
  Index start_of_type_arguments(Index close) const;

 private:
  friend class Outliner;
  static constexpr Token kBlank{};

  std::shared_ptr<const Source> source_;
  std::string_view code_;
  std::vector<Token> tokens_;
  std::vector<Declaration> declarations_;
  std::vector<std::string_view> enumerators_;
};

}  // namespace animbus::csharp
