#include "output/pages/result_data.h"

#include <algorithm>

#include "model/print.h"
#include "output/pages/page.h"
#include "output/results/measure_table.h"
#include "output/results/wording.h"

namespace animbus {
namespace {

constexpr const char* kAsReplay = " --format html -o replay.html";

Json number_figure(double value) { return Json::Array{value, number_text(value)}; }
Json percent_figure(double part) { return Json::Array{part, percent_text(part)}; }

Json::Object rate_fields(const Result& result, std::string_view name, const Rate& rate) {
  Json::Object fields = {{"name", name}, {"rate", percent_figure(rate.rate)}};
  if (result.method == Method::sim) {
    fields.emplace_back("interval", Json::Array{rate.low, rate.high, interval_text(rate)});
  }
  return fields;
}

Json::Array place_list(const Result& result, Outcome outcome) {
  return json_array(commonest_places(result, outcome), [&](const PlaceRate& at) {
    return Json::Object{{"text", place_text(result.scene(), at.place)},
                        {"cell", at.place.cell},
                        {"phase", at.place.phase},
                        {"rate", percent_figure(at.rate)}};
  });
}

/// The one figure of each that a sweep plots.
Json::Array measure_list(const Result& result) {
  Json::Array measures;
  for (const MeasureRow& row : measure_rows(result)) {
    if (row.figure != "reached" && row.figure != "final") continue;
    const double mean = row.spread.value_or(Spread()).mean;
    const bool is_part = row.figure == "reached";
    measures.emplace_back(
        Json::Object{{"name", row.measure},
                     {"isCondition", is_part},
                     {"figure", is_part ? percent_figure(mean) : number_figure(mean)}});
  }
  return measures;
}

/// Whether the check is on how often runs end so, or says how often at least they must end well.
bool speaks_for(const Check& check, Outcome trouble, const Result& result) {
  const std::vector<std::string>& keys = check.metric;
  if (keys[0] != "outcomes" || keys.size() != 3 || keys[2] == "first_run") return false;
  const auto named =
      static_cast<Outcome>(std::ranges::find(kOutcomeNames, keys[1]) - kOutcomeNames.begin());
  const bool is_ceiling = check.comparison == Op::less || check.comparison == Op::less_equal;
  return named == trouble || (!is_trouble(result, named) && !is_ceiling && check.bound > 0);
}

Json::Array checks_allowing(const Result& result, Outcome trouble) {
  const std::vector<Check>& checks = result.study.scenario->expect;
  Json::Array allowing;
  for (std::size_t i = 0; i < checks.size(); ++i) {
    if (result.expect[i].passed == true && speaks_for(checks[i], trouble, result))
      allowing.emplace_back(checks[i].text);
  }
  return allowing;
}

Json::Array outcome_list(const Result& result) {
  Json::Array outcomes;
  for (std::size_t i = 0; i < kOutcomeCount; ++i) {
    Json::Object fields = rate_fields(result, kOutcomeNames[i], result.outcomes[i]);
    const auto outcome = static_cast<Outcome>(i);
    const bool trouble = is_trouble(result, outcome);
    fields.emplace_back("trouble", trouble);
    fields.emplace_back("allowedBy", trouble ? checks_allowing(result, outcome) : Json::Array());
    fields.emplace_back("places", trouble ? place_list(result, outcome) : Json::Array());
    if (const auto& example = result.examples[i]) {
      const std::string command = result.trace_command(example->run) + kAsReplay;
      fields.emplace_back("example", Json::Object{{"run", std::to_string(example->run)},
                                                  {"story", example->story},
                                                  {"command", command}});
    }
    outcomes.emplace_back(std::move(fields));
  }
  return outcomes;
}

Json::Array depot_list(const Result& result) {
  Json::Array depots;
  for (const CellId id : cells_of_kind(result.scene(), CellKind::depot)) {
    Json::Object fields = rate_fields(result, result.scene().cells[id].key, result.depots[id]);
    fields.emplace_back("cell", id);
    depots.emplace_back(std::move(fields));
  }
  return depots;
}

Json check_entry(const CheckResult& check) {
  return Json::Object{{"check", check.check},
                      {"passed", check.passed},
                      {"inconclusive", check.inconclusive},
                      {"evidence", check.evidence},
                      {"command", check.example.empty() ? "" : check.example + kAsReplay}};
}

Json phase_entry(const PhaseFigures& phase) {
  return Json::Object{{"share", percent_figure(phase.share)},
                      {"loops", number_figure(phase.loops)},
                      {"seconds", number_figure(phase.seconds)},
                      {"reached", percent_figure(phase.reached)}};
}

Json details_entry(const Result& result) {
  constexpr std::size_t kMostBins = 36;
  const auto bin = [](const LoopBin& of) {
    return Json::Object{{"label", of.label}, {"part", percent_figure(of.part)}};
  };
  const auto variable = [&](VarId id) {
    return Json::Object{{"name", result.scene().variables[id].name},
                        {"mean", number_figure(result.variables[id])}};
  };
  const auto cells = [](const Row& row) { return json_array(row); };
  const auto input = [](const UndrivenInput& of) {
    return Json::Object{{"variable", of.variable}, {"flag", of.flag}};
  };
  return Json::Object{{"loops", loops_text(result.loops)},
                      {"time", time_text(result.time)},
                      {"bins", json_array(loop_bins(result, kMostBins), bin)},
                      {"phases", json_array(result.phases, phase_entry)},
                      {"roads", json_array(result.roads, number_figure)},
                      {"variables", json_array(shown_variables(result.scene()), variable)},
                      {"measures", json_array(measure_table(result, printable), cells)},
                      {"undriven", json_array(result.undriven, input)}};
}

}  // namespace

Json page_result_json(const Result& result, bool details, const Json& labels) {
  const Scene& scene = result.scene();
  const auto swept = [&](const Setting& setting) {
    return Json::Array{to_double(setting.value),
                       value_text(scene, scene.variables[setting.variable].type, setting.value)};
  };
  return Json::Object{{"swept", json_array(result.study.swept, swept)},
                      {"settings", settings_text(result.study)},
                      {"method", method_text(result)},
                      {"failed", result.failed()},
                      {"outcomes", outcome_list(result)},
                      {"depots", depot_list(result)},
                      {"loops", number_figure(result.loops.mean)},
                      {"seconds", number_figure(result.time.mean)},
                      {"measures", measure_list(result)},
                      {"checks", json_array(result.expect, check_entry)},
                      {"notes", json_array(result.notes)},
                      {"command", result.command()},
                      {"details", details ? details_entry(result) : Json()},
                      {"labels", details ? labels : Json()}};
}

Json changed_labels(const Diagram& drawn, const Diagram& own) {
  Json::Object nodes;
  for (std::size_t id = 0; id < std::min(drawn.nodes.size(), own.nodes.size()); ++id) {
    const std::string& detail = own.nodes[id].detail;
    if (detail == drawn.nodes[id].detail) continue;
    nodes.emplace_back(std::to_string(id),
                       Json::Array{clipped(detail, kRoomOnPage.name_width), detail});
  }
  Json::Object roads;
  for (std::size_t id = 0; id < std::min(drawn.edges.size(), own.edges.size()); ++id) {
    const Diagram::Edge& edge = own.edges[id];
    if (edge.description != drawn.edges[id].description || edge.label != drawn.edges[id].label)
      roads.emplace_back(std::to_string(id), Json::Array{json_array(edge.label), edge.description});
  }
  return Json::Object{{"nodes", std::move(nodes)}, {"roads", std::move(roads)}};
}

}  // namespace animbus
