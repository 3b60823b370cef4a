#include "analysis/state_store.h"

#include <functional>

namespace animbus {
namespace {

std::uint32_t hash_of_key(std::string_view key) {
  return static_cast<std::uint32_t>(std::hash<std::string_view>{}(key));
}

}  // namespace

std::size_t StateStore::bucket_of(std::string_view key, std::uint32_t hash) const {
  const std::size_t mask = buckets_.size() - 1;
  std::size_t at = hash & mask;
  for (; buckets_[at].id_plus_one != 0; at = (at + 1) & mask) {
    if (buckets_[at].hash == hash && this->key(buckets_[at].id_plus_one - 1) == key) break;
  }
  return at;
}

std::optional<StateId> StateStore::find(std::string_view key) const {
  const StateId id_plus_one = buckets_[bucket_of(key, hash_of_key(key))].id_plus_one;
  return id_plus_one != 0 ? std::optional(id_plus_one - 1) : std::nullopt;
}

std::pair<StateId, bool> StateStore::intern(std::string_view key) {
  const std::uint32_t hash = hash_of_key(key);
  const std::size_t at = bucket_of(key, hash);
  if (buckets_[at].id_plus_one != 0) return {buckets_[at].id_plus_one - 1, false};
  const auto id = static_cast<StateId>(size());
  bytes_ += key;
  starts_.push_back(bytes_.size());
  buckets_[at] = {hash, id + 1};
  if (2 * size() > buckets_.size()) grow();
  return {id, true};
}

void StateStore::grow() {
  std::vector<Bucket> larger(2 * buckets_.size());
  const std::size_t mask = larger.size() - 1;
  for (const Bucket& bucket : buckets_) {
    if (bucket.id_plus_one == 0) continue;
    std::size_t at = bucket.hash & mask;
    while (larger[at].id_plus_one != 0) at = (at + 1) & mask;
    larger[at] = bucket;
  }
  buckets_ = std::move(larger);
}

std::size_t StateStore::memory_bytes() const {
  return bytes_.capacity() + starts_.capacity() * sizeof(std::size_t) +
         buckets_.size() * sizeof(Bucket);
}

}  // namespace animbus
