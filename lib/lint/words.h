#pragma once

#include <span>
#include <string>
#include <string_view>

#include "base/text.h"
#include "model/scene.h"

// How findings name the parts of a scene, in the words of the tool that it was made in.

namespace animbus {

inline bool is_junction(const Scene& scene, PhaseId phase) {
  return phase != kNone && scene.phases[phase].is_made_up;
}

/// "a", "a and b", "a, b and c"; past five, "a, b, c, d and 7 more".
std::string listed(std::span<const std::string> items, std::string_view conjunction = "and");

/// "stage `floor`", or "layer `Base Layer`".
std::string cell_words(const Scene& scene, CellId cell);
/// "phase `slow`", or "state `Idle`".
/// "the bus", or "layer `lamp`" if the cell is one.
std::string machine_words(const Scene& scene, CellId cell);
std::string phase_words(const Scene& scene, PhaseId phase);
/// "the road from `slow` to `mild`", or "the transition from Any State to `Hit`".
std::string road_words(const Scene& scene, RoadId road);
/// "`mild`": the name of where it leads.
std::string target_words(const Scene& scene, RoadId road);
/// " in layer `Base Layer`" for a controller, whose layers share a file; otherwise empty.
std::string layer_suffix(const Scene& scene, CellId cell = kNone);
/// "[player, any]".
std::string required_words(const Scene& scene, const std::vector<ActorSlot>& slots);
/// "[player, npc]".
std::string cast_words(const Scene& scene, const Cast& cast);

}  // namespace animbus
