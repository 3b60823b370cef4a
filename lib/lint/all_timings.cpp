#include "lint/all_timings.h"

#include <set>

#include "lint/analysis.h"

// Each state has one zone, the hull of all that it is met with: zones that are kept apart multiply
// without end as soon as two loops drift against each other.

namespace animbus {
namespace {

/// A state is expanded anew whenever its zone grows.
constexpr std::int64_t kBudgetsForZones = 3;

}  // namespace

AllTimings::AllTimings(Analysis& analysis, const Scenario& scenario)
    : analysis_(analysis),
      budget_(analysis.fill_budget(kBudgetsForZones * analysis.search_units())),
      seen_(analysis.scene),
      explorer_(analysis.make_explorer(scenario, false, seen_, Timing::any_moment)),
      is_covered_(AnyTiming::covers(explorer_->program(), explorer_->liveness())) {
  readings_.intern("");
}

bool AllTimings::expand(Vertex from) {
  nodes_.resize(explorer_->size());
  Node& node = nodes_[from];
  if (!explorer_->any_timing().has_grown(from)) return node.is_complete;
  node = {};
  const Aim& aim = analysis_.aim;
  const State& state = explorer_->state_at(from);
  if (!is_covered_ || state.actor_count() + state.joiners.size() > most_actors_) return false;
  const MachineState& at = state.position(explorer_->focus());
  node.phase = at.rest == Rest::loop ? at.phase : kNone;
  node.is_instant = !state.is_at_rest();
  node.running = explorer_->any_timing().running_clocks(state);
  node.is_free = !aim.concerns(node.phase) || (aim.debt != kNone && state.slots[aim.debt] == 0);
  std::string key;
  const Coverage coverage = explorer_->expand(from, {}, {}, [&](const Trip& trip) {
    const Happenings& happened = trip.happened;
    events_ |= happened.events;
    key.clear();
    for (const std::int32_t word : happened.readings) pack_word(key, word);
    node.moves.push_back({trip.to, (happened.events & aim.goal) != 0, happened.stoppers,
                          happened.movers, static_cast<std::int32_t>(readings_.intern(key).first)});
  });
  std::ranges::sort(node.moves, {},
                    [](const Move& it) { return std::pair(it.stoppers, it.readings); });
  return node.is_complete = coverage.all_trips && !coverage.sampled;
}

bool AllTimings::follow(const std::vector<Start>& starts) {
  most_actors_ = analysis_.most_actors(starts);
  for (const Start& start : starts) explorer_->add_start(start);
  for (bool grew = true; std::exchange(grew, false);) {
    for (Vertex next = 0; next < static_cast<Vertex>(explorer_->size()); ++next) {
      grew |= explorer_->any_timing().has_grown(next);
      // A debt that may be too old grows older without end.
      if (budget_.is_spent() || !expand(next) || (events_ & kFlagRaised) != 0) return false;
    }
    budget_.spend(std::ssize(nodes_) / 8);
  }
  return true;
}

bool AllTimings::never_gets_to_aim(const State& state) {
  std::vector<Vertex> ahead = {explorer_->add_state(state)};
  std::set<Vertex> met(ahead.begin(), ahead.end());
  for (bool grew = true; std::exchange(grew, false);) {
    for (std::size_t i = 0; i < ahead.size(); ++i) {
      budget_.spend(4);
      grew |= explorer_->any_timing().has_grown(ahead[i]);
      if (budget_.is_spent() || !expand(ahead[i]) || nodes_[ahead[i]].is_free) return false;
      for (const Move& move : nodes_[ahead[i]].moves) {
        if (move.reaches_aim) return false;
        if (move.to != kNone && met.insert(move.to).second) ahead.push_back(move.to);
      }
    }
  }
  return true;
}

// The world picks its inputs and its luck, and may stop at once; but if it waits, it has no say in
// which machines stop first, nor ever in what the clocks read.
bool AllTimings::can_force(const Node& node, bool by_waiting,
                           const std::function<bool(const Move&)>& is_good) {
  budget_.spend(1 + std::ssize(node.moves) / 8);
  bool has_any = false;
  for (auto first = node.moves.begin(); first != node.moves.end();) {
    const std::uint32_t stoppers = first->stoppers;
    bool whatever_they_read = false;
    std::optional<bool> for_each_reading;
    while (first != node.moves.end() && first->stoppers == stoppers) {
      const auto past = std::find_if(first, node.moves.end(), [&](const Move& move) {
        return move.stoppers != stoppers || move.readings != first->readings;
      });
      const bool is_won = std::any_of(first, past, is_good);
      if (first->readings == 0) whatever_they_read = is_won;
      if (first->readings != 0) for_each_reading = for_each_reading.value_or(true) && is_won;
      first = past;
    }
    if ((stoppers != 0) != by_waiting) continue;
    if (!whatever_they_read && !for_each_reading.value_or(false)) return false;
    has_any = true;
  }
  return has_any;
}

std::vector<bool> AllTimings::sure_to_reach_aim() {
  std::vector<bool> won = transformed(nodes_, [](const Node& node) { return node.is_free; });
  const auto wins = [&](const Move& move) {
    return move.reaches_aim || (move.to != kNone && won[move.to]);
  };
  // Each clock that runs comes to its next stop in the end, however many stops the others bring
  // first. So it is enough to stay among states from which that one wins.
  const std::vector<MachineId>& owners = explorer_->any_timing().owners();
  const auto outwait = [&](std::size_t clock) {
    std::vector<bool> holds = won;
    for (std::size_t id = 0; id < nodes_.size(); ++id)
      holds[id] = holds[id] || (nodes_[id].running >> clock & 1U) != 0;
    const auto will_do = [&](const Move& move) {
      const bool is_same_wait = ((move.stoppers >> clock | move.movers >> owners[clock]) & 1U) == 0;
      return wins(move) ||
             (is_same_wait && move.to != kNone && !nodes_[move.to].is_instant && holds[move.to]);
    };
    for (bool shrank = true; std::exchange(shrank, false);) {
      for (std::size_t id = nodes_.size(); id-- > 0;) {
        if (won[id] || !holds[id] || can_force(nodes_[id], true, will_do)) continue;
        holds[id] = false;
        shrank = true;
      }
    }
    return std::exchange(won, holds) != holds;
  };
  for (bool grew = true; std::exchange(grew, false) && !budget_.is_spent();) {
    for (std::size_t id = nodes_.size(); id-- > 0;) {
      if (won[id] || !(can_force(nodes_[id], false, wins) || can_force(nodes_[id], true, wins)))
        continue;
      won[id] = true;
      grew = true;
    }
    for (std::size_t clock = 0; clock < owners.size() && !grew; ++clock) grew = outwait(clock);
  }
  return won;
}

AllTimings::Outlook AllTimings::outlook() {
  Outlook outlook = {.events = events_};
  std::vector<Arc> instant;
  for (Vertex from = 0; from < std::ssize(nodes_); ++from) {
    for (const Move& move : nodes_[from].moves) {
      if (nodes_[from].is_instant && move.to != kNone) instant.push_back({from, move.to});
    }
  }
  outlook.circles = contains(Digraph(nodes_.size(), std::move(instant)).components().cyclic, true);
  if (analysis_.aim.goal == 0) return outlook;
  analysis_.renew_budget();
  const std::vector<bool> won = sure_to_reach_aim();
  // A machine that is stuck goes round among states that are not won. A debt is no less unpaid if
  // the run ends soon.
  std::vector<Arc> lost;
  for (Vertex from = 0; from < std::ssize(nodes_); ++from) {
    for (const Move& move : nodes_[from].moves) {
      if (!won[from] && move.to != kNone && (move.stoppers != 0 || nodes_[from].is_instant))
        lost.push_back({from, move.to});
    }
  }
  const Components parts = Digraph(nodes_.size(), std::move(lost)).components();
  for (Vertex id = 0; id < std::ssize(nodes_); ++id) {
    const bool lingers = parts.cyclic[parts.of[id]] || analysis_.aim.debt != kNone;
    if (!won[id] && lingers && nodes_[id].phase != kNone) add_once(outlook.stuck, nodes_[id].phase);
  }
  return outlook;
}

}  // namespace animbus
