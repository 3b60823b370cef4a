#pragma once

#include "read/unity/scene_draft.h"

namespace animbus::unity {

/// Fills the stage or layer `cell`: Entry, Exit and nested state machines are resolved into roads.
/// Returns false if it had too many routes for all of them to be timed as in Unity.
bool build_layer(const Layer& layer, CellId cell, SceneDraft& draft);

}  // namespace animbus::unity
