#include "project/git/commit.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <filesystem>

#include "base/failure.h"
#include "base/filter.h"
#include "project/paths.h"

namespace animbus {
namespace {

/// Throws only if there is no `git` to ask.
Filtered try_git(const std::string& repository, const std::vector<std::string>& words,
                 std::string_view input = {}, const Sink& sink = {}) {
  constexpr std::chrono::minutes kGitPatience{10};
  // A partial clone would otherwise fetch what it lacks.
  std::vector<std::string> command = {"git", "-C", repository, "-c", "protocol.allow=never"};
  append(command, words);
  Filtered answer = run_filter(std::move(command), input, kGitPatience, sink);
  if (answer.status == Filtered::Status::not_found)
    throw Failure("--base needs the program `git`; install it, or put it on PATH");
  return answer;
}

bool has_worked(const Filtered& answer) { return answer.status == Filtered::Status::done; }

std::string ask_git(const std::string& repository, const std::vector<std::string>& words) {
  const Filtered answer = try_git(repository, words);
  if (has_worked(answer)) return std::string(trim(answer.output));
  throw Failure(fmt::format("`git {}` fails in {}: {}", words.front(), repository,
                            trim(split(answer.errors, '\n').front())));
}

std::vector<std::string_view> nul_ended(std::string_view text) {
  std::vector<std::string_view> records = split(text, '\0');
  records.pop_back();
  return records;
}

/// Git makes no tree with such a path, but will store one.
bool climbs(std::string_view path) {
  return std::ranges::any_of(split(path, '/'), [](std::string_view name) {
    return name.empty() || name == "." || name == "..";
  });
}

std::string with_slash(const std::string& folder) {
  return folder.ends_with('/') ? folder : folder + "/";
}

/// Takes apart what `git cat-file --batch` prints, piece by piece.
class BlobStream {
 public:
  BlobStream(std::span<const std::string> paths, const GitCommit::Reader& reader)
      : left_(paths), reader_(reader) {}

  void add(std::string_view piece) {
    buffer_ += piece;
    std::string_view rest = buffer_;
    while (take_blob(rest)) left_ = left_.subspan(1);
    buffer_.erase(0, buffer_.size() - rest.size());
  }

  /// The paths from the first that has not come.
  std::span<const std::string> left() const { return left_; }

 private:
  /// `ID blob SIZE`, a line end, the bytes and another line end.
  bool take_blob(std::string_view& rest) const {
    const std::size_t end = rest.find('\n');
    if (end == std::string_view::npos || left_.empty()) return false;
    const std::string_view last_word = split(rest.substr(0, end), ' ').back();
    std::size_t size = 0;
    const auto parsed =
        std::from_chars(last_word.data(), last_word.data() + last_word.size(), size);
    if (parsed.ec != std::errc() || rest.size() < end + size + 2) return false;
    reader_(left_.front(), rest.substr(end + 1, size));
    rest.remove_prefix(end + size + 2);
    return true;
  }

