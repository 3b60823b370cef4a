#include "run/sim/tally_json.h"

#include <fmt/core.h>

#include <span>

#include "base/failure.h"

namespace animbus {
namespace {

Json sum_json(Int128 sum) { return fmt::format("{}", sum); }

Int128 read_sum(const Json& json) {
  constexpr std::size_t kMostDigits = 36;
  std::string_view digits = json.as_string();
  const bool negative = digits.starts_with('-');
  digits.remove_prefix(negative ? 1 : 0);
  if (digits.empty() || digits.size() > kMostDigits ||
      digits.find_first_not_of("0123456789") != std::string_view::npos) {
    throw Failure(fmt::format("expected a whole number, found {:.40}", json.dump()));
  }
  Int128 sum = 0;
  for (const char digit : digits) sum = sum * 10 + (digit - '0');
  return negative ? -sum : sum;
}

template <class Sum>
void read_into(Sum& sum, const Json& json) {
  sum = static_cast<Sum>(read_sum(json));
}

const Json::Array& items(const Json& json, std::size_t count) {
  if (json.as_array().size() != count) throw Failure("its sums are not those of its scene");
  return json.as_array();
}

template <class Sum>
Json sums_json(const std::vector<Sum>& sums) {
  Json::Array list;
  for (const Sum sum : sums) list.push_back(sum_json(sum));
  return list;
}

template <class Sum>
void read_sums(std::vector<Sum>& sums, const Json& json) {
  const Json::Array& list = items(json, sums.size());
  for (std::size_t i = 0; i < sums.size(); ++i) read_into(sums[i], list[i]);
}

template <class... Sums>
Json row_json(Sums... sums) {
  return Json::Array{sum_json(sums)...};
}

template <class... Sums>
void read_row(const Json& json, Sums&... sums) {
  const Json* item = items(json, sizeof...(sums)).data();
  (read_into(sums, *item++), ...);
}

Json::Array counted_runs_json(std::span<const Tally::OutcomeSum> sums) {
  Json::Array rows;
  for (const auto& [count, first_run] : sums) rows.push_back(row_json(count, first_run));
  return rows;
}

void read_counted_runs(std::span<Tally::OutcomeSum> sums, const Json& json) {
  const Json* item = items(json, sums.size()).data();
  for (Tally::OutcomeSum& sum : sums) read_row(*item++, sum.count, sum.first_run);
}

Json bars_json(const ValueCounts& counts) {
  Json::Array bars;
  for (const auto& [lowest, runs] : counts.bars()) bars.push_back(row_json(lowest, runs));
  return bars;
}

void read_bars(ValueCounts& counts, const Json& json) {
  for (const Json& row : json.as_array()) {
    ValueCounts::Bar bar;
    read_row(row, bar.lowest, bar.runs);
    if (!in_bounds(bar.lowest)) throw Failure("its sums are not those of its scene");
    counts.add_bar(bar);
  }
}

/// The seconds, then the totals and the bars of each of its counts.
Json measure_json(const Tally::MeasureSum& sum) {
  Json::Array parts = {sum_json(sum.seconds)};
  for (const auto member : Tally::MeasureSum::kCounts) {
    const ValueCounts& counts = sum.*member;
    parts.insert(parts.end(), {row_json(counts.sum, counts.min, counts.max), bars_json(counts)});
  }
  return parts;
}

void read_measure(Tally::MeasureSum& sum, const Json& json) {
  const Json* item = items(json, 1 + 2 * Tally::MeasureSum::kCounts.size()).data();
  read_into(sum.seconds, *item++);
  for (const auto member : Tally::MeasureSum::kCounts) {
    ValueCounts& counts = sum.*member;
    read_row(*item++, counts.sum, counts.min, counts.max);
    read_bars(counts, *item++);
  }
}

/// A row of place, outcome and runs for all but arrivals, which have a list of their own.
Json ends_json(const Tally& tally) {
  Json::Array rows;
  for (std::size_t place = 0; place < tally.ends.size(); ++place) {
    for (std::size_t outcome = index_of(Outcome::arrived) + 1; outcome < kOutcomeCount; ++outcome) {
      if (const std::uint64_t runs = tally.ends[place][outcome]; runs != 0)
        rows.push_back(row_json(place, outcome, runs));
    }
  }
  return rows;
}

void read_ends(Tally& tally, const Json& json) {
  for (const Json& row : json.as_array()) {
    std::size_t place = 0;
    std::size_t outcome = 0;
    std::uint64_t runs = 0;
    read_row(row, place, outcome, runs);
    if (place >= tally.ends.size() || outcome >= kOutcomeCount)
      throw Failure("its sums are not those of its scene");
    tally.ends[place][outcome] = runs;
  }
}

/// The list of sums has no place for the built-in variables that came after it.
constexpr std::ptrdiff_t kUnlisted = kBuiltinCount - kPhaseTime;

std::vector<Int128> listed_variables(std::vector<Int128> all) {
  all.erase(all.begin() + kPhaseTime, all.begin() + kBuiltinCount);
  return all;
}

}  // namespace

Json to_json(const Tally& tally, const Scene& scene) {
  Json::Array arrivals;
  for (CellId cell = 0; cell < std::ssize(scene.cells); ++cell)
    arrivals.push_back(
        sum_json(tally.ends[place_number(scene, {cell})][index_of(Outcome::arrived)]));
  Json::Array loops;
  for (const auto& [count, runs] : tally.loops.bars()) loops.push_back(row_json(count, runs));
  Json::Array phases;
  for (const Tally::PhaseSum& sum : tally.phases)
    phases.push_back(row_json(sum.loops, sum.entries, sum.reached, sum.seconds));
  Json::Object sums = {
      {"outcomes", counted_runs_json(tally.outcomes)},
      {"arrivals", std::move(arrivals)},
      {"loops", std::move(loops)},
      {"time", row_json(tally.time.sum, tally.time.min, std::max<Fixed>(tally.time.max, 0))},
      {"phases", std::move(phases)},
      {"roads", sums_json(tally.roads)},
      {"vars", sums_json(listed_variables(tally.variables))},
      {"ends", ends_json(tally)},
      {"times", bars_json(tally.time)}};
  if (!tally.promises.empty()) sums.emplace_back("promises", counted_runs_json(tally.promises));
  if (!tally.measures.empty())
    sums.emplace_back("measures", transformed(tally.measures, measure_json));
  return sums;
}

Tally tally_from_json(const Json& json, const Scene& scene) {
  Tally tally(scene);
  read_counted_runs(tally.outcomes, json.at("outcomes"));
  if (!tally.promises.empty()) read_counted_runs(tally.promises, json.at("promises"));
  const Json* item = items(json.at("phases"), tally.phases.size()).data();
  for (Tally::PhaseSum& sum : tally.phases)
    read_row(*item++, sum.loops, sum.entries, sum.reached, sum.seconds);
  for (const Json& bar : json.at("loops").as_array()) {
    std::uint64_t loops = 0;
    std::uint64_t runs = 0;
    read_row(bar, loops, runs);
    tally.loops.add(loops, runs);
  }
  read_row(json.at("time"), tally.time.sum, tally.time.min, tally.time.max);
  item = items(json.at("arrivals"), scene.cells.size()).data();
  for (CellId cell = 0; cell < std::ssize(scene.cells); ++cell)
    read_into(tally.ends[place_number(scene, {cell})][index_of(Outcome::arrived)], *item++);
  tally.is_detailed = json.find("ends") != nullptr;
  if (tally.is_detailed) {
    read_ends(tally, json.at("ends"));
    read_bars(tally.time, json.at("times"));
  }
  if (!tally.measures.empty()) {
    item = items(json.at("measures"), tally.measures.size()).data();
    for (Tally::MeasureSum& sum : tally.measures) read_measure(sum, *item++);
  }
  read_sums(tally.roads, json.at("roads"));
  tally.variables = listed_variables(std::move(tally.variables));
  read_sums(tally.variables, json.at("vars"));
  tally.variables.insert(tally.variables.begin() + kPhaseTime, kUnlisted, 0);
  return tally;
}

}  // namespace animbus
