#pragma once

#include <optional>
#include <string>
#include <vector>

#include "read/scene/fields.h"

// The readers of a scene's parts. Each is defined in the file that its comment names.

namespace animbus::reading {

// document.cpp
/// Whether a file's document is a mapping in this format. Reports its typos.
bool is_readable(Reader& reader, const YamlNode& root);

// typos.cpp
/// Reports and spoils what YAML has read otherwise than it was meant: tags, values split at a
/// comma, a word processor's characters. False if the tree's very structure cannot be trusted.
bool report_typos(Reader& reader, const YamlNode& root);

// misreadings.cpp
/// For a name that is a clip only since the scene declares none: warns if it was meant as a length.
void warn_of_false_clip(Reader& reader, const std::string& name, Span span);
/// Warns of a constant outside 0 to 1.
ExprId read_chance(Reader& reader, const YamlNode& node, Liberties liberties = {});

// params.cpp
/// Before all else, since any number may be computed from them.
void read_params(Reader& reader, const YamlNode& table);
/// Gives the params other values, for what is read meanwhile.
class WithParams {
 public:
  WithParams(Scene& scene, const ParamValues& values);
  WithParams(const WithParams&) = delete;
  WithParams& operator=(const WithParams&) = delete;
  ~WithParams();

 private:
  Scene& scene_;
  ParamValues outer_;
};

// variables.cpp
/// For a name that a built-in variable or another declaration has.
void report_taken_name(Reader& reader, const Named& entry, std::string help_if_built_in);
void read_variables(Reader& reader, const Fields& scene);

// clips.cpp
void read_clips(Reader& reader, const YamlNode& table);
ClipId use_clip(Reader& reader, const std::string& name, Span span);
Playback read_playback(Reader& reader, const YamlNode& node, Fixed default_seconds);

// effects.cpp
Conditions read_conditions(Reader& reader, const YamlNode& node, bool actor_at_hand = false);
/// Unlike other keys, a `when` must not be empty.
Conditions read_when(Reader& reader, const Fields& fields, bool actor_at_hand = false);
Effects read_effects(Reader& reader, const YamlNode& node, bool actor_at_hand = false);

// actions.cpp
enum class ActionHome : std::uint8_t { timeline, clip };
Action read_action(Reader& reader, const YamlNode& node, ActionHome home);

// cells.cpp
/// The cells, phases and roads, and the cast that the first `requires` implies.
void read_cells(Reader& reader, const Fields& scene);
/// Throws `Failure` if a list of actors is too long.
void check_cast_size(std::size_t size, Span span);
Cast read_cast(Reader& reader, const YamlNode& node);

// roads.cpp
/// Where a list of roads starts.
struct RoadOrigin {
  CellId cell = kNone;
  PhaseId phase = kNone;
  bool from_any = false;
  /// The phases of `cell`, if it is a stage.
  const NameTable* phases = nullptr;
};
/// How a road enters its phase: `offset`, and the keys of a fade.
void read_entrance(Reader& reader, const Fields& fields, Road& road);
void read_roads(Reader& reader, const YamlNode& node, const RoadOrigin& origin);

// promises.cpp
/// After every variable is declared, since it adds its own.
void read_promises(Reader& reader, const YamlNode& table);

// measures.cpp
void read_measure(Reader& reader, const Named& entry);
void read_measures(Reader& reader, const YamlNode& table);

// scenarios.cpp
/// Never empty.
std::vector<Scenario> read_scenarios(Reader& reader, const YamlNode& table);
std::optional<Setting> read_setting(Reader& reader, const YamlNode& name, const YamlNode& value);

}  // namespace animbus::reading
