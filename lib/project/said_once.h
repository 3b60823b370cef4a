#pragma once

#include <set>
#include <span>
#include <string>
#include <vector>

#include "project/project.h"

namespace animbus {

/// For reading two versions of the same files: of the notes and warnings about the second, it drops
/// those that were given about the first.
class SaidOnce {
 public:
  /// The versions lie at `paths`, and the names of their files may begin with `prefix`.
  SaidOnce(Messages listener, std::span<const std::string> paths, std::string prefix);

  /// These must not outlive it.
  Messages first();
  Messages second();

 private:
  Messages passing(const std::function<bool(std::string)>& is_news) const;
  /// The text without what tells the versions apart: folders, lines and the names of the two files.
  std::string gist_of(std::string_view text) const;

  Messages listener_;
  std::vector<std::string> own_names_;
  std::string prefix_;
  std::set<std::string> said_;
};

}  // namespace animbus
