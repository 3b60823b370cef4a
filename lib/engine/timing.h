#pragma once

#include <algorithm>
#include <optional>

#include "engine/state.h"

// When roads are due, and which may cut a fade.

namespace animbus {

/// How far into a loop of `length` a road with that exit part is due. It is inside the loop
/// wherever the loop has an inside.
inline Fixed exit_moment(Fixed part, Fixed length) {
  if (length < 2) return length;
  return std::clamp<Fixed>(static_cast<Fixed>(multiply(part, length)), 1, length - 1);
}

/// The seconds of a loop of `length` that a share of it comes to.
inline Fixed share_of(Fixed share, Fixed length) {
  return static_cast<Fixed>(std::min<Int128>(multiply(share, length), Interval::kBeyond));
}

/// When a road that is not `immediate` is next due, at or after `played`. Both count all that its
/// phase has played, in loops of `length`, which is above 0. `kNever` if it has passed.
Fixed next_due(const Road& road, Fixed length, Fixed played);

/// Whether a fade from that phase has to know that it is.
inline bool is_kept_as_source(const Program& program, PhaseId phase) {
  return program.keeps_sources && (!program.phases[phase].roads.empty() ||
                                   program.cells[program.scene->phases[phase].stage].cuts_fades);
}
/// Whether the clock of that phase has to run on during a fade from it.
bool has_source_clock(const Program& program, PhaseId phase);
/// Of the roads that may go by that clock; at least 1.
Fixed last_source_exit_time(const Program& program, PhaseId phase);

/// Seconds on a machine's two clocks.
struct Seconds {
  /// That of its loop or transition.
  Fixed playing = 0;
  Fixed fading = 0;

  Fixed least() const { return std::min(playing, fading); }
};

/// Until each next brings a stop, or `kNever`. The machine is at rest.
Seconds time_to_stop(const Program& program, const MachineState& at);
/// Until the first of all machines does so.
Fixed time_to_any_stop(const Program& program, const State& state);
/// The seconds from `played` of a loop to its next exit time, or to its end.
Fixed time_to_exit_part(const Program& program, PhaseId phase, Fixed length, Fixed played);

/// Lets that much time pass for one machine of a program that is not plain. Returns whether the
/// first frame of its fade ends with that.
bool pass_time_for(const Program& program, State& state, MachineId machine, Seconds passed);

/// Roads that a machine looks at while it is fading in.
struct FadeList {
  enum class Whose : std::uint8_t {
    scene,   ///< Its `from_any`. Of this and the next, only those that `may_cut`.
    stage,   ///< Likewise.
    source,  ///< Due by the source's clock.
    target,
  };
  Whose whose = Whose::scene;
  /// In `Program::groups`.
  Range groups;
};

/// In order, for the fade of that road; some are empty. `source` may be `kNone`.
std::array<FadeList, 4> lists_in_fade(const Program& program, RoadId id, PhaseId source);

/// Whether a road of such a list is ever tried in the fade of `fading`.
inline bool may_cut(const Scene& scene, RoadId road, RoadId fading) {
  const Road& it = scene.roads[road];
  return it.from_any ? it.immediate || it.cuts_fades : road != fading;
}

/// Whether roads of such a list can be due by the source's clock, in a fade in that stage.
inline bool goes_by_source(const Program& program, FadeList::Whose whose, CellId stage) {
  return whose == FadeList::Whose::source ||
         (whose == FadeList::Whose::stage && program.cells[stage].cuts_fades);
}

enum class DueInFade : std::uint8_t { never, as_ever, by_source };

/// When a road of such a list is due. One that goes by the source's clock is left with no exit
/// time, which would go by the target's.
inline DueInFade due_in_fade(const Program& program, Candidate& candidate, FadeList::Whose whose,
                             Moment moment, RoadId fading) {
  const Road& road = program.scene->roads[candidate.road];
  if (!may_cut(*program.scene, candidate.road, fading)) return DueInFade::never;
  if (road.immediate) return DueInFade::as_ever;
  if (whose == FadeList::Whose::target) {
    return candidate.exit_part != 0 || moment == Moment::loop_end ? DueInFade::as_ever
                                                                  : DueInFade::never;
  }
  candidate.exit_part = 0;
  if (road.exit_time > kOne) candidate.when = program.tests[candidate.when].yes;
  return DueInFade::by_source;
}

}  // namespace animbus
