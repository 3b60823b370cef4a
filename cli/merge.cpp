#include "project/merge.h"

#include "flags.h"
#include "results.h"

namespace animbus::cli {
namespace {

ExitStatus run_merge(const Arguments& arguments) {
  const ResultOutputs outputs(arguments);
  Project project = project_of(arguments);
  const Merged merged = merge_shards(project, arguments.operands);
  ResultPrinter printer(merged.studies, arguments, outputs.all());
  for (const auto& [index, sum] : merged.sums) {
    const Study study = merged.studies.all[index];
    printer.add(sampled_result(study, study.compile(), merged.seed, sum));
  }
  return printer.finish();
}

}  // namespace

Command describe_merge() {
  return {
      .name = "merge",
      .summary = "Join the shards of a simulation into the result of the whole",
      .operands = "FILE...",
      .operands_help =
          "What `sim --shard I/N --format json` wrote, in any order, or - for standard input",
      .flags = result_flags(),
      .examples = {{"animbus sim dance.yaml --runs 1e9 --shard 1/2 --format json -o 1.json",
                    "Make the first half"},
                   {"animbus merge 1.json 2.json", "Report on both halves, and judge `expect`"}},
      .run = run_merge,
  };
}

}  // namespace animbus::cli
