#include "run/sim/trace.h"

#include <fmt/core.h>

#include "base/failure.h"
#include "console.h"
#include "flags.h"
#include "output/pages/pages.h"
#include "output/results/results.h"
#include "output/results/trace_text.h"
#include "run/figures/premises.h"
#include "run/replay/follower.h"
#include "run/replay/frames.h"
#include "run/replay/recording.h"

namespace animbus::cli {
namespace {

std::optional<Fixed> fps_of(const Arguments& arguments) {
  const auto text = arguments.text("--fps");
  if (!text) return std::nullopt;
  if (arguments.text("--format") == "text") {
    throw Failure("--fps adds poses for scripts and pages; add --format jsonl, json or html");
  }
  const ParsedFixed fps = parse_fixed(*text);
  if (fps.status != ParsedFixed::Status::ok || fps.value <= 0 || fps.value > FrameClock::kMostFps) {
    throw Failure(
        fmt::format("--fps takes frames per second, above 0 and at most 1000, not `{}`", *text));
  }
  return fps.value;
}

/// One run of a study. Each way to write it returns the final state.
struct TracedRun {
  const Study& study;
  Program program;
  std::uint64_t seed = 0;
  std::uint64_t run = 0;

  State write_text(bool full, Output& output) const {
    TraceText text(output.style(), full, output.sink());
    text.begin(study, seed, run);
    State end = trace_run(program, seed, run, [&](const TraceEvent& event) { text.add(event); });
    text.finish();
    return end;
  }

  State write_json(bool as_lines, std::optional<Fixed> fps, Output& output) const {
    JsonList list(as_lines, output.sink());
    const auto listen = [&](const TraceEvent& event) {
      Json::Object object = to_json(event).as_object();
      if (event.kind == TraceEvent::Kind::end) append(object, premises_json(premises_of(study)));
      list.add(std::move(object));
    };
    const auto watch = [&](const Frame& frame) { list.add(to_json(*study.scene, frame)); };
    State end = fps ? trace_frames(program, seed, run, *fps, listen, watch)
                    : trace_run(program, seed, run, listen);
    list.finish();
    return end;
  }

  State write_html(std::optional<Fixed> fps, Output& output) const {
    constexpr Fixed kPageFps = 60 * kOne;
    const Recording recording = record_run(program, seed, run, fps.value_or(kPageFps));
    const Omissions omissions = write_replay_page(study, seed, run, recording, output.sink());
    for (const std::string& omission : omissions) print_note(omission);
    return recording.end;
  }
};

ExitStatus run_trace(const Arguments& arguments) {
  const std::uint64_t seed = arguments.count("--seed", 0);
  const std::uint64_t run = arguments.count("--run", 0);
  const std::optional<Fixed> fps = fps_of(arguments);
  Output output(arguments);
  const Studies studies = studies_of(arguments, true);
  if (studies.all.empty()) return studies.status;
  for (const std::string& check : arguments.all("--expect")) {
    print_warning(fmt::format("--expect: `{}` is not judged: `trace` shows only one run", check));
  }
  const Study& study = studies.all.bases().front();
  const TracedRun traced{study, study.compile(), seed, run};

  const std::string format = arguments.text("--format").value();
  const State end = format == "text"   ? traced.write_text(arguments.has("--full"), output)
                    : format == "html" ? traced.write_html(fps, output)
                                       : traced.write_json(format == "jsonl", fps, output);
  output.finish();
  return std::max(studies.status,
                  end.outcome() == Outcome::fault ? ExitStatus::findings : ExitStatus::ok);
}

}  // namespace

Command describe_trace() {
  const std::vector<Flag> own = {
      {"--run", "K", "Which run of sim to show, counted from 0. Default: 0"},
      seed_flag(),
      {"--full", "", "Show every loop, even in a long stretch of like ones"},
      {"--format", "FORMAT", "How to print the run", {"text", "jsonl", "json", "html"}},
      {"--fps", "N",
       "Add the actors' poses to JSON, N times a second. In a page, the default is 60"},
  };
  return {
      .name = "trace",
      .summary = "Show one run step by step, with why each road was or was not taken",
      .operands = "FILE",
      .operands_help = "A scene file or Unity controller, or - for standard input",
      .flags = joined_flags({own, scenario_flags(), input_flags()}),
      .examples = {{"animbus trace dance.yaml --run 17", "Show run 17 of sim"},
                   {"animbus trace door.yaml --scenario locked --format jsonl",
                    "Print an object for each event"},
                   {"animbus trace door.yaml --format html -o replay.html",
                    "Make a replay to watch in a browser"}},
      .run = run_trace,
  };
}

}  // namespace animbus::cli
