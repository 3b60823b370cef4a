#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "model/print.h"
#include "output/results/measure_table.h"
#include "output/results/premise_words.h"
#include "output/results/results.h"
#include "output/results/sweep_table.h"
#include "output/results/table.h"
#include "output/results/wording.h"
#include "run/figures/intervals.h"

namespace animbus {
namespace {

constexpr std::size_t kBarWidth = 24;
constexpr std::size_t kMostTextBins = 12;
constexpr std::size_t kMostTextRows = 30;

/// The ids of the `kMostTextRows` heaviest, in their own order.
template <class Weight>
std::vector<std::int32_t> heaviest(std::vector<std::int32_t> ids, Weight weight) {
  std::ranges::stable_sort(ids, [&](auto a, auto b) { return weight(a) > weight(b); });
  ids.resize(std::min(ids.size(), kMostTextRows));
  std::sort(ids.begin(), ids.end());
  return ids;
}

class TextReport {
 public:
  TextReport(const Result& result, Style style)
      : result_(result), scene_(result.scene()), style_(style) {}

  std::string whole() {
    out_ += undriven_opening(result_.premises, style_);
    out_ += heading(settings_text(result_.study), method_text(result_));
    outcomes();
    loops();
    phases();
    roads();
    final_values();
    measures();
    checks("Expect", result_.scenario_checks());
    checks("Promises", result_.promise_checks());
    broken_promises();
    troubles();
    for (const std::string& text : result_.notes) note(text);
    out_ += premise_paragraphs(result_.premises);
    return std::move(out_);
  }

  std::string sweep(std::span<const Result> points) {
    out_ += undriven_opening(sweep_premises(points), style_) + sweep_heading(points);
    std::vector<Row> rows = sweep_table(points, printable);
    for (std::string& title : rows[0]) title = style_.bold(title);
    out_ += "\n" + text_table(rows, sweep_alignment(points, rows[0].size()), 2);
    double reach = 0;
    for (const Result& point : points) {
      for (const Rate& rate : point.outcomes)
        reach = std::max({reach, rate.high - rate.rate, rate.rate - rate.low});
      for (const PromiseFigures& promise : point.promises) {
        if (!promise.first_run) continue;
        const auto runs = static_cast<double>(point.runs);
        const auto [low, high] = rate_interval(promise.broken * runs, runs);
        reach = std::max({reach, high - promise.broken, promise.broken - low});
      }
    }
    if (sampled()) {
      out_ += "\n  " +
              style_.dim("Each rate's 95% interval is within ±" + percent_text(reach) + ".") + "\n";
    }
    for (const std::string& text : sweep_notes(points)) note(text);
    const auto failed =
        std::ranges::find_if(points, [](const Result& point) { return point.failed(); });
    if (failed != points.end()) {
      out_ += "\n  To see the first point that failed:\n    " +
              style_.cyan(printable(failed->command())) + "\n";
    }
    return std::move(out_);
  }

 private:
  bool sampled() const { return result_.method == Method::sim; }

  void note(const std::string& text) { out_ += "\n  note: " + printable(text) + "\n"; }

  std::string heading(const std::string& settings, const std::string& method) const {
    return heading_text(
        result_.study, {cast_text(scene_, result_.study.scenario->cast), settings, method}, style_);
  }

  std::string sweep_heading(std::span<const Result> points) const {
    const std::string method = sweep_method_text(result_);
    const std::size_t scenarios = scenarios_in(points).size();
    if (scenarios == 1) return heading("", method);
    return fmt::format("{}, {}\n{}\n", style_.bold(printable(scene_.name)),
                       counted(scenarios, "scenario"),
                       style_.dim(printable(scene_.file + " · " + method)));
  }

  void more(std::size_t all, std::size_t shown) {
    if (all > shown)
      out_ += fmt::format("    and {} more; --format csv or json has them all\n",
                          with_commas(all - shown));
  }

  Row rate_row(std::string name, const Rate& rate, std::string bar) const {
    return {std::move(name), std::move(bar), percent_text(rate.rate),
            sampled() ? style_.dim(interval_text(rate)) : ""};
  }

  void outcomes() {
    std::vector<Row> rows = {
        {style_.bold("Outcomes"), "", "", sampled() ? style_.dim("95% interval") : ""}};
    for (std::size_t i = 0; i < kOutcomeCount; ++i) {
      const auto outcome = static_cast<Outcome>(i);
      const Rate& rate = result_.outcomes[i];
      const bool is_goal = outcome == Outcome::arrived && !scene_.endless;
      if (rate.rate == 0 && !is_goal) continue;
      const std::string bar = bar_text(rate.rate, kBarWidth);
      const bool trouble = is_trouble(result_, outcome);
      const std::string_view remark = !trouble && outcome == Outcome::timeout ? " (endless)" : "";
      rows.push_back(rate_row(fmt::format("  {}{}", name_of(outcome), remark), rate,
                              trouble ? style_.red(bar) : style_.green(bar)));
      if (outcome == Outcome::arrived) add_depots(rows);
      if (trouble) add_places(outcome, rows);
    }
    out_ += "\n" + text_table(rows, "llrl", 2);
  }

