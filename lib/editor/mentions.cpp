#include "editor/mentions.h"

#include <algorithm>

#include "base/text.h"
#include "model/keys.h"
#include "model/metrics.h"
#include "read/scene/reader.h"

namespace animbus::editor {
namespace {

using reading::ExprText;
using reading::Token;
using Space = Name::Space;

Space space_of(Thing thing) {
  switch (thing) {
    case Thing::phase: return Space::phase;
    case Thing::param:
    case Thing::variable:
    case Thing::trigger: return Space::variable;
    case Thing::actor_variable: return Space::actor_variable;
    case Thing::clip: return Space::clip;
    case Thing::promise: return Space::promise;
    case Thing::measure: return Space::measure;
    case Thing::scenario: return Space::scenario;
    default: return Space::cell;
  }
}

/// Those before the first thing that is no token.
std::vector<Token> tokens_of(const ExprText& text) {
  std::vector<Token> tokens;
  try {
    for (reading::Lexer lexer(text); lexer.peek().kind != Token::Kind::end; lexer.take())
      tokens.push_back(lexer.peek());
  } catch (const reading::SyntaxError&) {
    // It is among the findings.
  }
  return tokens;
}

/// Of the name that a key such as `stage/phase->depot#2` begins with.
std::size_t size_of_key_part(std::string_view key) {
  if (!key.starts_with('`')) return std::min({key.find_first_of("/#"), key.find("->"), key.size()});
  std::size_t end = key.find('`', 1);
  while (end != std::string_view::npos && key.substr(end, 2) == "``") end = key.find('`', end + 2);
  return end == std::string_view::npos ? key.size() : end + 1;
}

class MentionFinder {
 public:
  explicit MentionFinder(SceneNames& names) : names_(names) {}

  void declare_all(const Scene& controller) {
    for (const Cell& cell : controller.cells)
      declare({Space::cell, cell.name}, static_cast<Thing>(cell.kind), cell.span);
    for (const Phase& phase : controller.phases) {
      if (phase.is_made_up) continue;
      declare({Space::phase, phase.name, controller.cells[phase.stage].name}, Thing::phase,
              phase.span);
    }
    for (const Variable& one : std::span(controller.variables).subspan(kBuiltinCount)) {
      if (!one.is_made_up)
        declare({Space::variable, one.name}, one.trigger ? Thing::trigger : Thing::variable,
                one.span);
    }
    for (const Clip& clip : controller.clips)
      declare({Space::clip, clip.name}, Thing::clip, clip.span);
  }

  void add_declaration(const Spot& spot) {
    if (!spot.declares) return;
    turn_to(spot);
    declare({space_of(*spot.declares), composed(text_.text),
             spot.declares == Thing::phase ? stage_ : ""},
            *spot.declares, span_of(text_.text));
  }

  void add_uses(const Spot& spot) {
    if (spot.role == Role::text) return;
    turn_to(spot);
    const std::string_view all = text_.text;
    switch (spot.role) {
      case Role::playback:
        if (!use(Space::clip, all) && !add_expression(true) && !all.empty() && !is_digit(all[0]))
          add({Space::clip, composed(all)}, all);
        break;
      case Role::constant: add_expression(true); break;
      case Role::expression:
      case Role::effect: add_expression(false); break;
      case Role::check: add_check(); break;
      case Role::target:
        if (!use(Space::phase, all, stage_)) use(Space::cell, all);
        break;
      case Role::phase: use(Space::phase, all, stage_); break;
      case Role::destination:
      case Role::ticket: use(Space::cell, all); break;
      case Role::variable:
        if (!use(Space::variable, all)) add_expression(false);
        break;
      case Role::clip: add({Space::clip, composed(all)}, all); break;
      default: break;
    }
  }

 private:
  void turn_to(const Spot& spot) {
    spot_ = &spot;
    text_ = reading::expr_text_of(*spot.node);
    stage_ = spot.stage != nullptr ? composed(spot.stage->text()) : "";
  }

  /// Of a part of the scalar's text.
  Span span_of(std::string_view piece) const {
    if (text_.text.empty()) return spot_->node->span;
    const auto begin = static_cast<std::size_t>(piece.data() - text_.text.data());
    return text_.span(begin, begin + piece.size());
  }

  void declare(const Name& name, Thing thing, Span span) {
    names_.declared.emplace(name, thing);
    if (span.source != nullptr) names_.mentions.push_back({name, span, thing, spot_});
  }

  void add(Name name, std::string_view piece) {
    names_.mentions.push_back({std::move(name), span_of(piece), std::nullopt, spot_});
  }

  bool add_if_declared(Name name, std::string_view piece) {
    const bool is_declared = names_.declared.contains(name);
    if (is_declared) add(std::move(name), piece);
    return is_declared;
  }

  /// False if there is no such thing.
  bool use(Space space, std::string_view piece, const std::string& stage = "") {
    return add_if_declared({space, composed(piece), stage}, piece) ||
           add_if_declared({space, composed(without_backticks(piece)), stage}, piece);
  }

