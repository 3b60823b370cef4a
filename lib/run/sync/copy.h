#pragma once

#include <memory>

#include "run/sync/screens.h"

namespace animbus {

/// What a copy works with. All of it outlives the copy.
struct CopySetup {
  const Program& program;
  std::uint64_t seed;
  const Link& link;
  const PacketLayout& layout;
  Packets& packets;
  Screens& screens;
  SyncTally& tally;
};

/// Another player's copy of a bus.
class Copy {
 public:
  virtual ~Copy() = default;

  /// Follows one run, telling the screens what it shows. Throws `TooMuchWork`.
  virtual Fate follow(const RunPlan& plan) = 0;
};

/// A copy that runs the scene itself, on the variables and picks that it is sent.
std::unique_ptr<Copy> running_copy(const CopySetup& setup);

/// A copy that shows every machine's position in the last packet, and takes no road.
std::unique_ptr<Copy> puppet_copy(const CopySetup& setup);

Fate fate_of(const State& state);

}  // namespace animbus
