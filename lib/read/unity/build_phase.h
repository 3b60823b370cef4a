#pragma once

#include "read/unity/scene_draft.h"

namespace animbus::unity {

/// What a state plays and drives, as a phase that has no name, stage or roads yet.
Phase build_phase(const State& state, SceneDraft& draft);

}  // namespace animbus::unity
