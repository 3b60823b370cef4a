#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace animbus {

/// A decimal with six places, counted in millionths. Booleans are 0 and `kOne`.
using Fixed = std::int64_t;

__extension__ using Int128 = __int128;
__extension__ using UInt128 = unsigned __int128;

inline constexpr Fixed kOne = 1'000'000;
/// 10^12, the largest size of a number. The sum of two still fits a `Fixed`.
inline constexpr Fixed kMaxFixed = kOne * kOne * kOne;

constexpr bool in_bounds(Int128 value) { return value >= -kMaxFixed && value <= kMaxFixed; }
constexpr bool is_whole(Fixed value) { return value % kOne == 0; }
constexpr Fixed from_bool(bool value) { return value ? kOne : 0; }

/// `top / bottom`, rounded half away from zero.
template <class Integer>
constexpr Integer divide_rounded(Integer top, Integer bottom) {
  const Integer half = (bottom < 0 ? -bottom : bottom) / 2;
  return (top < 0 ? top - half : top + half) / bottom;
}

/// The result may be out of bounds; test it with `in_bounds`.
constexpr Int128 multiply(Fixed a, Fixed b) {
  // A 128-bit division is a library call, and nearly all products do without.
  constexpr Fixed kSmall = Fixed{1} << 62;
  Fixed product = 0;
  if (!__builtin_mul_overflow(a, b, &product) && product < kSmall && product > -kSmall) [[likely]] {
    return divide_rounded(product, kOne);
  }
  return divide_rounded<Int128>(Int128{a} * b, kOne);
}

/// `b` is not 0. The result may be out of bounds.
constexpr Int128 divide(Fixed a, Fixed b) { return divide_rounded<Int128>(Int128{a} * kOne, b); }

/// Has the sign of `b`, which is not 0.
constexpr Fixed modulo(Fixed a, Fixed b) {
  const Fixed rest = a % b;
  return rest != 0 && (rest < 0) != (b < 0) ? rest + b : rest;
}

constexpr Fixed floor_whole(Fixed value) { return value - modulo(value, kOne); }

constexpr double to_double(Fixed value) { return static_cast<double>(value) / kOne; }

struct ParsedFixed {
  enum class Status { ok, not_a_number, too_large, rounds_to_zero };
  Status status = Status::not_a_number;
  Fixed value = 0;
};

/// Reads all of `text` as a signed decimal with an optional exponent, times 10^`shift`: -3 reads
/// milliseconds and -2 a percentage.
ParsedFixed parse_fixed(std::string_view text, int shift = 0);

/// The suffix that a number may have: `s` or `ms`, or `%`.
enum class Unit : std::uint8_t { none, seconds, percent, any };

/// As `parse_fixed`, with or without such a suffix in any letter case.
ParsedFixed parse_with_unit(std::string_view text, Unit unit);

/// Reads all of `text` as a finite floating-point number, in any locale.
std::optional<double> parse_double(std::string_view text);

/// The shortest exact decimal: `0.25`, `-3`.
std::string format_fixed(Fixed value);

}  // namespace animbus
