#pragma once

#include <span>
#include <string>
#include <utility>

#include "project/git/commit.h"
#include "project/selection.h"
#include "run/diff/snapshot.h"

namespace animbus {

/// The scenes at some paths, as they were at a Git commit. Every call may throw `Failure`.
class PastProject {
 public:
  /// The paths are as the user gave them, and need not exist today.
  PastProject(const std::string& revision, std::span<const std::string> paths, Messages messages);

  /// The studies then, and today. One side may have none. Messages name old files as `REV:path`,
  /// but the old studies name copies, which are gone.
  std::pair<Studies, Studies> select_with(Project& today, const Selection& selection);

  /// With each name of a copy as `REV:path`.
  std::string for_people(std::string_view text) const;
  /// Says which commit and file the result of an old study is from.
  void name_origin(Snapshot& result) const;

 private:
  Studies select(const ProjectOptions& options, const Selection& selection, const Inputs& todays);
  /// A path that holds only libraries stands for the scenes that include them.
  void add_includers(const ProjectOptions& options);
  Messages renaming_messages() const;
  std::vector<std::string> old_paths(const Inputs& todays) const;

  Messages messages_;
  /// Those that exist today, as they were given; and all, absolute.
  std::vector<std::string> present_;
  std::vector<std::string> paths_;
  GitCommit commit_;
  /// Of today's files, by their absolute paths.
  std::map<std::string, std::string> names_;
  /// Of the copies.
  std::string root_;
};

}  // namespace animbus
