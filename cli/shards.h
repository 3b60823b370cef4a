#pragma once

#include <cstdint>
#include <optional>

#include "base/json.h"
#include "run/sim/simulate.h"
#include "studies.h"

// The form in which `sim --shard` passes its sums to `merge`: an object for each result, of which
// the first also holds the whole job, so that `merge` needs no file but the shards.

namespace animbus::cli {

struct Shard {
  /// From 1.
  std::uint64_t index = 1;
  std::uint64_t count = 1;

  Batch part_of(Batch whole) const;
};

/// `--shard`. Throws `Failure`.
std::optional<Shard> shard_of(const Arguments& arguments);

/// All that decides the results of a call of `sim`.
struct ShardJob {
  /// Only the flags that bear on the results.
  Arguments arguments;
  std::uint64_t seed = 0;
  std::uint64_t runs = 0;
  /// With their bytes.
  Inputs inputs;
  std::shared_ptr<const Source> scenarios;

  /// Reads the files. Throws `Failure`.
  static ShardJob from_arguments(const Arguments& arguments, std::uint64_t seed,
                                 std::uint64_t runs);
  /// Throws `Failure`.
  static ShardJob from_json(const Json& json);
  Json to_json() const;

  /// Also drops the files that hold no scene, which a shard has no business carrying.
  Studies select();
  /// "another seed" or the like; empty if both have the same results, whatever their files' names.
  std::string difference_from(const ShardJob& other) const;
};

/// Covers what a study's runs depend on besides the job: a controller's clips are files of their
/// own.
std::string study_digest(const Study& study);

/// Which of a job's results one is.
struct Place {
  /// From 0.
  std::size_t position = 0;
  std::size_t count = 0;
};

Json shard_object(const ShardJob& job, Shard shard, const Study& study, Place place,
                  const Tally& tally);

/// Whether an object that `shard_object` made is about `study`, by their names.
bool is_object_of(const Json& object, const Study& study);

/// The tally in an object that `shard_object` made. Throws `Failure` if it is damaged.
Tally shard_tally(const Json& object, const Study& study);

}  // namespace animbus::cli
