#pragma once

#include <cstddef>
#include <functional>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "read/csharp/script.h"

namespace animbus::csharp {

/// A word that could mean more than this many things is taken to be unknown.
inline constexpr std::size_t kMostGuesses = 40;

/// A declaration, with its script.
struct Symbol {
  const Script* script = nullptr;
  const Declaration* declaration = nullptr;

  const Declaration* operator->() const { return declaration; }
  /// The type of a member, or the method of a parameter.
  const Declaration* owner() const { return script->owner_of(*declaration); }
  bool operator==(const Symbol&) const = default;
};

/// What a word may refer to.
struct Meaning {
  std::vector<Symbol> symbols;
  /// There is one, and it is not a guess.
  bool is_sure = false;
};

/// The scripts of a project. Each is read once to list its words, and again only if a question
/// leads there. Namespaces are not told apart. Questions come from one thread at a time.
class Codebase {
 public:
  /// Gives the text of a script by its number, from any thread.
  using Reader = std::function<std::shared_ptr<const Source>(std::size_t)>;
  /// Says whether questions will be asked about the script, which is then kept.
  using Visitor = std::function<bool(std::size_t, const Script&)>;

  /// Shows each script to `visit`, on up to `jobs` threads.
  Codebase(std::size_t count, Reader read, unsigned jobs, const Visitor& visit);

  const Script& script(std::size_t number);
  std::size_t number_of(const Script& script) const { return numbers_.at(&script); }
  /// Of the scripts that questions have led to.
  std::vector<std::shared_ptr<const Source>> sources() const;
  /// The scripts that hold the word.
  std::vector<std::size_t> scripts_with(std::string_view word) const;
  /// The scripts that declare a type whose name stands in this one.
  std::vector<std::size_t> scripts_named_in(std::size_t number) const;
  bool declares_type(std::string_view name) const;
  /// The types that the script declares.
  std::vector<std::string_view> types_in(std::size_t number) const;
  /// How many scripts declare a member of that name.
  std::size_t scripts_declaring(std::string_view name) const;
  /// Members of that name, of any type.
  const std::vector<Symbol>& members_named(std::string_view name);
  /// Itself, and then its bases as far as they are known.
  const std::vector<std::string_view>& lineage(std::string_view type);

  /// In the type or its bases.
  Meaning member_of(std::string_view type, std::string_view name, const Script& asker);
  /// Of the word at `index`, which is not being declared.
  Meaning meaning_of(const Script& script, Index index, int depth = 0);
  /// Of the expression that ends with the token `last`; empty if that is not known.
  std::string_view type_of(const Script& script, Index last, int depth = 0);

 private:
  using Hash = std::uint32_t;
  struct Heading {
    std::string type;
    std::vector<std::string> bases;
  };
  /// Of types, or of members.
  struct Names {
    std::unordered_map<Hash, std::vector<std::size_t>> scripts;
    std::map<std::string, std::vector<Symbol>, std::less<>> looked_up;

    std::span<const std::size_t> scripts_of(Hash name) const;
  };

  static Hash hash_of(std::string_view word);
  const std::vector<Symbol>& declared_in(Names& names, std::string_view name);
  Meaning meaning_after_dot(const Script& script, Index index, int depth);
  std::string_view type_of_call(const Script& script, Index close, int depth);
  std::string_view type_of_word(const Script& script, Index index, int depth);

  Reader read_;
  /// For each script, sorted.
  std::vector<std::vector<Hash>> words_;
  /// For each script.
  std::vector<std::vector<Heading>> headings_;
  Names types_;
  Names members_;
  std::vector<std::unique_ptr<Script>> scripts_;
  std::unordered_map<const Script*, std::size_t> numbers_;
  std::map<std::string, std::vector<std::string_view>, std::less<>> lineages_;
};

/// Whether a call whose arguments open at `open` has as many as the method takes.
bool takes_arguments(const Symbol& method, const Script& caller, Index open);

/// An extension method takes its first argument from before the dot.
bool is_extension(const Symbol& method);

}  // namespace animbus::csharp
