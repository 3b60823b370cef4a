#pragma once

#include <functional>
#include <string_view>
#include <vector>

#include "read/load.h"

namespace animbus::reading {

/// Tries the mends that the errors in `documents` suggest for `source`, by loading it with them
/// made, and takes back each that only brings another error to its line.
void withdraw_failed_mends(std::vector<Document>& documents, const Source& source,
                           const std::function<std::vector<Document>(std::string_view)>& load);

}  // namespace animbus::reading
