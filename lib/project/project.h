#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/failure.h"
#include "base/text.h"
#include "project/config.h"
#include "project/includes.h"
#include "read/game/game.h"
#include "read/load.h"
#include "read/unity/project.h"

namespace animbus {

/// Takes what people should know as the work goes on.
struct Messages {
  Sink error;
  Sink warning;
  Sink note;
  std::function<void(std::span<const Diagnostic>)> findings;
};

struct ProjectOptions {
  /// Patterns, which start at the working folder or at a folder that is searched.
  std::vector<std::string> exclude;
  /// Files that are named outright are treated like those in folders.
  bool force_exclude = false;
  /// Where the patterns start, if not at the working folder.
  std::string pattern_folder = ".";
  std::optional<std::string> config_file;
  bool no_config = false;
  std::string stdin_name = "<stdin>";
  /// All that is passed over gets a note.
  bool verbose = false;
  /// Lint judges each Unity controller alone.
  bool no_project = false;
  unsigned jobs = 1;
  UnsavedText unsaved = [](const std::string&) { return nullptr; };
};

struct InputFile {
  /// `-` for standard input.
  std::string path;
  /// What results call it.
  std::string name;
  bool found_in_folder = false;
  /// Set if it has been read already, or is not saved.
  std::optional<std::string> bytes;
  /// Set if what it includes is not to be read from disk.
  std::optional<IncludeLog> includes;
};

struct Inputs {
  /// In a stable order.
  std::vector<InputFile> files;
  /// The folders among the paths.
  std::vector<std::string> folders;
  /// `failure` if a path could not be searched; that has been reported.
  ExitStatus status = ExitStatus::ok;
};

/// The files that one command works on, and what they share: settings, and Unity's assets.
class Project {
 public:
  /// Throws `Failure`, as do all of these.
  Project(ProjectOptions chosen, Messages listener)
      : options(std::move(chosen)),
        messages(std::move(listener)),
        configs(options.config_file, options.no_config),
        games_(options.jobs),
        includes_(options.unsaved) {}

  const ProjectOptions options;
  const Messages messages;
  Configs configs;

  /// The files at these paths, with folders searched for scenes and Unity controllers.
  Inputs find(std::span<const std::string> paths);
  std::string bytes_of(const InputFile& file) const;
  /// Reads a file of any supported kind. Safe from any thread. Only a controller, or a file that
  /// was found in a folder, may prove to hold nothing. `log` takes what it includes from disk.
  std::vector<Document> open(const InputFile& file, LoadOptions reading = {},
                             IncludeLog* log = nullptr);
  /// The files under `folder` that include any of these, and are not among them.
  Inputs find_includers(std::span<const std::string> included, const std::string& folder = ".");
  /// Whether a search of `folder` would pass the file over, were it a scene.
  bool excludes(const std::string& path, const std::string& folder);
  /// What lint has read around the controller. Null if it lies in no project, or is judged alone.
  const unity::Game* game_around(const std::string& controller) {
    return options.no_project ? nullptr : games_.around(controller);
  }

 private:
  unity::Projects unity_;
  unity::Games games_;
  IncludeCache includes_;
};

/// Whether it is read as a Unity controller.
bool is_controller(const InputFile& file, std::string_view bytes);

/// A quick look, which spares parsing most files.
bool may_include(const std::string& name, std::string_view bytes);

/// By its name alone.
bool may_hold_scenes(const std::string& path);

/// For `verbose`: what `Project::open` passed over without a warning.
std::vector<std::string> passed_over_in_silence(const InputFile& file,
                                                const std::vector<Document>& documents);
/// For a command that needs a scene.
std::string only_a_library(std::string_view file);
std::string passed_over_text(std::string_view place, std::string_view why);

}  // namespace animbus
