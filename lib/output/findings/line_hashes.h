#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace animbus {

/// For each line of a file, the `primaryLocationLineHash` that GitHub's upload-sarif action works
/// out, and warns of any other. Empty if the file is not UTF-8.
std::vector<std::string> github_line_hashes(std::string_view bytes);

}  // namespace animbus
