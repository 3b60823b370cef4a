#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "read/load.h"
#include "read/unity/project.h"

// Unity's animator controllers as scenes. A layer is written as the text of a scene and read back
// by the ordinary loader, so a controller and what is imported from it cannot differ.

namespace animbus::unity {

/// True for `.controller` and `.overrideController`, in any letter case.
bool is_controller_name(std::string_view path);

/// True if the bytes begin as a file of Unity's does, or as a pointer that Git LFS left for one.
bool is_unity_file(std::string_view bytes);

/// A document for each layer that has states, with spans that point into the controller; or one
/// that does not load and says why. `path` names the file and places it in its project. Safe from
/// any thread. Throws `Failure` past a limit.
std::vector<Document> load_controller(const std::string& path, std::string_view bytes,
                                      Projects& projects, const ScenarioFlags& flags = {});

struct ImportedLayer {
  std::string name;
  /// One YAML document, headed by its remarks.
  std::string text;
  /// What was assumed or left out.
  std::vector<std::string> remarks;
};

struct Imported {
  /// False if the file was refused; the diagnostics say why.
  bool readable = false;
  std::vector<ImportedLayer> layers;
  /// The faults that keep something from being imported as it was meant.
  std::vector<Diagnostic> diagnostics;
  std::vector<std::shared_ptr<const Source>> sources;
};

/// The scene file that `load_controller` runs.
Imported import_controller(const std::string& path, std::string_view bytes, Projects& projects);

}  // namespace animbus::unity
