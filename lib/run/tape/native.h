#pragma once

#include <memory>

#include "run/tape/player.h"

namespace animbus::tape {

/// A tape as the processor's own code. It does what `play` does.
struct NativeCode {
  void (*play)(Fixed* memory) = nullptr;
  std::shared_ptr<void> owner;
};

/// Whether this build can make any.
bool has_native_code();

/// The profile says what to make fast. `play` is null if the build or the system allows none.
NativeCode native_code(const Tape& tape, const Profile& profile);

}  // namespace animbus::tape
