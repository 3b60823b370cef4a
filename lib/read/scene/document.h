#pragma once

#include <memory>
#include <vector>

#include "model/params.h"
#include "read/load.h"
#include "read/scene/manuscript.h"

namespace animbus {

/// Reads one scene, and applies the flags if it loads. Throws `Failure` past a limit.
Document read_document(const reading::Manuscript& manuscript, const ScenarioFlags& flags);

/// Changes the scenarios of a complete scene as the flags say, and returns their errors. With any,
/// the scene must not be run. Throws `Failure` past a limit.
std::vector<Diagnostic> apply_scenario_flags(Scene& scene, const ScenarioFlags& flags,
                                             const ParamChoice* choice = nullptr);

/// The document of a file that cannot be read as YAML.
Document unreadable_document(const std::shared_ptr<const Source>& source,
                             std::vector<Diagnostic> errors);

/// Sorts findings by place, and drops the repeats that aliases cause.
void tidy_findings(std::vector<Diagnostic>& diagnostics);

}  // namespace animbus
