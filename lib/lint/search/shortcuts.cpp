#include "lint/search/shortcuts.h"

namespace animbus {
namespace {

/// Whether a trip from one state to another, or to `kNone`, is the last that is needed.
using IsThere = std::function<bool(Vertex from, Vertex to)>;

class Shortener {
 public:
  Shortener(StateGraph& search, Route route, Budget& budget, const IsThere& is_there)
      : search_(search), route_(std::move(route)), budget_(budget), is_there_(is_there) {
    states_ = {search.start_of(route_)};
    attempt(0, route_.legs);
  }

  void shorten() {
    for (std::size_t cut = route_.legs.size() / 2; cut > 0; cut = cut > 8 ? cut * 2 / 3 : cut - 1) {
      for (std::size_t at = 0; at + cut < route_.legs.size() && !budget_.is_spent();) {
        if (!attempt(at, std::span(route_.legs).subspan(at + cut))) at += cut / 4 + 1;
      }
    }
    // What the game and luck need not do, they do not.
    for (std::size_t at = 0; at < route_.legs.size() && !budget_.is_spent(); ++at) {
      if (route_.legs[at].answers.empty()) continue;
      std::vector<Leg> plainer(route_.legs.begin() + static_cast<std::ptrdiff_t>(at),
                               route_.legs.end());
      plainer.front() = {};
      attempt(at, plainer);
    }
  }

  const Route& route() const { return route_; }
  Vertex end() const { return states_.back(); }

 private:
  /// Keeps the first `kept` legs and goes on with `rest`, if that gets there.
  bool attempt(std::size_t kept, std::span<const Leg> rest) {
    std::vector<Vertex> passed = {states_[kept]};
    for (const Leg& leg : rest) {
      const Vertex from = passed.back();
      const std::optional<Vertex> to = search_.retrace(from, leg.answers);
      if (!to) return false;
      passed.push_back(*to);
      if (is_there_(from, *to)) {
        const std::vector<Leg> taken(rest.begin(), rest.begin() + std::ssize(passed) - 1);
        route_.legs.resize(kept);
        append(route_.legs, taken);
        states_.resize(kept);
        append(states_, passed);
        return true;
      }
      if (*to == kNone) return false;
    }
    return false;
  }

  StateGraph& search_;
  Route route_;
  Budget& budget_;
  const IsThere& is_there_;
  /// Before each leg, and after the last.
  std::vector<Vertex> states_;
};

}  // namespace

Vertex shortcut_to(StateGraph& search, Vertex state, Budget& budget,
                   const std::function<bool(Vertex)>& will_do) {
  const PhaseId phase = search.stops()[state].phase;
  const IsThere is_there = [&](Vertex /*from*/, Vertex to) {
    return to != kNone && search.stops()[to].phase == phase && will_do(to);
  };
  Shortener shortener(search, search.route_to(state), budget, is_there);
  if (!is_there(kNone, shortener.end())) return state;
  shortener.shorten();
  return shortener.end();
}

Route shortcut_to(StateGraph& search, StateGraph::Incident incident, Budget& budget) {
  if (search.is_exhaustive()) return search.route_to(incident);
  const IsThere is_there = [&](Vertex /*from*/, Vertex to) {
    return to == kNone && (search.last_trip().events & incident.event) != 0 &&
           search.last_trip().cell == incident.cell;
  };
  Shortener shortener(search, search.route_to(incident), budget, is_there);
  if (shortener.end() == kNone) shortener.shorten();
  return shortener.route();
}

}  // namespace animbus
