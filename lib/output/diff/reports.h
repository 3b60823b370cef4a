#pragma once

#include <string>

#include "base/style.h"
#include "run/diff/diff.h"

namespace animbus {

std::string diff_text(const Diff& diff, Style style);
/// For a pull request: the verdict comes first, and noise is folded away.
std::string diff_markdown(const Diff& diff);
Json to_json(const ResultDiff& result);

}  // namespace animbus
