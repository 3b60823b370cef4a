#include "read/yaml/text.h"

#include <algorithm>
#include <functional>

#include "base/text.h"
#include "read/yaml/escapes.h"

namespace animbus {
namespace {

using YamlStyle = YamlNode::Style;

bool is_yaml_space(char c) { return c == ' ' || c == '\t' || c == '\n'; }

}  // namespace

std::size_t skip_yaml_space(std::string_view text, std::size_t at) {
  while (at < text.size() && (is_yaml_space(text[at]) || text[at] == '#')) {
    at = text[at] == '#' ? text.find('\n', at) : at + 1;
  }
  return std::min(at, text.size());
}

std::size_t closing_quote(std::string_view text, std::size_t open) {
  const char quote = text[open];
  for (std::size_t at = open + 1; at < text.size(); ++at) {
    if (quote == '"' ? text[at] == '\\' : text.substr(at, 2) == "''") {
      ++at;
    } else if (text[at] == quote) {
      return at;
    }
  }
  return std::string_view::npos;
}

YamlStyle quoting_at(std::string_view text, std::size_t at) {
  switch (at < text.size() ? text[at] : ' ') {
    case '\'': return YamlStyle::single_quoted;
    case '"': return YamlStyle::double_quoted;
    case '|':
    case '>': return YamlStyle::block;
    default: return YamlStyle::plain;
  }
}

std::size_t follow_scalar(std::string_view text, std::size_t at, YamlStyle style,
                          std::string_view value, std::vector<std::uint32_t>* offsets) {
  const bool quoted = style == YamlStyle::single_quoted || style == YamlStyle::double_quoted;
  if (quoted) {
    text = text.substr(0, std::min(closing_quote(text, at++), text.size() - 1));
    if (offsets == nullptr) return text.size() + 1;
  }
  std::size_t end = std::min(at + (style == YamlStyle::block ? 1 : 0), text.size());
  if (style == YamlStyle::block) at = text.find('\n', at);
  // Folding and indentation change only white space, so all else is matched in step.
  for (std::size_t i = 0; i < value.size(); ++i) {
    const bool is_space = is_yaml_space(value[i]);
    while (!is_space && at < text.size() &&
           (is_yaml_space(text[at]) || (quoted && text.substr(at, 2) == "\\\n"))) {
      ++at;
    }
    if (offsets != nullptr)
      offsets->push_back(static_cast<std::uint32_t>(std::min(at, text.size())));
    if (at >= text.size()) continue;
    if (style == YamlStyle::double_quoted && text[at] == '\\') {
      const bool continues = i + 1 < value.size() && is_continuation(value[i + 1]);
      if (!continues) at += escape_length(text.substr(at));
    } else if (!is_space || is_yaml_space(text[at])) {
      at += style == YamlStyle::single_quoted && text[at] == '\'' ? 2 : 1;
    }
    if (!is_space) end = std::min(at, text.size());
  }
  return quoted ? text.size() + 1 : end;
}

std::string prepared_for_parser(std::string_view text) {
  std::string copy(text);
  hide_escapes(copy);
  // It refuses a tab in a line that is blank or a comment, which YAML allows.
  for (auto tab = copy.find('\t'); tab != std::string::npos; tab = copy.find('\t', tab)) {
    const std::size_t before = copy.find_last_not_of(' ', tab - 1);
    const std::size_t end = std::min(copy.find_first_not_of(" \t", tab), copy.size());
    const bool leads = tab == 0 || before == std::string::npos || copy[before] == '\n';
    const bool trails = end == copy.size() || copy[end] == '\n';
    if (trails || (leads && copy[end] == '#')) copy.replace(tab, end - tab, end - tab, ' ');
    tab = end;
  }
  // Without a last line that has no end, it accepts a quote that is never closed.
  return copy.append(text.ends_with('\n') ? "#" : "\n#");
}

std::size_t find_bracket_depth(std::string_view text, std::size_t depth) {
  // Only a parser knows which quotes count, so this counts both with and without them.
  std::size_t all = 0;
  std::size_t unquoted = 0;
  char quote = 0;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char c = text[at];
    if (c == '[' || c == '{') {
      unquoted += quote == 0 ? 1 : 0;
      if (std::max(++all, unquoted) == depth) return at;
    } else if (c == ']' || c == '}') {
      all -= all > 0 ? 1 : 0;
      unquoted -= unquoted > 0 && quote == 0 ? 1 : 0;
    } else if (c == quote || c == '\n') {
      quote = 0;
    } else if (quote == 0 && (c == '"' || c == '\'' || c == '#')) {
      quote = c == '#' ? '\n' : c;
    }
  }
  return std::string_view::npos;
}

std::string yaml_quoted(std::string_view text) {
  if (text.find_first_of("\"\\") == std::string_view::npos) return '"' + std::string(text) + '"';
  return "'" + replace_all(text, "'", "''") + "'";
}

const YamlNode& YamlNode::operator[](std::string_view key) const {
  static const YamlNode kAbsent;
  for (const YamlEntry& entry : entries()) {
    if (entry.key.text() == key) return entry.value;
  }
  return kAbsent;
}

std::vector<std::uint32_t> YamlNode::source_offsets() const {
  std::vector<std::uint32_t> offsets;
  const std::string_view written = span.text();
  const std::less<const void*> before;
  if (!before(data, written.data()) && !before(written.data() + written.size(), data)) return {};
  offsets.reserve(size + 1);
  follow_scalar(span.source->text(), span.begin, style, text(), &offsets);
  const bool quoted = style == Style::single_quoted || style == Style::double_quoted;
  const std::uint32_t end = std::max(span.begin, span.end - (quoted ? 1 : 0));
  offsets.push_back(end);
  for (std::uint32_t& offset : offsets) offset = std::min(offset, end);
  return offsets;
}

}  // namespace animbus
