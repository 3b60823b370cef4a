#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <string>

#include "read/included_file.h"

namespace animbus {

/// What the scenes of one file include, by each path that was asked for.
using IncludeLog = std::map<std::string, std::shared_ptr<const IncludedFile>>;

/// The text of a file that is open in an editor, which counts instead of what is saved; else null.
using UnsavedText = std::function<const std::string*(const std::string& path)>;

/// Reads each included file once, however many scenes share it. Safe from any thread.
class IncludeCache {
 public:
  explicit IncludeCache(UnsavedText unsaved) : unsaved_(std::move(unsaved)) {}

  /// For the scenes of the file `name`, from one thread. What it finds is added to `log`.
  FindIncluded finder_for(const std::string& name, IncludeLog& log);

 private:
  std::shared_ptr<const IncludedFile> read(const std::string& name);

  UnsavedText unsaved_;
  std::mutex mutex_;
  std::map<std::string, std::shared_ptr<const IncludedFile>> by_name_;
};

/// Finds only what `log` has, with no look at the disk.
FindIncluded finder_in(const IncludeLog& log);

/// With all links resolved, so that two ways to one file are equal.
std::string real_path(const std::string& path);

}  // namespace animbus
