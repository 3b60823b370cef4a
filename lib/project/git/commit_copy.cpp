#include "project/git/commit_copy.h"

#include <fmt/core.h>

#include <cerrno>
#include <filesystem>
#include <fstream>

#include "base/failure.h"
#include "project/paths.h"
#include "read/yaml/errors.h"

namespace animbus {
namespace {

namespace fs = std::filesystem;

void check_copied(const std::string& path, std::error_code error) {
  if (!error) return;
  throw Failure(fmt::format("cannot copy {} to a temporary folder: {}; TMPDIR chooses its place",
                            path, error.message()));
}

}  // namespace

CommitCopy::CommitCopy(const GitCommit& commit) : commit_(commit) {
  // Unity's reader looks for it.
  add_folder(commit.top() + "/.git");
}

std::optional<std::string> CommitCopy::resolve(const std::string& path) {
  fs::path at = "/";
  for (const fs::path& name : fs::path(path).relative_path()) {
    if (name.empty() || name == ".") continue;
    if (name == "..") {
      if (commit_.has_folder(at) || !commit_.covers(at.string())) add_folder(at);
      at = at.parent_path();
    } else if (const std::optional<std::string> end = follow(at / name)) {
      at = *end;
    } else {
      return std::nullopt;
    }
  }
  return at;
}

/// What is no link leads to itself.
std::optional<std::string> CommitCopy::follow(const std::string& link) {
  constexpr int kLongestChain = 40;
  if (const auto known = links_.find(link); known != links_.end()) return known->second;
  const std::optional<std::string> text = link_text(link);
  std::optional<std::string>& end = links_[link];
  if (!text) return end = link;
  if (++link_depth_ <= kLongestChain) end = resolve(fs::path(link).parent_path() / *text);
  --link_depth_;
  add_folder(parent_folder(link));
  std::error_code error;
  fs::create_symlink(root() + end.value_or(link), root() + link, error);
  check_copied(link, error);
  return end;
}

std::optional<std::string> CommitCopy::link_text(const std::string& path) {
  if (!commit_.covers(path)) {
    std::error_code error;
    const fs::path text = fs::read_symlink(path, error);
    return error ? std::nullopt : std::optional(text.string());
  }
  const auto file = commit_.files().find(path);
  if (file == commit_.files().end() || !file->second.is_link) return std::nullopt;
  if (link_texts_.empty()) {
    std::vector<std::string> links;
    for (const auto& [name, entry] : commit_.files()) {
      if (entry.is_link) links.push_back(name);
    }
    commit_.read(links, [&](const std::string& name, std::string_view text) {
      link_texts_[name] = text.substr(0, text.find('\0'));
    });
  }
  return link_texts_.at(path);
}

void CommitCopy::add_files(std::span<const std::string> paths) {
  std::vector<std::string> committed;
  std::vector<std::string> uncommitted;
  std::vector<std::string> beyond;
  for (const std::string& path : paths) {
    if (!tried_.insert(path).second) continue;
    std::error_code ignored;
    if (commit_.files().contains(path)) {
      committed.push_back(path);
    } else if (fs::is_regular_file(path, ignored)) {
      (commit_.covers(path) ? uncommitted : beyond).push_back(path);
    }
  }
  commit_.read(committed,
               [&](const std::string& path, std::string_view bytes) { add_blob(path, bytes); });
  append(beyond, commit_.ignored(uncommitted));
  for (const std::string& path : beyond) copy(path, path);
  append(todays_, beyond);
}

void CommitCopy::add_folder(const std::string& path) const {
  std::error_code error;
  fs::create_directories(root() + path, error);
  check_copied(path, error);
}

void CommitCopy::add_todays(const std::string& path) {
  if (tried_.insert(path).second) copy(path, path);
}

void CommitCopy::add_blob(const std::string& path, std::string_view bytes) {
  if (reading::is_lfs_pointer(bytes)) {
    const std::string content = commit_.large_file(path, bytes);
    if (!content.empty()) return copy(content, path);
    pointers_.push_back(path);
  }
  add_folder(parent_folder(path));
  std::ofstream file(root() + path, std::ios::binary);
  file.write(bytes.data(), std::ssize(bytes));
  file.close();
  if (!file) check_copied(path, {errno, std::generic_category()});
}

void CommitCopy::copy(const std::string& source, const std::string& path) const {
  add_folder(parent_folder(path));
  std::error_code error;
  fs::copy_file(source, root() + path, error);
  check_copied(path, error);
}

}  // namespace animbus
