#pragma once

#include <functional>
#include <list>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "base/text.h"

namespace animbus {

/// One commit of a repository, read through the `git` program. It writes nothing and fetches
/// nothing. Paths are absolute, and every call may throw `Failure`.
class GitCommit {
 public:
  struct File {
    std::string blob;
    /// The top of the work tree, or of a submodule's.
    const std::string* repository = nullptr;
    bool is_link = false;
  };
  using Files = std::map<std::string, File, std::less<>>;
  using Reader = std::function<void(const std::string& path, std::string_view bytes)>;

  /// `top` is that of the work tree.
  GitCommit(std::string top, std::string revision, const Sink& note);
  GitCommit(const GitCommit&) = delete;
  GitCommit& operator=(const GitCommit&) = delete;

  const std::string& top() const { return repositories_.front(); }
  const std::string& revision() const { return revision_; }
  const std::string& id() const { return id_; }
  /// With those of the submodules that are checked out.
  const Files& files() const { return files_; }

  /// Whether the path lies within the work tree.
  bool covers(std::string_view path) const;
  bool has_folder(const std::string& path) const;
  bool has(const std::string& path) const { return files_.contains(path) || has_folder(path); }
  /// At any depth.
  std::vector<std::string> files_under(const std::string& folder) const;
  /// `REV:path`.
  std::string name_of(const std::string& path) const;

  /// Passes on each of these `files`, holding one at a time.
  void read(std::span<const std::string> paths, const Reader& reader) const;
  /// Where Git LFS keeps the content of the file that has this pointer, or nothing.
  std::string large_file(const std::string& path, std::string_view pointer) const;
  /// Those of the paths that Git ignores today.
  std::vector<std::string> ignored(std::span<const std::string> paths) const;
  /// New path to old, for the files that Git knows to have been renamed since.
  std::map<std::string, std::string> renames() const;

 private:
  void list(const std::string& repository, const std::string& commit, const Sink& note);

  std::list<std::string> repositories_;
  std::string revision_;
  std::string id_;
  Files files_;
  /// By repository, once asked for.
  mutable std::map<std::string, std::string> large_file_stores_;
};

}  // namespace animbus
