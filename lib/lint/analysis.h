#pragma once

#include <deque>
#include <memory>
#include <string>
#include <vector>

#include "analysis/ranges/ladder.h"
#include "lint/casts.h"
#include "lint/doubts.h"
#include "lint/search/wanderer.h"
#include "lint/traps.h"

namespace animbus {

/// What an analysis is for.
struct Question {
  enum class Kind : std::uint8_t {
    everything,
    roads,    ///< Only whether each of `roads` is ever taken.
    traps,    ///< Only where a bus can get stuck.
    promise,  ///< Only whether the scene's one promise can be broken, or its flag raised.
    glance,   ///< Only what runs show. Nothing is proved.
  };

  /// As `LintOptions::budget`.
  std::uint64_t budget = 0;
  /// See every state, even if no rule that is on by default has a use for that.
  bool every_state = false;
  Kind kind = Kind::everything;
  std::vector<RoadId> roads;
  /// Witnesses may have any cast, not only those that the file declares.
  bool any_cast = false;
  /// Whose roads, phases and traps it is about.
  MachineId focus = kBus;

  /// For the same machine, with that part of the budget.
  Question on_roads(std::vector<RoadId> which, std::uint64_t part = 1) const {
    return {
        .budget = budget / part, .kind = Kind::roads, .roads = std::move(which), .focus = focus};
  }
};

/// Where a bus can and cannot get in a scene that has a ticket, and at most one promise. The range
/// analysis proves what it can, and a search holds the witnesses. Where that cannot see every
/// state, long runs look for more witnesses, and finer ranges for more proofs.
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
  const Aim aim;

  /// All else never happens, for any input, cast or override.
  const Reach& possible() const { return possible_; }
  /// The road is dead by the search alone, so `seen` has every verdict that it ever gets.
  bool proved_by_search(RoadId road) const { return proved_by_search_[road]; }
  const Sightings& seen() const { return seen_; }
  /// By road: it is dead whatever the rest of the scene does.
  const std::vector<bool>& closed_anywhere();
  /// With one box for each place. It has no zones if its budget ran out.
  Ranges& ranges() { return *ranges_; }
  /// Those that show the road to be dead, if any do.
  Ranges& ranges_for(RoadId road) { return proofs_[road] != nullptr ? *proofs_[road] : *ranges_; }
  /// Holds every state in which the bus may look at the road. It is a box of `ranges_for`.
  Box at_looks(RoadId road);

  /// The states of the scene's cast and the scenarios'.
  std::deque<StateGraph>& searches() { return searches_; }
  const std::vector<DeclaredRuns>& declared() const { return declared_; }
  /// Whether they have a trip with that event, or one that strands a bus there.
  bool has_witnessed(Event event) const;
  bool strands_in(CellId cell) const;
  const std::vector<Trap>& traps() const { return traps_; }
  std::unique_ptr<Explorer> make_explorer(const Scenario& scenario, bool as_remote_copy,
                                          Sightings& sightings, Timing timing = Timing::sampled);
  std::size_t most_actors(const std::vector<Start>& starts) const;
  /// Whether the trips that a search knows from a state are all that any world could make.
  bool search_proves() const;
  /// Whether `declared` has all the starts that the question is about.
  bool has_all_starts() const { return has_all_starts_; }
  /// Whether `searches` have seen every state of their runs.
  bool has_seen_every_state() const;
  /// Why not, as a clause.
  std::string describe_gaps();
  /// Whether a rule may have more witnesses than were found.
  bool may_miss_witnesses() const { return may_miss_witnesses_; }

  /// Whether long runs and finer ranges can be of any use.
  bool can_look_closer() const;
  Ladder& ladder();
  Ladder ladder_for(std::int32_t actors_apart);
  Wanderer& wanderer(StateGraph& search);
  /// Fills the budget for one more search, or for that part of one, and returns it.
  Budget& renew_budget(std::int64_t part = 1) { return fill_budget(search_units_ / part); }
  Budget& fill_budget(std::int64_t units);
  /// The same for `ranges`.
  Budget& renew_range_budget() { return range_budget_ = Budget(range_units_); }
  /// What one search may spend.
  std::int64_t search_units() const { return search_units_; }
  const Question& question() const { return question_; }
  /// The work done so far.
  std::int64_t work() const;
  void count_work(std::int64_t units) { spent_ += units; }

  /// Empty if all was analysed.
  const std::vector<Doubt>& doubts() const { return doubts_; }
  void note_doubt(const Rule& rule, Place place, std::string cause);
  void drop_doubts_if(const std::function<bool(const Doubt&)>& is_answered) {
    std::erase_if(doubts_, is_answered);
  }
  /// Of a rule that had to stop looking.
  void note_spent_budget(const Rule& rule);

 private:
  void follow_ranges();
  bool needs_every_state();
  bool has_seen_enough() const;
  void search_declared_runs(bool every_state);
  void search_all_casts();
  void refine_reach();
  void watch_the_bus_go_everywhere();
  void rule_out_by_all_timings(const std::vector<Start>& starts);
  void keep_within(const std::shared_ptr<Ranges>& proof);
  void note_unseen(const std::string& cause);
  std::vector<StateGraph*> unfinished_searches();

  Question question_;
  std::int64_t search_units_;
  std::int64_t range_units_;
  std::int64_t spent_ = 0;
  Budget search_budget_;
  Budget range_budget_;
  std::unique_ptr<Ranges> ranges_;
  std::vector<bool> closed_anywhere_;
  Reach possible_;
  std::vector<bool> proved_by_search_;
  std::size_t possible_count_ = 0;
  Sightings seen_;
  std::vector<DeclaredRuns> declared_;
  bool has_all_starts_ = true;
  bool may_miss_witnesses_ = false;
  std::deque<StateGraph> searches_;
  std::deque<StateGraph> other_casts_;
  /// Knows what matters in the open world, for `ladder_`.
  std::unique_ptr<Explorer> surveyor_;
  std::optional<Ladder> ladder_;
  /// By road.
  std::vector<std::shared_ptr<Ranges>> proofs_;
  std::vector<std::pair<const StateGraph*, std::unique_ptr<Wanderer>>> wanderers_;
  std::vector<Trap> traps_;
  std::vector<Doubt> doubts_;
};

/// An immediate `from_any` road with `self`, which no `chance` can close.
bool may_retrigger(const Scene& scene, RoadId road);

}  // namespace animbus
