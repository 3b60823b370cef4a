#include "base/file.h"

#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdio>
#include <map>
#include <memory>
#include <mutex>
#include <system_error>

#include "base/failure.h"

namespace animbus {
namespace {

using FileId = std::pair<dev_t, ino_t>;

std::mutex inputs_mutex;
std::map<FileId, std::string> input_names;

std::string name_of_file(const std::string& path) { return path == "-" ? "standard input" : path; }

/// Empty for a pipe or a device, which holds nothing that could be lost.
std::optional<FileId> regular_file_id(const std::string& path) {
  struct stat status {};
  const int error = path == "-" ? fstat(STDIN_FILENO, &status) : stat(path.c_str(), &status);
  if (error != 0 || !S_ISREG(status.st_mode)) return std::nullopt;
  return FileId(status.st_dev, status.st_ino);
}

}  // namespace

void count_as_input(const std::string& path) {
  const std::optional<FileId> id = regular_file_id(path);
  const std::scoped_lock lock(inputs_mutex);
  if (id) input_names.try_emplace(*id, name_of_file(path));
}

std::optional<std::string> name_as_input(const std::string& path) {
  const std::optional<FileId> id = regular_file_id(path);
  const std::scoped_lock lock(inputs_mutex);
  const auto found = id ? input_names.find(*id) : input_names.end();
  return found != input_names.end() ? std::optional(found->second) : std::nullopt;
}

std::string read_file(const std::string& path, std::size_t limit) {
  count_as_input(path);
  return peek_file(path, limit);
}

std::string peek_file(const std::string& path, std::size_t limit) {
  const bool is_stdin = path == "-";
  const std::string name = name_of_file(path);
  const auto unreadable = [&] {
    return Failure(fmt::format("cannot read {}: {}", name, std::generic_category().message(errno)));
  };
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> opened(
      is_stdin ? nullptr : std::fopen(path.c_str(), "rb"), std::fclose);
  std::FILE* file = is_stdin ? stdin : opened.get();
  if (file == nullptr) throw unreadable();

  std::string bytes;
  std::array<char, 1 << 16> block;
  while (const std::size_t size = std::fread(block.data(), 1, block.size(), file)) {
    bytes.append(block.data(), size);
    if (bytes.size() > limit) {
      throw Failure(fmt::format(
          "{} is larger than the limit of {} MiB; split it into several files", name, limit >> 20));
    }
  }
  if (std::ferror(file) != 0) throw unreadable();
  return bytes;
}

}  // namespace animbus
