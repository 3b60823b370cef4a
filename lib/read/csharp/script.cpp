#include "read/csharp/script.h"

#include <algorithm>
#include <array>

#include "base/lists.h"

namespace animbus::csharp {
namespace {

/// A word that follows one of these is not being declared.
constexpr std::array<std::string_view, 19> kNoTypes = {
    "return", "new",  "else",  "case", "in",    "out",   "ref",       "is",     "as",  "await",
    "throw",  "goto", "using", "do",   "yield", "where", "namespace", "static", "when"};

bool is_closing(char symbol) { return symbol == ')' || symbol == ']' || symbol == '}'; }

}  // namespace

/// Finds declarations by their shape: a type, a name, and what may follow one.
class Outliner {
 public:
  explicit Outliner(Script& script) : script_(script), found_(script.declarations_) {}

  void run() {
    for (Index at = 0; at < script_.size(); ++at) {
      while (!frames_.empty() && frames_.back().end <= at) frames_.pop_back();
      if (script_[at].partner > at) {
        enter(at);
      } else if (script_[at].is_word()) {
        look_at(at);
      }
    }
  }

 private:
  /// A pair of brackets.
  struct Frame {
    Index end = 0;
    /// The end of the innermost braces.
    Index block_end = 0;
    /// The type whose body it is, or the method whose parameters it holds; or -1.
    std::int32_t owner = -1;
  };

  void enter(Index open) {
    const Index end = script_[open].partner;
    const Index outer = frames_.empty() ? script_.size() : frames_.back().block_end;
    frames_.push_back({end, script_.symbol(open) == '{' ? end : outer,
                       open == awaited_bracket_ ? awaiting_owner_ : -1});
  }

  std::int32_t owner() const { return frames_.empty() ? -1 : frames_.back().owner; }
  bool is_in(Declaration::Kind kind) const { return owner() >= 0 && found_[owner()].kind == kind; }

  void look_at(Index at) {
    const char next = script_.symbol(at + 1);
    const char previous = script_.symbol(at - 1);
    if (previous == '.') return;
    const std::string_view before = script_.word(at - 1);
    if ((before == "class" || before == "struct" || before == "interface" || before == "enum") &&
        script_.word(at) != "where")
      return add_type(at);
    if (next == '(' && is_in(Declaration::Kind::type)) return add_method(at);
    const bool may_be_variable = next == '=' || next == ';' || next == ',' || next == ')' ||
                                 next == '{' || next == kArrow || script_.word(at + 1) == "in";
    if (!may_be_variable) return;
    const std::string_view type =
        at == sibling_.first ? found_[sibling_.second].type : type_before(at);
    if (!type.empty()) add_variable(at, type);
  }

  std::string_view type_before(Index name) const {
    Index last = name - 1;
    while (script_.symbol(last) == ']' || script_.symbol(last) == '>') {
      if (script_.symbol(last) == '>') {
        if (script_.start_of_type_arguments(last) < 0) return {};
        --last;
      } else {
        // An attribute is no array.
        if (script_.symbol(last - 1) != '[' && script_.symbol(last - 1) != ',') return {};
        last = std::min(script_[last].partner, last) - 1;
      }
    }
    const std::string_view type = script_.word(last);
    return contains(kNoTypes, type) ? std::string_view() : type;
  }

  void await(Index bracket) {
    awaited_bracket_ = bracket;
    awaiting_owner_ = static_cast<std::int32_t>(found_.size());
  }

  /// The `{`, `=>` or `;` that ends a heading.
  Index end_of_heading(Index at) const {
    constexpr Index kMostParts = 200;
    for (Index parts = 0; at < script_.size() && parts < kMostParts; ++parts) {
      const char symbol = script_.symbol(at);
      if (symbol == '{' || symbol == ';' || symbol == kArrow || is_closing(symbol)) break;
      at = script_.after(at);
    }
    return at;
  }

  void add_type(Index at) {
    const Index body = end_of_heading(at);
    if (script_.symbol(body) != '{') return;
    if (script_.word(at - 1) == "enum") {
      for (const Range item : script_.items_in(body)) {
        const Index name =
            script_.symbol(item.begin) == '[' ? script_.after(item.begin) : item.begin;
        script_.enumerators_.push_back(script_.word(name));
      }
      return;
    }
    Declaration type{.kind = Declaration::Kind::type,
                     .name = script_.word(at),
                     .type = script_.word(at),
                     .at = at,
                     .scope = {at, script_.after(body)},
                     .owner = is_in(Declaration::Kind::type) ? owner() : -1};
    int depth = 0;
    for (Index part = at + 1; part < body && script_.word(part) != "where"; ++part) {
      depth += script_.symbol(part) == '<' ? 1 : script_.symbol(part) == '>' ? -1 : 0;
      if (depth == 0 && script_[part].is_word() && script_.symbol(part + 1) != '.')
        type.bases.push_back(script_.word(part));
    }
    await(body);
    found_.push_back(std::move(type));
  }

