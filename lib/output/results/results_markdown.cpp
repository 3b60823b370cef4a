#include <fmt/core.h>

#include "output/results/measure_table.h"
#include "output/results/premise_words.h"
#include "output/results/results.h"
#include "output/results/sweep_table.h"
#include "output/results/table.h"
#include "output/results/wording.h"

namespace animbus {
namespace {

std::string markdown_heading(std::span<const Result> points) {
  const Result& result = points.front();
  const bool is_sweep = !result.study.swept.empty();
  const std::string settings = is_sweep ? "" : settings_text(result.study);
  const std::size_t scenarios = scenarios_in(points).size();
  return fmt::format("## {}, {}\n\n{}: {}{}\n\n", markdown_text(result.scene().name),
                     scenarios > 1 ? counted(scenarios, "scenario")
                                   : "scenario " + markdown_text(result.study.scenario->name),
                     markdown_code(result.scene().file),
                     is_sweep ? sweep_method_text(result) : method_text(result),
                     settings.empty() ? "" : ", with " + markdown_code(settings));
}

std::string markdown_outcomes(const Result& result) {
  const bool sampled = result.method == Method::sim;
  std::vector<Row> rows = {{"Outcome", "Rate"}};
  if (sampled) rows[0].emplace_back("95% interval");
  const auto add = [&](std::string name, const Rate& rate) {
    if (rate.rate == 0) return;
    rows.push_back({std::move(name), markdown_text(percent_text(rate.rate))});
    if (sampled) rows.back().push_back(markdown_text(interval_text(rate)));
  };
  for (std::size_t i = 0; i < kOutcomeCount; ++i) {
    add(std::string(kOutcomeNames[i]), result.outcomes[i]);
    for (std::size_t id = 0; id < result.depots.size() && i == index_of(Outcome::arrived); ++id) {
      add("↳ " + markdown_code(result.scene().cells[id].key), result.depots[id]);
    }
    if (!is_trouble(result, static_cast<Outcome>(i))) continue;
    for (const PlaceRate& at : commonest_places(result, static_cast<Outcome>(i))) {
      rows.push_back(
          {"↳ " + (at.place.cell == kNone ? place_text(result.scene(), at.place)
                                          : markdown_code(key_of(result.scene(), at.place))),
           markdown_text(percent_text(at.rate))});
      rows.back().resize(rows[0].size());
    }
  }
  return markdown_table(rows, sampled ? "lrr" : "lr") + fmt::format("\nLoops: {}. Time: {}.\n\n",
                                                                    loops_text(result.loops),
                                                                    time_text(result.time));
}

/// A table for each machine.
std::string markdown_phases(const Result& result) {
  const Scene& scene = result.scene();
  std::vector<std::vector<Row>> tables(scene.machine_count());
  for (std::size_t id = 0; id < result.phases.size(); ++id) {
    if (scene.phases[id].is_made_up) continue;
    const Cell& cell = scene.cells[scene.phases[id].stage];
    std::vector<Row>& rows = tables[cell.machine];
    if (rows.empty()) {
      rows.push_back({cell.machine == kBus ? "Phase" : "Layer " + markdown_code(cell.key),
                      "Share of loops", "Loops", "Seconds", "Reached"});
    }
    const PhaseFigures& phase = result.phases[id];
    const std::string mark =
        scene.phases[id].play.is_assumed ? fmt::format(" ({})", kLengthAssumed) : "";
    rows.push_back({markdown_code(scene.phases[id].key) + mark, percent_text(phase.share),
                    number_text(phase.loops), number_text(phase.seconds),
                    percent_text(phase.reached)});
  }
  std::string out;
  for (const std::vector<Row>& rows : tables) {
    if (!rows.empty()) out += markdown_table(rows, "lrrrr") + "\n";
  }
  return out;
}

std::string markdown_measures(const Result& result) {
  if (result.measures.empty()) return "";
  return markdown_table(measure_table(result, markdown_code), "llrrrrrrr") + "\n";
}

std::string markdown_checks(const char* title, std::span<const CheckResult> checks) {
  if (checks.empty()) return "";
  std::vector<Row> rows = {{title, "Verdict", "Value"}};
  for (const CheckResult& check : checks) {
    const Promise* promise = check.promise;
    const std::string_view stress = check.passed == false ? "**" : "";
    rows.push_back({markdown_code(promise != nullptr ? promise->name : check.check),
                    fmt::format("{0}{1}{0}", stress, verdict_text(check)),
                    markdown_text(promise != nullptr ? promise_text(check) : check.evidence)});
  }
  return markdown_table(rows, "lll") + "\n";
}

std::string markdown_notes(const std::vector<std::string>& notes) {
  std::string out;
  for (const std::string& note : notes) out += "- Note: " + markdown_text(note) + "\n";
  return out;
}

std::string markdown_remarks(const Result& result) {
  std::string out;
  std::vector<std::string> untaken;
  for (const RoadId id : untaken_roads(result))
    untaken.push_back(markdown_code(result.scene().roads[id].key));
  if (!untaken.empty()) out += "- Roads never taken: " + join(untaken, ", ") + "\n";
  for (std::size_t i = 0; i < kOutcomeCount; ++i) {
    const auto& example = result.examples[i];
    if (!example || !is_trouble(result, static_cast<Outcome>(i))) continue;
    out += fmt::format("- **{}** first in run {}: {}. See {}\n", kOutcomeNames[i], example->run,
                       markdown_text(example->story),
                       markdown_code(result.trace_command(example->run)));
  }
  for (std::size_t id = 0; id < result.promises.size(); ++id) {
    const std::optional<std::uint64_t> run = result.promises[id].first_run;
    if (!run) continue;
    out += fmt::format("- {} is first broken in run {}. See {}\n",
                       markdown_code(result.scene().promises[id].name), *run,
                       markdown_code(result.trace_command(*run)));
  }
  for (const UndrivenInput& input : result.undriven) {
    out += fmt::format("- Nothing drives {}; try {}\n", markdown_code(input.variable),
                       markdown_code(input.flag));
  }
  out += markdown_notes(result.notes) + markdown_notes(premise_notes(result.premises));
  return out.empty() ? out : out + "\n";
}

std::string markdown_group(std::span<const Result> points) {
  const Result& first = points.front();
  if (first.study.swept.empty()) {
    return markdown_heading(points) + undriven_opening_in_markdown(first.premises) +
           markdown_outcomes(first) + markdown_phases(first) + markdown_measures(first) +
           markdown_checks("Expect", first.scenario_checks()) +
           markdown_checks("Promise", first.promise_checks()) + markdown_remarks(first);
  }
  const std::vector<Row> rows = sweep_table(points, markdown_text);
  const std::string notes = markdown_notes(sweep_notes(points));
  return markdown_heading(points) + undriven_opening_in_markdown(sweep_premises(points)) +
         markdown_table(rows, sweep_alignment(points, rows[0].size())) + "\n" +
         (notes.empty() ? notes : notes + "\n");
}

}  // namespace

ResultsReport markdown_report(const Sink& out) {
  return grouped_report([out](auto points) { out(markdown_group(points)); },
                        [out](auto& counts) { out("**" + summary_text(counts) + "**\n"); });
}

}  // namespace animbus
