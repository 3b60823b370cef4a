#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "base/text.h"
#include "model/expr.h"

/// What the expression parser and the scene reader share and keep to themselves.
namespace animbus::reading {

/// Names in their composed form, each with an index.
class NameTable {
 public:
  NameTable() = default;
  NameTable(NameTable&&) = default;
  NameTable& operator=(NameTable&&) = default;

  /// False if the name is taken.
  bool add(std::string name, std::int32_t id);
  /// `kNone` if there is no such name.
  std::int32_t find(const std::string& name) const;
  bool has(const std::string& name) const { return ids_.contains(name); }
  /// In the order of adding.
  std::span<const std::string_view> names() const { return names_; }

 private:
  std::unordered_map<std::string, std::int32_t> ids_;
  /// Points into `ids_`, which is why a table cannot be copied.
  std::vector<std::string_view> names_;
};

/// Collects the findings of a reader, one for each cause.
class Complaints {
 public:
  /// The time spent on suggestions is kept in step with `text_size`, the bytes being read.
  Complaints(std::vector<Diagnostic>& diagnostics, std::size_t text_size);

  Diagnostic& error(std::string_view rule, Span span, std::string message, std::string help);
  /// Adds it, in the present `scope`.
  void warning(Diagnostic finding);
  /// Warns that `span` should be spelt `keyword`.
  void key_case(Span span, std::string_view keyword);
  /// Reports that no `noun` is so named, unless the name is excused: then it returns null.
  Diagnostic* unknown_name(Span span, const std::string& name, std::string_view noun,
                           std::span<const std::string_view> known, std::string_view help);
  /// Empty if nothing is close, or if there have been too many questions.
  std::string_view suggest(std::string_view name, std::span<const std::string_view> known);

  /// The name may be declared in something that is already reported, so its uses are no errors.
  void excuse(std::string name) { excused_.insert(std::move(name)); }
  /// The help for a use of this name, should it prove unknown.
  void explain(std::string name, std::string_view help) {
    explained_.emplace(std::move(name), help);
  }
  bool is_excused(const std::string& name) const { return excused_.contains(name); }

  std::size_t size() const { return diagnostics_.size(); }
  bool has_errors() const { return has_errors_; }
  /// Takes back all findings but the first `size`, and reports their cause instead.
  void replace_since(std::size_t size, Diagnostic cause);

  /// That of the mapping being read.
  ScopeId scope = kSceneScope;

 private:
  std::vector<Diagnostic>& diagnostics_;
  std::unordered_set<std::string> excused_;
  std::unordered_map<std::string, std::string_view> explained_;
  std::size_t suggestion_budget_;
  bool has_errors_ = false;
};

}  // namespace animbus::reading
