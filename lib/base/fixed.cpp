#include "base/fixed.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cmath>

#include "base/text.h"

namespace animbus {
namespace {

bool take_sign(std::string_view& text) {
  const bool negative = text.starts_with('-');
  if (negative || text.starts_with('+')) text.remove_prefix(1);
  return negative;
}

std::string_view take_digits(std::string_view& text) {
  const std::string_view digits = text.substr(0, text.find_first_not_of("0123456789"));
  text.remove_prefix(digits.size());
  return digits;
}

std::optional<std::int64_t> take_exponent(std::string_view& text) {
  if (!text.starts_with('e') && !text.starts_with('E')) return 0;
  text.remove_prefix(1);
  const bool negative = take_sign(text);
  const std::string_view digits = take_digits(text);
  if (digits.empty()) return std::nullopt;
  constexpr std::int64_t kBeyondAnyFile = 1'000'000'000;
  std::int64_t exponent = 0;
  for (const char digit : digits) exponent = std::min(exponent * 10 + digit - '0', kBeyondAnyFile);
  return negative ? -exponent : exponent;
}

/// Removes `suffix`, in any letter case, from the end of `text`.
bool take_suffix(std::string_view& text, std::string_view suffix) {
  if (text.size() <= suffix.size()) return false;
  if (!same_letters(text.substr(text.size() - suffix.size()), suffix)) return false;
  text = trim(text.substr(0, text.size() - suffix.size()));
  return true;
}

}  // namespace

ParsedFixed parse_fixed(std::string_view text, int shift) {
  using Status = ParsedFixed::Status;
  const bool negative = take_sign(text);
  std::string digits(take_digits(text));
  auto whole_digits = std::ssize(digits);
  if (text.starts_with('.')) {
    text.remove_prefix(1);
    digits += take_digits(text);
  }
  const auto exponent = take_exponent(text);
  if (digits.empty() || !exponent || !text.empty()) return {Status::not_a_number};

  const std::size_t zeros = digits.find_first_not_of('0');
  if (zeros == std::string::npos) return {Status::ok, 0};
  digits.erase(0, zeros);
  whole_digits -= static_cast<std::int64_t>(zeros);

  const std::int64_t kept = whole_digits + *exponent + shift + 6;
  if (kept > 19) return {Status::too_large};
  const auto digit_at = [&](std::int64_t at) {
    return at >= 0 && at < std::ssize(digits) ? digits[at] - '0' : 0;
  };
  Int128 value = 0;
  for (std::int64_t at = 0; at < kept; ++at) value = value * 10 + digit_at(at);
  if (digit_at(kept) >= 5) ++value;
  if (value == 0) return {Status::rounds_to_zero};
  if (!in_bounds(value)) return {Status::too_large};
  return {Status::ok, static_cast<Fixed>(negative ? -value : value)};
}

ParsedFixed parse_with_unit(std::string_view text, Unit unit) {
  int shift = 0;
  if (unit == Unit::any) unit = text.ends_with('%') ? Unit::percent : Unit::seconds;
  if (unit == Unit::percent && take_suffix(text, "%")) shift = -2;
  if (unit == Unit::seconds && take_suffix(text, "ms")) {
    shift = -3;
  } else if (unit == Unit::seconds) {
    take_suffix(text, "s");
  }
  return parse_fixed(text, shift);
}

std::optional<double> parse_double(std::string_view text) {
  if (text.starts_with('+')) text.remove_prefix(1);
  double value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc() || end != text.data() + text.size() || !std::isfinite(value)) {
    return std::nullopt;
  }
  return value;
}

std::string format_fixed(Fixed value) {
  const Fixed size = value < 0 ? -value : value;
  std::string text = fmt::format("{}{}.{:06}", value < 0 ? "-" : "", size / kOne, size % kOne);
  text.erase(text.find_last_not_of('0') + 1);
  if (text.back() == '.') text.pop_back();
  return text;
}

}  // namespace animbus
