#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "run/figures/study.h"
#include "run/tune/knob_range.h"

namespace animbus::tuning {

/// A value that a knob may take.
struct Notch {
  Fixed value = 0;
  /// How far from round it is: 0 for the roundest.
  int oddness = 0;
  /// How unwelcome the change to it is: 0 for none, and from 1 up for any.
  double cost = 0;
};

struct Knob {
  VarId variable = kNone;
  std::string name;
  Type type = Type::number;
  /// Empty if the scenarios give it different values.
  std::optional<Fixed> present;
  /// Rising.
  std::vector<Notch> notches;
  /// The notch that leaves it as it is. If it cannot stay, the nearest to that.
  std::size_t home = 0;
  bool can_stay = true;

  bool stays_at(std::size_t notch) const { return can_stay && notch == home; }
  /// Empty where each scenario keeps a value of its own.
  std::optional<Fixed> value_at(std::size_t notch) const {
    return stays_at(notch) ? present : notches[notch].value;
  }
  /// Of the rising notches `among`, the roundest near their middle.
  std::size_t round_middle(std::span<const std::size_t> among) const;
  /// A round notch about that `part` of the range away from `notch`; the end, if that comes first.
  std::size_t shifted(std::size_t notch, double part) const;
};

/// A notch of each knob.
using Point = std::vector<std::size_t>;

/// For the studies of one scene. Adds to `notes` what its author may not expect. Throws `Failure`.
std::vector<Knob> make_knobs(std::span<const KnobRange> ranges, std::span<const Study> studies,
                             std::vector<std::string>& notes);

/// One of `studies` at a point. Throws `Failure` if no scene could be written with those values.
Study study_at(std::span<const Study> studies, std::size_t scenario, std::span<const Knob> knobs,
               const Point& point);

Point home_of(std::span<const Knob> knobs);
double cost_of(std::span<const Knob> knobs, const Point& point);
std::vector<Setting> settings_at(std::span<const Knob> knobs, const Point& point);

/// The last of the scenario's settings for a variable, which is the one that counts; or null.
const Setting* deciding_setting(const Study& study, VarId variable);
Fixed starting_value(const Study& study, VarId variable);

}  // namespace animbus::tuning
