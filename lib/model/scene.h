#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "model/action.h"
#include "model/expr.h"
#include "model/measure.h"
#include "model/origin.h"
#include "model/promise.h"
#include "model/scenario.h"
#include "model/symbols.h"

// A scene as plain data, with every name resolved to an index. The `span` of a named thing is its
// name; a road's is its first line.

namespace animbus {

using PhaseId = std::int32_t;
using RoadId = std::int32_t;
/// The bus, or one more than an index into `Scene::layers`.
using MachineId = std::int32_t;
inline constexpr MachineId kBus = 0;

struct Clip {
  std::string name;
  Fixed length = kOne;
  /// Its numbers are `Op::constant`s.
  std::optional<Action> action;
  /// False for a name used in a scene that has no `clips` table.
  bool declared = true;
  bool used = false;
  Span span;
  ScopeId scope = kSceneScope;
};

/// A `play` or a `transition`.
struct Playback {
  struct Entry {
    /// `kNone` for plain `seconds`.
    ClipId clip = kNone;
    Fixed seconds = 0;
  };

  /// Never empty: an absent key is one entry of the default length.
  std::vector<Entry> entries;
  /// Written as a list, with an entry for each actor.
  bool per_actor = false;
  /// Its reader could not find the length.
  bool is_assumed = false;
  Span span;
};

/// Whose own roads may cut a fade, in the order in which they are tried.
enum class Interruption : std::uint8_t {
  none,
  source,
  target,
  source_then_target,
  target_then_source,
};

struct Road {
  /// What results call it: its `name`, else `FROM->TO`, with `#2` for a repeat.
  std::string key;
  std::string name;
  /// What another tool calls it, which need not be unique.
  std::string description;
  /// `kNone` for the scene's `from_any`.
  CellId from_cell = kNone;
  /// `kNone` unless it is a phase's own road.
  PhaseId from_phase = kNone;
  bool from_any = false;
  /// Exactly one of the two is set.
  CellId to_cell = kNone;
  PhaseId to_phase = kNone;

  Conditions when;
  ExprId chance = kNone;
  ExprId weight = kNone;
  std::int64_t priority = 0;
  Playback transition;
  /// The transition lasts at least this part of a loop of the phase that the bus leaves.
  Fixed transition_share = 0;
  /// These five are for a road to a phase. With a fade, it has no transition.
  ExprId offset = kNone;
  Fixed fade = 0;
  /// The fade lasts at least this part of a loop of its source.
  Fixed fade_share = 0;
  Interruption interrupted_by = Interruption::none;
  /// During its fade, no road is tried that would come after it.
  bool ordered = false;
  Effects effects;
  bool immediate = false;
  bool self = false;
  /// For a stage's `from_any` road that is not immediate: in a fade it is due by the source's
  /// clock.
  bool cuts_fades = false;
  /// Above 0, and never with `immediate`: the road is looked at only when the phase has played
  /// this many loops. Up to 1, that is a moment in every loop; above 1 it comes once.
  std::optional<Fixed> exit_time;

  Span span;
  Span chance_span;
  ScopeId scope = kSceneScope;

  bool fades() const { return fade > 0 || fade_share > 0; }
  bool can_be_cut_by_source() const {
    return interrupted_by != Interruption::none && interrupted_by != Interruption::target;
  }
};

struct Hooks {
  /// Ends with the `gate_entrance`, as an `each_actor`.
  Effects on_enter;
  Effects on_exit;
  Effects on_loop;
  Effects on_update;
  /// Of a phase: runs after `on_enter`, or once the `Scene::frame` of a fade into it is over.
  Effects on_first_frame;
};

inline constexpr std::array kHooks = {&Hooks::on_enter, &Hooks::on_exit, &Hooks::on_loop,
                                      &Hooks::on_update, &Hooks::on_first_frame};

struct Phase {
  std::string name;
  /// What results call it: `STAGE/PHASE`.
  std::string key;
  Symbol symbol = kEmptyText;
  CellId stage = kNone;
  ExprId weight = kNone;
  Playback play;
  /// Above 0. A loop lasts the length of `play` divided by this.
  Fixed speed = kOne;
  /// If set, these are worked out anew at each rest: a further speed, at which the clock stands
  /// unless it is above 0; and the seconds that stand for the length of `play`.
  ExprId live_speed = kNone;
  ExprId live_length = kNone;
  Hooks hooks;
  std::vector<RoadId> roads;
  /// Its reader added it as a junction, which a bus leaves at once. No finding blames it.
  bool is_made_up = false;
  /// Its reader knows that entering it again shows nothing.
  bool shows_no_restart = false;
  /// Code outside may well end a restart in time, or want it.
  bool may_bear_restarts = false;
  Span span;
  ScopeId scope = kSceneScope;