  void add_depots(std::vector<Row>& rows) const {
    const std::vector<CellId> depots = cells_of_kind(scene_, CellKind::depot);
    if (depots.size() < 2) return;
    for (const std::size_t id :
         heaviest(depots, [&](std::size_t of) { return result_.depots[of].rate; })) {
      const Rate& rate = result_.depots[id];
      rows.push_back(rate_row("    at " + printable(scene_.cells[id].key), rate,
                              style_.dim(bar_text(rate.rate, kBarWidth))));
    }
    if (depots.size() > kMostTextRows)
      rows.push_back({fmt::format("    {} more", depots.size() - kMostTextRows)});
  }

  void add_places(Outcome outcome, std::vector<Row>& rows) const {
    constexpr std::size_t kMostPlaces = 5;
    const std::vector<PlaceRate> places = commonest_places(result_, outcome);
    const std::size_t named = places.size() <= kMostPlaces + 1 ? places.size() : kMostPlaces;
    const auto add = [&](const std::string& name, double rate) {
      rows.push_back({"    " + name, style_.dim(bar_text(rate, kBarWidth)), percent_text(rate)});
    };
    double elsewhere = 0;
    for (std::size_t i = 0; i < places.size(); ++i) {
      if (i < named) add(printable(place_text(scene_, places[i].place)), places[i].rate);
      elsewhere += i < named ? 0 : places[i].rate;
    }
    if (named < places.size())
      add("at " + counted(places.size() - named, "other place"), elsewhere);
  }

  void loops() {
    out_ += fmt::format("\n  {}   {}\n  {}  {}\n", style_.bold("Time"), time_text(result_.time),
                        style_.bold("Loops"), loops_text(result_.loops));
    const std::vector<LoopBin> bins = loop_bins(result_, kMostTextBins);
    if (bins.size() < 2) return;
    double tallest = 0;
    for (const LoopBin& bin : bins) tallest = std::max(tallest, bin.part);
    std::vector<Row> rows;
    rows.reserve(bins.size());
    for (const LoopBin& bin : bins) {
      rows.push_back({bin.label, style_.cyan(bar_text(bin.part / tallest, kBarWidth)),
                      percent_text(bin.part)});
    }
    out_ += text_table(rows, "rlr", 4);
  }

  void phases() {
    if (scene_.phases.empty()) return;
    std::vector<PhaseId> ids(scene_.phases.size());
    std::iota(ids.begin(), ids.end(), 0);
    std::erase_if(ids, [&](std::size_t id) { return scene_.phases[id].is_made_up; });
    // A layer that loops quickly must not crowd out the other machines.
    const auto weight = [&](std::size_t of) {
      const PhaseFigures& phase = result_.phases[of];
      return scene_.layers.empty() ? phase.loops : std::fmax(phase.share, 0);
    };
    std::vector<Row> rows = {{style_.bold("Phases"), style_.dim("share of loops"), "",
                              style_.dim("loops"), style_.dim("seconds"), style_.dim("reached")}};
    MachineId machine = kBus;
    for (const std::size_t id : heaviest(ids, weight)) {
      const Cell& cell = scene_.cells[scene_.phases[id].stage];
      if (std::exchange(machine, cell.machine) != cell.machine)
        rows.push_back(
            {style_.bold("Layer " + printable(cell.key)), style_.dim("share of its loops")});
      const PhaseFigures& phase = result_.phases[id];
      rows.push_back({"  " + printable(scene_.phases[id].key),
                      style_.cyan(bar_text(phase.share, kBarWidth)), percent_text(phase.share),
                      number_text(phase.loops), number_text(phase.seconds),
                      phase.reached == 0 ? style_.yellow("never") : percent_text(phase.reached)});
      if (scene_.phases[id].play.is_assumed) rows.back().push_back(style_.dim(kLengthAssumed));
    }
    out_ += "\n" + text_table(rows, "llrrrrl", 2);
    more(ids.size(), kMostTextRows);
  }

