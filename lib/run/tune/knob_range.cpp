#include "run/tune/knob_range.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>

#include "base/failure.h"
#include "base/text.h"

namespace animbus {
namespace {

constexpr Fixed kMostKnobSteps = 100'000;
constexpr std::string_view kKnobForms =
    "write NAME=FROM:TO or NAME=FROM:TO:STEP, or NAME=false:true for a boolean";

bool is_truth_word(std::string_view text) {
  return same_letters(text, "true") || same_letters(text, "false");
}

Fixed knob_value(const KnobRange& range, std::string_view text) {
  if (range.type == Type::boolean) return from_bool(same_letters(text, "true"));
  const ParsedFixed parsed = parse_with_unit(text, Unit::any);
  if (parsed.status != ParsedFixed::Status::ok) {
    range.refuse(
        fmt::format("{} is no number of six places up to 10^12; {}", ticked(text), kKnobForms));
  }
  return parsed.value;
}

void read_knob_step(std::string_view text, bool counts_down, KnobRange& range) {
  const Fixed size = std::abs(knob_value(range, text));
  if (size == 0 || size > range.high - range.low)
    range.refuse("STEP does not lead from FROM to TO; give a smaller one above 0, or none");
  if ((range.high - range.low) / size > kMostKnobSteps) {
    range.refuse(fmt::format("a range has at most {} steps; give a larger STEP, or none",
                             with_commas(kMostKnobSteps)));
  }
  range.step = counts_down ? -size : size;
}

KnobRange parse_knob_range(const std::string& text) {
  KnobRange range{text};
  const std::size_t equals = text.rfind('=');
  if (equals == std::string::npos) range.refuse(kKnobForms);
  range.name = composed(without_backticks(trim(std::string_view(text).substr(0, equals))));
  const auto parts = transformed(split(std::string_view(text).substr(equals + 1), ':'), trim);
  if (parts.size() < 2 || parts.size() > 3) range.refuse(kKnobForms);
  if (parts.size() == 2 && std::ranges::all_of(parts, is_truth_word)) range.type = Type::boolean;
  const Fixed from = knob_value(range, parts[0]);
  const Fixed to = knob_value(range, parts[1]);
  if (from == to) range.refuse("FROM and TO are the same; to fix a value, use --set");
  range.low = std::min(from, to);
  range.high = std::max(from, to);
  if (parts.size() == 3) read_knob_step(parts[2], to < from, range);
  return range;
}

}  // namespace

void KnobRange::refuse(std::string_view why) const {
  throw Failure(fmt::format("--vary {}: {}", text, why));
}

std::vector<KnobRange> parse_knob_ranges(const std::vector<std::string>& texts) {
  if (texts.empty())
    throw Failure("name the params or variables that may change, as in --vary damage=1:10");
  std::vector<KnobRange> ranges;
  for (const std::string& text : texts) {
    KnobRange range = parse_knob_range(text);
    if (std::ranges::find(ranges, range.name, &KnobRange::name) != ranges.end())
      range.refuse("that name is varied twice; give it one range");
    ranges.push_back(std::move(range));
  }
  return ranges;
}

}  // namespace animbus
