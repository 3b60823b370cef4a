#pragma once

#include <string>
#include <vector>

#include "base/style.h"
#include "run/figures/result.h"

// Figures in words for people, shared by the reports. Names in what these return are not escaped.

namespace animbus {

/// `16.5%`, with more digits near 0 and 1, so that only certainty reads `0%` or `100%`.
std::string percent_text(double rate);
/// About four digits; `infinite`, or `-` if unknown.
std::string number_text(double value);
/// `15.8% to 17.3%`.
std::string interval_text(const Rate& rate);
/// A bar of block characters, padded to `width`; any part above 0 shows.
std::string bar_text(double part, std::size_t width);

/// `10,000 runs, seed 0` or `exact, 97 states`.
std::string method_text(const Result& result);
/// `speed=0.5 locked=true`.
std::string settings_text(const Study& study);
/// `mean 18.4, median 19, ...`.
std::string loops_text(const LoopFigures& loops);
std::string time_text(const Spread& time);
/// `in fight/hit`, `at lost` or `at the start`.
std::string place_text(const Scene& scene, BusPlace place);
/// Where the runs with that outcome end, the commonest first.
std::vector<PlaceRate> commonest_places(const Result& result, Outcome outcome);
/// For the check of a promise: `broken in 42.0% of the runs`, or why it was not judged.
std::string promise_text(const CheckResult& check);
/// `passed`, `FAILED` or `skipped`.
std::string_view verdict_text(const CheckResult& check);

// These two are for a terminal, and their names are escaped.
/// `SCENE, scenario NAME` and then `more`; below that the file, and the `facts` that are not empty.
std::string heading_text(const Study& study, std::vector<std::string> facts, Style style,
                         std::string_view more = "");
std::string checks_table(std::span<const CheckResult> checks, Style style);

struct ResultCounts {
  std::size_t results = 0;
  // Of checks.
  std::size_t passed = 0;
  std::size_t failed = 0;
  std::size_t skipped = 0;
  /// Results in which a run faults.
  std::size_t faulted = 0;

  void add(const Result& result);
};

/// `3 results; 5 checks passed, 1 failed`.
std::string summary_text(const ResultCounts& counts);

/// A way to end that the author did not intend.
bool is_trouble(const Result& result, Outcome outcome);
std::vector<RoadId> untaken_roads(const Result& result);

struct LoopBin {
  /// `7` or `10-14`.
  std::string label;
  /// Of all runs.
  double part = 0;
};

/// The histogram in at most `most` bins of one width; a long thin tail shares the last.
std::vector<LoopBin> loop_bins(const Result& result, std::size_t most);

/// Both are points of one scene's sweep, whatever their scenarios and params.
bool in_one_sweep(const Study& first, const Study& second);
/// Makes a point of a sweep share the scene of another, so that its own need not be kept.
void share_scene(Result& point, const Result& other);

}  // namespace animbus
