#include "editor/markup.h"

#include <algorithm>

#include "base/text.h"

namespace animbus::editor {
namespace {

/// More backticks than `text` has in a row.
std::string fence_for(std::string_view text, std::size_t least) {
  std::size_t run = 0;
  for (const char byte : text) {
    run = byte == '`' ? run + 1 : 0;
    least = std::max(least, run + 1);
  }
  return std::string(least, '`');
}

}  // namespace

std::string code_span(std::string_view text) {
  const std::string fence = fence_for(text, 1);
  const char* gap = fence.size() > 1 ? " " : "";
  return fence + gap + printable(text) + gap + fence;
}

std::string code_block(std::string_view text) {
  const std::string fence = fence_for(text, 3);
  return fence + "yaml\n" + join(transformed(split(text, '\n'), printable), "\n") + "\n" + fence;
}

Json markup(const std::string& markdown, const Json& formats) {
  const bool is_taken = formats.dump().find("\"markdown\"") != std::string::npos;
  return Json::Object{{"kind", is_taken ? "markdown" : "plaintext"}, {"value", markdown}};
}

}  // namespace animbus::editor
