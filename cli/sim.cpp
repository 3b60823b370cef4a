#include <fmt/core.h>

#include <algorithm>
#include <optional>

#include "base/failure.h"
#include "flags.h"
#include "long_wait.h"
#include "output/results/per_run.h"
#include "output/results/results.h"
#include "project/shards.h"
#include "results.h"
#include "run/figures/intervals.h"
#include "run/sim/ending.h"
#include "run/sim/simulate.h"

namespace animbus::cli {
namespace {

constexpr const char* kShardJudgesNothing =
    "a shard has only a part of the runs; `animbus merge` judges the whole";

std::uint64_t wanted_runs(const Arguments& arguments) {
  constexpr std::uint64_t kDefaultRuns = 10'000;
  const auto text = arguments.text("--precision");
  if (!text) return runs_of(arguments, kDefaultRuns);
  if (arguments.has("--runs"))
    throw Failure("--precision chooses the number of runs; leave out --runs");
  const double precision = part_in(*text);
  if (precision < 1e-6 || precision >= 1) {
    throw Failure(fmt::format(
        "--precision takes a rate from 0.000001 to below 1, such as 0.01 or 1%, not `{}`", *text));
  }
  return runs_for_precision(precision);
}

/// Calls `work` for each study, and returns whether all were finished. One that needs too much work
/// does not stop the others.
bool simulate_all(Studies& studies, Batch batch, bool show_progress,
                  const std::function<void(const Study&, const Program&, const Batch&)>& work) {
  Progress progress;
  LongWait long_wait(batch.end - batch.first);
  bool all_finished = true;
  for (std::size_t index = 0; index < studies.all.size(); ++index) {
    const Study study = studies.all[index];
    const std::string label = study.label();
    const auto update = [&, before = static_cast<double>(index)](double done) {
      const double of_all = (before + done) / static_cast<double>(studies.all.size());
      progress.update(label, of_all);
      if (study.scenario->random_player) long_wait.update(of_all);
    };
    if (show_progress) batch.progress = update;
    try {
      work(study, study.compile(), batch);
    } catch (const TooMuchWork& failure) {
      studies.give_up(fmt::format("{}: {}", label, failure.what()));
      all_finished = false;
    }
  }
  return all_finished;
}

/// Rows or sums that stop short would pass for the whole, so they replace no file.
bool may_finish(bool is_whole, const Arguments& arguments, const Output& output) {
  if (is_whole || !output.is_draft()) return true;
  print_note(fmt::format("{} was not written, since not every run could be made",
                         arguments.text("--output").value()));
  return false;
}

ExitStatus print_shard(const Arguments& arguments, Shard shard, const Batch& whole,
                       Output& output) {
  Project project = project_of(arguments);
  ShardJob job{selection_of(arguments), whole.seed, whole.end, project.find(arguments.operands)};
  Studies studies = job.select(project);
  if (studies.all.empty()) return studies.status;
  JsonList list(arguments.text("--format") == "jsonl", output.sink());
  const auto has_checks = [](const Study& study) {
    return !study.scenario->expect.empty() || !study.scene->promises.empty();
  };
  if (std::ranges::any_of(studies.all.bases(), has_checks))
    print_note(fmt::format("the checks are not judged: {}", kShardJudgesNothing));
  std::size_t started = 0;
  const bool is_whole = simulate_all(
      studies, shard.part_of(whole), true,
      [&](const Study& study, const Program& program, const Batch& batch) {
        const std::size_t position = started++;
        const Tally tally = simulate(program, batch);
        if (tally.outcomes[index_of(Outcome::fault)].count > 0) {
          print_error(study.label() + ": some runs fault; `animbus merge` will say how");
          studies.status = std::max(studies.status, ExitStatus::findings);
        }
        list.add(shard_object(job, shard, study, {position, studies.all.size()}, tally));
      });
  list.finish();
  if (may_finish(is_whole, arguments, output)) output.finish();
  return studies.status;
}

/// Empty for a shard that has no run.
std::optional<Result> result_of(const Study& study, const Program& program, std::uint64_t seed,
                                const Tally& tally, bool is_shard) {
  if (tally.runs() == 0) return std::nullopt;
  Result result = sampled_result(study, program, seed, tally);
  for (CheckResult& check : result.expect) {
    if (is_shard)
      check = {.check = check.check, .evidence = kShardJudgesNothing, .promise = check.promise};
  }
  return result;
}

ExitStatus print_runs(Studies& studies, const Batch& batch, const Arguments& arguments,
                      const ResultOutputs& outputs) {
  Output& output = outputs.main();
  ResultPrinter printer(studies, arguments, outputs.all().subspan(1));
  PerRunReport rows(arguments.text("--format").value(), studies.all, output.sink());
  const bool is_whole = simulate_all(
      studies, batch, arguments.has("--output"),
      [&](const Study& study, const Program& program, const Batch& part) {
        const auto result = result_of(study, program, part.seed, rows.add(study, program, part),
                                      arguments.has("--shard"));
        if (result) printer.add(*result);
      });
  if (studies.all.empty() && output.is_draft()) return studies.status;
  rows.finish();
  return printer.finish(may_finish(is_whole, arguments, output) ? &output : nullptr);
}

ExitStatus run_sim(const Arguments& arguments) {
  Batch batch{.seed = arguments.count("--seed", 0),
              .end = wanted_runs(arguments),
              .jobs = jobs_of(arguments)};
  const std::string format = arguments.text("--format").value();
  std::optional<Shard> shard;
  if (const auto text = arguments.text("--shard")) shard = parse_shard(*text);
  if (shard && arguments.has("--also"))
    throw Failure("a shard has only a part of the runs; give --also to `animbus merge`");
  const ResultOutputs outputs(arguments);
  if (shard && format.starts_with("json") && !arguments.has("--per-run")) {
    return print_shard(arguments, *shard, batch, outputs.main());
  }
  Studies studies = studies_of(arguments);
  if (shard) batch = shard->part_of(batch);
  if (arguments.has("--per-run")) return print_runs(studies, batch, arguments, outputs);
  if (shard) {
    print_note(
        fmt::format("these are the figures of one shard, {}; `animbus merge` reads --format json",
                    counted(batch.end - batch.first, "run")));
  }
  ResultPrinter printer(studies, arguments, outputs.all());
  simulate_all(
      studies, batch, true, [&](const Study& study, const Program& program, const Batch& part) {
        const auto result =
            result_of(study, program, part.seed, simulate(program, part), shard.has_value());
        if (result) printer.add(*result);
      });
  return printer.finish();
}

}  // namespace

Command describe_sim() {
  const std::vector<Flag> own = {
      {"--runs", "N", "How many runs of each scenario. Default: 10,000"},
      {"--precision", "P", "Instead of --runs: enough runs to put every rate's interval within ±P"},
      seed_flag(),
      sweep_flag(),
      {"--per-run", "", "Print a row for each run instead of the figures"},
      jobs_flag(),
      {"--shard", "I/N",
       "Only the Ith of N parts of the runs. With --format json, merge joins the parts"},
  };
  return {
      .name = "sim",
      .summary = "Run scenes many times: outcomes, loop counts and phase shares",
      .operands = "PATH...",
      .operands_help = "Scene files, Unity controllers, folders to search, or - for standard input",
      .flags = joined_flags({own, scenario_flags(), result_flags(), input_flags()}),
      .examples =
          {{"animbus sim dance.yaml", "Simulate each scenario 10,000 times"},
           {"animbus sim scenes --expect 'crashed < 1%'", "Fail if any scene crashes too often"},
           {"animbus sim dance.yaml --sweep integrity=4:20:4", "Compare five starting values"},
           {"animbus sim scenes --format csv -o figures.csv", "Write a row for each scenario"}},
      .run = run_sim,
  };
}

}  // namespace animbus::cli
