#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "output/diff/reports.h"
#include "output/results/table.h"
#include "output/results/wording.h"

namespace animbus {
namespace {

using NameEscape = std::string (*)(std::string_view);

bool is_a_mean(const Difference& one) {
  return one.kind == Difference::Kind::loops || one.kind == Difference::Kind::time ||
         one.kind == Difference::Kind::seconds;
}

std::string figure_name(const Difference& one, NameEscape escape) {
  switch (one.kind) {
    case Difference::Kind::outcome: return escape(one.key);
    case Difference::Kind::depot: return "arrived at " + escape(one.key);
    case Difference::Kind::promise: return "broke " + escape(one.key);
    case Difference::Kind::loops: return "mean loops";
    case Difference::Kind::time: return "mean seconds";
    case Difference::Kind::share: return "share of " + escape(one.key);
    case Difference::Kind::seconds: return "seconds in " + escape(one.key);
    default: return "reached " + escape(one.key);
  }
}

Row difference_row(const Difference& one, NameEscape escape) {
  const auto value_text = [&](double value) {
    if (!is_a_mean(one)) return percent_text(value);
    return std::isnan(value) ? "infinite" : number_text(value);
  };
  const double change = one.after - one.before;
  std::string change_text;
  if (!std::isnan(change)) {
    change_text = is_a_mean(one) ? (change > 0 ? "+" : "") + number_text(change)
                                 : fmt::format("{:+.3g} points", change * 100);
  }
  return {figure_name(one, escape), value_text(one.before), value_text(one.after), change_text};
}

/// The real differences or the others. Of many, the phases that moved least are left out.
std::vector<Row> difference_rows(const ResultDiff& result, bool real, NameEscape escape) {
  const std::size_t most_phase_rows = real ? 30 : 8;
  const auto size_of = [](const Difference& one) {
    return std::fmax(std::abs(one.after - one.before), 0);
  };
  std::vector<const Difference*> shown;
  std::vector<const Difference*> of_phases;
  for (const Difference& one : result.differences) {
    if (one.real == real) (one.kind < Difference::Kind::share ? shown : of_phases).push_back(&one);
  }
  const std::size_t left_out = of_phases.size() - std::min(of_phases.size(), most_phase_rows);
  std::ranges::stable_sort(of_phases,
                           [&](const auto* a, const auto* b) { return size_of(*a) > size_of(*b); });
  shown.insert(shown.end(), of_phases.begin(),
               of_phases.end() - static_cast<std::ptrdiff_t>(left_out));
  std::sort(shown.begin(), shown.end());
  std::vector<Row> rows;
  rows.reserve(shown.size() + 1);
  for (const Difference* one : shown) rows.push_back(difference_row(*one, escape));
  if (left_out > 0) rows.push_back({fmt::format("and {} more", with_commas(left_out)), "", "", ""});
  return rows;
}

/// `phase floor/fast, road a->b`.
std::string parts_text(const std::vector<ScenePart>& parts, NameEscape escape) {
  constexpr std::size_t kMostParts = 12;
  return join_some(
      transformed(parts, [&](const ScenePart& part) { return part.kind + " " + escape(part.key); }),
      kMostParts);
}

std::string result_title(const Snapshot& result) {
  return fmt::format("{}, scenario {}{}", result.scene, result.scenario,
                     result.settings.empty() ? "" : ", " + result.settings);
}

/// `old.yaml (exact) → new.yaml (10,000 runs, seed 0)`.
std::string sides_text(const ResultDiff& result, NameEscape escape) {
  const auto side_text = [&](const Snapshot& side) {
    std::string facts =
        side.exact() ? "exact" : fmt::format("{}, seed {}", counted(side.runs, "run"), side.seed);
    if (side.scenario != result.after->scenario) facts += ", scenario " + escape(side.scenario);
    if (side.settings != result.after->settings) {
      facts += side.settings.empty() ? ", nothing set" : ", " + escape(side.settings);
    }
    return fmt::format("{} ({})", escape(side.file), facts);
  };
  return side_text(*result.before) + " → " + side_text(*result.after);
}

bool has_news(const ResultDiff& result) {
  return !result.differences.empty() || !result.added.empty() || !result.removed.empty();
}

std::string diff_summary(const Diff& diff) {
  std::size_t pairs = 0;
  std::size_t added = 0;
  std::size_t real = 0;
  std::size_t noise = 0;
  for (const ResultDiff& result : diff.results) {
    pairs += result.paired() ? 1 : 0;
    added += result.before == nullptr ? 1 : 0;
    real += result.real_differences();
    noise += result.differences.size() - result.real_differences();
  }
  std::string text = real > 0    ? counted(real, "real difference")
                     : noise > 0 ? "No real difference"
                                 : "No difference";
  text += " in the figures of " + counted(pairs, "result");
  if (noise > 0) text += fmt::format("; {} within noise", with_commas(noise));
  if (added > 0) text += fmt::format("; {} added", counted(added, "result"));
  if (const std::size_t removed = diff.results.size() - pairs - added; removed > 0) {
    text += fmt::format("; {} removed", counted(removed, "result"));
  }
  return text;
}

std::string result_diff_text(const ResultDiff& result, Style style) {
  std::string out = fmt::format("{}\n{}\n\n", style.bold(printable(result_title(*result.after))),
                                style.dim(sides_text(result, printable)));
  std::vector<Row> rows;
  for (const bool real : {true, false}) {
    std::vector<Row> section = difference_rows(result, real, printable);
    if (section.empty()) continue;
    if (!rows.empty()) rows.emplace_back();
    rows.push_back(
        {style.bold(real ? "Changed" : "Within noise"), style.dim("old"), style.dim("new")});
    for (Row& row : section) {
      row.front().insert(0, "  ");
      for (std::string& cell : row) cell = real ? cell : style.dim(cell);
      rows.push_back(std::move(row));
    }
  }
  if (!rows.empty()) out += text_table(rows, "lrrr", 2) + "\n";
  rows.clear();
  if (!result.added.empty())
    rows.push_back({style.bold("Added"), parts_text(result.added, printable)});
  if (!result.removed.empty()) {
    rows.push_back({style.bold("Removed"), parts_text(result.removed, printable)});
  }
  return rows.empty() ? out : out + text_table(rows, "ll", 2) + "\n";
}

std::string differences_markdown(const ResultDiff& result, bool real) {
  std::vector<Row> rows = difference_rows(result, real, markdown_code);
  if (rows.empty()) return "";
  rows.insert(rows.begin(), {real ? "Changed" : "Within noise", "Old", "New", "Change"});
  return markdown_table(rows, "lrrr") + "\n";
}

std::string markdown_title(const ResultDiff& result) {
  return fmt::format("### {}\n\n{}\n\n", markdown_text(result_title(*result.after)),
                     sides_text(result, markdown_code));
}

}  // namespace

std::string diff_text(const Diff& diff, Style style) {
  std::string out;
  std::vector<Row> others;
  for (const ResultDiff& result : diff.results) {
    if (has_news(result)) {
      out += result_diff_text(result, style);
      continue;
    }
    const std::string unpaired = style.yellow(result.after != nullptr ? "added" : "removed");
    others.push_back(
        {result.paired() ? style.dim("same") : unpaired, printable(result_title(result.latest()))});
  }
  if (!others.empty()) out += text_table(others, "ll", 0) + "\n";
  return out + style.bold(diff_summary(diff)) + "\n";
}

std::string diff_markdown(const Diff& diff) {
  std::string unpaired;
  std::string changes;
  std::string noise;
  for (const ResultDiff& result : diff.results) {
    if (!result.paired()) {
      unpaired += fmt::format("- {}: {}\n", result.after != nullptr ? "Added" : "Removed",
                              markdown_text(result_title(result.latest())));
      continue;
    }
    std::string own = differences_markdown(result, true);
    if (!result.added.empty()) own += "Added: " + parts_text(result.added, markdown_code) + "\n\n";
    if (!result.removed.empty())
      own += "Removed: " + parts_text(result.removed, markdown_code) + "\n\n";
    if (!own.empty()) changes += markdown_title(result) + own;
    const std::string table = differences_markdown(result, false);
    if (!table.empty()) noise += markdown_title(result) + table;
  }
  std::string out = fmt::format("**{}**\n\n{}{}{}", diff_summary(diff), unpaired,
                                unpaired.empty() ? "" : "\n", changes);
  if (!noise.empty()) {
    out += "<details><summary>Differences that chance alone could explain</summary>\n\n" + noise +
           "</details>\n\n";
  }
  out.pop_back();
  return out;
}

}  // namespace animbus
