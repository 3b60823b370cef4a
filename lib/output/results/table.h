#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace animbus {

using Row = std::vector<std::string>;

/// Columns for a terminal. `alignment` has an `l` or `r` for each. Cells are taken as they are, so
/// names must be `printable` already; colours take no room.
std::string text_table(const std::vector<Row>& rows, std::string_view alignment,
                       std::size_t indent);

/// The first row is the header. Cells are Markdown already.
std::string markdown_table(const std::vector<Row>& rows, std::string_view alignment);
/// `text` as Markdown that shows just that text.
std::string markdown_text(std::string_view text);
/// `text` as a code span, safe in a table.
std::string markdown_code(std::string_view text);

/// A field that no spreadsheet takes for a formula.
std::string csv_text(std::string_view text);
/// In full precision; empty if not finite.
std::string csv_number(double value);
std::string csv_line(const Row& fields);

}  // namespace animbus