  void roads() {
    constexpr std::size_t kMostRoads = 12;
    const std::vector<RoadId> untaken = untaken_roads(result_);
    if (untaken.empty()) return;
    std::vector<Row> rows;
    for (std::size_t i = 0; i < std::min(untaken.size(), kMostRoads); ++i) {
      const Road& road = scene_.roads[untaken[i]];
      const std::string when = conditions_for_people(scene_, road.when);
      rows.push_back(
          {printable(road.key), style_.dim(when.empty() ? "" : "when " + printable(when))});
    }
    out_ += "\n  " + style_.bold("Roads never taken") + "\n" + text_table(rows, "ll", 4);
    more(untaken.size(), kMostRoads);
  }

  void final_values() {
    constexpr std::size_t kMostValues = 8;
    const Fixed full = scene_.integrity_per_actor;
    std::vector<std::string> changed;
    for (const VarId id : shown_variables(scene_)) {
      const double start =
          id == kIntegrity
              ? to_double(full) * static_cast<double>(result_.study.scenario->cast.size())
              : to_double(scene_.variables[id].start);
      const std::string mean = number_text(result_.variables[id]);
      if (mean == number_text(start) || mean == number_text(kUnknown)) continue;
      changed.push_back(printable(scene_.variables[id].name) + " " + mean);
    }
    if (changed.empty()) return;
    out_ +=
        fmt::format("\n  {}  {}\n", style_.bold("Final means"), join_some(changed, kMostValues));
  }

  void measures() {
    if (scene_.measures.empty()) return;
    std::vector<Row> rows = measure_table(result_, printable);
    for (Row& row : std::span(rows).subspan(1)) row[0].insert(0, "  ");
    for (std::string& title : rows[0])
      title = &title == rows[0].data() ? style_.bold(title) : style_.dim(title);
    out_ += "\n" + text_table(rows, "llrrrrrrr", 2);
  }

  void checks(std::string_view title, std::span<const CheckResult> all) {
    if (!all.empty()) out_ += "\n  " + style_.bold(title) + "\n" + checks_table(all, style_);
  }

  void broken_promises() {
    for (std::size_t id = 0; id < scene_.promises.size(); ++id) {
      const std::optional<std::uint64_t> run = result_.promises[id].first_run;
      if (!run) continue;
      out_ += fmt::format("\n  {} first broken in run {}\n    {}\n",
                          style_.red(printable(scene_.promises[id].name) + ":"), *run,
                          style_.cyan(printable(result_.trace_command(*run))));
    }
  }

  void troubles() {
    for (std::size_t i = 0; i < kOutcomeCount; ++i) {
      const auto& example = result_.examples[i];
      if (!example || !is_trouble(result_, static_cast<Outcome>(i))) continue;
      out_ += fmt::format("\n  {} first in run {}: {}\n    {}\n",
                          style_.red(fmt::format("{}:", kOutcomeNames[i])), example->run,
                          printable(example->story),
                          style_.cyan(printable(result_.trace_command(example->run))));
    }
    if (result_.undriven.empty()) return;
    constexpr std::size_t kMostInputs = 5;
    std::vector<Row> rows;
    for (std::size_t i = 0; i < std::min(result_.undriven.size(), kMostInputs); ++i) {
      const UndrivenInput& input = result_.undriven[i];
      rows.push_back({printable(input.variable), "try " + style_.cyan(printable(input.flag))});
    }
    if (result_.undriven.size() > kMostInputs)
      rows.push_back({fmt::format("and {} more", result_.undriven.size() - kMostInputs)});
    out_ += fmt::format("\n  {} {} for inputs that nothing drives in this scenario:\n{}",
                        style_.yellow("hint:"),
                        scene_.endless ? "roads wait" : "runs time out while roads wait",
                        text_table(rows, "ll", 4));
  }

  const Result& result_;
  const Scene& scene_;
  Style style_;
  std::string out_;
};

}  // namespace

ResultsReport text_report(Style style, const Sink& out) {
  const auto groups = std::make_shared<std::size_t>();
  const auto has_many_scenarios = std::make_shared<bool>();
  const auto failed = std::make_shared<std::string>();
  const auto write = [=](std::span<const Result> results) {
    TextReport report(results.front(), style);
    out((++*groups > 1 ? "\n" : "") +
        (results.front().study.swept.empty() ? report.whole() : report.sweep(results)));
    *has_many_scenarios |= scenarios_in(results).size() > 1;
    for (const Result& result : results) {
      if (result.failed())
        *failed += "  " + style.red("failed: ") + printable(result.study.label()) + "\n";
    }
  };
  return grouped_report(write, [=](const ResultCounts& counts) {
    if (*groups > 1 || *has_many_scenarios)
      out("\n" + style.bold(summary_text(counts)) + "\n" + *failed);
  });
}

}  // namespace animbus
