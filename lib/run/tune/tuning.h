#pragma once

#include <optional>
#include <string>
#include <vector>

#include "run/figures/result.h"
#include "run/tune/options.h"

// What `tune` finds for one scene. Its reports read this.

namespace animbus {

/// One check of one scenario.
struct CheckPlace {
  std::size_t scenario = 0;
  /// Into `Result::expect`. One past its end stands for "no run faults".
  std::size_t check = 0;

  // NOLINTNEXTLINE(modernize-use-nullptr): it mistakes the 0 that an ordering is compared with.
  auto operator<=>(const CheckPlace&) const = default;
};

/// The checked figure that a knob moves most, between two of its values around the best.
struct KnobEffect {
  /// How far the figure moves for how much of the range. It serves only to compare knobs.
  double strength = 0;
  CheckPlace place;
  Fixed lower_value = 0;
  Fixed upper_value = 0;
  double lower_figure = 0;
  double upper_figure = 0;
};

struct TunedKnob {
  std::string name;
  Type type = Type::number;
  /// The least and the greatest value that it could be given.
  Fixed low = 0;
  Fixed high = 0;
  /// Each is empty where the scenarios have values of their own, which differ.
  std::optional<Fixed> present;
  std::optional<Fixed> best;
  /// Empty if it was not seen to move any checked figure.
  std::optional<KnobEffect> effect;
};

/// What to do in a file, or to a flag, for the best values to take effect.
struct LineChange {
  /// It may be empty.
  Span span;
  /// The line as it is, and as it should read. Both are empty if `advice` has to do.
  std::string before;
  std::string after;
  std::string advice;

  bool is_of_flag() const { return span.source != nullptr && span.source->name() == "--set"; }
};

struct Tuning {
  enum class Verdict {
    already_met,
    met,
    /// The best values pass on the search's seed, but not clearly on a fresh one.
    unconfirmed,
    not_met,
  };

  Verdict verdict = Verdict::not_met;
  /// The strongest first.
  std::vector<TunedKnob> knobs;
  /// By scenario: as it is, and with the best values.
  std::vector<Result> before;
  std::vector<Result> after;
  std::vector<LineChange> changes;
  /// Sets of checks that no point was seen to meet together, each with none to spare.
  std::vector<std::vector<CheckPlace>> conflicts;
  std::vector<std::string> notes;

  /// With the runs and the budget that held.
  TuneOptions options;
  TuneEffort effort;
  bool has_tried_every_point = false;
  bool has_spent_budget = false;

  bool is_met() const { return verdict == Verdict::already_met || verdict == Verdict::met; }
  const Scene& scene() const { return before.front().scene(); }
};

}  // namespace animbus
