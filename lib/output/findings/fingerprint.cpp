#include "output/findings/fingerprint.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "base/digest.h"
#include "base/text.h"

namespace animbus {
namespace {

/// The start of `text`, without its comment and what a formatter may change.
std::string essence_of(std::string_view text) {
  constexpr std::size_t kLongest = 200;
  text = text.substr(0, kLongest);
  std::string essence(text.substr(0, std::min(text.find('\n'), text.find(" #"))));
  std::erase_if(essence, [](char c) { return c == ' ' || c == '\t' || c == '"' || c == '\''; });
  return essence;
}

/// Follows the keys that enclose each line, by indentation alone, since the file may be broken.
class KeyTrail {
 public:
  explicit KeyTrail(const Source& source) : rest_(source.text()), size_(rest_.size()) {}

  /// Offsets must not decrease from call to call.
  std::string keys_at(std::size_t offset) {
    while (!rest_.empty() && size_ - rest_.size() <= offset) {
      const std::string_view line = rest_.substr(0, rest_.find('\n'));
      rest_.remove_prefix(std::min(line.size() + 1, rest_.size()));
      read(line);
    }
    std::string keys = document_;
    for (const auto& level : open_) keys += "/" + essence_of(level.second);
    return keys;
  }

 private:
  void read(std::string_view line) {
    if (line.starts_with("---")) {
      // In a Unity file, this line holds the object's lasting id.
      document_ = essence_of(line.substr(3));
      open_.clear();
      return;
    }
    const std::size_t indent = line.find_first_not_of(" \t-");
    if (indent == std::string_view::npos || line[indent] == '#') return;
    while (!open_.empty() && open_.back().first >= indent) open_.pop_back();
    line.remove_prefix(indent);
    const std::size_t key_end = line.find_first_of(":{[");
    const bool has_key = key_end != std::string_view::npos && line[key_end] == ':';
    if (has_key) open_.emplace_back(indent, line.substr(0, key_end));
  }

  std::string_view rest_;
  std::size_t size_;
  std::string document_;
  std::vector<std::pair<std::size_t, std::string_view>> open_;
};

}  // namespace

void identify(std::span<Finding> findings) {
  std::vector<Finding*> in_order;
  for (Finding& finding : findings) in_order.push_back(&finding);
  std::ranges::stable_sort(in_order, [](const Finding* a, const Finding* b) {
    return a->diagnostic.span.begin < b->diagnostic.span.begin;
  });

  std::map<const Source*, KeyTrail> trails;
  std::map<std::string, unsigned> repeats;
  for (Finding* finding : in_order) {
    const Span& span = finding->diagnostic.span;
    std::string keys;
    if (span.source != nullptr) {
      keys = trails.try_emplace(span.source, *span.source).first->second.keys_at(span.begin);
    }
    const std::string digest =
        stable_digest({finding->scene, finding->diagnostic.rule, keys, essence_of(span.text())});
    finding->identity = fmt::format("{}:{}", digest, ++repeats[digest]);
  }
}

std::string fingerprint(std::string_view path, const Finding& finding) {
  return stable_digest({finding.identity, composed(path)});
}

}  // namespace animbus
