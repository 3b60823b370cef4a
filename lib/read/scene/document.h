#pragma once

#include <memory>
#include <vector>

#include "read/load.h"
#include "read/yaml/tree.h"

namespace animbus {

/// Reads one scene from a YAML tree, without any flags. The tree may be built by hand, with spans
/// that point anywhere in `source`. Throws `Failure` past a limit.
Document read_document(const YamlNode& root, const std::shared_ptr<const Source>& source);

/// Changes the scenarios of a complete scene as the flags say, and returns their errors. With any,
/// the scene must not be run. Throws `Failure` past a limit.
std::vector<Diagnostic> apply_scenario_flags(Scene& scene, const ScenarioFlags& flags);

/// The document of a file that cannot be read as YAML.
Document unreadable_document(const std::shared_ptr<const Source>& source,
                             std::vector<Diagnostic> errors);

/// Sorts findings by place, and drops the repeats that aliases cause.
void tidy_findings(std::vector<Diagnostic>& diagnostics);

}  // namespace animbus
