#include "project/saved_results.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "base/failure.h"
#include "read/yaml/decode.h"

namespace animbus {
namespace {

constexpr double kLargestFigure = 1e100;

/// Puts `place` before the message of any failure.
template <class Read>
auto read_within(std::string_view place, Read read) {
  try {
    return read();
  } catch (const Failure& failure) {
    throw Failure(fmt::format("{}: {}", place, failure.what()));
  }
}

/// `kUnknown` for null.
double figure_at(const Json& object, std::string_view key, double most = kLargestFigure,
                 double least = 0) {
  const Json& figure = object.at(key);
  if (figure.is_null()) return kUnknown;
  const double value = read_within(key, [&] { return figure.as_double(); });
  // A sum of probabilities may come out a hair above 1.
  if (value >= least && value <= most * (1 + 1e-9)) return std::min(value, most);
  throw Failure(
      fmt::format("{}: expected a number from {} to {}, found {}", key, least, most, value));
}

double optional_figure_at(const Json& object, std::string_view key, double most = kLargestFigure,
                          double least = 0) {
  return object.find(key) != nullptr ? figure_at(object, key, most, least) : kUnknown;
}

/// Null if it is absent, as in results of earlier releases, or null.
const Json* part_at(const Json& object, std::string_view key) {
  const Json* part = object.find(key);
  return part != nullptr && !part->is_null() ? part : nullptr;
}

std::string text_at(const Json& object, std::string_view key) {
  const Json& text = object.at(key);
  return read_within(key, [&] { return text.as_string(); });
}

std::uint64_t count_at(const Json& object, std::string_view key) {
  const Json& count = object.at(key);
  return read_within(key, [&] { return count.as_unsigned(); });
}

std::vector<Snapshot::Figure> column_at(const Json& result, std::string_view table,
                                        std::string_view column, double most = 1,
                                        double least = 0) {
  const Json& rows = result.at(table);
  return read_within(table, [&] {
    std::vector<Snapshot::Figure> figures;
    for (const auto& row : rows.as_object()) {
      figures.push_back({row.first, read_within(row.first, [&] {
                           return figure_at(row.second, column, most, least);
                         })});
    }
    return figures;
  });
}

LoopFigures read_loops(const Json& loops, bool sampled) {
  LoopFigures figures{.mean = figure_at(loops, "mean")};
  figures.sd = sampled ? figure_at(loops, "sd") : optional_figure_at(loops, "sd");
  if (!sampled && loops.find("histogram") == nullptr) return figures;
  for (const Json& bar : loops.at("histogram").as_array()) {
    const Json::Array& pair = bar.as_array();
    if (pair.size() != 2) throw Failure("histogram: expected pairs of loops and runs");
    figures.histogram.push_back(
        {pair[0].as_unsigned(),
         sampled ? static_cast<double>(pair[1].as_unsigned()) : pair[1].as_double()});
  }
  std::sort(figures.histogram.begin(), figures.histogram.end(),
            [](const auto& a, const auto& b) { return a.loops < b.loops; });
  return figures;
}

Spread read_spread(const Json& figures, double least) {
  Spread spread{.mean = figure_at(figures, "mean", kLargestFigure, least)};
  for (const SpreadFigure& figure : std::span(kSpreadFigures).subspan(1))
    spread.*figure.value = optional_figure_at(figures, figure.name, kLargestFigure, least);
  return spread;
}

Snapshot::MeasureShot read_measure_shot(const std::string& name, const Json& figures,
                                        std::uint64_t runs) {
  Snapshot::MeasureShot measure{name, optional_figure_at(figures, "reached", 1)};
  measure.seconds.value = optional_figure_at(figures, "seconds");
  const double part = std::isnan(measure.reached) ? 1 : measure.reached;
  const double counted =
      runs == 0 ? 0 : std::max(std::round(part * static_cast<double>(runs)), 1.0);
  for (const char* key : {"first", "final", "lowest", "highest"}) {
    if (const Json* spread = part_at(figures, key))
      measure.spreads.push_back({key, {read_spread(*spread, -kLargestFigure), counted}});
  }
  return measure;
}

Snapshot::Verdict read_verdict(const Json& check) {
  using Kind = Snapshot::Verdict::Kind;
  const bool is_promise = check.find("promise") != nullptr;
  Snapshot::Verdict verdict(is_promise ? Kind::promise : Kind::expect,
                            text_at(check, is_promise ? "promise" : "check"));
  verdict.value = optional_figure_at(check, "value", kLargestFigure, -kLargestFigure);
  if (const Json* passed = part_at(check, "passed")) verdict.passed = passed->as_bool();
  if (const Json* unsure = part_at(check, "inconclusive")) verdict.inconclusive = unsure->as_bool();
  return verdict;
}

void read_details(const Json& result, Snapshot& snapshot) {
  if (part_at(result, "vars") != nullptr)
    snapshot.variables = column_at(result, "vars", "mean", kLargestFigure, -kLargestFigure);
  for (const auto& outcome : result.at("outcomes").as_object()) {
    if (part_at(outcome.second, "where") != nullptr)
      snapshot.endings.push_back({outcome.first, column_at(outcome.second, "where", "rate")});
  }
  if (const Json* measures = part_at(result, "measures")) {
    snapshot.measures = read_within("measures", [&] {
      return transformed(measures->as_object(), [&](const auto& measure) {
        return read_measure_shot(measure.first, measure.second, snapshot.runs);
      });
    });
  }
  if (const Json* checks = part_at(result, "expect")) {
    snapshot.verdicts =
        read_within("expect", [&] { return transformed(checks->as_array(), read_verdict); });
  }
}

/// Returns whether it is sampled.
bool check_kind_of_result(const Json& result) {
  constexpr std::uint64_t kKnownFormat = 1;
  const Json* method = result.find("method");
  if (result.find("shard") != nullptr) {
    throw Failure("this is one shard of the runs; join the shards with `animbus merge` first");
  }
  if (method == nullptr || !method->is_string() ||
      (method->as_string() != "sim" && method->as_string() != "exact")) {
    throw Failure("this is not a result of sim or solve");
  }
  if (const std::uint64_t format = count_at(result, "format"); format != kKnownFormat) {
    throw Failure(
        fmt::format("it is in format {}, and this animbus reads format {}", format, kKnownFormat));
  }
  return method->as_string() == "sim";
}

Snapshot snapshot_of(const Json& result) {
  const bool sampled = check_kind_of_result(result);
  Snapshot snapshot{.file = text_at(result, "file"),
                    .scene = text_at(result, "scene"),
                    .scenario = text_at(result, "scenario"),
                    .set = result.at("set")};
  read_within("set", [&] { return snapshot.set.as_object(); });
  if (sampled) {
    snapshot.seed = count_at(result, "seed");
    snapshot.runs = count_at(result, "runs");
    constexpr std::uint64_t kMostSavedRuns = 1'000'000'000'000'000;
    if (snapshot.runs == 0 || snapshot.runs > kMostSavedRuns) {
      throw Failure(fmt::format("runs: expected 1 to 1e15, found {}", snapshot.runs));
    }
  }
  if (const Json* layers = result.find("layers")) {
    snapshot.layers = read_within("layers", [&] {
      return transformed(layers->as_array(), [](const Json& key) { return key.as_string(); });
    });
  }
  snapshot.outcomes = column_at(result, "outcomes", "rate");
  snapshot.depots = column_at(result, "depots", "rate");
  snapshot.shares = column_at(result, "phases", "share");
  snapshot.reached = column_at(result, "phases", "reached");
  snapshot.roads = column_at(result, "roads", "taken", kLargestFigure);
  if (result.find("promises") != nullptr)
    snapshot.promises = column_at(result, "promises", "broken");
  const Json& loops = result.at("loops");
  snapshot.loops = read_within("loops", [&] { return read_loops(loops, sampled); });
  const Json& time = result.at("time");
  snapshot.time = read_within("time", [&] {
    return TimeFigures{read_spread(time, 0), optional_figure_at(time, "sd")};
  });
  snapshot.seconds = column_at(result, "phases", "seconds", kLargestFigure);
  read_details(result, snapshot);
  snapshot.premises = premises_in(result);
  snapshot.complete();
  return snapshot;
}

bool is_json_lines(std::string_view text) {
  const std::string_view first_line = trim(text.substr(0, text.find('\n')));
  return first_line.starts_with('{') && first_line.ends_with('}');
}

std::vector<Snapshot> snapshots_in(std::string_view text) {
  std::vector<Snapshot> all;
  if (is_json_lines(trim(text))) {
    std::size_t number = 0;
    for (const std::string_view line : split(text, '\n')) {
      ++number;
      if (trim(line).empty()) continue;
      all.push_back(read_within(fmt::format("line {}", number),
                                [&] { return snapshot_of(Json::parse(line)); }));
    }
    return all;
  }
  const Json root = Json::parse(text);
  if (!root.is_array()) return {snapshot_of(root)};
  for (const Json& result : root.as_array()) {
    all.push_back(
        read_within(fmt::format("result {}", all.size() + 1), [&] { return snapshot_of(result); }));
  }
  if (all.empty()) throw Failure("it holds no result");
  return all;
}

/// Some shells save what a program prints as UTF-16, or with a byte order mark.
std::string as_utf8(std::string_view path, std::string_view bytes) {
  const bool marked = bytes.starts_with("\xEF\xBB\xBF") || bytes.starts_with("\xFF\xFE") ||
                      bytes.starts_with("\xFE\xFF");
  return std::string(marked ? decode(std::string(path), bytes).source->text() : bytes);
}

}  // namespace

bool holds_results(std::string_view path, std::string_view bytes) {
  const std::string whole = as_utf8(path, bytes);
  const std::string_view text = trim(whole);
  const auto has = [&](std::string_view word) { return text.find(word) != std::string_view::npos; };
  const std::string name = ascii_lower(path);
  const bool is_json = name.ends_with(".json") || name.ends_with(".jsonl") ||
                       text.starts_with('[') || text.starts_with('{');
  return is_json && (has("\"method\":") || !(has("tickets") || has("stages")));
}

std::vector<Snapshot> read_snapshots(const std::string& path, std::string_view bytes) {
  try {
    return snapshots_in(as_utf8(path, bytes));
  } catch (const Failure& failure) {
    throw Failure(fmt::format(
        "{}: {}; diff takes scenes, or what sim and solve print with --format json or jsonl", path,
        failure.what()));
  }
}

}  // namespace animbus
