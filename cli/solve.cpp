#include "run/solve/solve.h"

#include <fmt/core.h>

#include "flags.h"
#include "results.h"

namespace animbus::cli {
namespace {

/// `512M`, `4G` or `1.5GiB`; a bare number counts MiB.
std::uint64_t max_memory_of(const Arguments& arguments) {
  const auto text = arguments.text("--max-memory");
  if (!text) return SolveOptions::kDefaultMemory;
  const std::string lower = ascii_lower(*text);
  const std::size_t digits = std::min(lower.find_first_not_of("0123456789."), lower.size());
  const std::string_view unit = trim(std::string_view(lower).substr(digits));
  const bool gibibytes = unit == "g" || unit == "gb" || unit == "gib";
  const bool known = gibibytes || unit.empty() || unit == "m" || unit == "mb" || unit == "mib";
  const double mebibytes =
      parse_double(lower.substr(0, digits)).value_or(0) * (gibibytes ? 1024 : 1);
  if (!known || mebibytes < 1 || mebibytes > 1 << 30) {
    throw Failure(
        fmt::format("--max-memory takes a size from 1M up, such as 512M or 4G, not `{}`", *text));
  }
  return static_cast<std::uint64_t>(mebibytes) << 20;
}

ExitStatus run_solve(const Arguments& arguments) {
  SolveOptions options{.max_memory = max_memory_of(arguments), .jobs = jobs_of(arguments)};
  const ResultOutputs outputs(arguments);
  Studies studies = studies_of(arguments);
  ResultPrinter printer(studies, arguments, outputs.all());
  // Enough at a time to keep every thread busy.
  const std::size_t window = options.jobs == 1 ? 1 : std::size_t{16} * options.jobs;
  Progress progress;
  for (std::size_t first = 0; first < studies.all.size(); first += window) {
    std::vector<Study> some;
    for (std::size_t i = first; i < std::min(first + window, studies.all.size()); ++i)
      some.push_back(studies.all[i]);
    options.progress = [&](std::size_t index) {
      progress.update(some[index].label(),
                      static_cast<double>(first + index) / static_cast<double>(studies.all.size()));
    };
    auto study = some.begin();
    for (const auto& answer : solve_all(some, options)) {
      if (const auto* result = std::get_if<Result>(&answer)) {
        printer.add(*result);
      } else {
        studies.give_up(
            fmt::format("{}: {}", study->label(), std::get<TooLargeToSolve>(answer).what()));
      }
      ++study;
    }
  }
  return printer.finish();
}

}  // namespace

Command describe_solve() {
  const std::vector<Flag> own = {
      sweep_flag(),
      {"--max-memory", "SIZE", "The memory that solving may take, as in 512M or 4G. Default: 1G"},
      jobs_flag(),
  };
  std::vector<Flag> flags = joined_flags({own, scenario_flags(), result_flags(), input_flags()});
  for (Flag& flag : flags) {
    if (flag.name == "--max-work")
      flag.help = "The units of work that one result may take. Default: 200,000,000";
    if (flag.name == "--random-player") flag.help = "Cannot be solved; use it with sim";
  }
  return {
      .name = "solve",
      .summary = "Work out the figures of sim exactly, however rare an outcome is",
      .operands = "PATH...",
      .operands_help = "Scene files, Unity controllers, folders to search, or - for standard input",
      .flags = std::move(flags),
      .examples = {{"animbus solve dance.yaml", "Solve each scenario"},
                   {"animbus solve scenes --expect 'crashed == 0'",
                    "Fail if any scene can crash at all"},
                   {"animbus solve dance.yaml --sweep integrity=4:20:4",
                    "Compare five starting values"}},
      .run = run_solve,
  };
}

}  // namespace animbus::cli
