#include "output/results/wording.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <utility>

#include "base/text.h"
#include "output/results/table.h"

namespace animbus {

std::string percent_text(double rate) {
  if (std::isnan(rate)) return "-";
  if (rate <= 0 || rate >= 1) return rate <= 0 ? "0%" : "100%";
  if (rate < 1e-6) return fmt::format("{:.3g}%", rate * 100);
  if (rate > 1 - 1e-6) return ">99.9999%";
  int places = 1;
  for (double margin = std::min(rate, 1 - rate); margin < 0.00995; margin *= 10) ++places;
  return fmt::format("{:.{}f}%", rate * 100, places);
}

std::string number_text(double value) {
  if (!std::isfinite(value)) return std::isnan(value) ? "-" : "infinite";
  const double size = std::abs(value);
  if (size < 1000 || size >= 1e15) return fmt::format("{:.4g}", value);
  return (value < 0 ? "-" : "") + with_commas(std::llround(size));
}

std::string interval_text(const Rate& rate) {
  return percent_text(rate.low) + " to " + percent_text(rate.high);
}

std::string bar_text(double part, std::size_t width) {
  constexpr std::array<std::string_view, 8> kEighths = {"▏", "▎", "▍", "▌", "▋", "▊", "▉", "█"};
  long eighths =
      part > 0 ? std::max(1L, std::lround(std::min(part, 1.0) * 8 * static_cast<double>(width)))
               : 0;
  std::string bar;
  for (std::size_t i = 0; i < width; ++i, eighths -= 8) {
    bar += eighths > 0 ? kEighths.at(std::min(eighths, 8L) - 1) : " ";
  }
  return bar;
}

std::string method_text(const Result& result) {
  if (result.method == Method::exact) return "exact, " + counted(result.states, "state");
  return fmt::format("{}, seed {}", counted(result.runs, "run"), result.seed);
}

std::string settings_text(const Study& study) {
  const std::vector<Setting>& all = study.scenario->set;
  std::vector<std::string> parts;
  for (auto setting = all.begin(); setting != all.end(); ++setting) {
    const auto replaces_it = [&](const Setting& later) {
      return later.variable == setting->variable;
    };
    if (std::none_of(setting + 1, all.end(), replaces_it))
      parts.push_back(setting_text(*study.scene, *setting));
  }
  return join(parts, " ");
}

std::string loops_text(const LoopFigures& loops) {
  if (loops.min && loops.min == loops.max) return "always " + with_commas(*loops.min);
  std::string text = "mean " + number_text(loops.mean);
  if (loops.p50) text += ", median " + with_commas(*loops.p50);
  if (loops.p99) text += ", 99% within " + with_commas(*loops.p99);
  if (loops.min && loops.max) {
    text += fmt::format(", from {} to {}", with_commas(*loops.min), with_commas(*loops.max));
  } else if (loops.min) {
    text += ", at least " + with_commas(*loops.min);
  }
  return text;
}

std::string time_text(const Spread& time) {
  if (time.min == time.max) return fmt::format("always {} s", number_text(time.min));
  std::string text = "mean " + number_text(time.mean) + (std::isfinite(time.mean) ? " s" : "");
  if (std::isfinite(time.p50)) text += fmt::format(", median {} s", number_text(time.p50));
  for (const auto& [within, percent] : {std::pair(time.p90, 90), std::pair(time.p99, 99)}) {
    if (std::isfinite(within) && within != time.max && (percent == 90 || within != time.p90))
      text += fmt::format(", {}% within {} s", percent, number_text(within));
  }
  if (std::isfinite(time.min) && std::isfinite(time.max)) {
    text += fmt::format(", from {} to {} s", number_text(time.min), number_text(time.max));
  } else if (std::isfinite(time.min)) {
    text += fmt::format(", at least {} s", number_text(time.min));
  }
  return text;
}

std::string place_text(const Scene& scene, BusPlace place) {
  if (place.cell == kNone) return "at the start";
  return fmt::format("{} {}", place.phase != kNone ? "in" : "at", key_of(scene, place));
}

std::vector<PlaceRate> commonest_places(const Result& result, Outcome outcome) {
  std::vector<PlaceRate> places =
      result.where[index_of(outcome)].value_or(std::vector<PlaceRate>());
  std::ranges::stable_sort(places, std::greater(), &PlaceRate::rate);
  return places;
}

std::string promise_text(const CheckResult& check) {
  if (!check.passed) return check.evidence;
  return *check.passed ? "broken in no run"
                       : fmt::format("broken in {} of the runs", percent_text(check.value));
}

std::string_view verdict_text(const CheckResult& check) {
  if (!check.passed) return "skipped";
  return *check.passed ? "passed" : "FAILED";
}

std::string heading_text(const Study& study, std::vector<std::string> facts, Style style,
                         std::string_view more) {
  std::erase(facts, "");
  return fmt::format("{}, scenario {}{}\n{}\n", style.bold(printable(study.scene->name)),
                     style.bold(printable(study.scenario->name)), more,
                     style.dim(printable(study.scene->file + " · " + join(facts, " · "))));
}

std::string checks_table(std::span<const CheckResult> checks, Style style) {
  const auto row = [&](const CheckResult& check) {
    const auto paint = !check.passed ? &Style::dim : *check.passed ? &Style::green : &Style::red;
    const Promise* promise = check.promise;
    return Row{(style.*paint)(verdict_text(check)),
               printable(promise != nullptr ? promise->name : check.check),
               style.dim(promise != nullptr ? promise_text(check) : check.evidence)};
  };
  return text_table(transformed(checks, row), "lll", 4);
}

void ResultCounts::add(const Result& result) {
  ++results;
  for (const CheckResult& check : result.expect)
    ++(!check.passed ? skipped : *check.passed ? passed : failed);
  faulted += result.outcome(Outcome::fault).rate > 0 ? 1 : 0;
}

std::string summary_text(const ResultCounts& counts) {
  std::string text = counted(counts.results, "result");
  if (counts.passed + counts.failed + counts.skipped > 0)
    text += fmt::format("; {} passed, {} failed", counted(counts.passed, "check"), counts.failed);
  if (counts.skipped > 0) text += fmt::format(", {} skipped", counts.skipped);
  if (counts.faulted > 0) text += fmt::format("; {} with faults", counts.faulted);
  return text;
}

bool is_trouble(const Result& result, Outcome outcome) {
  return outcome != Outcome::arrived && !(outcome == Outcome::timeout && result.scene().endless);
}

std::vector<RoadId> untaken_roads(const Result& result) {
  std::vector<RoadId> roads;
  for (RoadId id = 0; id < std::ssize(result.roads); ++id) {
    if (result.roads[id] == 0) roads.push_back(id);
  }
  return roads;
}

std::vector<LoopBin> loop_bins(const Result& result, std::size_t most) {
  const std::vector<LoopFigures::Bar>& bars = result.loops.histogram;
  if (bars.empty()) return {};
  const double whole = result.method == Method::sim ? static_cast<double>(result.runs) : 1;
  const std::uint64_t first = bars.front().loops;
  const std::uint64_t last = bars.back().loops;
  std::vector<LoopBin> bins;
  if (bars.size() <= most / 3 || last - first < most) {
    for (const auto& [loops, amount] : bars) bins.push_back({with_commas(loops), amount / whole});
    return bins;
  }
  const std::uint64_t bulk_end = std::clamp(result.loops.p99.value_or(last), first, last);
  const std::uint64_t width = (bulk_end - first) / most + 1;
  const std::uint64_t count = std::min<std::uint64_t>(most, (last - first) / width + 1);
  for (std::uint64_t i = 0; i < count; ++i) {
    const std::uint64_t from = first + i * width;
    const std::uint64_t to = i + 1 == count ? last : from + width - 1;
    bins.push_back({from == to ? with_commas(from) : with_commas(from) + "-" + with_commas(to)});
  }
  for (const auto& [loops, amount] : bars)
    bins[std::min((loops - first) / width, count - 1)].part += amount / whole;
  return bins;
}

bool in_one_sweep(const Study& first, const Study& second) {
  const Scene& a = *first.scene;
  const Scene& b = *second.scene;
  return !first.swept.empty() && a.file == b.file && a.name == b.name &&
         a.span.begin == b.span.begin;
}

void share_scene(Result& point, const Result& other) {
  for (CheckResult& check : point.expect) {
    if (check.promise != nullptr)
      check.promise = &other.scene().promises[check.promise - point.scene().promises.data()];
  }
  point.study.scene = other.study.scene;
}

}  // namespace animbus
