#pragma once

#include <span>
#include <string>

#include "project/shards.h"

namespace animbus {

/// What the shards of one job add up to.
struct Merged {
  Studies studies;
  std::uint64_t seed = 0;
  /// With the index of its study.
  std::vector<std::pair<std::size_t, Tally>> sums;
};

/// Throws `Failure` unless the files hold all the shards of one job, whole and once each.
Merged merge_shards(Project& project, std::span<const std::string> paths);

}  // namespace animbus
