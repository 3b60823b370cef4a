#include "read/yaml/decode.h"

#include <fmt/core.h>
#include <utf8proc.h>

#include <algorithm>
#include <boost/endian/arithmetic.hpp>
#include <type_traits>
#include <vector>

// Not iconv, which loads its converters from the system even in a static program. Boost marks what
// it cannot convert with this surrogate, which unlike U+FFFD cannot have been in the text.
#define BOOST_NOWIDE_REPLACEMENT_CHARACTER 0xd800
#include <boost/nowide/utf/convert.hpp>

#include "base/text.h"
#include "read/expr/unicode.h"

namespace animbus {
namespace {

constexpr std::int32_t kNoCharacter = -1;
constexpr std::int32_t kByteOrderMark = 0xfeff;
constexpr std::string_view kReplacement = "\xef\xbf\xbd";
constexpr std::string_view kLoneSurrogate = "\xed\xa0\x80";

struct Encoding {
  std::uint32_t unit_size = 1;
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

/// Calls `convert` with an integer that is stored as a unit of UTF-16 or UTF-32 is.
std::string with_unit_of(Encoding encoding, auto convert) {
  using namespace boost::endian;
  if (encoding.unit_size == 2)
    return encoding.big_endian ? convert(big_uint16_t{}) : convert(little_uint16_t{});
  return encoding.big_endian ? convert(big_uint32_t{}) : convert(little_uint32_t{});
}

/// A unit that is no character, or is cut short, becomes a byte that is none in UTF-8.
std::string to_utf8(std::string_view bytes, Encoding encoding) {
  const std::string text = with_unit_of(encoding, [&]<class Unit>(Unit) {
    const auto* units = reinterpret_cast<const Unit*>(bytes.data());
    return boost::nowide::utf::convert_string<char>(units, units + bytes.size() / sizeof(Unit));
  });
  return replace_all(text, kLoneSurrogate, "\xff") +
         (bytes.size() % encoding.unit_size == 0 ? "" : "\xff");
}

std::string from_utf8(std::string_view text, Encoding encoding) {
  return with_unit_of(encoding, [&]<class Unit>(Unit) {
    using Native = std::conditional_t<sizeof(Unit) == 2, char16_t, char32_t>;
    const auto native =
        boost::nowide::utf::convert_string<Native>(text.data(), text.data() + text.size());
    const std::vector<Unit> units(native.begin(), native.end());
    return std::string(reinterpret_cast<const char*>(units.data()), units.size() * sizeof(Unit));
  });
}

constexpr auto is_plain_ascii = [](char byte) {
  return (byte >= ' ' && byte <= '~') || byte == '\n' || byte == '\t';
};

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
    error.edit = replacing(error.span, "");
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
      error.edit = replacing(error.span, letter);
    }
  }
  return error;
}

}  // namespace

std::string encoded_like(std::string_view bytes, std::string_view text) {
  const Encoding encoding = encoding_of(bytes);
  return encoding.unit_size > 1 ? from_utf8(text, encoding) : std::string(text);
}

Decoded decode(const std::string& name, std::string_view bytes) {
  const Encoding encoding = encoding_of(bytes);
  const std::string converted = encoding.unit_size > 1 ? to_utf8(bytes, encoding) : "";
  std::string_view rest = encoding.unit_size > 1 ? converted : bytes;
  std::string text;
  text.reserve(rest.size());
  FileLayout layout{encoding.unit_size};
  std::uint32_t in_file = 0;
  std::optional<Flaw> flaw;
  while (!rest.empty()) {
    std::int32_t code = ' ';
    std::ptrdiff_t length = std::ranges::find_if_not(rest, is_plain_ascii) - rest.begin();
    if (length == 0)
      length = utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(rest.data()),
                                std::ssize(rest), &code);
    if (length < 0) code = kNoCharacter;
    const std::string_view piece =
        rest.substr(0, rest.starts_with("\r\n") ? 2 : std::max<std::ptrdiff_t>(length, 1));
    rest.remove_prefix(piece.size());
    in_file += layout.size_of(piece);
    // Files joined with `cat` have a mark before each part.
    const bool is_mark = code == kByteOrderMark && (text.empty() || text.back() == '\n');
    if (code == '\r') {
      text += '\n';
    } else if (code == kNoCharacter || is_control(code)) {
      // A NUL anywhere says more than what came before it: the file is no text at all.
      if (!flaw || (code == 0 && flaw->code != 0)) {
        flaw = Flaw{static_cast<std::uint32_t>(text.size()), code,
                    static_cast<unsigned char>(piece[0])};
      }
      text += kReplacement;
      // Only the flaw that is reported can be edited, and a binary file has millions.
      if (text.size() > flaw->offset + kReplacement.size()) continue;
    } else if (!is_mark) {
      text += piece;
      continue;
    }
    layout.anchors.emplace_back(text.size(), in_file);
  }
  Decoded decoded{.source =
                      std::make_shared<const Source>(name, std::move(text), std::move(layout))};
  if (flaw) decoded.error = describe_flaw(*decoded.source, *flaw, encoding);
  return decoded;
}

}  // namespace animbus
