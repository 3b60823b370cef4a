#include "run/figures/sweep.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "base/failure.h"
#include "base/text.h"

namespace animbus {
namespace {

[[noreturn]] void refuse_sweep(std::string_view text, std::string_view why) {
  throw Failure(fmt::format("--sweep {}: {}", text, why));
}

Fixed sweep_number(std::string_view sweep, std::string_view text) {
  const ParsedFixed parsed = parse_with_unit(trim(text), Unit::any);
  if (parsed.status != ParsedFixed::Status::ok) {
    refuse_sweep(sweep,
                 fmt::format("`{}` is no number of six places up to 10^12; write VAR=a,b,c or "
                             "VAR=FROM:TO:STEP",
                             text));
  }
  return parsed.value;
}

std::vector<Fixed> sweep_range(std::string_view sweep, std::string_view text) {
  const auto parts = split(text, ':');
  if (parts.size() != 3) refuse_sweep(sweep, "a range is FROM:TO:STEP, such as 0:1:0.25");
  const Fixed from = sweep_number(sweep, parts[0]);
  const Fixed to = sweep_number(sweep, parts[1]);
  const Fixed step = sweep_number(sweep, parts[2]);
  if (step == 0 || (to != from && (to < from) != (step < 0))) {
    refuse_sweep(sweep, "STEP does not lead from FROM to TO; use a negative step to count down");
  }
  // One more than the limit is enough for the caller to refuse.
  const Fixed last = std::min<Fixed>((to - from) / step, kMaxSweepPoints);
  std::vector<Fixed> values;
  for (Fixed i = 0; i <= last; ++i) values.push_back(from + i * step);
  return values;
}

Sweep parse_sweep(std::string_view text) {
  const std::size_t equals = text.rfind('=');
  if (equals == std::string_view::npos) refuse_sweep(text, "write VAR=a,b,c or VAR=FROM:TO:STEP");
  Sweep sweep{composed(without_backticks(trim(text.substr(0, equals))))};
  const std::string_view values = text.substr(equals + 1);
  if (values.find(':') != std::string_view::npos) {
    sweep.values = sweep_range(text, values);
    return sweep;
  }
  for (const std::string_view value : split(values, ',')) {
    const std::string word = ascii_lower(trim(value));
    const Type type = word == "true" || word == "false" ? Type::boolean : Type::number;
    if (!sweep.values.empty() && type != sweep.type)
      refuse_sweep(text, "it mixes numbers and booleans");
    sweep.type = type;
    sweep.values.push_back(type == Type::number ? sweep_number(text, value)
                                                : from_bool(word == "true"));
  }
  return sweep;
}

VarId swept_variable(const Scene& scene, const Sweep& sweep) {
  const VarId id = settable_variable(scene, sweep.variable, "--sweep");
  if (scene.variables[id].type == sweep.type) return id;
  refuse_sweep(sweep.variable,
               fmt::format("in {} it takes {}", scene.file,
                           sweep.type == Type::number ? "true or false" : "numbers"));
}

/// The settings at one point; the last varies fastest.
std::vector<Setting> settings_at(const Scene& scene, const std::vector<Sweep>& sweeps,
                                 std::size_t point) {
  std::vector<Setting> settings;
  std::size_t stride = count_points(sweeps);
  for (const Sweep& sweep : sweeps) {
    stride /= sweep.values.size();
    settings.push_back(
        {swept_variable(scene, sweep), sweep.values[point / stride % sweep.values.size()]});
  }
  return settings;
}

}  // namespace

std::vector<Sweep> parse_sweeps(const std::vector<std::string>& texts) {
  std::vector<Sweep> sweeps;
  std::size_t points = 1;
  for (const std::string& text : texts) {
    Sweep sweep = parse_sweep(text);
    points *= sweep.values.size();
    if (points > kMaxSweepPoints) {
      refuse_sweep(text, fmt::format("a sweep has at most {} points; take larger steps",
                                     with_commas(kMaxSweepPoints)));
    }
    if (std::ranges::any_of(sweeps,
                            [&](const Sweep& other) { return other.variable == sweep.variable; })) {
      refuse_sweep(text, "that variable is swept twice; list all its values in one flag");
    }
    sweeps.push_back(std::move(sweep));
  }
  return sweeps;
}

std::size_t count_points(const std::vector<Sweep>& sweeps) {
  std::size_t points = 1;
  for (const Sweep& sweep : sweeps) points *= sweep.values.size();
  return points;
}

void StudyList::add(Study base) {
  std::vector<Sweep> of_params;
  for (const Sweep& sweep : sweeps_) {
    if (base.scene->variables[swept_variable(*base.scene, sweep)].is_param)
      of_params.push_back(sweep);
  }
  // So that no point fails to load when half the results are out.
  for (std::size_t point = 0; point < count_points(of_params); ++point)
    base.with(settings_at(*base.scene, of_params, point));
  bases_.push_back(std::move(base));
}

Study StudyList::operator[](std::size_t index) const {
  const std::size_t points = count_points(sweeps_);
  const Study& base = bases_.at(index / points);
  std::vector<Setting> swept = settings_at(*base.scene, sweeps_, index % points);
  Study study = base.with(swept);
  study.swept = std::move(swept);
  return study;
}

std::vector<std::string> StudyList::clamp_notes(const Study& base) const {
  const Scene& scene = *base.scene;
  // Of the values for one variable, only the last counts.
  std::map<VarId, std::vector<Fixed>> given;
  for (const Setting& setting : base.scenario->set) given[setting.variable] = {setting.value};
  for (const Sweep& sweep : sweeps_) given[swept_variable(scene, sweep)] = sweep.values;
  std::vector<std::string> notes;
  for (const auto& entry : given) {
    const VarId id = entry.first;
    const std::vector<Fixed>& values = entry.second;
    const Variable& variable = scene.variables[id];
    const Fixed high = id == kIntegrity ? full_integrity(scene, *base.scenario) : variable.max;
    const auto note = [&](const char* side, Fixed end, auto is_past) {
      const auto first = std::ranges::find_if(values, is_past);
      if (first == values.end()) return;
      const auto more = std::count_if(first + 1, values.end(), is_past);
      notes.push_back(fmt::format(
          "`{}` is at {} {}{}, so {} {} clamped to that", variable.name, side, format_fixed(end),
          id == kIntegrity && end == high ? " for this cast" : "", format_fixed(*first),
          more == 0 ? "is" : fmt::format("and {} are", counted(more, "other value"))));
    };
    note("least", variable.min, [&](Fixed value) { return value < variable.min; });
    note("most", high, [&](Fixed value) { return value > high; });
  }
  return notes;
}

}  // namespace animbus