  std::span<const std::string> left_;
  const GitCommit::Reader& reader_;
  std::string buffer_;
};

}  // namespace

GitCommit::GitCommit(std::string top, std::string revision, const Sink& note)
    : repositories_{std::move(top)}, revision_(std::move(revision)) {
  const std::string& own = repositories_.front();
  const bool is_shallow = ask_git(own, {"rev-parse", "--is-shallow-repository"}) == "true";
  const Filtered found = try_git(
      own, {"rev-parse", "--verify", "--quiet", "--end-of-options", revision_ + "^{commit}"});
  id_ = trim(found.output);
  if (!has_worked(found) || id_.starts_with('^')) {
    throw Failure(fmt::format(
        "the repository in {} has no commit {}; {}", own, ticked(revision_),
        is_shallow ? "it is a shallow clone, so fetch the rest with `git fetch --unshallow`, or in "
                     "CI check out with a depth of 0"
                   : "--base takes one branch, tag or commit, such as HEAD or origin/main"));
  }
  list(own, id_, note);
}

void GitCommit::list(const std::string& repository, const std::string& commit, const Sink& note) {
  std::string listing;
  const Filtered answer = try_git(repository, {"ls-tree", "-r", "-z", "--full-tree", commit}, {},
                                  [&](std::string_view piece) { listing += piece; });
  if (!has_worked(answer)) {
    const std::string why = fmt::format("{} lacks the files of commit {}; fetch it there",
                                        repository, commit.substr(0, 12));
    if (repository == top()) throw Failure(why);
    return note(why + ", since it is left out");
  }
  const std::string prefix = with_slash(repository);
  for (const std::string_view record : nul_ended(listing)) {
    // `MODE TYPE ID`, a tab and the path.
    const std::size_t tab = record.find('\t');
    const std::string_view name = record.substr(tab + 1);
    if (climbs(name)) continue;
    const std::string id(split(record.substr(0, tab), ' ').back());
    std::string path = prefix + std::string(name);
    std::error_code ignored;
    if (!record.starts_with("160000")) {
      files_.emplace_hint(files_.end(), std::move(path),
                          File{id, &repository, record.starts_with("120000")});
    } else if (std::filesystem::exists(path + "/.git", ignored)) {
      list(repositories_.emplace_back(std::move(path)), id, note);
    }
  }
}

bool GitCommit::covers(std::string_view path) const {
  return path == top() || path.starts_with(with_slash(top()));
}

bool GitCommit::has_folder(const std::string& path) const {
  const std::string prefix = with_slash(path);
  const auto first = files_.lower_bound(prefix);
  return first != files_.end() && first->first.starts_with(prefix);
}

std::vector<std::string> GitCommit::files_under(const std::string& folder) const {
  const std::string prefix = with_slash(folder);
  std::vector<std::string> paths;
  for (auto at = files_.lower_bound(prefix); at != files_.end() && at->first.starts_with(prefix);
       ++at) {
    paths.push_back(at->first);
  }
  return paths;
}

std::string GitCommit::name_of(const std::string& path) const {
  return revision_ + ":" + path_from(top(), path);
}

void GitCommit::read(std::span<const std::string> paths, const Reader& reader) const {
  std::map<std::string, std::vector<std::string>> by_repository;
  for (const std::string& path : paths) by_repository[*files_.at(path).repository].push_back(path);
  for (const auto& [repository, own] : by_repository) {
    std::string blobs;
    for (const std::string& path : own) blobs += files_.at(path).blob + "\n";
    BlobStream stream(own, reader);
    try_git(repository, {"cat-file", "--batch"}, blobs,
            [&](std::string_view piece) { stream.add(piece); });
    if (stream.left().empty()) continue;
    throw Failure(fmt::format(
        "the repository lacks {}; if it is a partial clone, `git diff --stat {}` fetches that",
        name_of(stream.left().front()), shell_quoted(revision_)));
  }
}

std::string GitCommit::large_file(const std::string& path, std::string_view pointer) const {
  constexpr std::string_view kLabel = "\noid sha256:";
  constexpr std::size_t kDigits = 64;
  const std::size_t at = pointer.find(kLabel);
  if (at == std::string_view::npos) return "";
  const std::string_view id = pointer.substr(at + kLabel.size(), kDigits);
  if (id.size() < kDigits || id.find_first_not_of("0123456789abcdef") != std::string_view::npos)
    return "";
  const std::string& repository = *files_.at(path).repository;
  std::string& store = large_file_stores_[repository];
  if (store.empty()) {
    store = std::filesystem::path(repository) /
            ask_git(repository, {"rev-parse", "--git-common-dir"}) /
            ask_git(repository, {"config", "--default", "lfs", "lfs.storage"});
  }
  const std::string file =
      fmt::format("{}/objects/{}/{}/{}", store, id.substr(0, 2), id.substr(2, 2), id);
  std::error_code ignored;
  return std::filesystem::is_regular_file(file, ignored) ? file : "";
}

std::vector<std::string> GitCommit::ignored(std::span<const std::string> paths) const {
  if (paths.empty()) return {};
  std::string asked;
  for (const std::string& path : paths) asked += path + '\0';
  const Filtered answer = try_git(top(), {"check-ignore", "--no-index", "-z", "--stdin"}, asked);
  return transformed(nul_ended(answer.output),
                     [](std::string_view path) { return std::string(path); });
}

std::map<std::string, std::string> GitCommit::renames() const {
  // Against the index, since reading the work tree would run its filters.
  const Filtered answer = try_git(
      top(), {"diff-index", "--cached", "-M", "--diff-filter=R", "--name-status", "-z", id_, "--"});
  const std::vector<std::string_view> words = nul_ended(answer.output);
  const std::string prefix = with_slash(top());
  std::map<std::string, std::string> renamed;
  for (std::size_t i = 0; i + 2 < words.size(); i += 3)
    renamed[prefix + std::string(words[i + 2])] = prefix + std::string(words[i + 1]);
  return renamed;
}

}  // namespace animbus
