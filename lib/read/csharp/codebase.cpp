#include "read/csharp/codebase.h"

#include <algorithm>
#include <array>
#include <utility>

#include "base/lists.h"
#include "base/parallel.h"

namespace animbus::csharp {
namespace {

/// How far a type is followed through `var` and dots.
constexpr int kDeepestType = 12;

bool has_default(const Script& script, Range parameter) {
  for (Index at = parameter.begin; at < parameter.end; at = script.after(at)) {
    if (script.symbol(at) == '=' || script.word(at) == "params") return true;
  }
  return false;
}

/// Keeps the methods that suit a call, or the others if the word is not called.
void keep_fitting(std::vector<Symbol>& symbols, const Script& script, Index index) {
  const bool is_called = script.symbol(index + 1) == '(';
  std::erase_if(symbols, [&](const Symbol& symbol) {
    if (symbol->kind != Declaration::Kind::method) return false;
    return !is_called || !takes_arguments(symbol, script, index + 1);
  });
}

}  // namespace

bool is_extension(const Symbol& method) { return method.script->word(method->at + 2) == "this"; }

bool takes_arguments(const Symbol& method, const Script& caller, Index open) {
  const std::vector<Range> parameters = method.script->items_in(method->at + 1);
  const std::size_t given = caller.items_in(open).size() + (is_extension(method) ? 1 : 0);
  if (given < parameters.size()) return has_default(*method.script, parameters[given]);
  return given == parameters.size() ||
         (!parameters.empty() && method.script->word(parameters.back().begin) == "params");
}

Codebase::Hash Codebase::hash_of(std::string_view word) {
  return static_cast<Hash>(std::hash<std::string_view>()(word));
}

Codebase::Codebase(std::size_t count, Reader read, unsigned jobs, const Visitor& visit)
    : read_(std::move(read)), words_(count), headings_(count), scripts_(count) {
  std::vector<std::vector<Hash>> members(count);
  parallel_for(count, jobs, [&](std::uint64_t number, unsigned) {
    scripts_[number] = std::make_unique<Script>(read_(number));
    const Script& script = *scripts_[number];
    // Most words repeat, and need not be sorted.
    std::array<Hash, 1024> recent{};
    for (Index at = 0; at < script.size(); ++at) {
      if (!script[at].is_word()) continue;
      const Hash hash = hash_of(script.word(at));
      if (std::exchange(recent[hash % recent.size()], hash) != hash) words_[number].push_back(hash);
    }
    for (const Declaration& each : script.declarations()) {
      if (each.kind == Declaration::Kind::type)
        headings_[number].push_back(
            {std::string(each.name), {each.bases.begin(), each.bases.end()}});
      if (each.is_member()) members[number].push_back(hash_of(each.name));
    }
    for (auto* list : {&words_[number], &members[number]}) sort_unique(*list);
    if (!visit(number, script)) scripts_[number].reset();
  });
  for (std::size_t number = 0; number < count; ++number) {
    for (const Heading& each : headings_[number])
      add_once(types_.scripts[hash_of(each.type)], number);
    for (const Hash hash : members[number]) members_.scripts[hash].push_back(number);
    if (scripts_[number]) numbers_[scripts_[number].get()] = number;
  }
}

const Script& Codebase::script(std::size_t number) {
  if (!scripts_[number]) {
    scripts_[number] = std::make_unique<Script>(read_(number));
    numbers_[scripts_[number].get()] = number;
  }
  return *scripts_[number];
}

std::vector<std::shared_ptr<const Source>> Codebase::sources() const {
  return transformed(numbers_, [](const auto& it) { return it.first->source(); });
}

std::vector<std::size_t> Codebase::scripts_with(std::string_view word) const {
  const Hash hash = hash_of(word);
  std::vector<std::size_t> found;
  for (std::size_t number = 0; number < words_.size(); ++number) {
    if (std::ranges::binary_search(words_[number], hash)) found.push_back(number);
  }
  return found;
}

std::vector<std::size_t> Codebase::scripts_named_in(std::size_t number) const {
  std::vector<std::size_t> found;
  for (const Hash word : words_[number]) append(found, types_.scripts_of(word));
  return found;
}

std::span<const std::size_t> Codebase::Names::scripts_of(Hash name) const {
  const auto found = scripts.find(name);
  return found != scripts.end() ? found->second : std::span<const std::size_t>();
}

bool Codebase::declares_type(std::string_view name) const {
  return types_.scripts.contains(hash_of(name));
}

std::vector<std::string_view> Codebase::types_in(std::size_t number) const {
  return transformed(headings_[number],
                     [](const Heading& it) { return std::string_view(it.type); });
}

std::size_t Codebase::scripts_declaring(std::string_view name) const {
  return members_.scripts_of(hash_of(name)).size();
}

const std::vector<Symbol>& Codebase::declared_in(Names& names, std::string_view name) {
  if (const auto known = names.looked_up.find(name); known != names.looked_up.end())
    return known->second;
  std::vector<Symbol>& found = names.looked_up[std::string(name)];
  for (const std::size_t number : names.scripts_of(hash_of(name))) {
    const Script& holder = script(number);
    for (const Declaration& each : holder.declarations()) {
      const bool is_of_kind =
          &names == &types_ ? each.kind == Declaration::Kind::type : each.is_member();
      if (is_of_kind && each.name == name) found.push_back({&holder, &each});
    }
  }
  return found;
}

const std::vector<Symbol>& Codebase::members_named(std::string_view name) {
  return declared_in(members_, name);
}

const std::vector<std::string_view>& Codebase::lineage(std::string_view type) {
  constexpr std::size_t kMostBases = 64;
  if (const auto known = lineages_.find(type); known != lineages_.end()) return known->second;
  auto& [name, all] = *lineages_.try_emplace(std::string(type)).first;
  all = {name};
  for (std::size_t i = 0; i < std::min(all.size(), kMostBases); ++i) {
    for (const std::size_t number : types_.scripts_of(hash_of(all[i]))) {
      for (const Heading& each : headings_[number]) {
        if (each.type != all[i]) continue;
        for (const std::string_view base : each.bases) add_once(all, base);
      }
    }
  }
  return all;
}

Meaning Codebase::member_of(std::string_view type, std::string_view name, const Script& asker) {
  Meaning meaning;
  for (const std::string_view holder : lineage(type)) {
    for (const Symbol& each : declared_in(types_, holder)) {
      for (const Declaration& member : each.script->declarations()) {
        if (member.name == name && member.is_member() &&
            each.script->owner_of(member) == each.declaration)
          meaning.symbols.push_back({each.script, &member});
      }
    }
  }
  // Of two types of one name, a script means its own.
  const auto is_own = [&](const Symbol& symbol) { return symbol.script == &asker; };
  if (std::ranges::any_of(meaning.symbols, is_own)) {
    std::erase_if(meaning.symbols, [&](const Symbol& symbol) {
      return !is_own(symbol) && symbol.owner()->name == type;
    });
  }
  meaning.is_sure = true;
  return meaning;
}

Meaning Codebase::meaning_after_dot(const Script& script, Index index, int depth) {
  const std::string_view name = script.word(index);
  const std::string_view type = type_of(script, index - 2, depth + 1);
  if (!type.empty()) {
    Meaning meaning = member_of(type, name, script);
    if (!meaning.symbols.empty() || script.symbol(index + 1) != '(') return meaning;
  }
  if (scripts_declaring(name) > kMostGuesses) return {};
  Meaning guess{members_named(name), name != "name" && name != "tag" && name != "text"};
  if (type.empty()) return guess;
  std::erase_if(guess.symbols, [](const Symbol& symbol) { return !is_extension(symbol); });
  return guess;
}

Meaning Codebase::meaning_of(const Script& script, Index index, int depth) {
  const std::string_view name = script.word(index);
  Meaning meaning;
  if (script.symbol(index - 1) == '.') {
    meaning = meaning_after_dot(script, index, depth);
  } else if (const Declaration* local = script.local_named_at(index)) {
    return {{{&script, local}}, true};
  } else {
    for (const Declaration* type = script.type_around(index);
         type != nullptr && meaning.symbols.empty(); type = script.owner_of(*type))
      meaning = member_of(type->name, name, script);
  }
  keep_fitting(meaning.symbols, script, index);
  // An override and what it overrides are one method; two overloads are not.
  const auto owners =
      transformed(meaning.symbols, [](const Symbol& symbol) { return symbol.owner()->name; });
  for (std::size_t i = 1; i < owners.size() && meaning.is_sure; ++i) {
    meaning.is_sure = owners[i] != owners[i - 1] && contains(lineage(owners[0]), owners[i]);
  }
  return meaning;
}

std::string_view Codebase::type_of_call(const Script& script, Index close, int depth) {
  const Index open = script[close].partner;
  // As in `GetComponent<Animator>()`.
  if (script.symbol(open - 1) == '>') return script.word(open - 2);
  if (script.word(open - 2) == "new") return script.word(open - 1);
  if (script[open - 1].is_word() && script.word(open - 1) != "return")
    return type_of_word(script, open - 1, depth);
  const bool is_cast = script.symbol(open + 1) == '(' && script[open + 1].partner == open + 3;
  return is_cast ? script.word(open + 2) : type_of(script, close - 1, depth + 1);
}

std::string_view Codebase::type_of_word(const Script& script, Index index, int depth) {
  const std::string_view name = script.word(index);
  if (name == "this" || name == "base") {
    const Declaration* type = script.type_around(index);
    if (type == nullptr || (name == "base" && type->bases.empty())) return {};
    return name == "this" ? type->name : type->bases.front();
  }
  if (script.word(index - 1) == "as") return name;
  const bool follows_dot = script.symbol(index - 1) == '.';
  // A singleton's base class is generic, and often in a package.
  if (follows_dot && (name == "Instance" || name == "instance"))
    return type_of(script, index - 2, depth + 1);
  const Meaning meaning = meaning_of(script, index, depth);
  if (meaning.symbols.empty()) return declares_type(name) ? name : std::string_view();
  const Symbol& first = meaning.symbols.front();
  const auto agrees = [&](const Symbol& other) { return other->type == first->type; };
  if (!std::ranges::all_of(meaning.symbols, agrees)) return {};
  if (first->type != "var") return first->type == "T" ? std::string_view() : first->type;
  const Index end = first.script->expression_from(first->at).end;
  return end > first->at + 2 ? type_of(*first.script, end - 1, depth + 1) : std::string_view();
}

std::string_view Codebase::type_of(const Script& script, Index last, int depth) {
  if (depth > kDeepestType) return {};
  const Token& token = script[last];
  if (token.symbol == ']') return type_of(script, token.partner - 1, depth + 1);
  if (token.symbol == ')') return type_of_call(script, last, depth);
  return token.is_word() ? type_of_word(script, last, depth) : std::string_view();
}

}  // namespace animbus::csharp
