#include "read/unity/asset.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <limits>
#include <optional>

#include "base/fixed.h"
#include "base/text.h"
#include "read/yaml/decode.h"
#include "read/yaml/errors.h"
#include "read/yaml/escapes.h"

namespace animbus::unity {
namespace {

constexpr std::string_view kHeader = "--- !u!";
constexpr std::size_t kNowhere = std::string_view::npos;

std::string_view first_line(std::string_view text) { return text.substr(0, text.find('\n')); }

std::size_t find_line(std::string_view text, std::string_view start, std::size_t from = 0) {
  std::size_t at = text.find(start, from);
  while (at != kNowhere && at > 0 && text[at - 1] != '\n') at = text.find(start, at + 1);
  return at;
}

Span line_span(const Source& source, std::size_t at) {
  const std::size_t length = first_line(std::string_view(source.text()).substr(at)).size();
  return {&source, static_cast<std::uint32_t>(at), static_cast<std::uint32_t>(at + length)};
}

[[noreturn]] void refuse_line(const std::shared_ptr<const Source>& source, std::size_t at,
                              std::string message, std::string help) {
  throw Refusal{{.rule = "syntax",
                 .span = line_span(*source, at),
                 .message = std::move(message),
                 .help = std::move(help)},
                source};
}

std::shared_ptr<const Source> decode_asset(const std::string& name, std::string_view bytes) {
  const Decoded decoded = decode(name, bytes);
  const std::string_view text = decoded.source->text();
  const bool has_nul = bytes.find('\0') != kNowhere;
  if (is_binary(bytes) || (decoded.error && has_nul && !text.starts_with("%YAML"))) {
    refuse_line(std::make_shared<const Source>(name, ""), 0,
                "this file is in Unity's binary format, which only Unity reads",
                "in Unity, set Project Settings > Editor > Asset Serialization > Mode to "
                "Force Text, and commit the files that change");
  }
  if (decoded.error) throw Refusal{*decoded.error, decoded.source};
  if (auto left = reading::version_control_error(*decoded.source))
    throw Refusal{*left, decoded.source};
  return decoded.source;
}

/// Unity may cut a name within a surrogate pair, and YAML has no lone surrogates. Replaces those of
/// the double-quoted scalar at `at`, and returns its end.
std::size_t mend_scalar(std::string& text, std::size_t at) {
  for (std::size_t length = 1; (at += length) < text.size() && text[at] != '"';) {
    length = text[at] == '\\' ? escape_length(std::string_view(text).substr(at)) : 1;
    const std::string unit = length == 6 ? ascii_lower(text.substr(at + 2, 4)) : "";
    if (unit >= "d800" && unit <= "dfff") text.replace(at + 2, 4, "FFFD");
  }
  return at;
}

void mend_surrogates(std::string& text) {
  if (text.find("\\u") == kNowhere) return;
  for (std::size_t at = 0; at < text.size(); at = std::min(text.find('\n', at), text.size()) + 1) {
    const std::string_view line = first_line(std::string_view(text).substr(at));
    const std::size_t colon = line.find(": ");
    std::size_t value = line.find_first_not_of(" -");
    if (value != kNowhere && line[value] != '"' && colon != kNowhere) value = colon + 2;
    if (value < line.size() && line[value] == '"') at = mend_scalar(text, at + value);
  }
}

/// A copy of `text` that is plain YAML, with every byte in its place.
std::string as_plain_yaml(std::string_view text, const std::vector<ObjectText>& objects) {
  std::string copy(text);
  std::fill_n(copy.begin(), objects.front().text.data() - text.data(), '\n');
  for (const ObjectText& object : objects) {
    const auto after_dashes = copy.begin() + (object.text.data() - text.data()) + 3;
    std::fill_n(after_dashes, first_line(object.text).size() - 3, ' ');
  }
  mend_surrogates(copy);
  return copy;
}

[[noreturn]] void refuse_field(const YamlNode& field, std::string_view expected) {
  throw Refusal{{.rule = "bad-value",
                 .span = field.span,
                 .message = fmt::format("Unity writes {} here", expected),
                 .help = "restore the file from version control, or mend this line"}};
}

}  // namespace

bool is_binary(std::string_view bytes) {
  // The third word of the header is a small format number, and Unity's version follows as text.
  using namespace std::string_view_literals;
  if (bytes.size() < 20 || bytes[0] != 0 || bytes.substr(8, 3) != "\0\0\0"sv) return false;
  constexpr std::size_t kFirstLargeFormat = 22;
  const auto format = static_cast<unsigned char>(bytes[11]);
  const std::size_t version = format < kFirstLargeFormat ? 20 : 48;
  return version < bytes.size() && bytes[version] >= '1' && bytes[version] <= '9';
}

std::vector<ObjectText> split_objects(std::string_view text) {
  std::vector<ObjectText> objects;
  for (std::size_t at = find_line(text, kHeader); at != kNowhere;) {
    const std::size_t next = find_line(text, kHeader, at + 1);
    ObjectText object{.text = text.substr(at, next - at)};
    const std::string_view header = first_line(object.text);
    const char* const end = header.data() + header.size();
    std::int64_t type = 0;
    std::from_chars(header.data() + kHeader.size(), end, type);
    object.type = static_cast<ClassId>(type);
    if (const std::size_t anchor = header.find('&'); anchor != kNowhere) {
      std::from_chars(header.data() + anchor + 1, end, object.id);
    }
    objects.push_back(object);
    at = next;
  }
  return objects;
}

std::string scalar_value(std::string_view written) {
  if (!written.starts_with('"') && !written.starts_with('\'')) return std::string(written);
  const Source source("", std::string(written));
  std::string copy(written);
  mend_surrogates(copy);
  const YamlFile file = parse_yaml(source, copy);
  return file.documents.empty() ? "" : std::string(file.documents[0].root.text());
}

Asset::Asset(const std::string& name, std::string_view bytes) : source_(decode_asset(name, bytes)) {
  const std::string_view text = source_->text();
  const std::vector<ObjectText> pieces = split_objects(text);
  if (pieces.empty()) {
    refuse(trim(text).empty() ? "the file is empty" : "the file holds no Unity objects",
           "restore it from version control; a scene file should be named `.yaml`");
  }
  yaml_ = parse_yaml(*source_, as_plain_yaml(text, pieces));
  if (yaml_.error) {
    refuse_line(source_, yaml_.error->span.begin, "the file is damaged: " + yaml_.error->message,
                "restore it from version control, or mend this line");
  }
  auto document = yaml_.documents.begin();
  for (const ObjectText& piece : pieces) {
    const auto offset = static_cast<std::size_t>(piece.text.data() - text.data());
    while (document != yaml_.documents.end() && document->offset < offset) ++document;
    if (document == yaml_.documents.end() || document->offset != offset) continue;
    if (document->root.entries().empty()) continue;
    const YamlEntry& body = document->root.entries().front();
    by_id_.emplace(piece.id, objects_.size());
    objects_.push_back({piece, line_span(*source_, offset), body.key.text(), body.value});
  }
}

const Object* Asset::find(std::int64_t id) const {
  const auto found = by_id_.find(id);
  return id == 0 || found == by_id_.end() ? nullptr : &objects_[found->second];
}

const Object* Asset::find(const YamlNode& reference, ClassId type) const {
  const Object* object = find(local_id_in(reference));
  return object != nullptr && object->type == type ? object : nullptr;
}

const Object* Asset::first(ClassId type) const {
  const auto found =
      std::ranges::find_if(objects_, [&](const Object& object) { return object.type == type; });
  return found == objects_.end() ? nullptr : &*found;
}

void Asset::refuse(std::string message, std::string help) const {
  refuse_line(source_, 0, std::move(message), std::move(help));
}

Reference reference_in(const YamlNode& field) {
  if (field.is_null()) return {};
  Reference reference{.guid = ascii_lower(field["guid"].text())};
  const std::string_view id = field["fileID"].text();
  const auto [end, error] = std::from_chars(id.data(), id.data() + id.size(), reference.id);
  if (error != std::errc() || end != id.data() + id.size()) {
    refuse_field(field, "a reference such as `{fileID: 0}`");
  }
  return reference;
}

std::int64_t local_id_in(const YamlNode& field) {
  const Reference reference = reference_in(field);
  return reference.guid.empty() ? reference.id : 0;
}

double number_in(const YamlNode& field, double otherwise) {
  if (field.is_null()) return otherwise;
  const std::string_view text = field.text();
  if (const std::optional<double> number = parse_double(text)) return *number;
  if (text == "Infinity") return std::numeric_limits<double>::infinity();
  if (text == "-Infinity") return -std::numeric_limits<double>::infinity();
  if (text == "NaN") return std::numeric_limits<double>::quiet_NaN();
  refuse_field(field, "a number");
}

void refuse_code(const YamlNode& field, std::string_view key, Span place) {
  throw Refusal{{.rule = "bad-value",
                 .span = span_or(field, place),
                 .message = fmt::format("Unity has no `{}` {}", key, number_in(field)),
                 .help = "restore the file from version control, or open and save it in Unity"}};
}

}  // namespace animbus::unity
