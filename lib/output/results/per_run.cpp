#include "output/results/per_run.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <unordered_map>
#include <unordered_set>

#include "base/failure.h"
#include "model/print.h"
#include "output/results/results.h"
#include "output/results/table.h"

namespace animbus {
namespace {

/// The names of a scene's places, escaped once. Index 0 stands for none.
struct PlaceNames {
  template <class Escape>
  PlaceNames(const Scene& scene, const std::string& none, Escape escape)
      : cells{none}, phases{none} {
    for (const Cell& cell : scene.cells) cells.push_back(escape(cell.name));
    for (const Phase& phase : scene.phases) phases.push_back(escape(phase.name));
  }

  std::vector<std::string> cells;
  std::vector<std::string> phases;
};

std::vector<std::string> figure_names(const Scene& scene) {
  std::vector<std::string> names;
  for (const Measure& measure : scene.measures) {
    for (const auto& [figure, value] : figures_of(measure, Reading()))
      names.push_back(fmt::format("{}.{}", measure.name, figure));
  }
  return names;
}

Json measures_json(const Scene& scene, const Readings& readings) {
  Json::Object all;
  for (std::size_t id = 0; id < scene.measures.size(); ++id)
    all.emplace_back(scene.measures[id].name, reading_json(scene.measures[id], readings.all()[id]));
  return all;
}

}  // namespace

PerRunReport::PerRunReport(std::string_view format, const StudyList& studies, Sink out)
    : out_(std::move(out)), swept_(swept_names(studies)) {
  constexpr std::array<std::string_view, 5> kNames = {"text", "json", "jsonl", "csv", "markdown"};
  const auto* const named = std::find(kNames.begin(), kNames.end(), format);
  if (named == kNames.end()) {
    throw Failure(
        fmt::format("--per-run has no {} form; use text, json, jsonl, csv or markdown", format));
  }
  layout_ = static_cast<Layout>(named - kNames.begin());
  std::unordered_set<std::string_view> seen;
  for (const Study& study : studies.bases()) {
    for (const VarId id :
         (layout_ == Layout::csv ? reported_variables : shown_variables)(*study.scene)) {
      const std::string& name = study.scene->variables[id].name;
      if (seen.insert(name).second) variables_.push_back(name);
    }
    for (const std::string& name : figure_names(*study.scene)) add_once(figures_, name);
  }
  constexpr std::size_t kLeastWidth = 9;
  for (const auto* names : {&variables_, &figures_}) {
    for (const std::string& name : *names)
      widths_.push_back(std::max(display_width(name), kLeastWidth));
  }
  if (layout_ == Layout::csv) write_header(nullptr);
  if (layout_ == Layout::json) out_("[");
}

Tally PerRunReport::add(const Study& study, const Program& program, const Batch& batch) {
  if (layout_ == Layout::text || layout_ == Layout::markdown) write_header(&study);
  const bool as_json = layout_ == Layout::json || layout_ == Layout::jsonl;
  return simulate_each(program, batch, as_json ? json_rows(study) : table_rows(study),
                       [this](std::string_view rows) { write_rows(rows); });
}

void PerRunReport::finish() {
  if (layout_ == Layout::json) out_(has_rows_ ? "\n]\n" : "]\n");
}

void PerRunReport::write_rows(std::string_view rows) {
  // Every row of a JSON array is made with a comma before it, which the first must lose.
  if (layout_ == Layout::json && !has_rows_) rows.remove_prefix(1);
  has_rows_ = true;
  out_(rows);
}

void PerRunReport::write_header(const Study* study) {
  Row titles = {"run", "outcome", "cell", "phase", "loops", "time"};
  for (const std::string& name : variables_)
    titles.push_back(escape(study != nullptr ? name : "vars." + name));
  for (const std::string& name : figures_)
    titles.push_back(escape(study != nullptr ? name : "measures." + name));
  if (study == nullptr)
    return out_(csv_header("file,scene,scenario,set," + join(titles, ","), swept_));
  out_((has_rows_ ? "\n" : "") + std::string(layout_ == Layout::markdown ? "## " : "") +
       escape(study->label()) + "\n\n");
  out_(layout_ == Layout::text ? table_line(titles)
                               : markdown_table({titles}, std::string(titles.size(), 'l')));
}

std::string PerRunReport::escape(std::string_view text) const {
  if (layout_ == Layout::csv) return csv_text(text);
  return layout_ == Layout::markdown ? markdown_text(text) : printable(text);
}

std::string PerRunReport::table_line(const Row& cells) const {
  if (layout_ == Layout::csv) return csv_line(cells);
  if (layout_ == Layout::markdown) return "| " + join(cells, " | ") + " |\n";
  // Rows stream out, so the widths cannot wait for the widest.
  std::string line;
  for (std::size_t i = 0; i < cells.size(); ++i) {
    const std::size_t width = widths_[i];
    line.append(cells[i]).append(width + 2 - std::min(width, display_width(cells[i])), ' ');
  }
  line.erase(line.find_last_not_of(' ') + 1);
  return line + "\n";
}

RunFormatter PerRunReport::table_rows(const Study& study) const {
  const Scene& scene = *study.scene;
  std::unordered_map<std::string_view, VarId> ids;
  for (const VarId id : reported_variables(scene)) ids.emplace(scene.variables[id].name, id);
  std::vector<VarId> columns;
  for (const std::string& name : variables_)
    columns.push_back(ids.contains(name) ? ids[name] : kNone);
  const std::string none = layout_ == Layout::csv ? "" : "-";
  const std::string prefix = layout_ == Layout::csv ? csv_identity(study) + "," : "";
  const PlaceNames names(scene, none, [this](const std::string& name) { return escape(name); });
  const auto figure_columns = transformed(figure_names(scene), [&](const std::string& name) {
    return std::ranges::find(figures_, name) - figures_.begin();
  });
  const Row swept = layout_ == Layout::csv ? csv_swept_values(study) : Row();

  return [=, this, &scene](std::uint64_t run, const State& end, const Readings& readings,
                           std::string& out) {
    Row cells = {std::to_string(run),
                 std::string(name_of(end.outcome())),
                 names.cells[end.cell + 1],
                 names.phases[end.phase + 1],
                 format_fixed(end.slots[kTotalLoops]),
                 format_fixed(end.slots[kTime])};
    for (const VarId id : columns) {
      cells.push_back(id == kNone ? none
                                  : value_text(scene, scene.variables[id].type, end.slots[id]));
    }
    const auto figures = cells.insert(cells.end(), figures_.size(), none);
    auto column = figure_columns.begin();
    for (std::size_t id = 0; id < scene.measures.size(); ++id) {
      for (const auto& [name, value] : figures_of(scene.measures[id], readings.all()[id]))
        figures[*column++] = value ? format_fixed(*value) : none;
    }
    append(cells, swept);
    out.append(prefix).append(table_line(cells));
  };
}

RunFormatter PerRunReport::json_rows(const Study& study) const {
  const Scene& scene = *study.scene;
  const auto quoted = [](const std::string& name) { return Json(name).dump(); };
  std::string opening = Json(identity_json(study)).dump();
  opening.pop_back();
  if (layout_ == Layout::json) opening.insert(0, ",\n  ");
  const std::string closing = layout_ == Layout::json ? "}" : "}\n";
  std::vector<std::pair<VarId, std::string>> keys;
  for (const VarId id : reported_variables(scene)) {
    keys.emplace_back(id, (keys.empty() ? "" : ", ") + quoted(scene.variables[id].name) + ": ");
  }
  const PlaceNames names(scene, "null", quoted);

  return [&scene, opening, closing, keys, names](std::uint64_t run, const State& end,
                                                 const Readings& readings, std::string& out) {
    out += fmt::format(
        R"({}, "run": {}, "outcome": "{}", "cell": {}, "phase": {}, "loops": {}, "time": {}, "vars": {{)",
        opening, run, name_of(end.outcome()), names.cells[end.cell + 1],
        names.phases[end.phase + 1], end.slots[kTotalLoops] / kOne, format_fixed(end.slots[kTime]));
    for (const auto& [id, key] : keys)
      out.append(key).append(value_text(scene, scene.variables[id].type, end.slots[id]));
    out += "}";
    if (!readings.empty()) out += R"(, "measures": )" + measures_json(scene, readings).dump();
    out += closing;
  };
}

}  // namespace animbus
