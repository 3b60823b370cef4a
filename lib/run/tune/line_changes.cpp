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
  constexpr std::array<std::pair<std::string_view, Fixed>, 3> kUnits = {
      {{"%", 100}, {"ms", 1000}, {"s", 1}}};
  const bool is_literal = parse_with_unit(old, Unit::any).status == ParsedFixed::Status::ok;
  for (const auto& [unit, factor] : kUnits) {
    if (is_literal && old.ends_with(unit) && in_bounds(Int128{setting.value} * factor))
      return format_fixed(setting.value * factor).append(unit);
  }
  return value_text(scene, scene.variables[setting.variable].type, setting.value);
}

/// Sources differ from study to study, so places are told apart by name.
auto place_key(Span span) {
  return std::tuple(
      span.source != nullptr ? span.source->name() : "",
      span.source != nullptr && span.source->name() == "--set" ? span.source->text() : "",
      span.begin);
}

bool is_elsewhere(const Scene& scene, Span written) {
  return written.source != nullptr && written.file() != scene.file &&
         !written.file().starts_with("--");
}

class LineChanger {
 public:
  LineChanger(bool keeps_to_own_file, std::vector<std::string>& notes)
      : keeps_to_own_file_(keeps_to_own_file), notes_(notes) {}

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
    if (keeps_to_own_file_ && is_elsewhere(scene, written)) {
      const std::string table = own != nullptr || !variable.is_param
                                    ? "the `set` of the scenario " + study.scenario->name
                                    : "`params`";
      advise(scene.span,
             fmt::format("in this file, add `{}: {}` to {}", variable.name, value, table));
    } else if (written.source != nullptr) {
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
    if (is_elsewhere(scene, written)) {
      add_once(notes_, fmt::format("{} gets its value in {}, which other scenes may share; for "
                                   "this one alone, give it again in {}",
                                   ticked(variable.name), written.file(), scene.file));
    }
    const std::string_view before =
        trim(std::string_view(written.source->text()).substr(0, written.begin));
    if (before.substr(before.find_last_of(" \n{[,") + 1).starts_with('&')) {
      add_once(notes_, fmt::format("the value of {} is shared through a YAML anchor, but only this "
                                   "use of it was varied; write it out on its own",
                                   ticked(variable.name)));
    }
  }

  bool keeps_to_own_file_;
  std::vector<std::string>& notes_;
  std::map<decltype(place_key({})), Edit> edits_;
  std::vector<LineChange> advice_;
};

}  // namespace

std::vector<LineChange> line_changes(std::span<const Study> studies, std::span<const Knob> knobs,
                                     const Point& best, bool keeps_to_own_file,
                                     std::vector<std::string>& notes) {
  const std::vector<Setting> settings = settings_at(knobs, best);
  LineChanger changer(keeps_to_own_file && !studies.front().scene->includes.empty(), notes);
  for (const Study& study : studies) {
    for (const Setting& setting : settings_to_write(study, settings)) changer.add(study, setting);
  }
  return changer.changes();
}

}  // namespace animbus::tuning
