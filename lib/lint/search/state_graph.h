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
    /// A trip from it arrives at a depot.
    bool arrives = false;
    /// The phase that it loops in, or the road that it is on.
    PhaseId phase = kNone;
    RoadId road = kNone;
  };

  /// A trip that ends a run `stranded`.
  struct Stranding {
    Vertex from = kNone;
    CellId cell = kNone;
    Answers answers;
  };

  /// Searches until it has seen all, the budget is spent, or it has `enough`.
  StateGraph(std::unique_ptr<Explorer> explorer, std::vector<Start> starts, std::size_t most_actors,
             Budget& budget, const std::function<bool()>& enough);

  const Digraph& digraph() const { return *digraph_; }
  const std::vector<Stop>& stops() const { return stops_; }
  /// By arc.
  bool finishes_loop(std::size_t arc) const { return finishes_loop_[arc]; }
  Leg leg(std::size_t arc) const;
  const std::vector<Stranding>& strandings() const { return strandings_; }
  /// All states, the nearest to a start first.
  const std::vector<Vertex>& nearest_first() const { return tree_.order; }
  /// A shortest one.
  Route route_to(Vertex vertex) const;
  Witness witness(const Route& route, Afterwards afterwards = Afterwards::nothing);

  const Gaps& gaps() const { return gaps_; }
  /// It has seen every state and every trip.
  bool is_exhaustive() const { return exhaustive_; }
  Explorer& explorer() { return *explorer_; }

 private:
  /// Returns whether there is more to see with more effort.
  bool expand(Vertex from, Effort effort);
  void list_new_stops();

  std::unique_ptr<Explorer> explorer_;
  /// Those of the first vertices.
  std::vector<Start> starts_;
  std::size_t most_actors_;
  std::vector<Stop> stops_;
  std::vector<Arc> arcs_;
  std::vector<bool> finishes_loop_;
  /// The answers of all arcs in a row, and where each arc's end.
  Answers answers_;
  std::vector<std::size_t> answer_ends_;
  /// By twice a vertex, plus one with a loop: the last vertex that an arc has led from.
  std::vector<Vertex> last_source_;
  std::vector<Stranding> strandings_;
  Gaps gaps_;
  bool exhaustive_ = false;
  std::optional<Digraph> digraph_;
  PathTree tree_;
  /// The scene's whole code, for witnesses.
  std::optional<Program> full_program_;
};

}  // namespace animbus
