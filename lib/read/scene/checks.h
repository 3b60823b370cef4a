#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "model/metrics.h"
#include "read/scene/reader.h"

namespace animbus::reading {

/// Reads `METRIC OP NUMBER` against a scene whose cells and roads have their keys.
class CheckReader {
 public:
  explicit CheckReader(Reader& reader) : reader_(reader) {}

  std::optional<Check> read(const YamlNode& node);

 private:
  /// A part of the check's text.
  struct Piece {
    const ExprText& whole;
    std::string_view text;

    Span span() const;
    Piece part(std::size_t begin, std::size_t count = std::string_view::npos) const;
  };

  std::optional<Op> comparison(const Piece& sign);
  std::optional<double> bound(const Piece& number);
  std::vector<std::string> metric(const Piece& path);
  std::vector<std::string> place_metric(const Piece& path);
  std::vector<std::string> measure_metric(const Piece& path);
  std::optional<std::string> word(const Piece& piece, std::span<const std::string_view> words,
                                  std::string_view noun, std::string_view help = "");
  std::optional<std::string> row(const Piece& piece, MetricRows rows);
  const NameTable& keys_of(MetricRows rows);

  Reader& reader_;
  /// Made when first asked for.
  std::map<MetricRows, NameTable> keys_;
};

}  // namespace animbus::reading
