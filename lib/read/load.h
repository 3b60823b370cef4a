#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/diagnostic.h"
#include "model/scene.h"
#include "read/included_file.h"

namespace animbus {

namespace unity {
class Games;
class Projects;
}  // namespace unity

/// What flags change in every scenario, as the user typed them.
struct ScenarioFlags {
  /// `--scenarios`: the decoded file whose `scenarios` replace each scene's.
  std::shared_ptr<const Source> scenarios;
  std::optional<std::string> actors;
  std::optional<std::string> max_loops;
  std::optional<std::string> max_time;
  std::vector<std::string> set;
  std::vector<std::string> each_loop;
  std::vector<std::string> measures;
  std::vector<std::string> expect;
  bool random_player = false;
};

/// What scenes are read for. A scene file gives the same ones for each; a Unity controller does
/// not.
enum class Purpose : std::uint8_t {
  run,
  /// Each layer is alone, and may do all that Unity might.
  lint,
  /// Each layer has the shape by which release 0.1.0 listed a shard's sums.
  earlier_shards,
};

struct LoadOptions {
  ScenarioFlags flags;
  Purpose purpose = Purpose::run;
  /// Of the scenes that load, only the one of this name need be fit to run.
  std::optional<std::string> only_scene;
  /// The file was found in a folder, so a document that is plainly no scene is passed over.
  bool skip_other_yaml = false;
  /// Without these, nothing can be included.
  FindIncluded find_included;
  unity::Projects* unity = nullptr;
  /// For lint. Without these, each controller is judged alone.
  unity::Games* games = nullptr;
  /// For lint: the true seconds of a controller's states, by the names of layer and state.
  std::map<std::pair<std::string, std::string>, Fixed> true_lengths;
};

/// One document of a file, or the whole file where it is not YAML.
struct Document {
  /// If the document does not load, only its name, file, sources and scopes are meaningful.
  Scene scene;
  /// False after an error that leaves no scene to run.
  bool loads = false;
  /// It was not taken for a scene. If it may well be one, or a part of one, a warning says so.
  bool passed_over = false;
  /// It is there to be included, and does not load on its own.
  bool is_library = false;
  /// It is of a controller that its game does not use.
  bool is_unused = false;
  std::vector<Diagnostic> diagnostics;
  /// Errors in `ScenarioFlags` against this scene, in sources named after the flags. With any, the
  /// scene must not be run.
  std::vector<Diagnostic> flag_errors;
  /// What the reader had to assume or leave out.
  std::vector<std::string> remarks;

  /// So broken that not even its name could be read.
  bool is_nameless() const { return !loads && scene.span.end == 0; }
};

/// Reads the scenes in the bytes of a file; `path` only names it. Empty for another tool's file.
/// For lint, the layers of each controller that they include follow. Throws `Failure` past a limit.
std::vector<Document> load_scenes(const std::string& path, std::string_view bytes,
                                  const LoadOptions& options = {});

/// Reads and decodes the file of `--scenarios`. Throws `Failure`.
std::shared_ptr<const Source> read_scenarios_file(const std::string& path);

}  // namespace animbus