  void add_method(Index at) {
    const bool constructs =
        script_.word(at) == found_[owner()].name && script_.word(at - 1) != "new";
    const std::string_view type = constructs ? script_.word(at) : type_before(at);
    if (type.empty()) return;
    const Index body = end_of_heading(at + 1);
    const Index end =
        script_.symbol(body) == kArrow ? script_.expression_from(body).end : script_.after(body);
    const std::int32_t type_around = owner();
    await(at + 1);
    found_.push_back({.kind = Declaration::Kind::method,
                      .name = script_.word(at),
                      .type = type,
                      .at = at,
                      .scope = {at, end},
                      .owner = type_around});
  }

  void read_modifiers(Declaration& field) const {
    constexpr Index kMostParts = 100;
    bool is_exposed = false;
    bool is_left_out = false;
    bool has_attribute = false;
    for (Index at = field.at - 1; at >= std::max(field.at - kMostParts, 0); --at) {
      if (contains(std::string_view(";{}"), script_.symbol(at))) break;
      const std::string_view word = script_.word(at);
      is_exposed |= word == "public";
      has_attribute |= word == "SerializeField";
      is_left_out |= word == "NonSerialized";
      field.is_static |= word == "static" || word == "const";
      field.is_constant |= word == "const" || word == "readonly";
    }
    const char next = script_.symbol(field.at + 1);
    is_exposed = has_attribute || (is_exposed && next != '{' && next != kArrow);
    field.is_serialised = is_exposed && !is_left_out && !field.is_constant && !field.is_static;
  }

  void add_variable(Index at, std::string_view type) {
    Declaration variable{.name = script_.word(at), .type = type, .at = at};
    if (is_in(Declaration::Kind::method)) {
      variable.kind = Declaration::Kind::parameter;
      variable.owner = owner();
      variable.scope = found_[owner()].scope;
    } else if (is_in(Declaration::Kind::type)) {
      variable.kind = Declaration::Kind::field;
      variable.owner = owner();
      variable.scope = found_[owner()].scope;
      read_modifiers(variable);
    } else {
      variable.scope = {at, frames_.empty() ? script_.size() : frames_.back().block_end};
    }
    found_.push_back(variable);
    if (variable.kind == Declaration::Kind::parameter) return;
    // As in `string a = "x", b = "y";`.
    const Index comma = script_.expression_from(at).end;
    if (script_.symbol(comma) == ',' &&
        contains(std::string_view("=,;"), script_.symbol(comma + 2)))
      sibling_ = {comma + 1, found_.size() - 1};
  }

  Script& script_;
  std::vector<Declaration>& found_;
  std::vector<Frame> frames_;
  Index awaited_bracket_ = -1;
  /// The next name of a statement that declares several, and the declaration before it.
  std::pair<Index, std::size_t> sibling_ = {-1, 0};
  std::int32_t awaiting_owner_ = -1;
};

Script::Script(std::shared_ptr<const Source> source)
    : source_(std::move(source)), code_(source_->text()), tokens_(tokens_of(code_)) {
  Outliner(*this).run();
}

Span Script::span_of(Range range) const {
  return span_in(*source_, (*this)[range.begin].begin, (*this)[range.end - 1].end);
}

const Declaration* Script::declared_at(Index name) const {
  const auto found = std::ranges::lower_bound(declarations_, name, {}, &Declaration::at);
  return found != declarations_.end() && found->at == name ? &*found : nullptr;
}

const Declaration* Script::local_named_at(Index index) const {
  auto it = std::ranges::upper_bound(declarations_, index, {}, &Declaration::at);
  while (it != declarations_.begin() && !(--it)->is_member()) {
    if (it->kind != Declaration::Kind::type && it->name == word(index) && it->scope.holds(index))
      return &*it;
  }
  return nullptr;
}

const Declaration* Script::type_around(Index index) const {
  auto it = std::ranges::upper_bound(declarations_, index, {}, &Declaration::at);
  while (it != declarations_.begin() && (--it)->kind == Declaration::Kind::local) continue;
  const Declaration* around = it != declarations_.end() ? &*it : nullptr;
  while (around != nullptr &&
         !(around->kind == Declaration::Kind::type && around->scope.holds(index)))
    around = owner_of(*around);
  return around;
}

Range Script::expression_from(Index begin) const {
  Index end = begin;
  while (end < size() && symbol(end) != ',' && symbol(end) != ';' && !is_closing(symbol(end))) {
    // A comma between type arguments ends nothing.
    if (symbol(end) == '<' && symbol(end + 2) == ',' && symbol(end + 4) == '>') end += 4;
    end = after(end);
  }
  return {begin, end};
}

std::vector<Range> Script::items_in(Index open) const {
  std::vector<Range> items;
  for (Index at = open + 1; at < (*this)[open].partner; at = items.back().end + 1)
    items.push_back(expression_from(at));
  return items;
}

Index Script::start_of_type_arguments(Index close) const {
  constexpr Index kMostParts = 40;
  int depth = 0;
  for (Index at = close; at > std::max(close - kMostParts, 0); --at) {
    depth += symbol(at) == '>' ? 1 : symbol(at) == '<' ? -1 : 0;
    if (depth == 0) return at < close && (*this)[at - 1].is_word() ? at : -1;
    if (!(*this)[at].is_word() && !contains(std::string_view("<>,.[]?"), symbol(at))) break;
  }
  return -1;
}

}  // namespace animbus::csharp
