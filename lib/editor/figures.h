#pragma once

#include <functional>
#include <string>

#include "editor/workspace.h"
#include "run/figures/result.h"

namespace animbus::editor {

/// Simulates a scene for a moment under each of its scenarios, and lists in Markdown what `say`
/// makes of the results, with what they rest on. Empty if it makes nothing of any.
std::string figures_of_runs(Workspace& workspace, const Part& scene,
                            const std::function<std::string(const Result&)>& say);

}  // namespace animbus::editor
