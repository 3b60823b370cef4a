#include "output/results/table.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "base/text.h"

namespace animbus {
namespace {

std::size_t visible_width(std::string_view cell) {
  std::size_t width = 0;
  for (auto at = cell.find('\x1b'); at != std::string_view::npos; at = cell.find('\x1b')) {
    width += display_width(cell.substr(0, at));
    cell.remove_prefix(std::min(cell.find('m', at), cell.size() - 1) + 1);
  }
  return width + display_width(cell);
}

}  // namespace

std::string text_table(const std::vector<Row>& rows, std::string_view alignment,
                       std::size_t indent) {
  // One very long name should not push every row off the screen.
  constexpr std::size_t kWidestColumn = 60;
  std::vector<std::size_t> widths(alignment.size());
  for (const Row& row : rows) {
    for (std::size_t i = 0; i < row.size(); ++i) {
      widths[i] = std::max(widths[i], std::min(visible_width(row[i]), kWidestColumn));
    }
  }
  std::string out;
  for (const Row& row : rows) {
    std::string line(indent, ' ');
    for (std::size_t i = 0; i < row.size(); ++i) {
      if (widths[i] == 0) continue;
      const std::string padding(widths[i] - std::min(widths[i], visible_width(row[i])), ' ');
      line.append(alignment[i] == 'r' ? padding + row[i] : row[i] + padding).append("  ");
    }
    line.erase(line.find_last_not_of(' ') + 1);
    out.append(line).append("\n");
  }
  return out;
}

std::string markdown_table(const std::vector<Row>& rows, std::string_view alignment) {
  Row rule;
  for (const char side : alignment) rule.emplace_back(side == 'r' ? "--:" : "---");
  std::string out;
  for (const Row& row : rows) {
    out += "| " + join(row, " | ") + " |\n";
    if (&row == rows.data()) out += "| " + join(rule, " | ") + " |\n";
  }
  return out;
}

std::string markdown_text(std::string_view text) {
  constexpr std::string_view kMarkup = "\\`*_[]<>|#~&!$@:";
  std::string out;
  for (const char letter : printable(text)) {
    if (kMarkup.find(letter) != std::string_view::npos) out += '\\';
    out += letter;
  }
  return out;
}

std::string markdown_code(std::string_view text) {
  const std::string safe = replace_all(printable(text), "|", "\\|");
  std::string fence = "`";
  while (safe.find(fence) != std::string::npos) fence += '`';
  const std::string_view gap = fence.size() > 1 || safe.empty() ? " " : "";
  return fmt::format("{0}{1}{2}{1}{0}", fence, gap, safe);
}

std::string csv_text(std::string_view text) {
  std::string field = printable(text);
  if (trim(field).find_first_of("=+-@") == 0) field.insert(0, "'");
  if (field.find_first_of(",\";") == std::string::npos) return field;
  return "\"" + replace_all(field, "\"", "\"\"") + "\"";
}

std::string csv_number(double value) {
  return std::isfinite(value) ? fmt::format("{}", value) : "";
}

std::string csv_line(const Row& fields) { return join(fields, ",") + "\n"; }

}  // namespace animbus
