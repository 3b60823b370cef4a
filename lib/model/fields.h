#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "model/scene.h"

// The parts of a scene as the keys and values of a scene file. `import` writes these, and `diff`
// compares them.

namespace animbus {

/// The text of a key that is absent, and has no default.
inline constexpr std::string_view kAbsent = "none";

struct Field {
  std::string key;
  /// On one line, in YAML's flow style.
  std::string text;
  /// A file would leave it out.
  bool is_default = false;
  /// Empty unless the model knows where this very value is written.
  Span span;
};

using FieldList = std::vector<Field>;

/// `KEY: TEXT` for each that is not the default.
std::vector<std::string> written_fields(const FieldList& fields);

/// A part's fields leave out the named parts within it, such as a stage's phases and roads.
class FieldPrinter {
 public:
  using Quote = std::string (*)(std::string_view);

  /// With `quote`, the text is for a file. Without, it is for people, who are not shown what a
  /// reader made up.
  explicit FieldPrinter(const Scene& scene, Quote quote = nullptr) : scene_(scene), quote_(quote) {}

  FieldList of_scene() const;
  FieldList of(const Variable& variable) const;
  FieldList of(const Clip& clip) const;
  FieldList of(const Cell& cell) const;
  FieldList of(const Phase& phase) const;
  FieldList of(const Road& road) const;
  FieldList of(const Promise& promise) const;
  FieldList of(const Measure& measure) const;
  /// Each entry of `set` and `overrides` is a field, as `set.NAME`. `expect` is left out.
  FieldList of(const Scenario& scenario) const;

  std::string text_of(const Effect& effect) const;
  std::string text_of(const Playback& playback) const;
  std::string number_text(ExprId expr) const;

 private:
  std::string quoted(std::string_view text) const;
  std::string when_text(const Conditions& when) const;
  std::string effects_text(const Effects& effects) const;
  std::string action_text(const Action& action, bool in_clip) const;
  std::string moves_text(const Action& action, bool in_clip) const;
  std::string symbols_text(const std::vector<Symbol>& symbols) const;

  Field number(std::string key, ExprId expr, std::string_view otherwise) const;
  Field conditions(std::string key, const Conditions& all, std::string_view otherwise) const;
  Field effects(std::string key, const Effects& all) const;
  Field action(std::string key, const std::optional<Action>& whole, bool in_clip) const;
  FieldList hooks(const Hooks& all) const;

  const Scene& scene_;
  Quote quote_;
};

}  // namespace animbus
