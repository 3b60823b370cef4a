#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <tuple>

#include "model/print.h"
#include "output/pages/assets.h"
#include "output/pages/page.h"
#include "output/pages/pages.h"
#include "output/pages/result_data.h"
#include "output/results/premise_words.h"
#include "output/results/wording.h"

namespace animbus {
namespace {

bool in_one_group(const Study& first, const Study& second) {
  return in_one_sweep(first, second) && first.scenario->name == second.scenario->name;
}

/// The results so far. The points of one scene's sweep keep one scene, and so get one graph.
class HeldResults {
 public:
  std::vector<Result> results;
  /// Beside them.
  std::vector<Json> labels;

  void add(Result result) {
    const bool goes_on = !results.empty() && in_one_sweep(results.back().study, result.study);
    if (!goes_on) drawn_.reset();
    labels.emplace_back();
    if (goes_on && result.study.scene != results.back().study.scene) {
      if (!drawn_) drawn_ = diagram_of(results.back().scene(), kRoomWhenPicked);
      labels.back() = changed_labels(*drawn_, diagram_of(result.scene(), kRoomWhenPicked));
      share_scene(result, results.back());
    }
    results.push_back(std::move(result));
  }

 private:
  std::optional<Diagram> drawn_;
};

/// The stretches that belong to one sweep under one scenario; any other result stands alone.
std::vector<std::span<const Result>> sweep_groups(std::span<const Result> results) {
  std::vector<std::span<const Result>> groups;
  while (!results.empty()) {
    std::size_t size = 1;
    while (size < results.size() && in_one_group(results.front().study, results[size].study))
      ++size;
    groups.push_back(results.first(size));
    results = results.subspan(size);
  }
  return groups;
}

class ReportPage {
 public:
  ReportPage(const HeldResults& held, unsigned jobs)
      : results_(held.results), labels_(held.labels), jobs_(jobs), has_details_(results_.size()) {
    // Where room runs out, what failed has had its share.
    for (const bool failed : {true, false}) {
      for (const Result& result : results_) {
        if (result.failed() == failed) make_room_for(result);
      }
    }
  }

  Omissions write(const ReportGaps& gaps, const Sink& out) {
    std::vector<std::string> cautions = gaps.passed_over;
    append(cautions, gaps.clamped);
    const auto group = [this](std::span<const Result> points) { return group_json(points); };
    const Json data = Json::Object{{"title", title()},
                                   {"method", method()},
                                   {"incomplete", gaps.is_incomplete},
                                   {"notRun", json_array(gaps.not_run, printable)},
                                   {"cautions", json_array(cautions, printable)},
                                   {"graphs", graphs_json()},
                                   {"groups", json_array(sweep_groups(results_), group)}};
    write_page(report_assets(), title() + " · animbus report", data, out);
    const auto bare = std::count(has_details_.begin(), has_details_.end(), false);
    if (bare > 0) {
      omissions_.push_back(fmt::format("the page has no room for the phases and roads of {}",
                                       counted(bare, "result")));
    }
    return std::move(omissions_);
  }

 private:
  void make_room_for(const Result& result) {
    constexpr std::size_t kMostFigures = 400'000;
    constexpr std::size_t kFiguresOfAny = 100;
    const Scene& scene = result.scene();
    if (graph_of_.try_emplace(&scene, scenes_.size()).second) scenes_.push_back(&scene);
    has_details_[&result - results_.data()] = figures_ < kMostFigures;
    figures_ += kFiguresOfAny + 4 * scene.phases.size() + scene.roads.size() +
                scene.variables.size() + 3 * kSpreadFigures.size() * scene.measures.size();
  }

  std::string title() const {
    // Scenarios with params of their own have graphs of their own.
    auto names = transformed(scenes_, [](const Scene* scene) {
      return std::tuple(scene->name, scene->file, scene->span.begin);
    });
    sort_unique(names);
    return names.size() == 1 ? scenes_.front()->name : counted(names.size(), "scene");
  }

  std::string method() const {
    if (results_.empty()) return "";
    const Result& first = results_.front();
    if (first.method == Method::exact) return "Solved exactly";
    const auto is_alike = [&](const Result& result) {
      return result.runs == first.runs && result.seed == first.seed;
    };
    const bool alike = std::ranges::all_of(results_, is_alike);
    return alike ? "Simulated: " + method_text(first) : "Simulated";
  }

  Json::Array graphs_json() {
    std::vector<Diagram> diagrams;
    diagrams.reserve(scenes_.size());
    for (const Scene* scene : scenes_) diagrams.push_back(diagram_of(*scene, kRoomOnPage));
    const std::vector<Layout> layouts = lay_out(diagrams, jobs_);
    Json::Array graphs;
    std::map<std::string_view, std::vector<const Scene*>> undrawn;
    for (std::size_t i = 0; i < scenes_.size(); ++i) {
      graphs.push_back(graph_json(*scenes_[i], diagrams[i], layouts[i]));
      if (!layouts[i].missing.empty()) undrawn[layouts[i].missing].push_back(scenes_[i]);
    }
    for (const auto& [why, scenes] : undrawn) {
      omissions_.push_back(
          fmt::format("no graph of {}: {}",
                      scenes.size() == 1 ? scenes[0]->name : counted(scenes.size(), "scene"), why));
    }
    return graphs;
  }

  Json group_json(std::span<const Result> points) const {
    const Study& study = points.front().study;
    const Scene& scene = *study.scene;
    const auto variable = [&](const Setting& of) { return scene.variables[of.variable].name; };
    const auto point = [&](const Result& result) {
      const auto index = &result - results_.data();
      return page_result_json(result, has_details_[index], labels_[index]);
    };
    const Premises& premises = points.front().premises;
    return Json::Object{{"file", scene.file},
                        {"scene", scene.name},
                        {"scenario", study.scenario->name},
                        {"cast", cast_text(scene, study.scenario->cast)},
                        {"endless", scene.endless},
                        {"undriven", undriven_text(premises)},
                        {"premises", json_array(premise_notes(premises))},
                        {"graph", graph_of_.at(&scene)},
                        {"swept", json_array(study.swept, variable)},
                        {"results", json_array(points, point)}};
  }

  std::span<const Result> results_;
  std::span<const Json> labels_;
  unsigned jobs_;
  std::vector<bool> has_details_;
  std::size_t figures_ = 0;
  /// Each has one graph, whatever the number of its scenarios.
  std::vector<const Scene*> scenes_;
  std::map<const Scene*, std::uint64_t> graph_of_;
  Omissions omissions_;
};

}  // namespace

ResultsReport page_report(unsigned jobs, Sink out, Omissions& omissions) {
  const auto results = std::make_shared<HeldResults>();
  return {[results](const Result& result) { results->add(result); },
          [results, jobs, out = std::move(out), &omissions](const ReportGaps& gaps) {
            omissions = ReportPage(*results, jobs).write(gaps, out);
          }};
}

}  // namespace animbus
