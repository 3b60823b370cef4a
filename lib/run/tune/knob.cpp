#include "run/tune/knob.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/failure.h"
#include "base/text.h"
#include "model/print.h"
#include "run/player/inputs.h"

namespace animbus::tuning {
namespace {

// A changed knob costs 1, and going as far as can be about 1 more.
constexpr double kOddnessCost = 0.07;
constexpr double kFractionCost = 0.6;

/// The next of 10, 5, 1, 0.5, 0.1 and so on.
Fixed finer_unit(Fixed unit) {
  Fixed lead = unit;
  while (lead % 10 == 0) lead /= 10;
  return lead == 5 ? unit / 5 : unit / 2;
}

/// The largest of those units that is no more than `size`.
Fixed unit_within(Fixed size) {
  Fixed unit = kMaxFixed;
  while (unit > 1 && unit > size) unit = finer_unit(unit);
  return unit;
}

int oddness_of(Fixed value, Fixed round_unit) {
  int oddness = 0;
  for (Fixed unit = round_unit; value % unit != 0; unit = finer_unit(unit)) ++oddness;
  return oddness;
}

/// What counts as round: tens for 60 of 20:100, but ones for 3 of 1:1000.
Fixed round_unit_of(const KnobRange& range, Fixed present) {
  const Fixed third = (range.high - range.low) / 3;
  return unit_within(present == 0 ? third : std::min(third, std::abs(present)));
}

std::vector<Fixed> stepped_values(const KnobRange& range) {
  std::vector<Fixed> values;
  for (Fixed value = range.step > 0 ? range.low : range.high;
       value >= range.low && value <= range.high; value += range.step) {
    values.push_back(value);
  }
  return values;
}

/// The ends, and a hundred or more values between them, which lie closest around `present`.
std::vector<Fixed> unstepped_values(const KnobRange& range, Fixed present, bool only_whole) {
  // So many to either side, and then the steps grow tenfold.
  constexpr Int128 kStepsAlike = 1000;
  const Fixed width = range.high - range.low;
  const Fixed centre = std::clamp(present, range.low, range.high);
  Fixed step = only_whole ? kOne : 1;
  while (step <= std::min(width / 1000, round_unit_of(range, present) / 100)) step *= 10;
  std::vector<Fixed> values = {range.low, range.high};
  for (bool covers_all = false; !covers_all; step *= 10) {
    const auto low = static_cast<Fixed>(std::max<Int128>(range.low, centre - kStepsAlike * step));
    const auto high = static_cast<Fixed>(std::min<Int128>(range.high, centre + kStepsAlike * step));
    for (Fixed value = low + modulo(-low, step); value <= high; value += step)
      values.push_back(value);
    covers_all = low == range.low && high == range.high;
  }
  return values;
}

/// Beyond these a run would clamp the value.
std::pair<Fixed, Fixed> limits_of(VarId id, const Scene& scene, std::span<const Study> studies) {
  const Variable& variable = scene.variables[id];
  if (id != kIntegrity) return {variable.min, variable.max};
  Fixed most = 0;
  for (const Study& study : studies) most = std::max(most, full_integrity(scene, *study.scenario));
  return {variable.min, most};
}

std::vector<Fixed> allowed_values(const KnobRange& range, VarId id, Fixed present,
                                  std::span<const Study> studies, bool limits_may_move,
                                  std::vector<std::string>& notes) {
  if (range.type == Type::boolean) return {0, kOne};
  const bool only_whole = studies.front().scene->variables[id].whole;
  std::vector<Fixed> values =
      range.step != 0 ? stepped_values(range) : unstepped_values(range, present, only_whole);
  sort_unique(values);
  if (only_whole) std::erase_if(values, [](Fixed value) { return !is_whole(value); });
  if (values.empty()) range.refuse("it takes whole numbers, and the range has none");
  if (limits_may_move) return values;

  const auto drop = [&](const char* side, Fixed limit, auto is_past) {
    if (std::erase_if(values, is_past) == 0) return;
    const std::string fact =
        fmt::format("{} is at {} {}", ticked(range.name), side, format_fixed(limit));
    if (values.empty()) range.refuse(fact + "; give a range that it can take");
    notes.push_back(fact + ", so no value beyond that is tried");
  };
  const std::pair<Fixed, Fixed> limits = limits_of(id, *studies.front().scene, studies);
  drop("least", limits.first, [&](Fixed value) { return value < limits.first; });
  drop("most", limits.second, [&](Fixed value) { return value > limits.second; });
  return values;
}

double distance_cost(const KnobRange& range, Fixed present, Fixed value) {
  const double distance = std::abs(to_double(value) - to_double(present));
  if (distance == 0) return 0;
  const double of_range = distance / to_double(range.high - range.low);
  const double of_itself = distance / (distance + std::abs(to_double(present)));
  return (of_range + of_itself) / 2;
}

std::vector<Notch> priced_notches(const KnobRange& range, Fixed present,
                                  const std::vector<Fixed>& values) {
  const Fixed round_unit = round_unit_of(range, present);
  // 0:1 is a chance or a part, however whole its ends are.
  const bool looks_whole = is_whole(present) && is_whole(range.low) && is_whole(range.high) &&
                           is_whole(range.step) && range.high - range.low > kOne;
  return transformed(values, [&](Fixed value) {
    const int oddness = oddness_of(value, round_unit);
    return Notch{value, oddness,
                 1 + distance_cost(range, present, value) + kOddnessCost * oddness +
                     (looks_whole && !is_whole(value) ? kFractionCost : 0)};
  });
}

void place_home(Fixed present, Knob& knob) {
  std::vector<Notch>& notches = knob.notches;
  const auto next = std::ranges::lower_bound(notches, present, {}, &Notch::value);
  knob.home = next - notches.begin();
  if (!knob.can_stay) {
    knob.home = std::min(knob.home, notches.size() - 1);
  } else if (knob.present && next != notches.end() && next->value == present) {
    *next = {present};
  } else {
    notches.insert(next, {present});
  }
}

std::string differing_values_note(const Knob& knob, std::span<const Study> studies) {
  constexpr std::size_t kMostNamed = 4;
  const auto value_in = [&](const Study& study) {
    return fmt::format("{} in {}",
                       value_text(*study.scene, knob.type, starting_value(study, knob.variable)),
                       study.scenario->name);
  };
  return fmt::format(
      "{} is {}; a new value is for all of them alike, as with --set, so to tune one alone add "
      "--scenario",
      ticked(knob.name), join_some(transformed(studies, value_in), kMostNamed));
}

VarId varied_variable(const Scene& scene, const KnobRange& range) {
  const VarId id = settable_variable(scene, range.name, "--vary");
  const Variable& variable = scene.variables[id];
  if (variable.trigger) range.refuse("a trigger is fired, and has no value to tune");
  if (variable.type == range.type) return id;
  range.refuse(variable.type == Type::boolean
                   ? fmt::format("in {} it is a boolean; write false:true", scene.file)
                   : fmt::format("in {} it is a number; write FROM:TO", scene.file));
}

/// The search would hold it still, and the new first value in a file would not.
void refuse_if_played(const KnobRange& range, VarId id, const Study& study) {
  if (!study.scenario->random_player) return;
  const std::vector<FreeInput> inputs = free_inputs(*study.scene, *study.scenario);
  if (std::ranges::count(inputs, id, &FreeInput::variable) == 0) return;
  range.refuse(fmt::format(
      "the random player drives it in the scenario {}; to hold it still, give it a value with "
      "--set or in `set`",
      study.scenario->name));
}

Knob make_knob(const KnobRange& range, std::span<const Study> studies, bool limits_may_move,
               std::vector<std::string>& notes) {
  const Scene& scene = *studies.front().scene;
  Knob knob{varied_variable(scene, range), range.name, range.type};
  for (const Study& study : studies) refuse_if_played(range, knob.variable, study);
  std::vector<Fixed> starts = transformed(
      studies, [&](const Study& study) { return starting_value(study, knob.variable); });
  sort_unique(starts);
  const Fixed present = starts[starts.size() / 2];
  if (starts.size() == 1) {
    knob.present = present;
  } else {
    notes.push_back(differing_values_note(knob, studies));
  }
  knob.can_stay = starts.front() >= range.low && starts.back() <= range.high;
  if (!knob.can_stay) {
    notes.push_back(fmt::format(
        "{} is {} now, which is outside its range, so it has to change", ticked(knob.name),
        format_fixed(starts.front() < range.low ? starts.front() : starts.back())));
  }
  knob.notches = priced_notches(
      range, present,
      allowed_values(range, knob.variable, present, studies, limits_may_move, notes));
  place_home(present, knob);
  return knob;
}

}  // namespace

std::size_t Knob::round_middle(std::span<const std::size_t> among) const {
  const std::size_t middle = among[among.size() / 2];
  const auto rank = [&](std::size_t notch) {
    return std::pair(notches[notch].oddness, std::max(notch, middle) - std::min(notch, middle));
  };
  const std::size_t quarter = among.size() / 4;
  return std::ranges::min(among.subspan(quarter, among.size() - 2 * quarter), {}, rank);
}

std::size_t Knob::shifted(std::size_t notch, double part) const {
  const std::size_t room = part < 0 ? notch : notches.size() - 1 - notch;
  const auto steps = std::max<std::size_t>(
      1, static_cast<std::size_t>(std::abs(part) * static_cast<double>(notches.size())));
  if (steps >= room) return part < 0 ? 0 : notches.size() - 1;
  std::vector<std::size_t> among(std::min(2 * steps - 1, room));
  std::iota(among.begin(), among.end(), part < 0 ? notch - among.size() : notch + 1);
  return round_middle(among);
}

std::vector<Knob> make_knobs(std::span<const KnobRange> ranges, std::span<const Study> studies,
                             std::vector<std::string>& notes) {
  const Scene& scene = *studies.front().scene;
  const bool varies_a_param = std::ranges::any_of(ranges, [&](const KnobRange& range) {
    return scene.variables[varied_variable(scene, range)].is_param;
  });
  return transformed(ranges, [&](const KnobRange& range) {
    return make_knob(range, studies, varies_a_param, notes);
  });
}

Study study_at(std::span<const Study> studies, std::size_t scenario, std::span<const Knob> knobs,
               const Point& point) {
  const std::vector<Setting> settings = settings_at(knobs, point);
  const Study& present = studies[scenario];
  Study study = present.with(settings);
  for (const Setting& setting : settings) {
    const auto limits = limits_of(setting.variable, *study.scene, studies);
    const bool is_as_written = setting.value == starting_value(present, setting.variable) &&
                               limits == limits_of(setting.variable, *present.scene, studies);
    if (is_as_written || (setting.value >= limits.first && setting.value <= limits.second))
      continue;
    throw Failure(fmt::format("{} is outside the variable's range, {} to {}",
                              setting_text(*study.scene, setting), format_fixed(limits.first),
                              format_fixed(limits.second)));
  }
  return study;
}

Point home_of(std::span<const Knob> knobs) {
  return transformed(knobs, [](const Knob& knob) { return knob.home; });
}

double cost_of(std::span<const Knob> knobs, const Point& point) {
  double cost = 0;
  for (std::size_t i = 0; i < knobs.size(); ++i) cost += knobs[i].notches[point[i]].cost;
  return cost;
}

std::vector<Setting> settings_at(std::span<const Knob> knobs, const Point& point) {
  std::vector<Setting> settings;
  for (std::size_t i = 0; i < knobs.size(); ++i) {
    if (const auto value = knobs[i].value_at(point[i]))
      settings.push_back({knobs[i].variable, *value});
  }
  return settings;
}

const Setting* deciding_setting(const Study& study, VarId variable) {
  const std::vector<Setting>& all = study.scenario->set;
  const auto last = std::ranges::find(all.rbegin(), all.rend(), variable, &Setting::variable);
  return last == all.rend() ? nullptr : &*last;
}

Fixed starting_value(const Study& study, VarId variable) {
  if (const Setting* setting = deciding_setting(study, variable)) return setting->value;
  return variable == kIntegrity ? full_integrity(*study.scene, *study.scenario)
                                : study.scene->variables[variable].start;
}

}  // namespace animbus::tuning
