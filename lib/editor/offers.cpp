#include "editor/offers.h"

#include <algorithm>
#include <filesystem>
#include <functional>
#include <set>

#include "editor/draft.h"
#include "lint/rules.h"
#include "model/action_names.h"
#include "model/metrics.h"
#include "model/print.h"
#include "project/project.h"
#include "read/scene/manuscript.h"
#include "read/yaml/text.h"

namespace animbus::editor {
namespace {

bool is_word_byte(char byte) {
  return (byte & 0x80) != 0 || identifier_text(std::string("_") + byte).size() == 2;
}

/// Where the quotes or backticks begin that are open at the end of an expression; else `npos`.
std::size_t open_quote_in(std::string_view typed) {
  std::size_t open = typed.find_first_of("'\"`");
  for (std::size_t close = 0; open != std::string_view::npos;
       open = typed.find_first_of("'\"`", close + 1)) {
    close = typed.find(typed[open], open + 1);
    if (close == std::string_view::npos) break;
  }
  return open;
}

class OfferFinder : public Offers {
 public:
  OfferFinder(const Spot& spot, const std::vector<const SceneNames*>& scenes, bool may_be_key)
      : spot_(spot), typed_(spot.node->text().substr(0, spot.node->text().find(kCursorMark))) {
    begun = typed_;
    rest = spot.node->text().substr(typed_.size() + kCursorMark.size());
    follows_its_sign = typed_.empty();
    for (const SceneNames* scene : scenes) {
      declared_.insert(scene->declared.begin(), scene->declared.end());
      for (const Part* part : scene->parts) note_actor_types(*part);
      for (const Mention& mention : scene->mentions) {
        if (mention.name.space == Name::Space::clip) declared_.emplace(mention.name, Thing::clip);
      }
    }
    std::erase_if(declared_, [](const auto& one) {
      return one.first.text.find(kCursorMark) != std::string::npos;
    });
    if (spot.mapping != nullptr || (spot.value == nullptr && may_be_key)) add_keys();
    if (spot.value == nullptr) {
      for (const std::string& word : spot.form->words) all.push_back({word});
    }
    add_names();
  }

 private:
  void note_actor_types(const Part& part) {
    for (const Spot& spot : part.spots) {
      if (spot.role == Role::actor_type && &spot != &spot_) actor_types_.emplace(spot.node->text());
    }
  }

  void add_actor_types() {
    for (const std::string& type : actor_types_)
      all.push_back({type, ItemKind::variable, "actor type"});
  }

  void add_files() {
    const std::string_view folder = typed_.substr(0, typed_.rfind('/') + 1);
    begun.remove_prefix(folder.size());
    follows_its_sign = begun.empty();
    const std::string own(spot_.node->span.file());
    std::error_code error;
    for (std::filesystem::directory_iterator entry(reading::path_beside(own, folder), error), end;
         !error && entry != end; entry.increment(error)) {
      const std::string name = entry->path().filename();
      std::error_code ignored;
      const bool is_folder = entry->is_directory(ignored);
      if (!name.starts_with('.') && entry->path() != own && (is_folder || may_hold_scenes(name)))
        all.push_back({is_folder ? name + "/" : name, ItemKind::file});
    }
  }

  void add_keys() {
    for (const auto& [key, form] : spot_.form->keys) {
      const auto is_same = [&, &name = key](const YamlEntry& entry) {
        // One that `<<` brings in stands earlier, and may be given again.
        return same_letters(entry.key.text(), name) &&
               entry.key.span.begin >= spot_.mapping->span.begin;
      };
      if (spot_.mapping != nullptr && std::ranges::any_of(spot_.mapping->entries(), is_same))
        continue;
      all.push_back({key, ItemKind::key, "", form->description, key + ": "});
    }
  }

