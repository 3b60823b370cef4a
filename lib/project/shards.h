#pragma once

#include <cstdint>

#include "base/json.h"
#include "project/selection.h"
#include "run/sim/simulate.h"

// The form in which `sim --shard` passes its sums to `merge`: an object for each result, of which
// the first also holds the whole job, so that `merge` needs no file but the shards.

namespace animbus {

struct Shard {
  /// From 1.
  std::uint64_t index = 1;
  std::uint64_t count = 1;

  Batch part_of(Batch whole) const;
};

/// Reads `I/N`. Throws `Failure`.
Shard parse_shard(std::string_view text);

/// All that decides the results of a call of `sim`.
struct ShardJob {
  Selection selection;
  std::uint64_t seed = 0;
  std::uint64_t runs = 0;
  Inputs inputs;

  /// Throws `Failure`.
  static ShardJob from_json(const Json& json);
  Json to_json() const;

  /// Also takes in the files' bytes, and drops the files that hold no scene, which a shard has no
  /// business carrying.
  Studies select(Project& project);
  /// "another seed" or the like; empty if both have the same results, whatever their files' names.
  std::string difference_from(const ShardJob& other) const;
};

/// Which of a job's results one is.
struct PlaceInJob {
  /// From 0.
  std::size_t position = 0;
  std::size_t count = 0;
};

Json shard_object(const ShardJob& job, Shard shard, const Study& study, PlaceInJob place,
                  const Tally& tally);

/// Whether an object that `shard_object` made is about `study`, by their names.
bool is_object_of(const Json& object, const Study& study);

/// The tally in an object that `shard_object` made. Throws `Failure` if it is damaged.
Tally shard_tally(const Json& object, const Study& study);

}  // namespace animbus
