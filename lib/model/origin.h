#pragma once

#include <string_view>

namespace animbus {

/// What follows, for the findings about a scene, from the tool that it was made in. The defaults
/// are those of a scene file.
struct Origin {
  /// Its author drew only phases and the roads between them, of which each takes time. The reader
  /// made up the rest: the ticket, the cast, and the ranges of the variables.
  bool has_only_phases = false;
  /// Code outside may enter any phase by name, so no finding about the graph is certain harm.
  bool is_scripted = false;

  std::string_view stage = "stage";
  std::string_view phase = "phase";
  std::string_view road = "road";
  std::string_view any_phase = "any phase";
  /// What a made-up ticket stands for.
  std::string_view entry;

  // How to mend a road there.
  std::string_view to_correct = "correct the condition, or delete the road";
  std::string_view to_restart = "delete it, or add `self: true` to restart its target";
  std::string_view to_stop_restarts =
      "drop `self`, or let the road wait for a trigger, which it clears";
  std::string_view to_delay_a_rival = "give the other road a condition, or drop its `immediate`";
  std::string_view to_outrank_a_rival =
      "give this road the higher `priority`, or narrow the other's condition";
  std::string_view to_narrow_an_earlier_list =
      "narrow the other road's condition: its list is looked at first";
  /// `NAME` stands for the trigger's.
  std::string_view to_clear_a_trigger =
      "clear it where the bus starts to listen: `on_enter: NAME = false`";
};

inline constexpr Origin kSceneFile;

}  // namespace animbus
