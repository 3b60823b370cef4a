#pragma once

#include <set>
#include <utility>

#include "lint/all_timings.h"
#include "lint/analysis.h"

namespace animbus {

/// The harm that may come to a bus with a declared cast, for all that the ranges show: it may get
/// stuck or stranded, circle in no time, or break an `always` or the scene's promise.
class Suspicions {
 public:
  /// A rule, and where it may have something to find.
  using Suspicion = std::pair<const Rule*, Place>;

  /// The zones of one `Ranges` that are suspect.
  struct Zones {
    /// A bus may loop on in them without getting to its aim. The furthest downstream come first.
    std::vector<Vertex> stuck;
    /// Those of them from which no step at all leads there.
    std::vector<Vertex> doomed;
    /// A step from them may end in harm.
    std::vector<Vertex> risky;
  };

  explicit Suspicions(const Analysis& analysis);

  /// The search has settled all but whether a bus can get stuck.
  void keep_only_traps();
  /// Keeps what these ranges, which are followed from the declared starts, cannot rule out.
  Zones narrow(Ranges& ranges, bool are_fine, Cunning cunning, Budget& budget);
  /// Drops what a search of all timings rules out.
  void narrow(const AllTimings::Outlook& outlook);
  /// Drops what a trap explains: a zone that may lead into one has a reason not to escape.
  void explain(const Ranges& ranges, const std::vector<Trap>& traps, Zones& zones);
  void drop_if(const std::function<bool(const Suspicion&)>& is_answered) {
    std::erase_if(all_, is_answered);
  }

  const std::set<Suspicion>& all() const { return all_; }
  const std::vector<std::pair<Event, const Rule*>>& incidents() const { return incidents_; }

 private:
  bool is_ruled_out(const Suspicion& it) const;
  std::vector<Vertex> stuck_zones(Ranges& ranges, Cunning cunning, Budget& budget);

  const Analysis& analysis_;
  const Aim& aim_;
  const Rule* stuck_rule_;
  std::vector<std::pair<Event, const Rule*>> incidents_;
  std::set<Suspicion> all_;
  std::optional<AllTimings::Outlook> outlook_;
  /// Whether `all_` are those of fine ranges, whose steps all begin at the same places.
  bool is_fine_ = false;
  /// Machines may answer each other for ever in no time, which the ranges of one cannot show.
  bool may_circle_together_ = false;
  /// The loops from which every state gets to the aim.
  std::set<Place> escaping_;
};

}  // namespace animbus
