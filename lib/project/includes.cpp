#include "project/includes.h"

#include <fmt/core.h>

#include <filesystem>

#include "base/failure.h"
#include "base/file.h"
#include "base/text.h"
#include "project/project.h"

namespace animbus {
namespace {

/// Without `..`, unless a link makes that another file.
std::string tidy_name(const std::string& path) {
  const std::string tidy = std::filesystem::path(path).lexically_normal().string();
  return real_path(tidy) == real_path(path) ? tidy : path;
}

/// The neighbour that a missing file is most likely a misspelling of.
std::string guess_at_file(const std::filesystem::path& missing) {
  std::error_code error;
  std::vector<std::string> names;
  const std::filesystem::path folder = missing.has_parent_path() ? missing.parent_path() : ".";
  for (std::filesystem::directory_iterator entry(folder, error), end; !error && entry != end;
       entry.increment(error)) {
    names.push_back(entry->path().filename().string());
  }
  sort_unique(names);
  const std::string name = missing.filename().string();
  return contains(names, name + ".yaml") ? fmt::format("did you mean `{}.yaml`?", name)
                                         : guess_or(name, names, "");
}

void refuse_unless_includable(const std::string& path) {
  std::error_code error;
  const std::filesystem::file_status status = std::filesystem::status(path, error);
  const std::string name = std::filesystem::path(path).lexically_normal().string();
  if (status.type() == std::filesystem::file_type::not_found) {
    const std::string guess = guess_at_file(path);
    throw Failure(fmt::format("there is no file {}{}{}", name, guess.empty() ? "" : "; ", guess));
  }
  if (error) throw Failure(fmt::format("{}: {}", name, error.message()));
  if (!std::filesystem::is_regular_file(status)) throw Failure(name + " is not a regular file");
  if (!may_hold_scenes(path)) throw Failure("no scene is kept in a file of that kind");
}

}  // namespace

std::string real_path(const std::string& path) {
  std::error_code error;
  const std::filesystem::path real = std::filesystem::canonical(path, error);
  return error ? path : real.string();
}

std::shared_ptr<const IncludedFile> IncludeCache::read(const std::string& name) {
  const std::scoped_lock lock(mutex_);
  std::shared_ptr<const IncludedFile>& file = by_name_[name];
  if (file) return file;
  const std::string* text = unsaved_(name);
  return file =
             std::make_shared<const IncludedFile>(name, text != nullptr ? *text : read_file(name));
}

FindIncluded IncludeCache::finder_for(const std::string& name, IncludeLog& log) {
  // By real path: the name under which a file was first reached.
  std::map<std::string, std::string> names;
  return [this, name, &log, names](const std::string& path) mutable {
    refuse_unless_includable(path);
    if (names.empty()) names[real_path(name)] = name;
    return log[path] = read(names.try_emplace(real_path(path), tidy_name(path)).first->second);
  };
}

FindIncluded finder_in(const IncludeLog& log) {
  return [&log](const std::string& path) {
    const auto found = log.find(path);
    if (found == log.end()) throw Failure("it could not be read when the shards were made");
    return found->second;
  };
}

}  // namespace animbus
