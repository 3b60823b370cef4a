#pragma once

#include <memory>
#include <string_view>

#include "run/sync/sync.h"
#include "support/scenes.h"

namespace animbus::test {

inline constexpr Fixed kMillisecond = kOne / 1000;

inline Study first_study(std::string_view yaml) {
  const auto scene = std::make_shared<const Scene>(scene_from(yaml));
  return {.scene = scene, .scenario = {scene, scene->scenarios.data()}};
}

inline SyncResult synced(std::string_view yaml, const Link& link = {}, std::uint64_t runs = 40) {
  return sync_runs(first_study(yaml), link, {.end = runs});
}

}  // namespace animbus::test
