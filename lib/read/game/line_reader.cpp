#include "read/game/line_reader.h"

#include <cstring>

#include "base/file.h"

namespace animbus::unity {
namespace {

std::string& block_of_thread() {
  thread_local std::string block(std::size_t{1} << 17, '\0');
  return block;
}

}  // namespace

LineReader::LineReader(const std::string& path)
    : file_(path, std::ios::binary),
      block_(block_of_thread()),
      rest_(std::string_view(block_).substr(0, 0)) {
  count_as_input(path);
}

bool LineReader::refill() {
  const std::size_t kept = rest_.size();
  block_offset_ = offset_of(rest_);
  std::memmove(block_.data(), rest_.data(), kept);
  file_.read(block_.data() + kept, static_cast<std::streamsize>(block_.size() - kept));
  rest_ = {block_.data(), kept + static_cast<std::size_t>(file_.gcount())};
  return rest_.size() > kept;
}

void LineReader::skip_to_line_with(char wanted) {
  for (bool has_more = true; has_more; has_more = refill()) {
    const std::size_t found = rest_.find(wanted);
    rest_.remove_prefix(rest_.rfind('\n', found) + 1);
    if (found != std::string_view::npos) return;
  }
}

std::vector<LineOfFile> lines_at(const std::string& path, std::span<const std::uint64_t> offsets) {
  std::vector<LineOfFile> found;
  LineReader lines(path);
  std::uint32_t number = 0;
  for (std::uint64_t end = UINT64_MAX; found.size() < offsets.size();) {
    const std::optional<std::string_view> line = lines.next();
    if (!line) break;
    const std::uint64_t start = lines.offset_of(*line);
    // The pieces of a long line follow each other with nothing between.
    number += start != end ? 1 : 0;
    end = start + line->size();
    while (found.size() < offsets.size() && offsets[found.size()] < end) {
      const std::uint64_t offset = std::max(offsets[found.size()], start) - start;
      found.push_back({std::string(*line), number, static_cast<std::uint32_t>(offset)});
    }
  }
  // The file has been cut short meanwhile.
  found.resize(offsets.size(), {.number = number + 1});
  return found;
}

}  // namespace animbus::unity
