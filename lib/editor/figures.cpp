#include "editor/figures.h"

#include <fmt/core.h>

#include <chrono>

#include "editor/markup.h"
#include "project/selection.h"
#include "run/sim/gearbox.h"
#include "run/sim/simulate.h"

namespace animbus::editor {
namespace {

constexpr std::size_t kMostScenarios = 6;

/// The first of `sim`'s default runs: all of them, or as many as a person will wait for.
Result sampled_briefly(Study study) {
  constexpr std::uint64_t kMostRuns = 10'000;
  constexpr auto kPatience = std::chrono::milliseconds(40);
  study.max_work = Limits::kDefaultWork / 20;
  const auto start = std::chrono::steady_clock::now();
  const Program program = study.compile();
  Gearbox gearbox(program, kMostRuns);
  Tally tally(*study.scene);
  for (std::uint64_t done = 0; done < kMostRuns; done = tally.runs()) {
    if (done > 0 && std::chrono::steady_clock::now() - start > kPatience) break;
    tally.add(simulate(gearbox,
                       {.first = done, .end = std::clamp<std::uint64_t>(3 * done, 10, kMostRuns)}));
  }
  return sampled_result(study, program, 0, tally);
}

std::string basis_of(const Result& result) {
  std::string text = counted(result.runs, "run");
  const Premises& premises = result.premises;
  if (premises.player) text += ", random player";
  if (!premises.undriven.empty())
    text += "; nothing drives " + join_some(transformed(premises.undriven, code_span), 3);
  if (!premises.assumed_lengths.empty()) text += "; some lengths are assumed";
  return text;
}

}  // namespace

std::string figures_of_runs(Workspace& workspace, const Part& scene,
                            const std::function<std::string(const Result&)>& say) {
  const SceneFile& file = workspace.file(scene.path());
  std::vector<Study> studies;
  try {
    const Studies all = select_studies(workspace.project, {{Workspace::input(scene.path())}}, {});
    for (const Study& study : all.all.bases()) {
      if (file.part_at(study.scene->span.begin) == &scene) studies.push_back(study);
    }
  } catch (const NothingSelected&) {
    return "";
  }
  if (studies.empty()) return "There are no figures while the scene has errors.";
  std::vector<std::string> lines;
  for (const Study& study : std::span(studies).first(std::min(studies.size(), kMostScenarios))) {
    std::string text;
    try {
      const Result result = sampled_briefly(study);
      text = say(result);
      if (text.empty()) continue;
      text += fmt::format(" ({})", basis_of(result));
    } catch (const Failure&) {
      text = "its runs take too long to try here";
    }
    lines.push_back(fmt::format("- {}: {}", code_span(study.scenario->name), text));
  }
  if (lines.empty()) return "";
  if (studies.size() > kMostScenarios)
    lines.push_back(fmt::format("- `animbus sim` has {}",
                                counted(studies.size() - kMostScenarios, "more scenario")));
  return fmt::format("In {}:\n{}", code_span(studies.front().scene->name), join(lines, "\n"));
}

}  // namespace animbus::editor
