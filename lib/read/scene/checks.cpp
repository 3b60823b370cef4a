#include "read/scene/checks.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.h"
#include "model/place.h"
#include "model/print.h"

namespace animbus::reading {
namespace {

constexpr const char* kCheckForm =
    "a check is `METRIC OP NUMBER`, as in `crashed <= 0.2`; OP is one of `< <= > >= ==`";

bool is_left_out(const Reader& reader, const std::string& key, MetricRows rows) {
  if (rows == MetricRows::promises || rows == MetricRows::measures)
    return contains(reader.left_out_watchers, key);
  if (reader.context.left_out == nullptr || rows == MetricRows::variables) return false;
  // A road that is left out starts in a stage that is.
  const std::string_view cell(key.data(), std::min({key.find('/'), key.find("->"), key.size()}));
  const auto& places = reader.context.left_out->places;
  return places.contains(key) || places.contains(std::string(cell));
}

std::string_view row_noun(MetricRows rows) {
  switch (rows) {
    case MetricRows::depots: return "depot";
    case MetricRows::phases: return "phase";
    case MetricRows::roads: return "road";
    case MetricRows::promises: return "promise";
    case MetricRows::measures: return "measure";
    case MetricRows::places: return "place of the bus";
    default: return "variable in the results";
  }
}

std::string_view row_help(MetricRows rows) {
  switch (rows) {
    case MetricRows::depots: return "add it to `depots`";
    case MetricRows::phases: return "name a phase as `STAGE/PHASE`";
    case MetricRows::roads: return "name a road by its `name`, else as `FROM->TO`";
    case MetricRows::promises: return "add it to `promises`";
    case MetricRows::measures: return "add it to `measures`, or give it with --measure";
    case MetricRows::places: return "name a phase as `STAGE/PHASE`, or name a cell";
    default: return "declare it under `vars`";
  }
}

std::vector<std::string_view> names_of(const std::vector<MetricFigure>& figures) {
  return transformed(figures, [](const MetricFigure& figure) { return figure.name; });
}

}  // namespace

Span CheckReader::Piece::span() const {
  const auto begin = static_cast<std::size_t>(text.data() - whole.text.data());
  return whole.span(begin, begin + text.size());
}

CheckReader::Piece CheckReader::Piece::part(std::size_t begin, std::size_t count) const {
  return {whole, trim(text.substr(std::min(begin, text.size()), count))};
}

std::optional<Check> CheckReader::read(const YamlNode& node) {
  if (!node.is_scalar()) {
    reader_.wrong_kind(node, "a check", "`METRIC OP NUMBER`, as in `crashed <= 0.2`");
    return std::nullopt;
  }
  const ExprText whole = expr_text_of(node);
  const Piece all{whole, trim(whole.text)};
  // From the right, since a road's key holds `->`.
  const std::size_t last = all.text.find_last_of("<>=");
  const std::size_t first = all.text.find_last_not_of("<>=!~", last) + 1;
  if (last == std::string_view::npos || first == 0 || all.text[first - 1] == '-' ||
      last + 1 == all.text.size()) {
    Diagnostic& error = reader_.complaints.error(
        "syntax", node.span, fmt::format("{} is not a check", ticked(all.text)), kCheckForm);
    if (const std::string plain = without_lookalikes(all.text); plain != all.text) {
      error.mend_for_certain(replacing(all.span(), plain));
    }
    return std::nullopt;
  }
  const std::optional<Op> op = comparison(all.part(first, last + 1 - first));
  const std::optional<double> number = bound(all.part(last + 1));
  if (!op || !number) return std::nullopt;
  std::vector<std::string> path = metric(all.part(0, first));
  if (path.empty()) return std::nullopt;
  Check check{composed(all.text), std::move(path), *op, *number, all.span()};
  if (auto warning = constant_check_warning(reader_.scene, check)) {
    reader_.complaints.warning(std::move(*warning));
  }
  return check;
}

std::optional<Op> CheckReader::comparison(const Piece& sign) {
  for (const Op op : {Op::less, Op::less_equal, Op::greater, Op::greater_equal, Op::equal}) {
    if (sign.text == comparison_text(op)) return op;
  }
  Diagnostic& error = reader_.complaints.error(
      "syntax", sign.span(), fmt::format("a check cannot compare with {}", ticked(sign.text)),
      "use one of `< <= > >= ==`");
  if (sign.text == "=") error.mend_for_certain(replacing(sign.span(), "=="));
  return std::nullopt;
}

std::optional<double> CheckReader::bound(const Piece& number) {
  const bool is_percentage = number.text.ends_with('%');
  const std::string digits(
      trim(number.text.substr(0, number.text.size() - (is_percentage ? 1 : 0))));
  if (const std::optional<double> value = parse_double(digits)) {
    // Moving the point rounds once, so that 0.7% is exactly what 0.007 is.
    return is_percentage ? parse_double(digits + "e-2").value_or(*value / 100) : *value;
  }
  const bool has_comma = parse_double(replace_all(digits, ",", ".")).has_value();
  Diagnostic& error = reader_.complaints.error(
      "syntax", number.span(), fmt::format("{} is not a number", ticked(number.text)),
      has_comma ? "write a decimal point, and no separator between thousands" : kCheckForm);
  if (has_comma) error.edit = replacing(number.span(), replace_all(number.text, ",", "."));
  return std::nullopt;
}

/// Empty after an error.
std::vector<std::string> CheckReader::metric(const Piece& path) {
  const std::size_t dot = path.text.find('.');
  std::vector<std::string_view> heads = outcome_metrics();
  for (const MetricGroup& group : metric_groups()) heads.push_back(group.name);
  const std::optional<std::string> head =
      word(path.part(0, dot), heads, "metric",
           "name an outcome, or a figure such as `loops.mean` or `depots.NAME.rate`");
  if (!head) return {};
  const auto group = std::ranges::find_if(
      metric_groups(), [&](const MetricGroup& known) { return known.name == *head; });
  const bool is_outcome = group == metric_groups().end();
  const bool is_bare = is_outcome || group->figures.front().name.empty();
  const auto figures = is_bare ? std::vector<std::string_view>() : names_of(group->figures);
  if (is_bare && dot == std::string_view::npos) {
    return is_outcome ? std::vector<std::string>{"outcomes", *head, "rate"} : std::vector{*head};
  }
  const std::size_t last_dot = path.text.rfind('.');
  const bool has_rows = !is_bare && group->rows != MetricRows::none;
  if (is_bare || dot == std::string_view::npos || has_rows == (dot == last_dot)) {
    std::string form = is_outcome
                           ? fmt::format("`{0}`, or `outcomes.{0}.count` and the like", *head)
                           : ticked(*head);
    if (!is_bare) {
      form = fmt::format("`{}.{}FIGURE`, with {}", *head, has_rows ? "NAME." : "",
                         listed(figures, "or"));
    }
    reader_.complaints.error("unknown-name", path.span(),
                             fmt::format("no metric is named {}", ticked(path.text)),
                             "write " + form);
    return {};
  }
  if (group->rows == MetricRows::measures) return measure_metric(path.part(dot + 1));
  if (group->rows == MetricRows::outcomes) {
    const Piece rest = path.part(path.text.find('.', dot + 1) + 1);
    if (same_letters(rest.part(0, rest.text.find('.')).text, "where"))
      return place_metric(path.part(dot + 1));
  }
  const auto name = has_rows ? row(path.part(dot + 1, last_dot - dot - 1), group->rows) : "";
  const auto figure = word(path.part(last_dot + 1), figures, "figure of " + ticked(*head));
  if (!name || !figure) return {};
  return has_rows ? std::vector{*head, *name, *figure} : std::vector{*head, *figure};
}

/// `OUTCOME.where.PLACE.FIGURE`.
std::vector<std::string> CheckReader::place_metric(const Piece& path) {
  const std::size_t first_dot = path.text.find('.');
  const std::size_t second_dot = path.text.find('.', first_dot + 1);
  const std::size_t last_dot = path.text.rfind('.');
  const auto outcome = row(path.part(0, first_dot), MetricRows::outcomes);
  if (!outcome) return {};
  if (second_dot == std::string_view::npos || second_dot == last_dot) {
    reader_.complaints.error(
        "unknown-name", path.span(), "`where` needs a place and a figure",
        fmt::format("write `outcomes.{}.where.PLACE.rate`, or `count`; a place is `STAGE/PHASE`, "
                    "or a cell",
                    *outcome));
    return {};
  }
  constexpr std::array<std::string_view, 2> kFigures = {"rate", "count"};
  const auto place = row(path.part(second_dot + 1, last_dot - second_dot - 1), MetricRows::places);
  const auto figure = word(path.part(last_dot + 1), kFigures, "figure of `where`");
  if (!place || !figure) return {};
  return {"outcomes", *outcome, "where", *place, *figure};
}

/// `NAME.FIGURE` or `NAME.SPREAD.FIGURE`, where the name may hold dots.
std::vector<std::string> CheckReader::measure_metric(const Piece& path) {
  const NameTable& names = keys_of(MetricRows::measures);
  std::size_t dot = path.text.rfind('.');
  const std::size_t earlier = path.text.substr(0, dot).rfind('.');
  const bool ends_name = names.has(without_backticks(composed(path.part(0, dot).text)));
  if (!ends_name && earlier != std::string_view::npos) dot = earlier;
  const auto name = row(path.part(0, dot), MetricRows::measures);
  if (!name) return {};
  const Measure& measure = reader_.scene.measures[names.find(*name)];
  const std::vector<MetricFigure> figures = figures_of(measure);
  const Piece rest = path.part(dot + 1);
  const std::size_t inner_dot = rest.text.find('.');
  const auto outer =
      word(rest.part(0, inner_dot), names_of(figures),
           fmt::format("figure of the {} {}", measure.is_condition() ? "condition" : "number",
                       ticked(*name)));
  if (!outer) return {};
  const std::vector<std::string_view> inner =
      names_of(std::ranges::find(figures, *outer, &MetricFigure::name)->figures);
  if (inner.empty() != (inner_dot == std::string_view::npos)) {
    const std::string start = fmt::format("measures.{}.{}", *name, *outer);
    reader_.complaints.error(
        "unknown-name", rest.span(),
        fmt::format("`{}` is {}", *outer,
                    inner.empty() ? "one number" : "a spread, not one number"),
        inner.empty()
            ? "write " + ticked(start)
            : fmt::format("write {}, with {}", ticked(start + ".FIGURE"), listed(inner, "or")));
    return {};
  }
  if (inner.empty()) return {"measures", *name, *outer};
  const auto figure = word(rest.part(inner_dot + 1), inner, "figure of " + ticked(*outer));
  if (!figure) return {};
  return {"measures", *name, *outer, *figure};
}

std::optional<std::string> CheckReader::word(const Piece& piece,
                                             std::span<const std::string_view> words,
                                             std::string_view noun, std::string_view help) {
  for (const std::string_view known : words) {
    if (!same_letters(piece.text, known)) continue;
    if (piece.text != known) reader_.complaints.key_case(piece.span(), known);
    return std::string(known);
  }
  reader_.complaints.unknown_name(piece.span(), std::string(piece.text), noun, words, help);
  return std::nullopt;
}

std::optional<std::string> CheckReader::row(const Piece& piece, MetricRows rows) {
  if (rows == MetricRows::outcomes) return word(piece, outcome_metrics(), "outcome");
  const NameTable& keys = keys_of(rows);
  std::string key = composed(piece.text);
  if (!keys.has(key) && keys.has(without_backticks(key))) key = without_backticks(key);
  if (const std::int32_t id = keys.find(key); id != kNone) {
    if (rows == MetricRows::variables) reader_.scene.variables[id].used = true;
    if (rows != MetricRows::promises || reader_.scene.promises[id].is_judged_by_runs()) return key;
    reader_.bad_value(piece.span(), fmt::format("no run can break the promise {}", ticked(key)),
                      "delete this check: only `lint` judges a `possible`");
    return std::nullopt;
  }
  if (is_left_out(reader_, key, rows) && contains(reader_.context.libraries, piece.whole.source)) {
    reader_.remarks.push_back(
        fmt::format("left out the check {} of {}, since the scene does not lead to what it names",
                    ticked(piece.whole.text), piece.span().place()));
    return std::nullopt;
  }
  // The key may be missing only because of another error.
  if (rows == MetricRows::roads && reader_.roads_in_doubt) return std::nullopt;
  for (const std::string_view part : split(key, '/')) {
    if (reader_.complaints.is_excused(std::string(part))) return std::nullopt;
  }
  Diagnostic* error = reader_.complaints.unknown_name(piece.span(), key, row_noun(rows),
                                                      keys.names(), row_help(rows));
  const PhaseId phase = reader_.context.phase_names.find(key);
  if (error != nullptr && phase != kNone && keys.has(reader_.scene.phases[phase].key)) {
    error->message = fmt::format("the phase {} is named without its stage", ticked(key));
    error->help = fmt::format("did you mean {}?", ticked(reader_.scene.phases[phase].key));
    error->edit = replacing(piece.span(), reader_.scene.phases[phase].key);
  }
  return std::nullopt;
}

const NameTable& CheckReader::keys_of(MetricRows rows) {
  const auto [entry, is_new] = keys_.try_emplace(rows);
  NameTable& keys = entry->second;
  if (!is_new) return keys;
  const Scene& scene = reader_.scene;
  if (rows == MetricRows::depots) {
    for (const Cell& cell : scene.cells) {
      if (cell.kind == CellKind::depot) keys.add(cell.key, 0);
    }
  } else if (rows == MetricRows::phases) {
    for (const Phase& phase : scene.phases) keys.add(phase.key, 0);
  } else if (rows == MetricRows::roads) {
    for (const Road& road : scene.roads) keys.add(road.key, 0);
  } else if (rows == MetricRows::promises) {
    for (std::int32_t id = 0; id < std::ssize(scene.promises); ++id)
      keys.add(scene.promises[id].name, id);
  } else if (rows == MetricRows::measures) {
    for (std::int32_t id = 0; id < std::ssize(scene.measures); ++id)
      keys.add(scene.measures[id].name, id);
  } else if (rows == MetricRows::places) {
    for (std::int32_t number = 0; number < place_count(scene); ++number) {
      const BusPlace place = place_numbered(scene, number);
      if (place.cell == kNone || scene.cells[place.cell].machine == kBus)
        keys.add(std::string(key_of(scene, place)), 0);
    }
  } else {
    for (VarId id = 0; id < std::ssize(scene.variables); ++id) {
      if (is_reported(scene, id)) keys.add(scene.variables[id].name, id);
    }
  }
  return keys;
}

}  // namespace animbus::reading
