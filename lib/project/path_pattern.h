#pragma once

#include <string_view>

namespace animbus {

/// Whether `pattern` covers the relative `path` or a folder that holds it, as in `.gitignore`: `*`,
/// `?` and `[a-z]` stay within a name, `**` is any number of folders, and a pattern with no inner
/// `/` matches at any depth.
bool pattern_covers(std::string_view pattern, std::string_view path);

}  // namespace animbus
