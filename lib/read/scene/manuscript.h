#pragma once

#include <memory>
#include <vector>

#include "read/expr/parse.h"
#include "read/load.h"
#include "read/yaml/tree.h"

namespace animbus::reading {

/// All the text of one scene, as one tree. It can be read any number of times.
struct Manuscript {
  YamlNode root;
  /// Where the scene's own document begins.
  Span start;
  /// The scene's own file comes first.
  std::vector<std::shared_ptr<const Source>> sources;
  std::vector<Inclusion> includes;
  /// What `root` points into.
  std::vector<std::shared_ptr<const YamlFile>> trees;
  /// The Unity controller that lies under all the rest, or null.
  std::shared_ptr<const Document> controller;
  /// The bytes of that controller.
  std::shared_ptr<const IncludedFile> controller_file;
  LeftOut left_out;
  bool is_library = false;
  /// With any, `root` is not to be read.
  std::vector<Diagnostic> errors;
};

/// The path that an `include` in `file` means.
std::string path_beside(std::string_view file, std::string_view written);

/// Lays a document over the files that it includes. Throws `Failure` past a limit of YAML.
Manuscript assemble(const YamlNode& root, const std::shared_ptr<const Source>& source,
                    std::shared_ptr<const YamlFile> tree, const LoadOptions& options);

}  // namespace animbus::reading