  void add_names() {
    switch (spot_.role) {
      case Role::playback: add_things({Thing::clip, Thing::param}); break;
      case Role::constant: add_to_expression({Thing::param}); break;
      case Role::expression:
      case Role::effect: add_to_expression({Thing::variable, Thing::trigger, Thing::param}); break;
      case Role::check: add_to_check(); break;
      case Role::target: add_things({Thing::phase, Thing::stage, Thing::depot}); break;
      case Role::phase: add_things({Thing::phase}); break;
      case Role::destination: add_things({Thing::stage, Thing::depot}); break;
      case Role::ticket: add_things({Thing::ticket}); break;
      case Role::variable:
        add_things({Thing::variable, Thing::trigger, Thing::param});
        add_built_ins([](const Variable& one) { return one.writable; });
        break;
      case Role::clip: add_things({Thing::clip}); break;
      case Role::actor_type: add_actor_types(); break;
      case Role::pose:
        for (const std::string_view channel : kChannelNames) all.push_back({std::string(channel)});
        break;
      case Role::file: add_files(); break;
      case Role::rule:
        for (const Rule* rule : all_rules()) {
          if (rule->can_be_silenced)
            all.push_back({std::string(rule->name), ItemKind::keyword, "rule"});
        }
        break;
      default: break;
    }
  }

  using Spelling = std::function<std::string(const Name&)>;

  /// By default as a scalar of their own, and of the phases only those of the stage at hand.
  void add_things(std::initializer_list<Thing> things, const Spelling& spelling = {}) {
    const std::string stage = spot_.stage != nullptr ? composed(spot_.stage->text()) : "";
    const bool is_in_layer = declared_.contains({Name::Space::cell, stage}) &&
                             declared_.at({Name::Space::cell, stage}) == Thing::layer;
    for (const auto& [name, thing] : declared_) {
      if (!contains(things, thing)) continue;
      const bool is_place = name.space == Name::Space::cell || name.space == Name::Space::phase;
      if (!spelling && is_place && (thing == Thing::phase ? name.stage != stage : is_in_layer))
        continue;
      const std::string label = spelling ? spelling(name) : name.text;
      const bool needs_quotes = !spelling && spot_.node->style == YamlNode::Style::plain &&
                                (label.find_first_of(",:#[]{}&*!|>'\"%@`") != std::string::npos ||
                                 label == "~" || same_letters(label, "null"));
      if (!all.empty() && all.back().label == label) continue;
      all.push_back({label, is_place ? ItemKind::place : ItemKind::variable,
                     std::string(noun_of(thing)), "", needs_quotes ? yaml_quoted(label) : ""});
    }
  }

  void add_built_ins(const std::function<bool(const Variable&)>& fits) {
    for (const Variable& variable : builtin_variables()) {
      const Term* term = find_term(variable.name, false);
      if (fits(variable) && term != nullptr &&
          !declared_.contains({Name::Space::variable, variable.name}))
        all.push_back({variable.name, ItemKind::variable, "built in", term->meaning});
    }
  }

  void add_to_expression(std::initializer_list<Thing> things) {
    const std::size_t quote = open_quote_in(typed_);
    std::size_t start = quote != std::string_view::npos ? quote : typed_.size();
    while (quote == std::string_view::npos && start > 0 && is_word_byte(typed_[start - 1])) --start;
    begun = typed_.substr(start);
    const std::string before = ascii_lower(replace_all(typed_.substr(0, start), " ", ""));
    const Spelling as_word = [&](const Name& name) {
      const std::string word = identifier_text(name.text);
      // YAML lets no plain value begin with a backtick.
      const bool is_first = start == 0 && spot_.node->style == YamlNode::Style::plain;
      return is_first && word.starts_with('`') ? "animbus." + word : word;
    };
    const std::size_t close =
        quote != std::string_view::npos ? rest.find(begun[0]) : std::string_view::npos;
    rest = rest.substr(0, close == std::string_view::npos ? 0 : close + (begun[0] == '`' ? 1 : 0));
    const bool is_after_value =
        start > 0 && contains(std::string_view("'\"`)]"), typed_[start - 1]);
    const bool is_in_comment = quote == std::string_view::npos &&
                               typed_.find("--", typed_.rfind('\n') + 1) != std::string_view::npos;
    if (is_after_value || is_in_comment || (!begun.empty() && is_digit(begun[0]))) return;
    if (begun.starts_with('\'') || begun.starts_with('"')) return add_to_text(before);
    if (before.ends_with("actor.") || before.ends_with("].")) {
      follows_its_sign = true;
      all.push_back({"type", ItemKind::variable, "built in"});
      return add_things({Thing::actor_variable}, as_word);
    }
    const bool is_effect = spot_.role == Role::effect;
    if (is_effect && before == "fire") return add_things({Thing::trigger}, as_word);
    if (is_effect && before == "join") return add_actor_types();
    if (is_effect && before.empty()) {
      for (const char* word : {"fire", "join", "leave", "actor", "actors"}) all.push_back({word});
      add_things({Thing::variable, Thing::trigger}, as_word);
      return add_built_ins([](const Variable& one) { return one.writable; });
    }
    add_things(things, as_word);
    if (spot_.role == Role::constant) return;
    add_built_ins([](const Variable&) { return true; });
    for (const char* word : {"and", "or", "not", "true", "false", "actor", "actors"})
      all.push_back({word});
    for (const Term& term : built_in_terms()) {
      if (term.is_function())
        all.push_back({term.word, ItemKind::function, term.usage, term.meaning});
    }
  }

