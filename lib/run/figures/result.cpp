#include "run/figures/result.h"

#include <fmt/core.h>

#include <algorithm>

namespace animbus {

std::vector<std::pair<std::string_view, const std::optional<Spread>*>> MeasureFigures::spreads(
    const Measure& measure) const {
  if (measure.is_condition()) return {{"first", &first}};
  return {{"final", &final}, {"lowest", &lowest}, {"highest", &highest}};
}

Result::Result(Study subject)
    : study(std::move(subject)),
      depots(study.scene->cells.size()),
      phases(study.scene->phases.size()),
      roads(study.scene->roads.size()),
      variables(study.scene->variables.size(), kUnknown),
      promises(study.scene->promises.size()),
      measures(study.scene->measures.size()) {}

std::span<const CheckResult> Result::scenario_checks() const {
  return std::span(expect).first(expect.size() - promise_checks().size());
}

std::span<const CheckResult> Result::promise_checks() const {
  const auto of_scenario = [](const CheckResult& check) { return check.promise == nullptr; };
  return {std::ranges::partition_point(expect, of_scenario), expect.end()};
}

std::size_t Result::failed_checks() const {
  return std::ranges::count_if(expect,
                               [](const CheckResult& check) { return check.passed == false; });
}

std::string Result::command() const {
  if (method == Method::exact) return "animbus solve " + study.arguments + study.check_arguments;
  return fmt::format("animbus sim {}{} --seed {} --runs {}", study.arguments, study.check_arguments,
                     seed, runs);
}

std::string Result::trace_command(std::uint64_t run) const {
  const std::string seed_flag = seed == 0 ? "" : fmt::format(" --seed {}", seed);
  return fmt::format("animbus trace {}{} --run {}", study.arguments, seed_flag, run);
}

}  // namespace animbus
