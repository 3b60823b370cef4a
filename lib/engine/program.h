#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "engine/code.h"
#include "engine/flow.h"
#include "engine/timeline.h"
#include "model/scene.h"

namespace animbus {

/// Where a run is stopped. An analysis that has no use for a guard sets it to `kNever`.
struct Limits {
  static constexpr Fixed kDefaultLoops = 10'000 * kOne;
  static constexpr std::int64_t kDefaultWork = 200'000'000;

  /// In millionths, like `total_loops`.
  Fixed max_loops = kNever;
  Fixed max_time = kNever;
  /// Roads taken since a loop last finished.
  std::int64_t max_roads = 10'000;
  /// Roads and loops begun with no time passed.
  std::int64_t max_instant_moves = 1'000;
  /// Timeline steps with no time passed.
  std::int64_t max_instant_steps = 10'000;
  /// See `State::work`.
  std::int64_t max_work = kDefaultWork;
};

/// A road, as much of it as choosing reads.
struct Candidate {
  RoadId road = kNone;
  TestId when = kHolds;
  /// Set if it is a `from_any` road without `self`: it is closed while the bus is there.
  CellId closed_in_cell = kNone;
  PhaseId closed_in_phase = kNone;
  /// Its target, if that has `requires`.
  CellId must_fit = kNone;
  /// Between 0 and 1 if it is due only at that part of a loop; otherwise 0.
  Fixed exit_part = 0;
  Operand weight;
  Operand chance;

  bool is_closed_in(CellId cell, PhaseId phase) const {
    return closed_in_cell == cell || (closed_in_phase == phase && phase != kNone);
  }
  /// Whether more than its `when`, weight and chance can close it.
  bool is_restricted() const {
    return exit_part != 0 || (closed_in_cell & closed_in_phase & must_fit) != kNone;
  }
};

/// The candidates of one priority, in file order.
using Group = Range;

/// When the roads of one list are due within a loop.
struct Timetable {
  /// In `Program::exit_parts`.
  Range exit_parts;
  /// In `Program::due_roads`, if it has so many exit parts that a stop must not go through them.
  Range due_roads;
};

/// A candidate within a loop. These stand in order of `exit_part`, which puts those that
/// are always due first.
struct DueRoad {
  Fixed exit_part = 0;
  std::int32_t candidate = 0;
  std::int32_t group = 0;
};

/// A `Playback`'s length: `seconds`, unless it depends on how many actors are aboard.
struct Length {
  Fixed seconds = 0;
  /// In `Program::lengths`: for one actor, for two, and so on; the last serves for more.
  Range by_actors;
};

struct RoadCode {
  CellId to_cell = kNone;
  PhaseId to_phase = kNone;
  /// In `Program::triggers`: those that its `when` names.
  Range triggers;
  Length transition;
  Fixed transition_share = 0;
  Operand offset;
  /// What happens before its transition, and after.
  FlowId departure = 0;
  FlowId arrival = 0;
};

struct PhaseCode {
  Symbol symbol = kEmptyText;
  /// Whether a road that it looks at has an exit part.
  bool has_exit_parts = false;
  /// What a step in it adds to `State::work`.
  std::int64_t work = 1;
  Length play;
  /// In `Program::groups`: its own roads, for a fade to or from it.
  Range roads;
  Block on_first_frame;
  FlowId entry = 0;
  FlowId at_stop = 0;
  FlowId at_loop_end = 0;
};

struct CellCode {
  CellKind kind = CellKind::stage;
  Symbol symbol = kEmptyText;
  /// Whether `Program::ignition_sums` serves, so that no weight need be evaluated.
  bool fixed_ignitions = false;
  Range ignitions;
  /// In `Program::groups`, for a fade.
  Range from_any;
  /// Some of those have `cuts_fades`.
  bool cuts_fades = false;
  FlowId entry = 0;
};

struct Ignition {
  PhaseId phase = kNone;
  Operand weight;
};

/// A scene under one scenario, flat and with no names. Cells, phases, roads, variables and
/// expressions keep their ids. It points into the scene and the scenario, which must outlive it.
struct Program {
  const Scene* scene = nullptr;
  const Scenario* scenario = nullptr;
  /// Set if those two were made for it alone.
  std::shared_ptr<const Scene> own_scene;
  Limits limits;
  /// It has one machine, whose loops all last their `play`, nothing asks how far one has come, and
  /// the bus never looks twice in a row at one moment: no layer, fade or offset, no live speed or
  /// length, no `phase_time` or `progress`, and no `wait_until`.
  bool is_plain = true;
  bool keeps_phase_time = false;
  bool keeps_progress = false;
  /// Whether the roads of a fade's source can cut any fade, and whether its length can matter.
  bool keeps_sources = false;
  bool keeps_source_lengths = false;

