#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "base/json.h"
#include "editor/mentions.h"
#include "project/project.h"

namespace animbus::editor {

/// All that an editor has told the server.
struct Desk {
  struct Text {
    std::string uri;
    std::string text;
    Json version;
  };

  Json capabilities;
  std::vector<std::string> folders;
  /// By `path_of`.
  std::map<std::string, Text> open;

  /// With links resolved. A text that has no file is taken to lie in the first folder.
  std::string path_of(std::string_view uri) const;
};

/// The open texts and the files around them, for one answer: it reads each once.
class Workspace {
 public:
  /// `on_read` is told the path of each file, before it is first read.
  explicit Workspace(
      Desk told, Sink on_read = [](std::string_view) {});

  /// A text may be changed until it is first read.
  Desk desk;
  Project project;

  /// Such that another tool's file is passed over.
  static InputFile input(const std::string& path) { return {path, path, true}; }
  bool is_excluded(const std::string& path) { return project.excludes(path, "/"); }
  bool is_open(const Span& span) const;
  std::string uri_of(const Span& span) const;
  Json location_of(const Span& span) const;

  /// Throws `Failure`.
  const SceneFile& file(const std::string& path);
  /// The one that a request is about.
  const SceneFile& file_in(const Json& params);
  /// The file that an item of `include` names; nothing if there is none.
  static std::optional<std::string> included_by(const Spot& item);

  /// Those in the part's project that include it, directly or not, and excluded or not.
  std::vector<const Part*> includers_of(const Part& part);
  const SceneNames& names_of(const Part& scene);
  /// The scenes in which its names have their meaning: for a library, those that include it.
  std::vector<const Part*> scenes_of(const Part& part);
  /// All that it has read and that is no YAML.
  std::vector<Span> flaws() const;

 private:
  struct Closure {
    std::vector<const Part*> parts;
    std::optional<std::string> controller;
  };

  const Closure& closure_of(const Part& scene);
  std::string folder_around(const std::string& path) const;
  const std::vector<const Part*>& parts_with_includes(const std::string& folder);

  std::set<std::string> read_;
  std::map<std::string, SceneFile> files_;
  std::map<const Part*, Closure> closures_;
  std::map<std::string, std::vector<Document>> controllers_;
  std::map<std::string, std::vector<const Part*>> parts_with_includes_;
  std::map<const Part*, SceneNames> names_;
};

/// A request about a place in a file.
struct Cursor {
  Cursor(Workspace& workspace, const Json& params);

  const SceneFile& file;
  std::uint32_t offset;
  /// Null in an empty file, and in another tool's.
  const Part* part = nullptr;
  const Spot* spot = nullptr;
  /// What the name under the cursor stands for, in each scene in which it has a meaning.
  std::vector<std::pair<const SceneNames*, const Mention*>> mentions;
};

/// Whether it is a scene, or may be the beginning of one.
bool may_be_scene(const Part& part);

}  // namespace animbus::editor
