#include "read/csharp/sites.h"

#include <algorithm>

#include "base/lists.h"

namespace animbus::csharp {

Index mark_of_write(const Script& script, Index at) {
  const Index next = script.symbol(at + 1) == '[' ? script.after(at + 1) : at + 1;
  const char mark = script.symbol(next);
  const bool adds = mark == '.' && script.word(next + 1) == "Add";
  return mark == '=' || mark == kAppend || adds ? next : -1;
}

void SiteFinder::add_sites(const Script& script, Range range, std::string_view name, Sites& sites) {
  for (Index at = range.begin; at < range.end; ++at) {
    if (script.word(at) != name || script.declared_at(at) != nullptr) continue;
    const bool is_call = script.symbol(at + 1) == '(';
    if (!is_call && mark_of_write(script, at) < 0) continue;
    const Meaning meaning = code_.meaning_of(script, at);
    for (const Symbol& symbol : meaning.symbols) {
      if (is_call == (symbol->kind == Declaration::Kind::method))
        sites[symbol.declaration].push_back({&script, at, meaning.is_sure});
    }
    // In `new Move { state = "Run" }` the type is not at hand.
    if (!is_call && meaning.symbols.empty() && script.symbol(at - 1) != '.')
      sites[nullptr].push_back({&script, at});
  }
}

SiteFinder::Sites& SiteFinder::sites_of(std::string_view member) {
  const auto [entry, is_new] = by_name_.try_emplace(member);
  if (!is_new) return entry->second;
  for (const std::size_t number : code_.scripts_with(member)) {
    const Script& script = code_.script(number);
    add_sites(script, {0, script.size()}, member, entry->second);
  }
  return entry->second;
}

std::vector<Site> SiteFinder::writes_to(const Symbol& variable) {
  if (variable->kind != Declaration::Kind::field || variable->is_constant) {
    Sites nearby;
    add_sites(*variable.script, variable->scope, variable->name, nearby);
    return nearby[variable.declaration];
  }
  Sites& sites = sites_of(variable->name);
  std::vector<Site> found = sites[variable.declaration];
  if (code_.scripts_declaring(variable->name) <= kMostGuesses) append(found, sites[nullptr]);
  return found;
}

std::vector<Site> SiteFinder::calls_of(const Symbol& method) {
  if (method.owner()->name == method->name) return constructions(method);
  Sites& sites = sites_of(method->name);
  std::vector<Site> found = sites[method.declaration];
  for (const std::string_view base : method.owner()->bases) {
    for (const Symbol& overridden : code_.member_of(base, method->name, *method.script).symbols) {
      for (const Site& call : sites[overridden.declaration])
        found.push_back({call.script, call.at});
    }
  }
  return found;
}

/// Constructors are called by `new` and `base`, and through no object.
std::vector<Site> SiteFinder::constructions(const Symbol& constructor) {
  std::vector<Site> found;
  for (const std::size_t number : code_.scripts_with(constructor->name)) {
    const Script& script = code_.script(number);
    for (Index at = 0; at < script.size(); ++at) {
      if (script.symbol(at + 1) != '(' || script.declared_at(at) != nullptr) continue;
      const std::string_view word = script.word(at);
      const bool is_chained = (word == "base" || word == "this") && script.symbol(at - 1) == ':';
      const auto suits = [&](const Symbol& it) {
        return it->kind == Declaration::Kind::method && takes_arguments(it, script, at + 1);
      };
      if ((is_chained ? code_.type_of(script, at) : word) != constructor->name ||
          !suits(constructor))
        continue;
      found.push_back(
          {&script, at, std::ranges::count_if(code_.members_named(constructor->name), suits) == 1});
    }
  }
  return found;
}

}  // namespace animbus::csharp