  /// Returns whether it names anything.
  bool add_expression(bool is_constant) {
    const std::size_t before = names_.mentions.size();
    tokens_ = tokens_of(text_);
    std::ptrdiff_t at = 0;
    if (spot_->role == Role::effect && !token(1).written.ends_with('=')) {
      if (is_word(0, "join")) return false;
      if (is_word(0, "fire") || is_word(0, "leave")) ++at;
    }
    for (; at < std::ssize(tokens_); ++at) {
      const Token& now = tokens_[at];
      if (now.kind == Token::Kind::text) add_text(at);
      if (!now.is_name()) continue;
      const auto declared = names_.declared.find({Space::variable, now.value});
      if (!is_constant || (declared != names_.declared.end() && declared->second == Thing::param))
        add_word(at);
    }
    return names_.mentions.size() > before;
  }

  const Token& token(std::ptrdiff_t at) const {
    static const Token kNothing;
    return at >= 0 && at < std::ssize(tokens_) ? tokens_[at] : kNothing;
  }

  bool is_word(std::ptrdiff_t at, std::string_view word) const {
    return same_letters(token(at).written, word);
  }

  void add_word(std::ptrdiff_t at) {
    const Token& word = token(at);
    const bool is_call = token(at + 1).is("(");
    if (token(at - 1).is(".") && (token(at - 2).is("]") || is_word(at - 2, "actor"))) {
      add_if_declared({Space::actor_variable, word.value}, word.written);
      return;
    }
    // The parameter of a Lua function, and what stands before a name.
    const bool is_no_variable =
        is_call || is_word(at - 2, "function") || token(at + 1).is(".") || token(at + 1).is("[");
    if (!is_no_variable && add_if_declared({Space::variable, word.value}, word.written)) return;
    if (const Term* term = find_term(word.value, is_call))
      add({is_call ? Space::function : Space::variable, term->word}, word.written);
  }

  void add_text(std::ptrdiff_t at) {
    const Token& text = token(at);
    const std::string_view inside = text.written.substr(1, text.written.size() - 2);
    if (token(at - 1).is("(") && is_word(at - 2, "at")) return add_key(inside);
    if (is_compared(at, "current_cell")) add_if_declared({Space::cell, text.value}, inside);
    if (!is_compared(at, "current_phase") ||
        add_if_declared({Space::phase, text.value, stage_}, inside))
      return;
    // It may be any of that name.
    for (auto phase = names_.declared.lower_bound({Space::phase, text.value});
         phase != names_.declared.end() && phase->first.space == Space::phase &&
         phase->first.text == text.value;
         ++phase) {
      if (names_.declared.at({Space::cell, phase->first.stage}) != Thing::layer)
        add(phase->first, inside);
    }
  }

  bool is_compared(std::ptrdiff_t at, std::string_view with) const {
    const auto compares = [&](std::ptrdiff_t sign) {
      return token(sign).is("==") || token(sign).is("~=") || token(sign).is("!=");
    };
    const std::ptrdiff_t after = token(at + 3).is(".") ? at + 4 : at + 2;
    return (compares(at - 1) && is_word(at - 2, with)) ||
           (compares(at + 1) && is_word(after, with));
  }

  /// That of a place, or of a road between two.
  void add_key(std::string_view key) {
    const std::string_view cell = key.substr(0, size_of_key_part(key));
    use(Space::cell, cell);
    key.remove_prefix(cell.size());
    if (key.starts_with('/')) {
      const std::string_view phase = key.substr(1, size_of_key_part(key.substr(1)));
      use(Space::phase, phase, composed(without_backticks(cell)));
      key.remove_prefix(1 + phase.size());
    }
    if (key.starts_with("->")) add_key(key.substr(2));
  }

  /// `GROUP.ROW.FIGURE OP NUMBER`.
  void add_check() {
    const std::string_view metric = trim(text_.text.substr(0, text_.text.find_last_of("<>=")));
    const std::size_t dot = metric.find('.');
    if (dot == metric.rfind('.')) return;
    std::string_view row = trim(metric.substr(dot + 1, metric.rfind('.') - dot - 1));
    const auto group = std::ranges::find(metric_groups(), ascii_lower(trim(metric.substr(0, dot))),
                                         &MetricGroup::name);
    switch (group != metric_groups().end() ? group->rows : MetricRows::none) {
      case MetricRows::none: break;
      case MetricRows::variables: use(Space::variable, row); break;
      case MetricRows::promises: use(Space::promise, row); break;
      case MetricRows::measures:
        if (!use(Space::measure, row)) use(Space::measure, row.substr(0, row.rfind('.')));
        break;
      case MetricRows::outcomes:
        if (const std::size_t at = ascii_lower(row).find(".where."); at != std::string::npos)
          add_key(row.substr(at + 7));
        break;
      case MetricRows::roads:
        // Otherwise it is the road's `name`.
        if (row.find("->") != std::string_view::npos) add_key(row);
        break;
      default: add_key(row);
    }
  }

  SceneNames& names_;
  const Spot* spot_ = nullptr;
  ExprText text_;
  std::string stage_;
  std::vector<Token> tokens_;
};

}  // namespace

std::string Name::key() const {
  return space == Space::phase ? key_part(stage) + "/" + key_part(text) : key_part(text);
}

SceneNames names_in(std::vector<const Part*> parts, const Scene* controller) {
  static_assert(static_cast<Thing>(CellKind::layer) == Thing::layer);
  SceneNames names = {std::move(parts)};
  MentionFinder finder(names);
  if (controller != nullptr) finder.declare_all(*controller);
  for (const auto add : {&MentionFinder::add_declaration, &MentionFinder::add_uses}) {
    for (const Part* part : names.parts) {
      for (const Spot& spot : part->spots) (finder.*add)(spot);
    }
  }
  return names;
}

}  // namespace animbus::editor
