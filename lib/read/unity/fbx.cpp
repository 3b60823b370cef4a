#include "read/unity/fbx.h"

#include <array>
#include <bit>
#include <cstdint>
#include <fstream>
#include <limits>

#include "base/file.h"
#include "base/fixed.h"
#include "base/lists.h"
#include "base/text.h"

namespace animbus::unity {
namespace {

/// A node's values; a number's `text` is empty.
struct FbxValue {
  std::string text;
  double number = 0;
};

/// Gathers the times from nodes in file order, whichever format they were read from.
class FbxCollector {
 public:
  static bool wants(std::string_view node) {
    static constexpr std::array<std::string_view, 6> kNodes = {
        "P", "Property", "FrameRate", "TCDefinition", "Take", "LocalTime"};
    return contains(kNodes, node);
  }

  void add(std::string_view node, const std::vector<FbxValue>& values) {
    if (values.empty()) return;
    const FbxValue& first = values.front();
    const double last = values.back().number;
    if (node == "Take") {
      takes_.push_back({first.text});
    } else if (node == "LocalTime") {
      if (!takes_.empty()) takes_.back().seconds = (last - first.number) / ticks_a_second_;
    } else if (node == "TCDefinition") {
      if (last != kOldTicksCode) ticks_a_second_ = kNewTicks;
    } else if (node == "FrameRate") {
      written_rate_ = parse_double(first.text).value_or(last);
    } else if (first.text == "TimeMode") {
      mode_ = last;
    } else if (first.text == "CustomFrameRate") {
      written_rate_ = last;
    }
  }

  std::optional<double> rate() const {
    constexpr std::array<double, 19> kRates = {0,  120,   100,   60,    50,    48,   30,
                                               30, 29.97, 29.97, 25,    24,    1000, 23.976,
                                               0,  96,    72,    59.94, 119.88};
    const bool is_listed = mode_ >= 0 && mode_ < static_cast<double>(kRates.size());
    const double listed = is_listed ? kRates.at(static_cast<std::size_t>(mode_)) : 0;
    const double found = listed > 0 ? listed : written_rate_;
    return found > 0 ? std::optional(found) : std::nullopt;
  }

  FbxTimes times() const { return {rate(), takes_}; }

 private:
  static constexpr double kOldTicksCode = 127;
  static constexpr double kNewTicks = 141'120'000;

  double ticks_a_second_ = 46'186'158'000;
  double mode_ = 0;
  double written_rate_ = 0;
  std::vector<FbxTimes::Take> takes_;
};

/// Each node begins with the offset of its end, so only the few that hold times are read.
class BinaryFbx {
 public:
  BinaryFbx(std::istream& file, FbxCollector& collector) : file_(file), collector_(collector) {}

  void read() {
    constexpr std::streamoff kVersionAt = 23;
    constexpr std::uint64_t kFirstWideVersion = 7500;
    file_.seekg(kVersionAt);
    offset_bytes_ = read_unsigned(4) >= kFirstWideVersion ? 8 : 4;
    read_nodes(std::numeric_limits<std::int64_t>::max(), 0);
  }

 private:
  static constexpr int kMostDepth = 4;
  static constexpr std::uint64_t kMostValues = 8;
  static constexpr std::uint64_t kLongestText = 4096;

  static bool may_hold_times(std::string_view node) {
    static constexpr std::array<std::string_view, 9> kNodes = {
        "FBXHeaderExtension", "OtherFlags", "GlobalSettings", "Properties70", "Takes", "Take",
        "Version5",           "Settings",   "Properties60"};
    return contains(kNodes, node);
  }

  std::uint64_t position() { return static_cast<std::uint64_t>(file_.tellg()); }

  std::string read_text(std::uint64_t size) {
    if (size > kLongestText) file_.setstate(std::ios::failbit);
    std::string text(file_ ? size : 0, '\0');
    file_.read(text.data(), std::ssize(text));
    return text;
  }

  std::uint64_t read_unsigned(std::uint64_t bytes) {
    const std::string text = read_text(bytes);
    std::uint64_t value = 0;
    for (auto byte = text.rbegin(); byte != text.rend(); ++byte)
      value = value << 8U | static_cast<unsigned char>(*byte);
    return value;
  }

