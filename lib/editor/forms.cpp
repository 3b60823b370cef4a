#include "editor/forms.h"

#include <algorithm>
#include <array>
#include <map>

#include "base/json.h"
#include "base/text.h"
#include "editor/quoted.h"

namespace animbus::editor {
namespace {

/// By the schema's name for a kind of value.
constexpr std::array<std::pair<std::string_view, Role>, 8> kRolesOfKinds = {{
    {"of_params", Role::constant},
    {"expression", Role::expression},
    {"condition", Role::expression},
    {"value", Role::expression},
    {"effect_or_text", Role::effect},
    {"check", Role::check},
    {"clip_or_seconds", Role::playback},
    {"road_or_target", Role::target},
}};

class SchemaReader {
 public:
  const Form& root() { return form_of(schema_); }

 private:
  const Form& form_of(const Json& schema) {
    const auto [place, is_new] = forms_.try_emplace(&schema);
    Form& form = place->second;
    if (!is_new) return form;
    if (const Json* text = schema.find("description")) form.description = text->as_string();
    add_alternatives(schema, "", form);
    return form;
  }

  void add_alternatives(const Json& schema, std::string_view name, Form& form) {
    if (const Json* link = schema.find("$ref")) {
      const std::string_view target = split(link->as_string(), '/').back();
      add_alternatives(schema_.at("definitions").at(target), target, form);
    }
    for (const char* junction : {"allOf", "anyOf"}) {
      if (const Json* parts = schema.find(junction)) {
        for (const Json& part : parts->as_array()) add_alternatives(part, "", form);
      }
    }
    for (const auto& [kind, role] : kRolesOfKinds) {
      if (kind == name) form.role = std::max(form.role, role);
    }
    add_words(schema, name, form);
    if (const Json* keys = schema.find("properties")) {
      form.shape = name;
      for (const auto& [key, value] : keys->as_object())
        form.keys.emplace_back(key, &form_of(value));
    }
    if (const Json* entry = schema.find("additionalProperties");
        entry != nullptr && entry->is_object())
      form.entry = &form_of(*entry);
    if (const Json* item = schema.find("items")) form.item = &form_of(*item);
  }

  static void add_words(const Json& schema, std::string_view name, Form& form) {
    if (name == "boolean") append(form.words, std::array{"true", "false"});
    if (const Json* word = schema.find("const")) form.words.push_back(word->as_string());
    if (const Json* words = schema.find("enum")) {
      for (const Json& word : words->as_array()) {
        if (word.is_string() && !word.as_string().empty()) form.words.push_back(word.as_string());
      }
    }
  }

  Json schema_ = Json::parse(scene_schema());
  std::map<const Json*, Form> forms_;
};

/// `[text](page.md)` would lead nowhere in an editor.
std::string without_links(std::string text) {
  for (auto end = text.find("]("); end != std::string::npos; end = text.find("](")) {
    text.erase(end, text.find(')', end) + 1 - end);
    text.erase(text.rfind('[', end), 1);
  }
  return text;
}

/// From the tables under two headings of the page. A row may explain several.
std::vector<Term> read_terms() {
  std::vector<Term> terms;
  bool is_within = false;
  for (const std::string_view line : split(scene_format_page(), '\n')) {
    if (line.starts_with('#')) is_within = line == "### Built-in names" || line == "### Functions";
    if (!is_within || !line.starts_with("| `")) continue;
    const std::vector<std::string_view> cells = split(line, '|');
    const std::vector<std::string_view> parts = split(cells[1], '`');
    for (std::size_t i = 1; i < parts.size(); i += 2) {
      const std::string word(parts[i].substr(0, parts[i].find_first_of("([.")));
      if (!terms.empty() && terms.back().word == word) continue;
      terms.push_back({word, std::string(parts[i]), without_links(std::string(trim(cells[2])))});
      if (parts.size() > 3) terms.back().meaning.insert(0, std::string(trim(cells[1])) + ": ");
    }
  }
  return terms;
}

}  // namespace

const Form* Form::of_key(std::string_view key) const {
  for (const auto& [name, form] : keys) {
    if (same_letters(key, name)) return form;
  }
  return nullptr;
}

const Form& scene_form() {
  static SchemaReader reader;
  return reader.root();
}

const std::vector<Term>& built_in_terms() {
  static const std::vector<Term> kTerms = read_terms();
  return kTerms;
}

const Term* find_term(std::string_view word, bool is_function) {
  for (const Term& term : built_in_terms()) {
    if (term.is_function() == is_function && same_letters(word, term.word)) return &term;
  }
  return nullptr;
}

}  // namespace animbus::editor
