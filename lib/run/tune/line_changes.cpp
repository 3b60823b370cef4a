#include "run/tune/line_changes.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <tuple>

#include "base/text.h"

namespace animbus::tuning {
namespace {

/// Those of `best` that have to be written down. That includes a value which is to stay, but is
/// worked out from one that changes.
std::vector<Setting> settings_to_write(const Study& study, std::span<const Setting> best) {
  std::vector<Setting> needed;
  for (bool has_grown = true; has_grown;) {
    has_grown = false;
    Study edited = study;
    try {
      edited = study.with(needed);
    } catch (const UnfitParams&) {
      return {best.begin(), best.end()};
    }
    for (const Setting& setting : best) {
      if (starting_value(edited, setting.variable) == setting.value) continue;
      if (std::ranges::count(needed, setting.variable, &Setting::variable) > 0) continue;
      needed.push_back(setting);
      has_grown = true;
    }
  }
  return needed;
}

std::string spelt_like(std::string_view old, const Scene& scene, const Setting& setting) {
  constexpr Fixed kPercent = 100;
  if (old.ends_with('%') && in_bounds(Int128{setting.value} * kPercent))
    return format_fixed(setting.value * kPercent) + "%";
  return value_text(scene, scene.variables[setting.variable].type, setting.value);
}

/// Sources differ from study to study, so places are told apart by name.
auto place_key(Span span) {
  return std::tuple(
      span.source != nullptr ? span.source->name() : "",
      span.source != nullptr && span.source->name() == "--set" ? span.source->text() : "",
      span.begin);
}

class LineChanger {
 public:
  explicit LineChanger(std::vector<std::string>& notes) : notes_(notes) {}

  void add(const Study& study, const Setting& setting) {
    const Scene& scene = *study.scene;
    const Variable& variable = scene.variables[setting.variable];
    const Setting* own = deciding_setting(study, setting.variable);
    const Span written = own != nullptr ? own->value_span : variable.start_span;
    const std::string value =
        spelt_like(written.source != nullptr ? written.text() : "", scene, setting);
    if (setting.value == starting_value(study, setting.variable)) {
      add_once(
          notes_,
          fmt::format(
              "{} is worked out from a value that changes, and has to be written out to stay at {}",
              ticked(variable.name), value));
    }
    if (written.source != nullptr) {
      note_reach(scene, variable, written);
      edits_.try_emplace(place_key(written), Edit{written, value});
    } else if (setting.variable >= kBuiltinCount) {
      advise(variable.span, fmt::format("let {} start at {}", ticked(variable.name), value));
    } else {
      advise(study.scenario->span, fmt::format("add `{}: {}` to the `set` of the scenario {}",
                                               variable.name, value, study.scenario->name));
    }
  }

  std::vector<LineChange> changes() {
    std::vector<Edit> whole_lines;
    for (const auto& entry : edits_) {
      const Edit& edit = entry.second;
      if (whole_lines.empty() || !extend(whole_lines.back(), edit)) whole_lines.push_back(edit);
    }
    std::vector<LineChange> all = transformed(whole_lines, change_for);
    append(all, advice_);
    return all;
  }

 private:
  /// Makes one edit of two on a line.
  static bool extend(Edit& first, const Edit& second) {
    if (first.span.source->name() != second.span.source->name() ||
        first.span.source->text() != second.span.source->text() ||
        second.span.begin < first.span.end) {
      return false;
    }
    const Span between{first.span.source, first.span.end, second.span.begin};
    Edit both{{first.span.source, first.span.begin, second.span.end},
              fmt::format("{}{}{}", first.text, between.text(), second.text)};
    if (both.line().empty()) return false;
    first = std::move(both);
    return true;
  }

  static LineChange change_for(const Edit& edit) {
    const std::string after = edit.line();
    if (after.empty()) {
      return {.span = edit.span,
              .advice = fmt::format("at column {}, write {} in place of {}",
                                    edit.span.start().column, edit.text, ticked(edit.span.text()))};
    }
    return {edit.span, std::string(edit.span.source->line(edit.span.start().line)), after};
  }

  void advise(Span span, std::string advice) {
    if (std::ranges::count(advice_, advice, &LineChange::advice) == 0)
      advice_.push_back({.span = span, .advice = std::move(advice)});
  }

  void note_reach(const Scene& scene, const Variable& variable, Span written) {
    const std::string& file = written.source->name();
    if (file != scene.file && !file.starts_with("--")) {
      add_once(notes_, fmt::format("{} gets its value in {}, which other scenes may share",
                                   ticked(variable.name), file));
    }
    const std::string_view before =
        trim(std::string_view(written.source->text()).substr(0, written.begin));
    if (before.substr(before.find_last_of(" \n{[,") + 1).starts_with('&')) {
      add_once(notes_, fmt::format("the value of {} is shared through a YAML anchor, but only this "
                                   "use of it was varied; write it out on its own",
                                   ticked(variable.name)));
    }
  }

  std::vector<std::string>& notes_;
  std::map<decltype(place_key({})), Edit> edits_;
  std::vector<LineChange> advice_;
};

}  // namespace

std::vector<LineChange> line_changes(std::span<const Study> studies, std::span<const Knob> knobs,
                                     const Point& best, std::vector<std::string>& notes) {
  const std::vector<Setting> settings = settings_at(knobs, best);
  LineChanger changer(notes);
  for (const Study& study : studies) {
    for (const Setting& setting : settings_to_write(study, settings)) changer.add(study, setting);
  }
  return changer.changes();
}

}  // namespace animbus::tuning
