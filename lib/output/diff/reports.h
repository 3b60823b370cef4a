#pragma once

#include <string>

#include "base/style.h"
#include "run/diff/diff.h"

namespace animbus {

// Both begin with the verdict. With `in_full`, no row is folded away and no text is cut short.
std::string diff_text(const Diff& diff, Style style, bool in_full);
/// For a pull request.
std::string diff_markdown(const Diff& diff, bool in_full);

/// For one of the results.
Json to_json(const Diff& diff, std::size_t index);

}  // namespace animbus
