#pragma once

#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <string>

#include "read/yaml/tree.h"

namespace animbus {

/// A file that an `include` names. Any number of scenes may share it, from any thread.
class IncludedFile {
 public:
  struct Parsed {
    std::shared_ptr<const Source> source;
    /// Null if there is an `error`.
    std::shared_ptr<const YamlFile> tree;
    std::optional<Diagnostic> error;
  };

  IncludedFile(std::string file_name, std::string content)
      : name(std::move(file_name)), bytes(std::move(content)) {}

  /// Within one scene, a file has one name by whatever way it is reached.
  const std::string name;
  const std::string bytes;

  /// As YAML, once. Throws `Failure` past a limit.
  const Parsed& parsed() const;

 private:
  mutable std::mutex mutex_;
  mutable Parsed parsed_;
};

/// The file at a path. Throws `Failure`, whose message says why there is none to include.
using FindIncluded = std::function<std::shared_ptr<const IncludedFile>(const std::string& path)>;

}  // namespace animbus
