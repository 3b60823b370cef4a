#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "read/unity/asset.h"
#include "read/unity/project.h"

namespace animbus::unity {

/// The files that one controller is read from, by GUID. The one that the user named has none.
class OpenAssets {
 public:
  OpenAssets(std::string path, Projects& projects) : path_(std::move(path)), projects_(projects) {}

  /// Throws `Refusal`.
  const Asset& open_first(std::string_view bytes);
  /// Null if the project has no such file. Throws `Refusal`, or `Failure` if it cannot be read.
  const Asset* open(const std::string& guid);
  /// Null unless it is open.
  const Asset* opened(const std::string& guid) const;

  Project& project();
  std::vector<std::shared_ptr<const Source>> sources() const;

 private:
  std::string path_;
  Projects& projects_;
  Project* project_ = nullptr;
  std::map<std::string, Asset> by_guid_;
};

/// The reference in `field`, which stands in the file `guid`, with a GUID even if it stays there.
Reference reference_from(const std::string& guid, const YamlNode& field);

}  // namespace animbus::unity
