#pragma once

#include <deque>

#include "lint/search/explorer.h"

namespace animbus {

class Analysis;
struct DeclaredRuns;

/// A search of a scene with layers or fades that covers every moment at which the world can act.
/// Its states need not be real, so it proves what cannot happen, and gives no witness.
class AllTimings {
 public:
  /// What may happen, for all that it shows.
  struct Outlook {
    Events events = 0;
    /// Whether machines may go round with no time passing.
    bool circles = false;
    /// The phases in which the machine in focus may be stuck.
    std::vector<PhaseId> stuck;
  };

  AllTimings(Analysis& analysis, const Scenario& scenario);

  /// Follows all runs from these starts. If that fails, nothing else may be asked.
  bool follow(const std::vector<Start>& starts);
  Outlook outlook();
  const Sightings& seen() const { return seen_; }

  /// For a state of a real search, in which time is about to pass.
  bool never_gets_to_aim(const State& state);

 private:
  struct Move {
    Vertex to = kNone;
    bool reaches_aim = false;
    std::uint32_t stoppers = 0;
    std::uint32_t movers = 0;
    /// Numbers its `Happenings::readings`; 0 for none.
    std::int32_t readings = 0;
  };
  struct Node {
    std::vector<Move> moves;
    bool is_complete = false;
    bool is_instant = false;
    /// The aim asks nothing of it.
    bool is_free = false;
    PhaseId phase = kNone;
    std::uint32_t running = 0;
  };

  bool expand(Vertex from);
  std::vector<bool> sure_to_reach_aim();
  bool can_force(const Node& node, bool by_waiting,
                 const std::function<bool(const Move&)>& is_good);

  Analysis& analysis_;
  Budget& budget_;
  Sightings seen_;
  std::unique_ptr<Explorer> explorer_;
  bool is_covered_;
  std::size_t most_actors_ = kMaxActors;
  std::deque<Node> nodes_;
  StateStore readings_;
  Events events_ = 0;
};

}  // namespace animbus
