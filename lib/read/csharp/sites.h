#pragma once

#include <map>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "read/csharp/codebase.h"

namespace animbus::csharp {

/// A word that names a variable or a method.
struct Site {
  const Script* script = nullptr;
  Index at = 0;
  /// It can mean nothing else.
  bool is_sure = false;
};

/// After the variable at `at`: its `=` or `+=`, or the dot of `.Add`; else -1.
Index mark_of_write(const Script& script, Index at);

/// Finds where a variable is written, and where a method is called. The scripts are searched once
/// for each name, however many members have it.
class SiteFinder {
 public:
  explicit SiteFinder(Codebase& code) : code_(code) {}

  std::vector<Site> writes_to(const Symbol& variable);
  /// With the calls of the methods that it overrides.
  std::vector<Site> calls_of(const Symbol& method);

 private:
  /// By what they mean. Those under null may mean any field.
  using Sites = std::unordered_map<const Declaration*, std::vector<Site>>;

  void add_sites(const Script& script, Range range, std::string_view name, Sites& sites);
  Sites& sites_of(std::string_view member);
  std::vector<Site> constructions(const Symbol& constructor);

  Codebase& code_;
  std::map<std::string_view, Sites> by_name_;
};

}  // namespace animbus::csharp
