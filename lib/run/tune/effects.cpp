#include "run/tune/effects.h"

#include <algorithm>
#include <cmath>

namespace animbus::tuning {
namespace {

/// For each knob: two near and two far, and as many in the place of those that fail.
constexpr std::uint64_t kMostProbes = 8;

std::uint64_t runs_of_probe(std::uint64_t full_runs) {
  return std::max<std::uint64_t>(full_runs / 10, 1);
}

/// One knob at one value, with the others at their best.
struct Probe {
  Fixed value = 0;
  /// By scenario.
  std::vector<Answer> answers;
};

/// That `part` of the range from the best value; or at that value, if there are no results there.
Probe probe_at(double part, std::size_t index, const Point& best, std::uint64_t runs,
               Laboratory& laboratory) {
  const Knob& knob = laboratory.knobs()[index];
  const auto has_result = [](const Answer& answer) { return answer.result.has_value(); };
  Probe probe;
  Point point = best;
  for (std::size_t notch : {knob.shifted(best[index], part), best[index]}) {
    // Where the scenarios keep values of their own, there is no one value to show.
    if (!knob.value_at(notch)) notch = notch + 1 < knob.notches.size() ? notch + 1 : notch - 1;
    point[index] = notch;
    probe = {knob.notches[notch].value, laboratory.answers_to(laboratory.in_every_scenario(
                                            point, laboratory.options().seed, runs))};
    if (std::ranges::all_of(probe.answers, has_result)) break;
  }
  return probe;
}

/// Between the notches that lie that `part` of the range to either side.
std::optional<KnobEffect> effect_within(double part, std::size_t index, const Point& best,
                                        std::uint64_t runs, Laboratory& laboratory) {
  const Knob& knob = laboratory.knobs()[index];
  const Probe lower = probe_at(-part, index, best, runs, laboratory);
  const Probe upper = probe_at(part, index, best, runs, laboratory);
  if (lower.value == upper.value) return std::nullopt;
  const double width = to_double(upper.value - lower.value) /
                       to_double(knob.notches.back().value - knob.notches.front().value);
  KnobEffect strongest;
  for (std::size_t scenario = 0; scenario < lower.answers.size(); ++scenario) {
    const std::optional<Result>& below = lower.answers[scenario].result;
    const std::optional<Result>& above = upper.answers[scenario].result;
    if (!below || !above) continue;
    for (const Aim& aim : laboratory.aims(scenario)) {
      // Exact figures differ in their last digits for no cause.
      constexpr double kLeastMove = 1e-7;
      const double move = std::abs(position_of(aim, *above) - position_of(aim, *below));
      if (move > kLeastMove && move / width > strongest.strength) {
        strongest = {move / width, {scenario, aim.check}, lower.value,
                     upper.value,  value_of(aim, *below), value_of(aim, *above)};
      }
    }
  }
  return strongest.strength > 0 ? std::optional(strongest) : std::nullopt;
}

}  // namespace

std::uint64_t runs_for_ranking(std::uint64_t knobs, std::uint64_t scenarios, std::uint64_t runs) {
  return kMostProbes * knobs * scenarios * runs_of_probe(runs);
}

std::vector<TunedKnob> ranked_knobs(const Point& best, Laboratory& laboratory) {
  constexpr double kNear = 0.1;
  const std::span<const Knob> knobs = laboratory.knobs();
  const std::uint64_t runs = runs_of_probe(laboratory.options().runs);
  std::vector<TunedKnob> ranked;
  for (std::size_t i = 0; i < knobs.size(); ++i) {
    const Knob& knob = knobs[i];
    std::optional<KnobEffect> effect = effect_within(kNear, i, best, runs, laboratory);
    if (!effect) effect = effect_within(1, i, best, runs, laboratory);
    ranked.push_back({knob.name, knob.type, knob.notches.front().value, knob.notches.back().value,
                      knob.present, knob.value_at(best[i]), effect});
  }
  std::ranges::stable_sort(ranked, std::greater(), [](const TunedKnob& knob) {
    return knob.effect ? knob.effect->strength : 0;
  });
  return ranked;
}

}  // namespace animbus::tuning
