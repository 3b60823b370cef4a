#include "read/unity/build_phase.h"

#include "read/unity/build_drives.h"
#include "read/unity/build_length.h"

namespace animbus::unity {
namespace {

void set_speed(const State& state, Terms& terms, Phase& phase) {
  if (state.speed_parameter) {
    const ExprId multiplier = terms.apply(Op::abs, terms.parameter(*state.speed_parameter));
    const ExprId speed = terms.times(multiplier, state.speed);
    phase.live_speed = terms.apply(Op::min, speed, terms.number(kFastest));
  } else if (state.speed == 0) {
    phase.live_speed = terms.number(0);
  } else {
    phase.speed = state.speed;
  }
}

}  // namespace

Phase build_phase(const State& state, SceneDraft& draft) {
  const Motion& motion = *state.motion;
  Terms terms(draft.scene, state.span);
  Phase phase{.play = {.is_assumed = motion.guesses != 0, .span = state.span},
              .hooks = {.on_first_frame = build_drives(state.drives, draft.scene)},
              .shows_no_restart = state.shows_no_restart,
              .may_bear_restarts = state.has_behaviours || state.is_pulsed,
              .span = state.span};
  draft.budget.spend(state.drives.size() + (motion.varies ? motion.terms : 0));
  if (motion.varies) {
    phase.live_length = build_length(motion, terms);
  } else if (motion.clip.empty()) {
    phase.play.entries = {{.seconds = motion.playing_time()}};
  } else {
    phase.play.entries = {{.clip = draft.clip_of(motion, state.span)}};
  }
  set_speed(state, terms, phase);
  return phase;
}

}  // namespace animbus::unity
