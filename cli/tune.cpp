#include "run/tune/tune.h"

#include <fmt/core.h>

#include <algorithm>

#include "console.h"
#include "flags.h"
#include "output/tune/reports.h"

namespace animbus::cli {
namespace {

TuneOptions tune_options_of(const Arguments& arguments) {
  // So that no sum or product of runs can overflow.
  constexpr std::uint64_t kMostTuningRuns = 1'000'000'000'000;
  TuneOptions options{.seed = arguments.count("--seed", 0),
                      .runs = arguments.count("--runs", 0, 1),
                      .budget = arguments.count("--budget", 0, 1),
                      .jobs = jobs_of(arguments)};
  if (options.runs > kMostTuningRuns) throw Failure("--runs is past the limit of 1e12");
  const std::string method = arguments.text("--method").value();
  if (method != "auto") options.method = method == "sim" ? Method::sim : Method::exact;
  return options;
}

/// The studies of each scene, which lie side by side.
std::vector<std::span<const Study>> by_scene(std::span<const Study> studies) {
  std::vector<std::span<const Study>> scenes;
  while (!studies.empty()) {
    const Scene& first = *studies.front().scene;
    const auto end = std::ranges::find_if(studies, [&](const Study& study) {
      return study.scene->file != first.file || study.scene->name != first.name ||
             study.scene->span.begin != first.span.begin;
    });
    scenes.emplace_back(studies.begin(), end);
    studies = {end, studies.end()};
  }
  return scenes;
}

std::vector<Tuning> tune_all(Studies& studies, std::span<const KnobRange> ranges,
                             TuneOptions options) {
  const std::vector<std::span<const Study>> scenes = by_scene(studies.all.bases());
  options.keeps_to_own_file = scenes.size() > 1;
  std::vector<Tuning> tunings;
  Progress progress;
  for (std::size_t index = 0; index < scenes.size(); ++index) {
    const Scene& scene = *scenes[index].front().scene;
    const std::string label = fmt::format("of the budget, {}: {}", scene.file, scene.name);
    options.progress = [&](double spent) {
      progress.update(label,
                      (static_cast<double>(index) + spent) / static_cast<double>(scenes.size()));
    };
    try {
      tunings.push_back(tune(scenes[index], ranges, options));
    } catch (const Failure& failure) {
      studies.give_up(failure.what());
    }
  }
  return tunings;
}

void print_tunings(const std::vector<Tuning>& tunings, const std::string& format, Output& output) {
  if (format.starts_with("json")) {
    JsonList list(format == "jsonl", output.sink());
    for (const Tuning& tuning : tunings) list.add(to_json(tuning));
    return list.finish();
  }
  const auto report = [&](const Tuning& tuning) {
    return format == "text" ? tuning_text(tuning, output.style()) : tuning_markdown(tuning);
  };
  output.write(join(transformed(tunings, report), "\n"));
}

ExitStatus run_tune(const Arguments& arguments) {
  const std::vector<KnobRange> ranges = parse_knob_ranges(arguments.all("--vary"));
  const TuneOptions options = tune_options_of(arguments);
  const std::string format = arguments.text("--format").value();
  Output output(arguments);
  Studies studies = studies_of(arguments);
  const std::vector<Tuning> tunings = tune_all(studies, ranges, options);
  if (tunings.empty()) return studies.status;
  print_tunings(tunings, format, output);
  output.finish();
  ExitStatus status = studies.status;
  for (const Tuning& tuning : tunings) {
    if (tuning.is_met()) continue;
    status = std::max(status, ExitStatus::findings);
    if (format == "text" && !arguments.has("--output")) continue;
    std::string verdict = tuning_verdict(tuning);
    verdict.replace(0, 1, ascii_lower(verdict.substr(0, 1)));
    print_error(fmt::format("{}: {}: {}", tuning.scene().file, tuning.scene().name, verdict));
  }
  return status;
}

}  // namespace

Command describe_tune() {
  const std::vector<Flag> own = {
      {.name = "--vary",
       .value = "NAME=RANGE",
       .help = "A param or variable that may change, within FROM:TO, FROM:TO:STEP or false:true",
       .repeatable = true},
      {"--budget", "N", "The most runs for a scene. Default: 500,000 for each scenario"},
      {"--runs", "N", "How many runs of each scenario judge the best values. Default: 10,000"},
      {"--method",
       "METHOD",
       "How to get the figures; auto takes the cheaper way",
       {"auto", "sim", "solve"}},
      seed_flag(),
      jobs_flag(),
      {"--format", "FORMAT", "How to print the results", {"text", "json", "jsonl", "markdown"}},
  };
  return {
      .name = "tune",
      .summary = "Find values of params or variables at which every check holds",
      .operands = "PATH...",
      .operands_help = "Scene files, Unity controllers, folders to search, or - for standard input",
      .flags = joined_flags({own, scenario_flags(), input_flags()}),
      .examples = {{"animbus tune dance.yaml --vary integrity=4:40 --expect 'crashed < 5%'",
                    "Find a starting integrity with which few runs crash"},
                   {"animbus tune boss.yaml --vary damage=1:10 --vary window=0.2:1:0.05",
                    "Meet the checks of all scenarios together, with two knobs"}},
      .run = run_tune,
  };
}

}  // namespace animbus::cli
