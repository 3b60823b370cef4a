#include "read/yaml/decode.h"

#include <fmt/core.h>
#include <utf8proc.h>

#include <algorithm>

#include "base/text.h"
#include "read/expr/unicode.h"

namespace animbus {
namespace {

constexpr std::int32_t kNoCharacter = -1;
constexpr std::int32_t kByteOrderMark = 0xfeff;
constexpr std::string_view kReplacement = "\xef\xbf\xbd";

struct Encoding {
  std::size_t unit_size = 1;
  bool big_endian = false;
};

/// As YAML does: by the byte order mark, or by the zeros around a first, ASCII character.
Encoding encoding_of(std::string_view bytes) {
  using namespace std::string_view_literals;
  if (bytes.size() >= 4 && bytes.starts_with("\0\0"sv) && bytes[3] != 0) return {4, true};
  if (bytes.size() >= 4 && bytes.substr(2, 2) == "\0\0"sv && bytes[0] != 0) return {4, false};
  if (bytes.size() < 2) return {};
  if (bytes.starts_with("\xfe\xff") || (bytes[0] == 0 && bytes[1] != 0)) return {2, true};
  if (bytes.starts_with("\xff\xfe") || (bytes[0] != 0 && bytes[1] == 0)) return {2, false};
  return {};
}

std::int32_t take_unit(std::string_view& bytes, Encoding encoding) {
  if (bytes.size() < encoding.unit_size) {
    bytes = {};
    return kNoCharacter;
  }
  std::uint32_t unit = 0;
  for (std::size_t i = 0; i < encoding.unit_size; ++i) {
    const std::size_t at = encoding.big_endian ? i : encoding.unit_size - 1 - i;
    unit = unit << 8 | static_cast<unsigned char>(bytes[at]);
  }
  bytes.remove_prefix(encoding.unit_size);
  return static_cast<std::int32_t>(unit);
}

std::int32_t take_character(std::string_view& bytes, Encoding encoding) {
  std::int32_t code = kNoCharacter;
  if (encoding.unit_size == 1) {
    const auto* units = reinterpret_cast<const utf8proc_uint8_t*>(bytes.data());
    const auto length = utf8proc_iterate(units, std::ssize(bytes), &code);
    bytes.remove_prefix(length > 0 ? length : 1);
    return length > 0 ? code : kNoCharacter;
  }
  code = take_unit(bytes, encoding);
  if (encoding.unit_size == 2 && code >= 0xd800 && code < 0xdc00) {
    code = reading::surrogate_pair(code, take_unit(bytes, encoding));
    if (code == 0) return kNoCharacter;
  }
  return utf8proc_codepoint_valid(code) ? code : kNoCharacter;
}

bool is_plain_ascii(char byte) { return (byte >= ' ' && byte <= '~') || byte == '\n'; }

bool is_control(std::int32_t code) {
  return (code < ' ' && code != '\t' && code != '\n') || code == 0x7f;
}

/// The first character that cannot stand in a file.
struct Flaw {
  std::uint32_t offset = 0;
  std::int32_t code = kNoCharacter;
  /// The byte that is no UTF-8.
  unsigned char byte = 0;
};

Diagnostic describe_flaw(const Source& source, const Flaw& flaw, Encoding encoding) {
  const auto end = static_cast<std::uint32_t>(flaw.offset + kReplacement.size());
  Diagnostic error{.rule = "syntax", .span = {&source, flaw.offset, end}};
  const std::string_view line = source.line(error.span.start().line);
  if (flaw.code == 0) {
    error.message = "the file holds a NUL byte, so it is not text";
    error.help = "check that this is the right file and that it was saved whole, as UTF-8";
  } else if (flaw.code != kNoCharacter) {
    error.message = fmt::format("the control character U+{:04X} cannot stand in YAML", flaw.code);
    error.help = "delete it";
    error.mended_line = replace_all(line, kReplacement, "");
  } else if (encoding.unit_size > 1) {
    error.message = fmt::format("the file is not valid UTF-{}", encoding.unit_size * 8);
    error.help = "save it as UTF-8";
  } else {
    error.message = fmt::format("the file is not UTF-8: here is the byte 0x{:02X}", flaw.byte);
    error.help = "save it as UTF-8; it may now be in an older encoding, such as Windows-1252";
    // From 0xA0 up, Windows-1252 and Latin-1 number their characters as Unicode does.
    if (flaw.byte >= 0xa0 && line.find(kReplacement) == line.rfind(kReplacement)) {
      std::string letter;
      reading::append_character(letter, flaw.byte);
      error.mended_line = replace_all(line, kReplacement, letter);
    }
  }
  return error;
}

}  // namespace

Decoded decode(const std::string& name, std::string_view bytes) {
  const Encoding encoding = encoding_of(bytes);
  std::string text;
  text.reserve(bytes.size() / encoding.unit_size);
  std::optional<Flaw> flaw;
  bool after_return = false;
  while (!bytes.empty()) {
    if (encoding.unit_size == 1 && !after_return) {
      const auto run = std::find_if_not(bytes.begin(), bytes.end(), is_plain_ascii) - bytes.begin();
      text.append(bytes.substr(0, run));
      bytes.remove_prefix(run);
      if (bytes.empty()) break;
    }
    const auto byte = static_cast<unsigned char>(bytes[0]);
    const std::int32_t code = take_character(bytes, encoding);
    // Files joined with `cat` have a mark before each part.
    const bool is_mark = code == kByteOrderMark && (text.empty() || text.back() == '\n');
    if (code == '\r') {
      text += '\n';
    } else if (code == kNoCharacter || is_control(code)) {
      // A NUL anywhere says more than what came before it: the file is no text at all.
      if (!flaw || (code == 0 && flaw->code != 0)) {
        flaw = Flaw{static_cast<std::uint32_t>(text.size()), code, byte};
      }
      text += kReplacement;
    } else if (!is_mark && !(code == '\n' && after_return)) {
      reading::append_character(text, code);
    }
    after_return = code == '\r';
  }
  Decoded decoded{.source = std::make_shared<const Source>(name, std::move(text))};
  if (flaw) decoded.error = describe_flaw(*decoded.source, *flaw, encoding);
  return decoded;
}

}  // namespace animbus
