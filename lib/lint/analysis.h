#pragma once

#include <memory>
#include <string>
#include <vector>

#include "analysis/ranges/ranges.h"
#include "lint/casts.h"
#include "lint/search/state_graph.h"

namespace animbus {

/// What an analysis is for.
struct Question {
  /// As `LintOptions::budget`.
  std::uint64_t budget = 0;
  /// See every state, even if no rule that is on by default has a use for that.
  bool every_state = false;
  /// Only whether this road is ever taken.
  RoadId road = kNone;
};

/// Where a bus can and cannot get in a scene that has a ticket. The range analysis proves what it
/// can; the search settles the rest as far as the budget goes, and holds the witnesses.
class Analysis {
 public:
  Analysis(const Scene& of, Question question);
  Analysis(const Analysis&) = delete;
  Analysis& operator=(const Analysis&) = delete;

  const Scene& scene;
  /// Under the first scenario, for what no scenario changes.
  const Program program;
  const SceneGraph graph;
  const Usage usage;
  const CastSurvey casts;

  /// All else never happens, for any input, cast or override.
  const Reach& possible() const { return possible_; }
  /// The road is dead by the search alone, so `seen` has every verdict that it ever gets.
  bool proved_by_search(RoadId road) const { return proved_by_search_[road]; }
  const Sightings& seen() const { return seen_; }
  /// By road: it is dead whatever the rest of the scene does.
  const std::vector<bool>& closed_anywhere();
  Ranges& ranges() { return *ranges_; }
  /// Holds every state in which the bus may look at the road.
  Box at_looks(RoadId road);

  /// The states of the scene's cast and the scenarios'.
  std::vector<StateGraph>& searches() { return searches_; }
  const std::vector<DeclaredRuns>& declared() const { return declared_; }
  std::unique_ptr<Explorer> make_explorer(const Scenario& scenario, bool as_remote_copy,
                                          Sightings& sightings);
  std::size_t most_actors(const std::vector<Start>& starts) const;
  /// Whether the trips that a search knows from a state are all that any world could make.
  bool search_proves() const;
  /// Whether a witness may have been missed.
  bool may_miss_witnesses() const { return may_miss_witnesses_; }

  /// Fills the budget for one more search, and returns it.
  Budget& renew_budget();
  const Question& question() const { return question_; }
  /// The work done so far.
  std::int64_t work() const;

  /// Empty if all was analysed.
  const std::string& partial_reason() const { return partial_reason_; }
  void note_partial(std::string reason);

 private:
  void follow_ranges();
  bool needs_every_state();
  bool has_seen_enough() const;
  void search_declared_runs();
  void search_all_casts();
  std::string describe_gaps(StateGraph& search) const;

  Question question_;
  std::int64_t search_units_;
  std::int64_t range_units_;
  std::int64_t spent_ = 0;
  Budget search_budget_;
  Budget range_budget_;
  std::unique_ptr<Ranges> ranges_;
  bool ranges_settled_ = false;
  std::vector<bool> closed_anywhere_;
  Reach possible_;
  std::vector<bool> proved_by_search_;
  std::size_t possible_count_ = 0;
  Sightings seen_;
  std::vector<DeclaredRuns> declared_;
  std::vector<StateGraph> searches_;
  bool may_miss_witnesses_ = false;
  std::string partial_reason_;
};

/// An immediate `from_any` road with `self`, which no `chance` can close.
bool may_retrigger(const Scene& scene, RoadId road);

}  // namespace animbus
