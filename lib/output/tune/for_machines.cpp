#include <array>

#include "base/lists.h"
#include "output/tune/reports.h"

namespace animbus {
namespace {

constexpr unsigned kTuningFormat = 1;

Json knob_value_json(const TunedKnob& knob, std::optional<Fixed> value) {
  return value ? value_json(knob.type, *value) : Json();
}

Json::Object check_place_json(const Tuning& tuning, CheckPlace place) {
  return {{"scenario", tuning.before[place.scenario].study.scenario->name},
          {"check", tuned_check_text(tuning, place)}};
}

Json knob_effect_json(const Tuning& tuning, const TunedKnob& knob) {
  if (!knob.effect) return {};
  const KnobEffect& effect = *knob.effect;
  Json::Object json = check_place_json(tuning, effect.place);
  json.emplace_back("values", Json::Array{knob_value_json(knob, effect.lower_value),
                                          knob_value_json(knob, effect.upper_value)});
  json.emplace_back("figures", Json::Array{effect.lower_figure, effect.upper_figure});
  json.emplace_back("strength", effect.strength / tuning.knobs.front().effect->strength);
  return json;
}

Json tuned_knob_json(const Tuning& tuning, const TunedKnob& knob) {
  return Json::Object{{"name", knob.name},
                      {"from", knob_value_json(knob, knob.low)},
                      {"to", knob_value_json(knob, knob.high)},
                      {"present", knob_value_json(knob, knob.present)},
                      {"best", knob_value_json(knob, knob.best)},
                      {"effect", knob_effect_json(tuning, knob)}};
}

Json tuned_checks_json(const Result& result) {
  const bool is_sampled = result.method == Method::sim;
  return Json::Object{
      {"method", is_sampled ? "sim" : "exact"},
      {"seed", is_sampled ? Json(result.seed) : Json()},
      {"runs", is_sampled ? Json(result.runs) : Json()},
      {"fault_rate", result.outcome(Outcome::fault).rate},
      {"expect", transformed(result.expect, [](const CheckResult& one) { return to_json(one); })},
      {"command", result.command()}};
}

Json line_change_json(const LineChange& change) {
  const auto or_null = [](const std::string& text) { return text.empty() ? Json() : Json(text); };
  const bool is_in_file = change.span.source != nullptr && !change.is_of_flag();
  return Json::Object{{"file", is_in_file ? Json(change.span.source->name()) : Json()},
                      {"line", is_in_file ? Json(change.span.start().line) : Json()},
                      {"before", or_null(change.before)},
                      {"after", or_null(change.after)},
                      {"advice", or_null(change.advice)}};
}

Json tuning_search_json(const Tuning& tuning) {
  return Json::Object{{"seed", tuning.options.seed},
                      {"budget", tuning.options.budget},
                      {"points", tuning.effort.points},
                      {"runs", tuning.effort.runs},
                      {"solves", tuning.effort.solves},
                      {"tried_every_point", tuning.has_tried_every_point},
                      {"out_of_budget", tuning.has_spent_budget}};
}

}  // namespace

Json to_json(const Tuning& tuning) {
  constexpr std::array kVerdicts = {"already_met", "met", "unconfirmed", "not_met"};
  Json::Object best;
  Json::Array knobs;
  for (const TunedKnob& knob : tuning.knobs) {
    if (knob.best) best.emplace_back(knob.name, knob_value_json(knob, knob.best));
    knobs.push_back(tuned_knob_json(tuning, knob));
  }
  Json::Array scenarios;
  for (std::size_t i = 0; i < tuning.before.size(); ++i) {
    Json::Object scenario = {{"scenario", tuning.before[i].study.scenario->name},
                             {"before", tuned_checks_json(tuning.before[i])},
                             {"after", tuned_checks_json(tuning.after[i])}};
    append(scenario, premises_json(tuning.after[i].premises));
    scenarios.emplace_back(std::move(scenario));
  }
  const auto conflict_json = [&](const std::vector<CheckPlace>& places) -> Json {
    return transformed(places, [&](CheckPlace at) -> Json { return check_place_json(tuning, at); });
  };
  return Json::Object{{"format", kTuningFormat},
                      {"file", tuning.scene().file},
                      {"scene", tuning.scene().name},
                      {"met", tuning.is_met()},
                      {"verdict", kVerdicts.at(static_cast<std::size_t>(tuning.verdict))},
                      {"best", std::move(best)},
                      {"knobs", std::move(knobs)},
                      {"scenarios", std::move(scenarios)},
                      {"changes", transformed(tuning.changes, line_change_json)},
                      {"conflicts", transformed(tuning.conflicts, conflict_json)},
                      {"search", tuning_search_json(tuning)},
                      {"notes", Json::Array(tuning.notes.begin(), tuning.notes.end())}};
}

}  // namespace animbus