  std::vector<CellCode> cells;
  std::vector<PhaseCode> phases;
  std::vector<RoadCode> roads;
  std::vector<FlowOp> flow;
  std::vector<Leaving> leavings;
  /// By `Occasion`: the `run` ops in `flow` that test the promises.
  std::array<Range, kOccasions.size()> watches;
  /// The variables that grow as time passes.
  std::vector<VarId> clocks;
  /// Those that it was compiled with. Their nodes come after the scene's, and are no `Expr` of it.
  std::vector<ExprId> measures;
  /// What ops were compiled from.
  std::vector<const Effects*> effect_lists;
  std::vector<const Conditions*> requirements;
  /// In `groups`: the scene's, for a fade.
  Range from_any;
  /// The tickets that a run may start at.
  Range tickets;
  Block each_loop;
  Timeline timeline;
  /// By `VarId`, and by actor variable.
  std::vector<Interval> ranges;
  std::vector<Interval> actor_ranges;

  std::vector<Node> nodes;
  std::vector<Test> tests;
  std::vector<Instruction> instructions;
  std::vector<Candidate> candidates;
  /// Those of one `choose` stand with the highest priority first.
  std::vector<Group> groups;
  std::vector<Timetable> timetables;
  std::vector<Ignition> ignitions;
  /// Beside `ignitions`: the running sum of the stage's weights.
  std::vector<Fixed> ignition_sums;
  std::vector<VarId> triggers;
  std::vector<Fixed> lengths;
  /// Rising, within each list.
  std::vector<Fixed> exit_parts;
  std::vector<DueRoad> due_roads;
  /// The most candidates that one pick can have.
  std::int32_t widest_pick = 1;

  /// The variable that a node names, with the actors' numbered after the bus's; or `kNone`.
  VarId variable_in(ExprId expr) const {
    const Node& node = nodes[expr];
    if (node.op == Op::actor_var) return static_cast<VarId>(ranges.size() + node.value);
    return node.op == Op::variable ? static_cast<VarId>(node.value) : kNone;
  }
  /// The ops from `first` to the one at which its turn would rest if it took no road.
  std::span<const FlowOp> ops_from(FlowId first) const {
    std::size_t count = 1;
    while (!flow[first + count - 1].is_last()) ++count;
    return {&flow[first], count};
  }
  [[gnu::always_inline]] std::span<const FlowOp> ops_on_leaving(const FlowOp& choose,
                                                                bool to_cell) const {
    const Range ops = leavings[choose.detail][to_cell ? 1 : 0];
    return std::span(flow).subspan(ops.begin, ops.size());
  }
  /// Every promise is tested at a rest.
  bool is_watched() const { return !watches[index_of(Occasion::rest)].empty(); }
  std::span<const FlowOp> ops_watching(Occasion occasion) const {
    const Range ops = watches[index_of(occasion)];
    return std::span(flow).subspan(ops.begin, ops.size());
  }
  /// The instructions of all watches, which stand together.
  Block watching_instructions() const {
    if (!is_watched()) return {};
    return {flow[watches.front().begin].range.begin, flow[watches.back().end - 1].range.end};
  }
  /// Those of some groups, in order of priority.
  std::span<const Candidate> candidates_in(Range list) const {
    if (list.empty()) return {};
    return {&candidates[groups[list.begin].begin], candidates.data() + groups[list.end - 1].end};
  }
  std::span<const Candidate> candidates_of(const FlowOp& choose) const {
    return candidates_in(choose.range);
  }

  Fixed length(const Length& of, std::int32_t actors) const {
    if (of.by_actors.empty()) [[likely]]
      return of.seconds;
    return lengths[of.by_actors.begin + std::min(actors, of.by_actors.size()) - 1];
  }
};

/// The id that the next one added will have.
template <class T>
std::int32_t end_of(const std::vector<T>& pool) {
  return static_cast<std::int32_t>(pool.size());
}

/// Sorts what has been added since `begin`, and drops its repeats.
template <class T>
Range distinct_since(std::vector<T>& pool, std::int32_t begin) {
  std::sort(pool.begin() + begin, pool.end());
  pool.erase(std::unique(pool.begin() + begin, pool.end()), pool.end());
  return {begin, end_of(pool)};
}

Program compile(const Scene& scene, const Scenario& scenario,
                std::span<const Measure> measures = {});

}  // namespace animbus
