#include "output/diff/figure_rows.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "base/text.h"
#include "output/results/wording.h"

namespace animbus {
namespace {

using RowKind = Difference::Kind;

std::string figure_name(const Difference& one, const std::string& key) {
  switch (one.kind) {
    case RowKind::outcome: return key;
    case RowKind::depot: return "arrived at " + key;
    case RowKind::promise: return "broke " + key;
    case RowKind::loops: return "mean loops";
    case RowKind::time: return "mean seconds";
    case RowKind::share: return "share of " + key;
    case RowKind::reached: return "reached " + key;
    case RowKind::seconds: return "seconds in " + key;
    case RowKind::percentile: return one.figure + " of the seconds";
    case RowKind::place: return one.figure + " in " + key;
    case RowKind::measure: return "measure " + key + ", " + replace_all(one.figure, ".", " ");
    case RowKind::variable: return "mean final " + key;
    case RowKind::road: break;
  }
  return "times taken " + key;
}

/// From 0 to 2; 1 for a figure that has become infinite, or finite.
double relative_change(const Difference& one) {
  const double change =
      std::abs(one.after - one.before) / std::max(std::abs(one.before), std::abs(one.after));
  return std::isnan(change) ? 1 : change;
}

/// Among those of its group.
double weight_of(const Difference& one) {
  const bool has_own_unit = one.kind == RowKind::variable || one.kind == RowKind::measure;
  return has_own_unit ? relative_change(one) : std::fmax(std::abs(one.after - one.before), 0);
}

/// How runs end and whether promises hold is never too small to show.
bool is_small(const Difference& one) {
  if (one.kind == RowKind::outcome || one.kind == RowKind::promise) return false;
  if (!one.is_part()) return relative_change(one) < 0.01;
  return std::abs(one.after - one.before) < 0.005 && relative_change(one) < 0.25;
}

/// Figures that compete for rows, and for how many.
std::pair<RowKind, std::size_t> group_of(const Difference& one) {
  const bool is_percentile = one.figure.find(".p") != std::string::npos;
  if (one.kind == RowKind::percentile) return {one.kind, 2};
  if (one.kind == RowKind::measure) return {one.kind, is_percentile ? 2 : 8};
  if (one.kind > RowKind::seconds) return {one.kind, 4};
  if (one.kind >= RowKind::share) return {RowKind::share, 8};
  return {one.kind, 12};
}

}  // namespace

Row figure_row(const Difference& one, std::string (*escape)(std::string_view)) {
  const auto value_text = [&](double value) {
    if (one.is_part()) return percent_text(value);
    return std::isnan(value) ? "infinite" : number_text(value);
  };
  const double change = one.after - one.before;
  std::string change_text;
  if (!std::isnan(change)) {
    change_text = one.is_part() ? fmt::format("{:+.3g} points", change * 100)
                                : (change > 0 ? "+" : "") + number_text(change);
  }
  return {figure_name(one, escape(one.key)), value_text(one.before), value_text(one.after),
          change_text};
}

std::vector<const Difference*> most_telling(const std::vector<const Difference*>& all) {
  std::vector<const Difference*> ranked = all;
  if (!std::ranges::all_of(all, [](const Difference* one) { return is_small(*one); }))
    std::erase_if(ranked, [](const Difference* one) { return is_small(*one); });
  std::ranges::stable_sort(ranked, std::greater(),
                           [](const Difference* one) { return weight_of(*one); });
  std::map<std::pair<RowKind, std::size_t>, std::size_t> taken;
  std::set<const Difference*> chosen;
  for (const Difference* one : ranked) {
    const auto group = group_of(*one);
    if (++taken[group] <= group.second) chosen.insert(one);
  }
  std::vector<const Difference*> shown = all;
  std::erase_if(shown, [&](const Difference* one) { return !chosen.contains(one); });
  return shown;
}

}  // namespace animbus
