#include "editor/protocol.h"

#include <fmt/core.h>
#include <utf8proc.h>

#include <algorithm>
#include <charconv>

#include "base/text.h"
#include "read/expr/unicode.h"

namespace animbus::editor {
namespace {

/// The first byte of a character that takes two units of UTF-16.
bool begins_pair(char byte) { return (byte & 0xf8) == 0xf0; }

/// Of the first `digits` of `text`; -1 unless it has so many.
std::int32_t hex_value(std::string_view text, std::size_t digits) {
  std::uint32_t value = 0;
  const char* end = text.data() + std::min(digits, text.size());
  const bool is_whole =
      text.size() >= digits && std::from_chars(text.data(), end, value, 16).ptr == end;
  return is_whole ? static_cast<std::int32_t>(value) : -1;
}

std::int32_t escaped_unit(std::string_view text) {
  return text.starts_with("\\u") ? hex_value(text.substr(2), 4) : -1;
}

/// The bytes of the character or the escape that `text` begins with; negative if it stands for no
/// character.
std::ptrdiff_t next_in_json(std::string_view text) {
  if (const std::int32_t unit = escaped_unit(text); unit >= 0) {
    if (reading::surrogate_pair(unit, escaped_unit(text.substr(6))) != 0) return 12;
    return utf8proc_codepoint_valid(unit) ? 6 : -6;
  }
  if (text.starts_with("\\\\")) return 2;
  utf8proc_int32_t code = 0;
  const auto* bytes = reinterpret_cast<const utf8proc_uint8_t*>(text.data());
  return std::max<std::ptrdiff_t>(utf8proc_iterate(bytes, std::ssize(text), &code), -1);
}

std::uint64_t count_at(const Json& params, const std::string& path) {
  const Json& value = member(params, path);
  if (!value.is_number() || value.as_double() < 0)
    throw RequestError(ErrorCode::invalid_params, fmt::format("`{}` must be a count", path));
  return static_cast<std::uint64_t>(std::min<double>(value.as_double(), INT32_MAX));
}

std::uint32_t marks_before(const Source& source, std::uint32_t line) {
  return line == 1 && source.offset_in_file(0) > 0 ? 1 : 0;
}

Json position_of(const Source& source, std::uint32_t offset, bool is_open) {
  const Position at = source.position(offset);
  const std::string_view before =
      source.line(at.line).substr(0, offset - source.line_start(at.line));
  const auto pairs = static_cast<std::uint32_t>(std::ranges::count_if(before, begins_pair));
  return Json::Object{
      {"line", at.line - 1},
      {"character", at.column - 1 + pairs + (is_open ? marks_before(source, at.line) : 0)}};
}

}  // namespace

Json parse_message(std::string_view body) {
  std::string text;
  while (!body.empty()) {
    const std::ptrdiff_t size = next_in_json(body);
    text += size > 0 ? body.substr(0, size) : "\xef\xbf\xbd";
    body.remove_prefix(std::abs(size));
  }
  return Json::parse(text);
}

const Json& member(const Json& object, std::string_view path) {
  static const Json kNothing;
  const Json* value = &object;
  for (const std::string_view key : split(path, '.')) {
    value = value->find(key);
    if (value == nullptr) return kNothing;
  }
  return *value;
}

bool is_true(const Json& value) { return value.dump() == "true"; }

const std::string& text_at(const Json& params, std::string_view path) {
  const Json& value = member(params, path);
  if (!value.is_string())
    throw RequestError(ErrorCode::invalid_params, fmt::format("`{}` must be a string", path));
  return value.as_string();
}

std::uint32_t offset_at(const Json& params, const std::string& path, const Source& source) {
  const auto number = static_cast<std::uint32_t>(count_at(params, path + ".line") + 1);
  const std::uint64_t wanted = count_at(params, path + ".character");
  const std::string_view line = source.line(number);
  std::uint32_t at = 0;
  for (std::uint64_t units = marks_before(source, number); at < line.size(); ++at) {
    if (is_continuation(line[at])) continue;
    units += begins_pair(line[at]) ? 2 : 1;
    if (units > wanted) break;
  }
  return source.line_start(number) + at;
}

Json range_of(const Span& span, bool is_open) {
  static const Source kEmpty("", "");
  const Source& source = span.source != nullptr ? *span.source : kEmpty;
  const Span within = span_in(source, span.begin, span.end);
  return Json::Object{{"start", position_of(source, within.begin, is_open)},
                      {"end", position_of(source, within.end, is_open)}};
}

Json text_edit(const Span& span, std::string_view text, bool is_open) {
  return Json::Object{{"range", range_of(span, is_open)}, {"newText", text}};
}

std::optional<std::string> path_in(std::string_view uri) {
  if (!same_letters(uri.substr(0, 6), "file:/")) return std::nullopt;
  uri.remove_prefix(5);
  if (uri.starts_with("//")) uri.remove_prefix(std::min(uri.find('/', 2), uri.size()));
  std::string path;
  for (std::size_t at = 0; at < uri.size(); ++at) {
    const std::int32_t byte = uri[at] == '%' ? hex_value(uri.substr(at + 1), 2) : -1;
    path += byte > 0 ? static_cast<char>(byte) : uri[at];
    if (byte > 0) at += 2;
  }
  return path;
}

std::string uri_of_path(std::string_view path) {
  std::string uri = "file://";
  for (const char byte : path) {
    const bool is_plain = is_digit(byte) || (byte >= 'a' && byte <= 'z') ||
                          (byte >= 'A' && byte <= 'Z') || contains(std::string_view("/-._~"), byte);
    uri +=
        is_plain ? std::string(1, byte) : fmt::format("%{:02X}", static_cast<std::uint8_t>(byte));
  }
  return uri;
}

}  // namespace animbus::editor
