#include "project/flag_values.h"

#include <fmt/core.h>

#include <charconv>

#include "base/failure.h"
#include "base/text.h"

namespace animbus {
namespace {

bool only_digits(std::string_view text) {
  return !text.empty() && text.find_first_not_of("0123456789") == std::string_view::npos;
}

/// The plain digits of a whole number such as `1_000` or `2.5e6`; empty for anything else.
std::string whole_digits(std::string_view typed) {
  const std::string text = replace_all(ascii_lower(typed), "_", "");
  const std::vector<std::string_view> parts = split(text, 'e');
  const std::vector<std::string_view> mantissa = split(parts[0], '.');
  if (parts.size() > 2 || mantissa.size() > 2 || !only_digits(mantissa[0])) return {};
  // `1.000` is a thousand to half the world, so a point needs an exponent.
  if (parts.size() == 1) return mantissa.size() == 1 ? text : "";

  std::string_view exponent = parts[1];
  if (exponent.starts_with('+')) exponent.remove_prefix(1);
  if (!only_digits(exponent) || exponent.size() > 2) return {};
  const std::size_t places = std::stoul(std::string(exponent));
  std::string fraction(mantissa.size() == 2 ? mantissa[1] : "");
  if (fraction.find_first_not_of('0', places) != std::string::npos) return {};
  fraction.resize(places, '0');
  const std::string digits = std::string(mantissa[0]) + fraction;
  return only_digits(digits) ? digits : "";
}

}  // namespace

std::optional<std::string> FlagValues::text(const std::string& flag) const {
  const auto found = values.find(flag);
  if (found == values.end() || found->second.empty()) return std::nullopt;
  return found->second.back();
}

std::vector<std::string> FlagValues::all(const std::string& flag) const {
  const auto found = values.find(flag);
  return found != values.end() ? found->second : std::vector<std::string>();
}

std::uint64_t FlagValues::count(const std::string& flag, std::uint64_t otherwise,
                                std::uint64_t least) const {
  const std::optional<std::string> typed = text(flag);
  if (!typed) return otherwise;
  const std::string digits = whole_digits(*typed);
  std::uint64_t number = 0;
  const std::errc error = std::from_chars(digits.data(), digits.data() + digits.size(), number).ec;
  if (error == std::errc::result_out_of_range) {
    throw Failure(fmt::format("{} {} is too large; the most is {}", flag, *typed, UINT64_MAX));
  }
  if (error != std::errc() || number < least) {
    throw Failure(
        fmt::format("{} takes a whole number of {} or more, not `{}`", flag, least, *typed));
  }
  return number;
}

}  // namespace animbus