  void add_to_text(std::string_view before) {
    begun.remove_prefix(1);
    follows_its_sign = true;
    const Spelling bare = [](const Name& name) { return name.text; };
    const std::initializer_list<Thing> cells = {Thing::ticket, Thing::stage, Thing::depot,
                                                Thing::layer};
    if (before.ends_with("at(")) {
      add_things({Thing::phase}, &Name::key);
      return add_things(cells, &Name::key);
    }
    before = before.substr(0, before.find_last_not_of("=~!") + 1);
    if (before.ends_with("current_phase")) add_things({Thing::phase}, bare);
    if (before.ends_with("current_cell")) add_things(cells, bare);
  }

  /// `GROUP.ROW.FIGURE`.
  void add_to_check() {
    const std::vector<std::string_view> parts = split(typed_, '.');
    begun = parts.back();
    rest = rest.substr(0, rest.find_first_of(". <>="));
    follows_its_sign = true;
    if (parts.size() == 1) {
      for (const std::string_view outcome : outcome_metrics())
        all.push_back({std::string(outcome)});
      for (const MetricGroup& group : metric_groups()) all.push_back({std::string(group.name)});
    }
    const auto group = std::ranges::find(metric_groups(), parts.front(), &MetricGroup::name);
    if (parts.size() == 1 || group == metric_groups().end()) return;
    const std::size_t depth = group->rows == MetricRows::none ? 2 : 3;
    if (parts.size() < depth) return add_rows(group->rows);
    for (const MetricFigure& figure : group->figures) {
      if (parts.size() == depth && !figure.name.empty()) all.push_back({std::string(figure.name)});
      if (parts.size() != depth + 1 || figure.name != parts[depth - 1]) continue;
      add_rows(figure.rows);
      for (const MetricFigure& inner : figure.figures) {
        if (figure.rows == MetricRows::none) all.push_back({std::string(inner.name)});
      }
    }
  }

  void add_rows(MetricRows rows) {
    const Spelling bare = [](const Name& name) { return name.text; };
    switch (rows) {
      case MetricRows::outcomes:
        for (const std::string_view outcome : outcome_metrics())
          all.push_back({std::string(outcome)});
        break;
      case MetricRows::depots: return add_things({Thing::depot}, &Name::key);
      case MetricRows::places:
      case MetricRows::phases: return add_things({Thing::phase}, &Name::key);
      case MetricRows::variables: return add_things({Thing::variable, Thing::trigger}, bare);
      case MetricRows::promises: return add_things({Thing::promise}, bare);
      case MetricRows::measures: return add_things({Thing::measure}, bare);
      default: break;
    }
  }

  const Spot& spot_;
  std::string_view typed_;
  std::map<Name, Thing> declared_;
  std::set<std::string> actor_types_;
};

}  // namespace

Offers offers_at(const Spot& spot, const std::vector<const SceneNames*>& scenes, bool may_be_key) {
  return OfferFinder(spot, scenes, may_be_key);
}

}  // namespace animbus::editor
