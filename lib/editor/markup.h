#pragma once

#include <string>
#include <string_view>

#include "base/json.h"

namespace animbus::editor {

/// A user's text within Markdown: in a line, and as a block of YAML.
std::string code_span(std::string_view text);
std::string code_block(std::string_view text);

/// `formats` are those that the editor takes. Our Markdown reads well enough as plain text.
Json markup(const std::string& markdown, const Json& formats);

}  // namespace animbus::editor
