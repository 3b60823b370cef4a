#include "read/unity/open_assets.h"

#include "base/file.h"

namespace animbus::unity {

const Asset& OpenAssets::open_first(std::string_view bytes) {
  return by_guid_.try_emplace("", path_, bytes).first->second;
}

const Asset* OpenAssets::open(const std::string& guid) {
  if (const Asset* asset = opened(guid)) return asset;
  const std::optional<std::string> path = project().path_of(guid);
  if (!path) return nullptr;
  return &by_guid_.try_emplace(guid, path_like(*path, path_), read_file(*path)).first->second;
}

const Asset* OpenAssets::opened(const std::string& guid) const {
  const auto found = by_guid_.find(guid);
  return found == by_guid_.end() ? nullptr : &found->second;
}

Project& OpenAssets::project() {
  if (project_ == nullptr) project_ = &projects_.around(path_);
  return *project_;
}

std::vector<std::shared_ptr<const Source>> OpenAssets::sources() const {
  std::vector<std::shared_ptr<const Source>> all;
  all.reserve(by_guid_.size());
  for (const auto& entry : by_guid_) all.push_back(entry.second.source());
  return all;
}

Reference reference_from(const std::string& guid, const YamlNode& field) {
  Reference reference = reference_in(field);
  if (reference.guid.empty()) reference.guid = guid;
  return reference;
}

}  // namespace animbus::unity
