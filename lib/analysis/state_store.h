#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace animbus {

using StateId = std::uint32_t;

/// Numbers distinct packed states in the order in which they are first seen.
class StateStore {
 public:
  /// The id of `key`, and whether it is new.
  std::pair<StateId, bool> intern(std::string_view key);
  std::optional<StateId> find(std::string_view key) const;
  /// Valid until the next `intern`.
  std::string_view key(StateId id) const {
    return std::string_view(bytes_).substr(starts_[id], starts_[id + 1] - starts_[id]);
  }
  std::size_t size() const { return starts_.size() - 1; }
  std::size_t memory_bytes() const;

 private:
  struct Bucket {
    std::uint32_t hash = 0;
    /// 0 for an empty bucket.
    StateId id_plus_one = 0;
  };

  /// The bucket that holds the key, or the empty one that would.
  std::size_t bucket_of(std::string_view key, std::uint32_t hash) const;
  void grow();

  std::string bytes_;
  std::vector<std::size_t> starts_ = {0};
  std::vector<Bucket> buckets_ = std::vector<Bucket>(64);
};

}  // namespace animbus
