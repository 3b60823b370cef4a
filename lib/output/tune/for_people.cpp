#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <utility>

#include "base/text.h"
#include "model/metrics.h"
#include "output/results/premise_words.h"
#include "output/results/table.h"
#include "output/results/wording.h"
#include "output/tune/reports.h"

namespace animbus {
namespace {

/// Makes a user's text safe for one format.
using TuningEscape = std::function<std::string(std::string_view)>;

/// Null for a promise, and for faults.
const Check* given_check(const Tuning& tuning, CheckPlace place) {
  const std::vector<Check>& given = tuning.before[place.scenario].study.scenario->expect;
  return place.check < given.size() ? &given[place.check] : nullptr;
}

const std::string& tuned_scenario(const Tuning& tuning, CheckPlace place) {
  return tuning.before[place.scenario].study.scenario->name;
}

std::string tuned_figure_text(const Check* check, double value) {
  const bool is_part = check == nullptr || figure_of(*check).scale == MetricFigure::Scale::part;
  return is_part ? percent_text(value) : number_text(value);
}

/// A check, or "no run faults" as one.
CheckResult check_at(const Result& result, std::size_t index) {
  if (index < result.expect.size()) return result.expect[index];
  const double rate = result.outcome(Outcome::fault).rate;
  return {.value = rate, .passed = rate == 0};
}

/// Every check, and faults where there are any.
std::vector<CheckPlace> shown_checks(const Tuning& tuning) {
  std::vector<CheckPlace> places;
  for (std::size_t scenario = 0; scenario < tuning.before.size(); ++scenario) {
    const std::size_t count = tuning.before[scenario].expect.size();
    const bool faults = check_at(tuning.before[scenario], count).value > 0 ||
                        check_at(tuning.after[scenario], count).value > 0;
    for (std::size_t check = 0; check < count + (faults ? 1 : 0); ++check)
      places.push_back({scenario, check});
  }
  return places;
}

std::vector<Row> tuned_check_rows(const Tuning& tuning, const TuningEscape& escape, Style style) {
  std::vector<Row> rows = {{"Scenario", "Check", "Before", "", "After", ""}};
  for (const CheckPlace place : shown_checks(tuning)) {
    Row row = {escape(tuned_scenario(tuning, place)), escape(tuned_check_text(tuning, place))};
    for (const std::vector<Result>* results : {&tuning.before, &tuning.after}) {
      const CheckResult check = check_at((*results)[place.scenario], place.check);
      const bool is_unsure = check.passed == true && check.inconclusive;
      const auto paint = !check.passed ? &Style::dim : *check.passed ? &Style::green : &Style::red;
      row.push_back(tuned_figure_text(given_check(tuning, place), check.value));
      row.push_back(is_unsure ? style.yellow("inconclusive") : (style.*paint)(verdict_text(check)));
    }
    rows.push_back(std::move(row));
  }
  return rows;
}

std::string tuned_value_text(const Tuning& tuning, const TunedKnob& knob,
                             std::optional<Fixed> value) {
  return value ? value_text(tuning.scene(), knob.type, *value) : "various";
}

/// `novice crashed: 12% at 2, 55% at 4`.
std::string knob_effect_text(const Tuning& tuning, const TunedKnob& knob) {
  if (!knob.effect) return "none seen";
  const KnobEffect& effect = *knob.effect;
  const Check* check = given_check(tuning, effect.place);
  std::string figure = tuned_check_text(tuning, effect.place);
  if (check != nullptr) {
    figure = trim(figure.substr(0, figure.find_last_not_of("<>=", figure.find_last_of("<>=")) + 1));
  } else if (effect.place.check == tuning.before[effect.place.scenario].expect.size()) {
    figure = "fault";
  }
  return fmt::format("{} {}: {} at {}, {} at {}", tuned_scenario(tuning, effect.place), figure,
                     tuned_figure_text(check, effect.lower_figure),
                     tuned_value_text(tuning, knob, effect.lower_value),
                     tuned_figure_text(check, effect.upper_figure),
                     tuned_value_text(tuning, knob, effect.upper_value));
}

std::vector<Row> tuned_knob_rows(const Tuning& tuning, const TuningEscape& escape, Style style) {
  std::vector<Row> rows = {
      {"Knob", "Now", tuning.is_met() ? "Best" : "Nearest", "Effect, the strongest first"}};
  for (const TunedKnob& knob : tuning.knobs) {
    rows.push_back({escape(knob.name), tuned_value_text(tuning, knob, knob.present),
                    knob.best == knob.present
                        ? style.dim("same")
                        : style.bold(tuned_value_text(tuning, knob, knob.best)),
                    escape(knob_effect_text(tuning, knob))});
  }
  return rows;
}

/// `412 points, 180,000 runs, seed 0`.
std::string tuning_effort_text(const Tuning& tuning) {
  std::vector<std::string> facts = {counted(tuning.effort.points, "point") + " tried"};
  if (tuning.effort.solves > 0) facts.push_back(counted(tuning.effort.solves, "exact result"));
  if (tuning.effort.runs > 0) {
    facts.push_back(counted(tuning.effort.runs, "run"));
    facts.push_back(fmt::format("seed {}", tuning.options.seed));
  }
  return join(facts, ", ");
}

/// How the figures of the column "After" were got.
std::string confirmation_text(const Tuning& tuning) {
  const auto sampled = std::ranges::find(tuning.after, Method::sim, &Result::method);
  if (sampled == tuning.after.end()) return "by exact figures";
  const bool is_mixed = std::ranges::count(tuning.after, Method::exact, &Result::method) > 0;
  return fmt::format("{}by {} of seed {}, which the search did not use",
                     is_mixed ? "by exact figures, or else " : "", counted(sampled->runs, "run"),
                     sampled->seed);
}

std::vector<std::string> conflict_sentences(const Tuning& tuning, const TuningEscape& code,
                                            const TuningEscape& escape) {
  const auto named = [&](CheckPlace place) {
    return code(tuned_check_text(tuning, place)) + " in " + escape(tuned_scenario(tuning, place));
  };
  return transformed(tuning.conflicts, [&](const std::vector<CheckPlace>& conflict) {
    const std::string checks = join(transformed(conflict, named), " and ");
    return conflict.size() == 1
               ? fmt::format("No point that was tried meets {}.", checks)
               : fmt::format("These conflict at every point that was tried: {}.", checks);
  });
}

/// What to try next; empty if the checks are met.
std::string tuning_remedy(const Tuning& tuning) {
  if (tuning.is_met()) return "";
  if (tuning.verdict == Tuning::Verdict::unconfirmed)
    return "Raise --runs or --budget, or give the checks more room.";
  if (tuning.has_spent_budget) return "Raise --budget, or vary fewer knobs.";
  return "Widen a range, take a smaller STEP, vary another knob, or loosen a check.";
}

std::vector<std::string> tuning_notes(const Tuning& tuning) {
  std::vector<std::string> notes = tuning.notes;
  for (const CheckPlace place : shown_checks(tuning)) {
    const Result& result = tuning.after[place.scenario];
    const CheckResult check = check_at(result, place.check);
    if (!check.warning.empty()) {
      add_once(notes, check.warning);
    } else if (!check.passed) {
      add_once(notes, fmt::format("`{}` is not judged: {}", tuned_check_text(tuning, place),
                                  check.evidence));
    }
  }
  if (tuning.is_met() && tuning.has_spent_budget)
    notes.emplace_back("the budget ended the search, so a smaller change may do; raise --budget");
  for (const Result& result : tuning.after) {
    Premises premises = result.premises;
    for (const std::string& remark : std::exchange(premises.remarks, {})) add_once(notes, remark);
    for (const std::string& note : all_premise_notes(premises))
      notes.push_back(fmt::format("scenario {}: {}", result.study.scenario->name, note));
  }
  return notes;
}

std::string changes_heading(const Tuning& tuning) {
  return tuning.is_met() ? "Lines to change" : "Lines to change for the nearest values";
}

std::string change_place(const LineChange& change) {
  if (change.span.source == nullptr) return "the scene";
  if (change.is_of_flag()) return "--set";
  return fmt::format("{}:{}", change.span.source->name(), change.span.start().line);
}

std::string line_change_text(const LineChange& change, Style style) {
  const std::string place = "    " + style.cyan(printable(change_place(change)));
  if (!change.advice.empty()) return fmt::format("{}: {}\n", place, printable(change.advice));
  return fmt::format("{}\n    {}\n    {}\n", place, style.red("- " + printable(change.before)),
                     style.green("+ " + printable(change.after)));
}

}  // namespace

std::string tuned_check_text(const Tuning& tuning, CheckPlace place) {
  const std::vector<CheckResult>& checks = tuning.before[place.scenario].expect;
  return place.check < checks.size() ? checks[place.check].check : "no run faults";
}

std::string tuning_verdict(const Tuning& tuning) {
  ResultCounts counts;
  for (const Result& result : tuning.after) counts.add(result);
  const std::string holding = counts.skipped > 0
                                  ? fmt::format("the {} of {} checks that can be judged",
                                                counts.passed, counts.passed + counts.skipped)
                                  : "every check";
  const auto changed = std::ranges::count_if(
      tuning.knobs, [](const TunedKnob& knob) { return knob.best != knob.present; });
  switch (tuning.verdict) {
    case Tuning::Verdict::already_met:
      return fmt::format("Nothing to change: the present values meet {}, confirmed {}", holding,
                         confirmation_text(tuning));
    case Tuning::Verdict::met:
      return fmt::format("Changing {} meets {}, confirmed {}", counted(changed, "knob"), holding,
                         confirmation_text(tuning));
    case Tuning::Verdict::unconfirmed:
      if (tuning.has_spent_budget)
        return "Some values seem to meet the checks, but the budget ran out before that was "
               "confirmed";
      return "Some values seemed to meet the checks, but that is not confirmed " +
             confirmation_text(tuning);
    case Tuning::Verdict::not_met: break;
  }
  if (tuning.has_spent_budget) return "The budget ran out before any values met every check";
  if (!tuning.has_tried_every_point) return "Found no values that meet every check";
  return "Tried every point in the ranges, and none meets every check";
}

std::string tuning_text(const Tuning& tuning, Style style) {
  const auto table = [&](std::vector<Row> rows, std::string_view alignment) {
    for (std::string& heading : rows.front()) heading = style.bold(heading);
    return "\n" + text_table(rows, alignment, 2);
  };
  const auto paragraph = [](std::string_view text) {
    return "  " + wrapped_at(2, printable(text)) + "\n";
  };
  std::string text =
      fmt::format("{}\n{}\n\n", style.bold(printable(tuning.scene().name)),
                  style.dim(printable(tuning.scene().file) + " · " + tuning_effort_text(tuning)));
  text += paragraph(tuning_verdict(tuning) + ".");
  for (const std::string& sentence : conflict_sentences(tuning, ticked, printable))
    text += paragraph(sentence);
  if (!tuning.is_met()) text += paragraph(tuning_remedy(tuning));
  text += table(tuned_check_rows(tuning, printable, style), "llrlrl");
  text += table(tuned_knob_rows(tuning, printable, style), "lrrl");
  if (!tuning.changes.empty()) text += "\n  " + style.bold(changes_heading(tuning)) + "\n";
  for (const LineChange& change : tuning.changes) text += line_change_text(change, style);
  const std::vector<std::string> notes = tuning_notes(tuning);
  if (!notes.empty()) text += "\n";
  for (const std::string& note : notes) text += paragraph("note: " + note);
  return text;
}

std::string tuning_markdown(const Tuning& tuning) {
  std::string text = fmt::format("## {}\n\n{}, {}\n\n**{}.**\n", markdown_text(tuning.scene().name),
                                 markdown_code(tuning.scene().file), tuning_effort_text(tuning),
                                 tuning_verdict(tuning));
  for (const std::string& sentence : conflict_sentences(tuning, markdown_code, markdown_text))
    text += sentence + "\n";
  if (!tuning.is_met()) text += markdown_text(tuning_remedy(tuning)) + "\n";
  text += "\n" + markdown_table(tuned_check_rows(tuning, markdown_text, {}), "llrlrl");
  text += "\n" + markdown_table(tuned_knob_rows(tuning, markdown_text, {}), "lrrl");
  std::vector<Row> rows = {{"Place", "Now", "Should read"}};
  for (const LineChange& change : tuning.changes) {
    const std::string place = markdown_code(change_place(change));
    rows.push_back(change.advice.empty() ? Row{place, markdown_code(trim(change.before)),
                                               markdown_code(trim(change.after))}
                                         : Row{place, "", markdown_text(change.advice)});
  }
  if (rows.size() > 1)
    text += fmt::format("\n### {}\n\n{}", changes_heading(tuning), markdown_table(rows, "lll"));
  for (const std::string& note : tuning_notes(tuning))
    text += "\nNote: " + markdown_text(note) + "\n";
  return text;
}

}  // namespace animbus
