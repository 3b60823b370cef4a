#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "lint/search/explorer.h"
#include "lint/search/witness.h"
#include "model/digraph.h"

namespace animbus {

/// Why a search has not seen all that can happen.
struct Gaps {
  bool out_of_budget = false;
  /// The cast grew past the size that is followed.
  bool cast_too_large = false;
  /// See `Happenings::sampled`.
  std::optional<VarId> sampled;

  bool any() const { return out_of_budget || cast_too_large || sampled; }
};

/// A way from a start: the trips to a state, and perhaps some more.
struct Route {
  Start start;
  std::vector<Leg> legs;
};

/// The states that a bus can reach from some starts, as far as the budget goes. Every state and
/// trip in it is real.
class StateGraph {
 public:
  struct Stop {
    Rest rest = Rest::start;
    /// No time passes before the bus decides again.
    bool instant = false;
    /// All its trips are known, and stand for every value of every input.
    bool complete = false;
    /// The trips by which it was first met.
    std::int32_t depth = 0;
    /// What happens on its trips.
    Events events = 0;
    /// The phase that the machine in focus loops in, or the road that it is on.
    PhaseId phase = kNone;
    RoadId road = kNone;
    /// The road whose fade it has just begun.
    RoadId new_fade = kNone;
  };

  /// A trip on which a bus is stranded, breaks an `always` or raises a flag.
  struct Incident {
    Event event = kStranding;
    Vertex from = kNone;
    CellId cell = kNone;
    Answers answers;
  };

  /// Searches until it has seen all, the budget is spent, or it has `enough`.
  StateGraph(std::unique_ptr<Explorer> explorer, std::vector<Start> starts, std::size_t most_actors,
             Budget& budget, const std::function<bool()>& enough);

  /// Makes one more trip. Returns where it leads: `from` if it came to nothing, and `kNone` if the
  /// run is not followed further.
  Vertex wander(Vertex from, const Habit& habit);

  /// The same with those answers; nothing if it comes to nothing.
  std::optional<Vertex> retrace(Vertex from, const Answers& answers);
  /// Of the last trip that was made.
  struct LastTrip {
    Events events = 0;
    CellId cell = kNone;
  };
  const LastTrip& last_trip() const { return last_trip_; }

  const Digraph& digraph() { return paths().digraph; }
  const std::vector<Stop>& stops() const { return stops_; }
  /// By arc.
  bool finishes_loop(std::size_t arc) const { return finishes_loop_[arc]; }
  bool takes_luck(std::size_t arc) const { return takes_luck_[arc]; }
  Leg leg(std::size_t arc) const;
  /// In the order in which they were met.
  std::vector<Incident> incidents(Event event) const;
  /// Of all trips.
  Events events() const { return events_; }
  bool strands_in(CellId cell) const { return contains(stranding_cells_, cell); }
  /// Whether its states have a cycle in which no time passes, and chance has no say.
  bool circles_surely();
  /// All states, the nearest to a start first.
  const std::vector<Vertex>& nearest_first() { return paths().tree.order; }
  /// A shortest one.
  Route route_to(Vertex vertex);
  Route route_to(const Incident& incident);
  Vertex start_of(const Route& route) const;
  Witness witness(const Route& route, Afterwards afterwards = Afterwards::nothing);

  const Gaps& gaps() const { return gaps_; }
  /// It has seen every state and every trip.
  bool is_exhaustive() const { return exhaustive_; }
  Explorer& explorer() { return *explorer_; }

 private:
  struct Paths {
    Digraph digraph;
    PathTree tree;
  };

  const Paths& paths();
  bool is_too_crowded(Vertex vertex);
  void add(Vertex from, const Trip& trip);
  /// Returns whether there is more to see with more effort.
  bool expand(Vertex from, Effort effort);
  void list_new_stops(std::int32_t depth);

  std::unique_ptr<Explorer> explorer_;
  /// Those of the first vertices.
  std::vector<Start> starts_;
  std::size_t most_actors_;
  std::vector<Stop> stops_;
  std::vector<Arc> arcs_;
  std::vector<bool> finishes_loop_;
  std::vector<bool> takes_luck_;
  /// The answers of all arcs in a row, and where each arc's end.
  Answers answers_;
  std::vector<std::size_t> answer_ends_;
  /// For each vertex and kind of trip to it: the last vertex that an arc has led from.
  std::vector<Vertex> last_source_;
  std::vector<Incident> incidents_;
  std::vector<CellId> stranding_cells_;
  Events events_ = 0;
  LastTrip last_trip_;
  /// The arcs of such cycles as `circles_surely` looks for, and how many showed none.
  std::vector<Arc> instant_arcs_;
  std::size_t acyclic_arcs_ = 0;
  Gaps gaps_;
  bool exhaustive_ = false;
  /// Made when they are asked for, and again after more trips.
  std::optional<Paths> paths_;
  /// The scene's whole code, for witnesses.
  std::optional<Program> full_program_;
};

}  // namespace animbus
