#include "editor/draft.h"

#include "base/text.h"
#include "read/yaml/text.h"

namespace animbus::editor {
namespace {

/// What would close the quotes and brackets that are open at the end of a line.
std::string closers_of(std::string_view line) {
  std::string closers;
  for (std::size_t at = 0; at < line.size(); ++at) {
    const char byte = line[at];
    const bool begins_value = at == 0 || contains(std::string_view(" [{,"), line[at - 1]);
    if ((byte == '"' || byte == '\'') && begins_value) {
      at = closing_quote(line, at);
      if (at == std::string_view::npos) return byte + closers;
    } else if (byte == '[' || byte == '{') {
      closers.insert(0, 1, byte == '[' ? ']' : '}');
    } else if (closers.starts_with(byte)) {
      closers.erase(0, 1);
    }
  }
  return closers;
}

}  // namespace

std::vector<std::string> marked_drafts(const Source& source, std::uint32_t offset) {
  const std::string& text = source.text();
  const std::size_t line_start = source.line_start(source.position(offset).line);
  const std::size_t line_end = std::min(text.find('\n', offset), text.size());
  const std::string head = text.substr(0, offset).append(kCursorMark);
  const std::string line = head.substr(line_start);
  const std::string rest = text.substr(offset, line_end - offset);
  const std::string tail = text.substr(line_end);
  return {head + rest + tail, head + rest + closers_of(line + rest) + tail, head + ": " + tail,
          head + closers_of(line) + tail};
}

}  // namespace animbus::editor
