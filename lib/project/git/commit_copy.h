#pragma once

#include <map>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "project/git/commit.h"
#include "project/git/scratch_folder.h"

namespace animbus {

/// Some files as they were at a commit, in a temporary folder that stands for `/`. What no commit
/// could hold, being ignored or outside the work tree, is as it is today. No link leads out of the
/// folder. Paths are absolute and lack the `root`, and every call may throw `Failure`.
class CommitCopy {
 public:
  explicit CommitCopy(const GitCommit& commit);

  const GitCommit& commit() const { return commit_; }
  const std::string& root() const { return scratch_.path(); }

  /// Where the path led. The links on the way are copied. Empty if they go round in a circle.
  std::optional<std::string> resolve(const std::string& path);

  // These take resolved paths.
  /// Those that did not exist are passed over.
  void add_files(std::span<const std::string> paths);
  void add_folder(const std::string& path) const;
  /// In place of what the commit holds.
  void add_todays(const std::string& path);

  /// Those that `add_files` took as they are today.
  const std::vector<std::string>& todays() const { return todays_; }
  /// Those that are pointers of Git LFS, for want of their content.
  const std::vector<std::string>& pointers() const { return pointers_; }

 private:
  std::optional<std::string> follow(const std::string& link);
  std::optional<std::string> link_text(const std::string& path);
  void add_blob(const std::string& path, std::string_view bytes);
  void copy(const std::string& source, const std::string& path) const;

  const GitCommit& commit_;
  ScratchFolder scratch_;
  std::set<std::string> tried_;
  /// Where each leads; empty too while that is being found out.
  std::map<std::string, std::optional<std::string>> links_;
  std::map<std::string, std::string> link_texts_;
  int link_depth_ = 0;
  std::vector<std::string> todays_;
  std::vector<std::string> pointers_;
};

}  // namespace animbus
