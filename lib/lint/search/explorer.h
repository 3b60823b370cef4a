#pragma once

#include <functional>
#include <memory>
#include <span>

#include "analysis/liveness.h"
#include "analysis/packing.h"
#include "analysis/ranges/box_stepper.h"
#include "analysis/state_store.h"
#include "lint/search/open_world.h"

namespace animbus {

/// What the world refrains from, for a rule that asks what happens if an input is left alone.
struct Hold {
  /// After this trip it writes nothing more.
  bool freezes = false;
  /// It keeps this trigger set.
  VarId raised = kNone;
};

/// How to make one trip again.
struct Leg {
  Answers answers;
  Hold hold;
};

/// One way from a state to the next at which time is about to pass. Where none passes for several
/// steps, it ends at the last of them.
struct Trip {
  /// `kNone` if the run has ended, or has raised the flag of the scene's promise.
  Vertex to = kNone;
  const State& state;
  const Happenings& happened;
  const Answers& answers;
};

/// How many of a state's trips to go through.
struct Effort {
  /// See `OpenWorld::skimming`.
  bool skims = false;
  /// See `Choices::next`.
  std::size_t most_others = 4096;
  /// If set, only the one trip that it leads to.
  const Habit* habit = nullptr;
};

/// Whether the trips that were made stand for all.
struct Coverage {
  bool all_trips = false;
  /// See `Happenings::sampled`.
  std::optional<VarId> sampled;
};

struct ExplorerOptions {
  /// Runs as another player's copy, and evaluates all that a bus would, even where it decides
  /// nothing.
  bool as_remote_copy = false;
  /// Whether any decision tells two types of actor apart.
  bool types_matter = true;
  Timing timing = Timing::sampled;
};

/// The states of a scene in the open world, numbered as they are met, and the trips between them.
/// A state holds no input, unless no time is about to pass: the world is about to write them all.
class Explorer {
 public:
  /// `scenario` holds what the world cannot choose: overrides, and changes to the cast.
  Explorer(const Scene& scene, const Usage& usage, Scenario scenario, ExplorerOptions options,
           Sightings& sightings, Budget& budget);
  Explorer(const Explorer&) = delete;
  Explorer& operator=(const Explorer&) = delete;
  ~Explorer();

  Vertex add_start(const Start& start);
  /// One of another explorer of the same scene and scenario, in which time is about to pass.
  Vertex add_state(State state);
  Coverage expand(Vertex from, Hold hold, Effort effort,
                  const std::function<void(const Trip&)>& visit);
  /// The choices of a run, found by making its trips again.
  Script script(const Start& start, std::span<const Leg> legs);

  std::size_t size() const { return store_.size(); }
  /// Counters stop at their cutoffs; inputs and what decides nothing are meaningless. Valid until
  /// the next call.
  const State& state_at(Vertex vertex);
  /// A box that holds the state, and perhaps all the others that decide alike.
  Box box_at(Vertex vertex, BoxSpace& space, bool all_that_it_stands_for = false);
  /// Where the bus is in such a box.
  Place place_at(Vertex vertex);
  const Scene& scene() const { return *program_.scene; }
  const Program& program() const { return program_; }
  MachineId focus() const { return usage_.focus; }
  const Scenario& scenario() const { return scenario_; }
  const Relevance& relevance() const { return relevance_; }
  /// Moments are not sampled.
  const AnyTiming& any_timing() const { return world_.any_timing.value(); }
  const Liveness& liveness() const { return *liveness_; }
  /// How many inputs a decision depends on.
  std::size_t input_count() const { return world_.input_count(); }

 private:
  struct Engine;

  /// Returns the rest of the key: its ticket or whether it is frozen, any zone, and its inputs.
  std::string_view load(Vertex vertex, State& state);
  void travel(std::size_t leg);
  State begin(const Start& start);
  bool is_idle_stop(Vertex from);
  std::optional<VarId> timer_read_exactly() const;
  bool moment_matters(const State& after) const;
  Vertex intern(State& state, bool frozen);
  void pack(State& state, bool frozen);

  const Usage& usage_;
  Scenario scenario_;
  ExplorerOptions options_;
  Budget& budget_;
  Program program_;
  Relevance relevance_;
  std::optional<Liveness> liveness_;
  StatePacker packer_;
  OpenWorld world_;
  bool has_other_clocks_;
  std::unique_ptr<Engine> engine_;
  StateStore store_;
  std::string key_;
  State scratch_;
  State origin_;
  /// The state that was last asked about, and the rest of its key.
  Vertex shown_vertex_ = kNone;
  State shown_;
  std::string shown_rest_;
};

/// With no limit on a run but `work`.
Program compile_unlimited(const Scene& scene, const Scenario& scenario, std::int64_t work);

}  // namespace animbus