  /// Up to the first of a type that holds no time.
  std::vector<FbxValue> read_values(std::uint64_t count) {
    std::vector<FbxValue> values;
    const auto add = [&](auto number) { values.push_back({"", static_cast<double>(number)}); };
    while (values.size() < std::min(count, kMostValues)) {
      switch (file_.get()) {
        case 'S': values.push_back({read_text(read_unsigned(4))}); break;
        case 'I': add(static_cast<std::int32_t>(read_unsigned(4))); break;
        case 'L': add(static_cast<std::int64_t>(read_unsigned(8))); break;
        case 'D': add(std::bit_cast<double>(read_unsigned(8))); break;
        default: return values;
      }
    }
    return values;
  }

  void read_nodes(std::uint64_t limit, int depth) {
    while (file_ && position() < limit) {
      const std::uint64_t end = read_unsigned(offset_bytes_);
      const std::uint64_t count = read_unsigned(offset_bytes_);
      const std::uint64_t value_bytes = read_unsigned(offset_bytes_);
      const std::string name = read_text(read_unsigned(1));
      const std::uint64_t start = position();
      if (!file_ || end < start || end > limit || value_bytes > end - start) return;
      if (FbxCollector::wants(name)) {
        const std::vector<FbxValue> values = read_values(count);
        if (file_) collector_.add(name, values);
      }
      if (depth < kMostDepth && may_hold_times(name)) {
        file_.seekg(static_cast<std::streamoff>(start + value_bytes));
        read_nodes(end, depth + 1);
      }
      file_.seekg(static_cast<std::streamoff>(end));
    }
  }

  std::istream& file_;
  FbxCollector& collector_;
  std::uint64_t offset_bytes_ = 4;
};

/// Of `"Take 001", 30 {`.
std::vector<FbxValue> ascii_fbx_values(std::string_view text) {
  std::vector<FbxValue> values;
  while (!(text = trim(text)).empty()) {
    const bool is_quoted = text.starts_with('"');
    const std::size_t close = is_quoted ? text.find('"', 1) : 0;
    const std::size_t comma = text.find(',', close);
    values.push_back(is_quoted
                         ? FbxValue{std::string(text.substr(1, close - 1))}
                         : FbxValue{"", parse_double(trim(text.substr(0, comma))).value_or(0)});
    text.remove_prefix(comma == std::string_view::npos ? text.size() : comma + 1);
  }
  return values;
}

/// Since version 7 the list of takes is short, and ends the file.
void skip_to_ascii_takes(std::istream& file) {
  constexpr std::streamoff kTail = 1 << 16;
  const std::streamoff here = file.tellg();
  const std::streamoff size = file.seekg(0, std::ios::end).tellg();
  const std::streamoff start = std::max(here, size - kTail);
  std::string tail(static_cast<std::size_t>(size - start), '\0');
  file.seekg(start).read(tail.data(), std::ssize(tail));
  const std::size_t at = tail.rfind("\nTakes:");
  file.seekg(at == std::string::npos ? here : start + static_cast<std::streamoff>(at));
}

void read_ascii_fbx(std::istream& file, bool with_takes, FbxCollector& collector) {
  std::array<char, 1024> buffer{};
  for (bool has_rate = false; file.good();) {
    if (!file.getline(buffer.data(), buffer.size())) {
      // A longer line is a list of numbers.
      file.clear(file.rdstate() & ~std::ios::failbit);
      file.ignore(std::numeric_limits<std::streamsize>::max(), '\n');
      continue;
    }
    const std::string_view line = buffer.data();
    const std::size_t colon = line.find(':');
    const std::string_view node = trim(line.substr(0, colon));
    if (colon == std::string_view::npos || !FbxCollector::wants(node)) continue;
    collector.add(node, ascii_fbx_values(line.substr(colon + 1)));
    if (has_rate || !collector.rate()) continue;
    if (!with_takes || !file.good()) return;
    has_rate = true;
    skip_to_ascii_takes(file);
  }
}

}  // namespace

FbxTimes read_fbx(const std::string& path, bool with_takes) {
  constexpr std::string_view kBinaryMark = "Kaydara FBX Binary";
  count_as_input(path);
  std::ifstream file(path, std::ios::binary);
  std::string head(kBinaryMark.size(), '\0');
  file.read(head.data(), std::ssize(head));
  FbxCollector collector;
  if (head == kBinaryMark) {
    BinaryFbx(file, collector).read();
  } else if (head.find("; FBX") != std::string::npos) {
    read_ascii_fbx(file, with_takes, collector);
  }
  return collector.times();
}

}  // namespace animbus::unity