  bool is_live() const { return live_speed != kNone || live_length != kNone; }
};

enum class CellKind : std::uint8_t { ticket, stage, depot, layer };

constexpr std::string_view name_of(CellKind kind) {
  constexpr std::array<std::string_view, 4> kNames = {"ticket", "stage", "depot", "layer"};
  return kNames.at(static_cast<std::size_t>(kind));
}

/// The types that one actor may have; empty for `any`.
using ActorSlot = std::vector<Symbol>;

struct Cell {
  std::string name;
  /// What results call it: the name, in backticks if it needs them.
  std::string key;
  Symbol symbol = kEmptyText;
  CellKind kind = CellKind::stage;
  MachineId machine = kBus;
  Hooks hooks;
  std::vector<RoadId> roads;
  std::vector<RoadId> from_any;
  /// `requires`; empty if every cast fits.
  std::vector<ActorSlot> required;
  /// Consecutive ids.
  std::vector<PhaseId> phases;
  /// All phases unless `own_ignitions`.
  std::vector<PhaseId> ignitions;
  bool own_ignitions = false;
  Span span;
  ScopeId scope = kSceneScope;

  bool has_phases() const { return kind == CellKind::stage || kind == CellKind::layer; }
};

struct Allow {
  std::string rule;
  Span span;
};

/// A mapping with an `allow`. It covers all that is nested in it.
struct Scope {
  ScopeId parent = kNone;
  std::vector<Allow> allows;
};

/// What a reader had to take on trust, should lint find that something never happens.
struct Caveat {
  /// Of the road or the phase.
  Span subject;
  Note note;
  /// Otherwise it is about what comes first, and when.
  bool is_about_conditions = false;
};

/// A file that a scene includes.
struct Inclusion {
  enum class Kind : std::uint8_t { scene, library, controller };

  const Source* source = nullptr;
  Kind kind = Kind::scene;
};

class SceneRecipe;

struct Scene {
  std::string name;
  /// The path that it was read from, as the user gave it.
  std::string file;
  const Origin* origin = &kSceneFile;
  /// The start of its document.
  Span span;
  /// Keeps alive all that its spans point into.
  std::vector<std::shared_ptr<const Source>> sources;
  std::vector<Inclusion> includes;
  /// The names of the libraries' stages and depots that no chain of roads leads to.
  std::vector<std::string> left_out;
  /// Null unless it has params.
  std::shared_ptr<const SceneRecipe> recipe;

  /// Never empty.
  Cast cast;
  /// Written as `actors`, not a default.
  bool own_cast = false;
  Span cast_span;
  Fixed integrity_per_actor = 10 * kOne;
  bool endless = false;
  /// For so long from the start of a fade, no road is tried.
  Fixed frame = 0;
  /// For lint alone: in a fade, a road of the source that waits for a moment may be due at any
  /// stop.
  bool source_clock_is_unknown = false;

  Symbols symbols;
  std::vector<Expr> exprs;
  std::vector<Variable> variables = builtin_variables();
  std::vector<Variable> actor_variables;
  std::vector<Clip> clips;
  /// Tickets, then stages, then depots, then layers, each in file order.
  std::vector<Cell> cells;
  std::vector<CellId> layers;
  std::vector<Phase> phases;
  /// The scene's `from_any`, the tickets', then each stage's or layer's `roads`, `from_any` and
  /// phases'.
  std::vector<Road> roads;
  std::vector<RoadId> from_any;
  Conditions always;
  std::vector<Promise> promises;
  std::vector<Measure> measures;
  std::vector<VarId> remote;
  /// Never empty.
  std::vector<Scenario> scenarios;
  std::vector<Scope> scopes = {Scope{}};
  std::vector<Caveat> caveats;

  /// Whether the span lies in an included file of that kind.
  bool includes_as(Inclusion::Kind kind, const Span& part) const {
    return std::ranges::any_of(includes, [&](const Inclusion& one) {
      return one.source == part.source && one.kind == kind;
    });
  }

  MachineId machine_count() const { return static_cast<MachineId>(layers.size()) + 1; }
  MachineId machine_of(const Phase& phase) const { return cells[phase.stage].machine; }
  MachineId machine_of(const Road& road) const {
    return road.from_cell == kNone ? kBus : cells[road.from_cell].machine;
  }
};

/// The variables whose final values a result gives: `current_speed`, `integrity` and the scene's
/// own.
inline bool is_reported(const Scene& scene, VarId id) {
  if (id < kBuiltinCount) return id == kCurrentSpeed || id == kIntegrity;
  return !scene.variables[id].is_of_promise && !scene.variables[id].is_param;
}

/// By a scenario's `set`, or a flag.
inline bool can_be_set(const Scene& scene, VarId id) {
  return scene.variables[id].writable || scene.variables[id].is_param || id == kRcActive;
}

inline std::vector<CellId> cells_of_kind(const Scene& scene, CellKind kind) {
  std::vector<CellId> found;
  for (std::size_t id = 0; id < scene.cells.size(); ++id) {
    if (scene.cells[id].kind == kind) found.push_back(static_cast<CellId>(id));
  }
  return found;
}

}  // namespace animbus
