#include "base/json.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "base/failure.h"

namespace animbus {
namespace {

/// Builds from events, since nlohmann's own ordered objects take quadratic time.
class JsonBuilder : public nlohmann::json::json_sax_t {
 public:
  Json root;

  bool null() override { return add(nullptr); }
  bool boolean(bool value) override { return add(value); }
  bool number_integer(std::int64_t value) override { return add(value); }
  bool number_unsigned(std::uint64_t value) override { return add(value); }
  bool number_float(double value, const std::string&) override { return add(value); }
  bool string(std::string& value) override { return add(std::move(value)); }
  bool binary(binary_t&) override { return false; }
  bool start_object(std::size_t) override { return open(true); }
  bool start_array(std::size_t) override { return open(false); }
  bool end_object() override { return close(); }
  bool end_array() override { return close(); }
  bool key(std::string& name) override {
    open_.back().members.emplace_back(std::move(name), Json());
    return true;
  }
  bool parse_error(std::size_t, const std::string&,
                   const nlohmann::json::exception& error) override {
    const std::string_view message = error.what();
    throw Failure(std::string(message.substr(message.find("] ") + 2)));
  }

 private:
  struct Container {
    bool is_object = false;
    Json::Array items;
    Json::Object members;
  };

  bool add(Json value) {
    if (open_.empty()) {
      root = std::move(value);
    } else if (open_.back().is_object) {
      open_.back().members.back().second = std::move(value);
    } else {
      open_.back().items.push_back(std::move(value));
    }
    return true;
  }

  bool open(bool is_object) {
    constexpr std::size_t kMaxNesting = 100;
    if (open_.size() == kMaxNesting) throw Failure("JSON is nested more than 100 deep");
    open_.push_back({is_object});
    return true;
  }

  bool close() {
    Container done = std::move(open_.back());
    open_.pop_back();
    return add(done.is_object ? Json(std::move(done.members)) : Json(std::move(done.items)));
  }

  std::vector<Container> open_;
};

void write_json_string(std::string& out, const std::string& text) {
  out += nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

void write_json_double(std::string& out, double value) {
  const std::string text = fmt::format("{}", value);
  out += std::isinf(value)                               ? "null"
         : text.find_first_of(".e") == std::string::npos ? text + ".0"
                                                         : text;
}

}  // namespace

Json::Json() = default;
Json::Json(std::nullptr_t) {}
Json::Json(bool value) : value_(value) {}
Json::Json(double value) {
  if (!std::isnan(value)) value_.emplace<double>(value);
}
Json::Json(std::int64_t value) : value_(value) {}
Json::Json(std::uint64_t value) : value_(value) {}
Json::Json(const char* text) : value_(std::string(text)) {}
Json::Json(std::string_view text) : value_(std::string(text)) {}
Json::Json(std::string text) : value_(std::move(text)) {}
Json::Json(Array items) : value_(std::move(items)) {}
Json::Json(Object members) : value_(std::move(members)) {}
Json::Json(const Json& other) = default;
Json::Json(Json&& other) noexcept = default;
Json& Json::operator=(const Json& other) = default;
Json& Json::operator=(Json&& other) noexcept = default;
Json::~Json() = default;

Json Json::parse(std::string_view text) {
  JsonBuilder builder;
  nlohmann::json::sax_parse(text, &builder);
  return std::move(builder.root);
}

template <class T>
const T& Json::get(std::string_view kind) const {
  if (const T* value = std::get_if<T>(&value_)) return *value;
  throw Failure(fmt::format("expected {}, found {:.40}", kind, dump()));
}

bool Json::is_null() const { return std::holds_alternative<std::nullptr_t>(value_); }
bool Json::is_string() const { return std::holds_alternative<std::string>(value_); }
bool Json::is_array() const { return std::holds_alternative<Array>(value_); }
bool Json::is_object() const { return std::holds_alternative<Object>(value_); }
bool Json::is_number() const {
  return std::holds_alternative<double>(value_) || std::holds_alternative<std::int64_t>(value_) ||
         std::holds_alternative<std::uint64_t>(value_);
}

bool Json::as_bool() const { return get<bool>("true or false"); }
const std::string& Json::as_string() const { return get<std::string>("a string"); }
const Json::Array& Json::as_array() const { return get<Array>("an array"); }
const Json::Object& Json::as_object() const { return get<Object>("an object"); }

double Json::as_double() const {
  if (const auto* whole = std::get_if<std::int64_t>(&value_)) return static_cast<double>(*whole);
  if (const auto* count = std::get_if<std::uint64_t>(&value_)) return static_cast<double>(*count);
  return get<double>("a number");
}

std::uint64_t Json::as_unsigned() const {
  const auto* whole = std::get_if<std::int64_t>(&value_);
  return whole != nullptr && *whole >= 0 ? *whole : get<std::uint64_t>("a count");
}

const Json* Json::find(std::string_view key) const {
  if (!is_object()) return nullptr;
  for (const auto& [name, value] : as_object()) {
    if (name == key) return &value;
  }
  return nullptr;
}

const Json& Json::at(std::string_view key) const {
  if (const Json* value = find(key)) return *value;
  throw Failure(fmt::format("the field \"{}\" is missing", key));
}

std::string Json::dump() const {
  std::string out;
  write(out, std::nullopt);
  return out;
}

std::string Json::pretty() const {
  std::string out;
  write(out, 0);
  return out;
}

bool Json::holds_an_object() const {
  const auto nests = [](const Json& inner) { return inner.is_object() || inner.holds_an_object(); };
  if (is_array()) return std::ranges::any_of(as_array(), nests);
  return is_object() &&
         std::ranges::any_of(as_object(), [&](const auto& member) { return nests(member.second); });
}

void Json::write(std::string& out, std::optional<std::size_t> indent) const {
  if (is_array() || is_object()) {
    const bool broken = indent && holds_an_object();
    const auto inner = broken ? std::optional(*indent + 2) : std::nullopt;
    const std::size_t size = is_array() ? as_array().size() : as_object().size();
    out += is_array() ? '[' : '{';
    for (std::size_t i = 0; i < size; ++i) {
      if (i > 0) out += broken ? "," : ", ";
      if (broken) out.append("\n").append(*inner, ' ');
      if (is_object()) {
        write_json_string(out, as_object()[i].first);
        out += ": ";
      }
      (is_array() ? as_array()[i] : as_object()[i].second).write(out, inner);
    }
    if (broken) out.append("\n").append(*indent, ' ');
    out += is_array() ? ']' : '}';
  } else if (is_string()) {
    write_json_string(out, as_string());
  } else if (const auto* number = std::get_if<double>(&value_)) {
    write_json_double(out, *number);
  } else if (const auto* whole = std::get_if<std::int64_t>(&value_)) {
    out += std::to_string(*whole);
  } else if (const auto* count = std::get_if<std::uint64_t>(&value_)) {
    out += std::to_string(*count);
  } else if (is_null()) {
    out += "null";
  } else {
    out += as_bool() ? "true" : "false";
  }
}

}  // namespace animbus
