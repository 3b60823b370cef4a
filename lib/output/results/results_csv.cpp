#include <algorithm>

#include "model/print.h"
#include "output/results/measure_table.h"
#include "output/results/premise_words.h"
#include "output/results/results.h"
#include "output/results/table.h"
#include "output/results/wording.h"

namespace animbus {
namespace {

/// The rows of one result, without the columns that say which it is.
using CsvRows = std::vector<Row>;

std::string csv_count(const std::optional<std::uint64_t>& count) {
  return count ? std::to_string(*count) : "";
}

std::string if_sampled(const Result& result, std::string field) {
  return result.method == Method::sim ? std::move(field) : "";
}

CsvRows summary_rows(const Result& result) {
  Row row;
  for (const Rate& rate : result.outcomes) row.push_back(csv_number(rate.rate));
  const LoopFigures& loops = result.loops;
  row.insert(row.end(),
             {csv_number(loops.mean), csv_number(result.time.mean),
              result.method == Method::sim ? "sim" : "exact",
              if_sampled(result, std::to_string(result.seed)), csv_number(loops.sd),
              csv_count(loops.min), csv_count(loops.p50), csv_count(loops.p90),
              csv_count(loops.p99), csv_count(loops.max), std::to_string(result.failed_checks())});
  for (const SpreadFigure& figure : std::span(kSpreadFigures).subspan(1))
    row.push_back(csv_number(result.time.*figure.value));
  row.push_back(csv_remarks(result.premises));
  return {row};
}

CsvRows phase_rows(const Result& result) {
  CsvRows rows;
  for (std::size_t id = 0; id < result.phases.size(); ++id) {
    const PhaseFigures& phase = result.phases[id];
    rows.push_back({csv_text(result.scene().phases[id].key), csv_number(phase.loops),
                    csv_number(phase.share), csv_number(phase.seconds), csv_number(phase.entries),
                    csv_number(phase.reached),
                    result.scene().phases[id].play.is_assumed ? "true" : "false"});
  }
  return rows;
}

CsvRows depot_rows(const Result& result) {
  CsvRows rows;
  for (const CellId id : cells_of_kind(result.scene(), CellKind::depot)) {
    const Cell& cell = result.scene().cells[id];
    const Rate& rate = result.depots[id];
    rows.push_back({csv_text(cell.key), if_sampled(result, std::to_string(rate.count)),
                    csv_number(rate.rate), if_sampled(result, csv_number(rate.low)),
                    if_sampled(result, csv_number(rate.high))});
  }
  return rows;
}

CsvRows road_rows(const Result& result) {
  CsvRows rows;
  for (std::size_t id = 0; id < result.roads.size(); ++id) {
    rows.push_back({csv_text(result.scene().roads[id].key), csv_number(result.roads[id])});
  }
  return rows;
}

CsvRows variable_rows(const Result& result) {
  CsvRows rows;
  for (const VarId id : reported_variables(result.scene())) {
    rows.push_back({csv_text(result.scene().variables[id].name), csv_number(result.variables[id])});
  }
  return rows;
}

CsvRows loop_rows(const Result& result) {
  const double whole = result.method == Method::sim ? static_cast<double>(result.runs) : 1;
  CsvRows rows;
  for (const auto& [loops, amount] : result.loops.histogram) {
    rows.push_back({std::to_string(loops), if_sampled(result, csv_number(amount)),
                    csv_number(amount / whole)});
  }
  return rows;
}

CsvRows check_rows(const Result& result) {
  const auto word = [](bool yes) { return yes ? "true" : "false"; };
  CsvRows rows;
  for (const CheckResult& check : result.expect) {
    rows.push_back({csv_text(check.check), csv_number(check.value),
                    check.passed ? word(*check.passed) : "", word(check.inconclusive)});
  }
  return rows;
}

CsvRows promise_rows(const Result& result) {
  CsvRows rows;
  for (std::size_t id = 0; id < result.promises.size(); ++id) {
    const PromiseFigures& promise = result.promises[id];
    rows.push_back({csv_text(result.scene().promises[id].name), csv_number(promise.broken),
                    csv_count(promise.first_run)});
  }
  return rows;
}

/// An outcome whose places are unknown has one row, with none.
CsvRows place_rows(const Result& result) {
  CsvRows rows;
  for (std::size_t i = 0; i < kOutcomeCount; ++i) {
    const auto add = [&](std::string_view place, std::uint64_t count, double rate) {
      rows.push_back({std::string(kOutcomeNames[i]), csv_text(place),
                      if_sampled(result, std::to_string(count)), csv_number(rate)});
    };
    if (!result.where[i]) add("", result.outcomes[i].count, result.outcomes[i].rate);
    for (const PlaceRate& at : commonest_places(result, static_cast<Outcome>(i)))
      add(key_of(result.scene(), at.place), at.count, at.rate);
  }
  return rows;
}

CsvRows figure_rows(const Result& result) {
  return transformed(measure_rows(result), [](const MeasureRow& of) {
    Row row = {csv_text(of.measure), std::string(of.figure)};
    for (const SpreadFigure& figure : kSpreadFigures)
      row.push_back(csv_number(of.spread.value_or(Spread()).*figure.value));
    return row;
  });
}

struct CsvTable {
  std::string_view columns;
  CsvRows (*rows)(const Result&);
};

/// In the order of `kCsvTables`.
constexpr std::array<CsvTable, kCsvTables.size()> kCsvLayouts = {{
    {"arrived,crashed,interrupted,stranded,timeout,fault,loops_mean,time_mean,method,seed,loops_sd,"
     "loops_min,loops_p50,loops_p90,loops_p99,loops_max,expect_failed,time_min,time_p50,time_p90,"
     "time_p95,time_p99,time_max,remarks",
     summary_rows},
    {"phase,loops,share,seconds,entries,reached,length_assumed", phase_rows},
    {"depot,count,rate,low,high", depot_rows},
    {"road,taken", road_rows},
    {"var,mean", variable_rows},
    {"loops,count,rate", loop_rows},
    {"check,value,passed,inconclusive", check_rows},
    {"promise,broken,first_run", promise_rows},
    {"outcome,place,count,rate", place_rows},
    {"measure,figure,mean,min,p50,p90,p95,p99,max", figure_rows},
}};

}  // namespace

ResultsReport csv_report(std::string_view table, const std::vector<std::string>& swept, Sink out) {
  const auto index = std::find(kCsvTables.begin(), kCsvTables.end(), table) - kCsvTables.begin();
  const CsvTable& layout = kCsvLayouts.at(index);
  out(csv_header("file,scene,scenario,set,runs," + std::string(layout.columns), swept));
  return {[&layout, out = std::move(out)](const Result& result) {
    const std::string which =
        csv_identity(result.study) + "," + if_sampled(result, std::to_string(result.runs)) + ",";
    const Row values = csv_swept_values(result.study);
    for (Row& row : layout.rows(result)) {
      append(row, values);
      out(which + csv_line(row));
    }
  }};
}

std::string csv_header(std::string header, const std::vector<std::string>& swept) {
  Row fields = {std::move(header)};
  for (const std::string& name : swept)
    fields.push_back(csv_text(contains(split(fields.front(), ','), name) ? "set." + name : name));
  return csv_line(fields);
}

Row csv_swept_values(const Study& study) {
  return transformed(study.swept, [&](const Setting& setting) {
    return value_text(*study.scene, study.scene->variables[setting.variable].type, setting.value);
  });
}

std::vector<std::string> swept_names(const StudyList& studies) {
  if (studies.empty()) return {};
  const Study first = studies[0];
  return transformed(first.swept, [&](const Setting& setting) {
    return first.scene->variables[setting.variable].name;
  });
}

std::string csv_remarks(const Premises& premises) {
  return csv_text(join(all_premise_notes(premises), "; "));
}

std::string csv_identity(const Study& study) {
  return join(Row{csv_text(study.scene->file), csv_text(study.scene->name),
                  csv_text(study.scenario->name), csv_text(settings_text(study))},
              ",");
}

}  // namespace animbus
