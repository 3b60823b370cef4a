#pragma once

#include <span>
#include <string>
#include <string_view>

#include "output/findings/findings.h"

namespace animbus {

/// Sets each `identity` from the scene, the rule, the keys that enclose the place and the text at
/// it. Line numbers, indentation, comments and the message play no part. Findings that are alike
/// in all that are told apart by their order.
void identify(std::span<Finding> findings);

/// 32 hexadecimal digits for a finding in the file at `path`.
std::string fingerprint(std::string_view path, const Finding& finding);

}  // namespace animbus
