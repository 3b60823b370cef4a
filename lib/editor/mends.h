#pragma once

#include "base/diagnostic.h"
#include "base/json.h"

namespace animbus::editor {

/// The `data` of a finding in that version of an open text. The editor hands it back when it asks
/// for quick fixes, which then need no lint. Null if there is nothing to mend.
Json mend_data(const Diagnostic& found, const Json& version);

}  // namespace animbus::editor
