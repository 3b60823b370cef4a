#pragma once

#include <functional>

#include "base/json.h"
#include "editor/workspace.h"
#include "lint/lint.h"

// The answers to an editor's requests: each takes the `params`, returns the `result`, and may throw
// `Failure`.

namespace animbus::editor {

/// It finds most faults, and sooner than a person can type on.
inline constexpr std::uint64_t kQuickBudget = kDefaultLintBudget / 10;

Json definition(Workspace& workspace, const Json& params);
Json references(Workspace& workspace, const Json& params);
Json highlights(Workspace& workspace, const Json& params);
Json prepare_rename(Workspace& workspace, const Json& params);
Json rename(Workspace& workspace, const Json& params);
Json completion(Workspace& workspace, const Json& params);
Json hover(Workspace& workspace, const Json& params);
Json outline(Workspace& workspace, const Json& params);
Json code_actions(Workspace& workspace, const Json& params);

/// Lints an open text, and tells its `Diagnostic`s: those known so far, and at last all.
void diagnose(Workspace& workspace, const std::string& path, const std::function<void(Json)>& tell);
/// In their place, if they cannot be had.
Json failed_diagnosis(const std::string& why);

}  // namespace animbus::editor
