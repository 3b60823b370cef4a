#pragma once

#include <concepts>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

namespace animbus {

/// A JSON value whose objects keep their order. It keeps nlohmann's heavy header in one file.
/// The `as_` functions and `at` throw `Failure` for a value of another kind.
class Json {
 public:
  using Array = std::vector<Json>;
  using Object = std::vector<std::pair<std::string, Json>>;

  Json();
  Json(std::nullptr_t);
  Json(bool value);
  /// NaN becomes null, and infinity is printed as null.
  Json(double value);
  Json(std::int64_t value);
  Json(std::uint64_t value);
  Json(int value) : Json(std::int64_t{value}) {}
  Json(unsigned value) : Json(std::uint64_t{value}) {}
  Json(const char* text);
  Json(std::string_view text);
  Json(std::string text);
  Json(Array items);
  Json(Object members);
  template <class T>
  Json(const std::optional<T>& value) : Json(value ? Json(*value) : Json()) {}

  // Out of line, since inlining a recursive variant is slow to compile.
  Json(const Json& other);
  Json(Json&& other) noexcept;
  Json& operator=(const Json& other);
  Json& operator=(Json&& other) noexcept;
  ~Json();

  /// Throws `Failure`, with the place, for what is not JSON.
  static Json parse(std::string_view text);
  /// On one line.
  std::string dump() const;
  /// Indented, with what holds no object on one line.
  std::string pretty() const;

  bool is_null() const;
  bool is_number() const;
  bool is_string() const;
  bool is_array() const;
  bool is_object() const;
  bool as_bool() const;
  double as_double() const;
  std::uint64_t as_unsigned() const;
  const std::string& as_string() const;
  const Array& as_array() const;
  const Object& as_object() const;

  /// Null if this is no object or lacks the key.
  const Json* find(std::string_view key) const;
  const Json& at(std::string_view key) const;

 private:
  template <class T>
  const T& get(std::string_view kind) const;
  bool holds_an_object() const;
  void write(std::string& out, std::optional<std::size_t> indent) const;

  std::variant<std::nullptr_t, bool, std::int64_t, std::uint64_t, double, std::string, Array,
               Object>
      value_;
};

}  // namespace animbus
