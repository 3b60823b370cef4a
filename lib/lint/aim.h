#pragma once

#include "analysis/events.h"
#include "model/scene.h"

namespace animbus {

/// What a bus must always still be able to get to, or else it is stuck: the payment of its debt in
/// a scene with a promise, any road in an endless scene, and otherwise a way out.
struct Aim {
  Aim(const Scene& scene, MachineId focus) : scene_(scene) {
    if (scene.promises.empty()) {
      goal = scene.endless ? kRoadTaken | kWaysOut : kWaysOut;
      // A script may play any phase by name.
      if (scene.origin->is_scripted) goal = 0;
      // The way out is the bus's to find.
      if (focus != kBus && !scene.endless) goal = 0;
    } else if (scene.promises.front().kind == Promise::Kind::eventually) {
      // A run that raises the flag is a finding of its own, and so is one that ends owing.
      goal = kPayment | kFlagRaised | kEndsByTheScene;
      debt = scene.promises.front().active;
    }
  }

  /// Whether it asks anything of a bus in that phase, or with `kNone` of one in no loop.
  bool concerns(PhaseId phase) const {
    if ((goal & kRoadTaken) == 0) return true;
    if (phase == kNone || scene_.phases[phase].roads.empty()) return false;
    // A layer may well wait for good where it starts, as a bell does that nothing rings any more.
    const Cell& cell = scene_.cells[scene_.phases[phase].stage];
    if (cell.kind != CellKind::layer) return true;
    return cell.own_ignitions ? !contains(cell.ignitions, phase) : phase != cell.phases.front();
  }

  /// Any of these will do. With none, nothing is asked.
  Events goal = 0;
  /// If it is set, only a bus for which it is true is concerned.
  VarId debt = kNone;

 private:
  const Scene& scene_;
};

}  // namespace animbus
