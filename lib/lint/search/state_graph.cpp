#include "lint/search/state_graph.h"

#include <deque>
#include <numeric>
#include <utility>

namespace animbus {
namespace {

/// With more roads or inputs, each state gets a little effort first, lest the budget all go on the
/// states near the start.
constexpr std::size_t kFewRoads = 48;
constexpr std::size_t kFewInputs = 8;
constexpr std::array<Effort, 3> kEfforts = {{{true, 0}, {false, 8}, {}}};

}  // namespace

StateGraph::StateGraph(std::unique_ptr<Explorer> explorer, std::vector<Start> starts,
                       std::size_t most_actors, Budget& budget,
                       const std::function<bool()>& has_enough)
    : explorer_(std::move(explorer)), most_actors_(most_actors) {
  for (Start& start : starts) {
    if (explorer_->add_start(start) == std::ssize(starts_)) starts_.push_back(std::move(start));
  }
  list_new_stops(0);
  // One run that breaks a promise is all that is asked for.
  const auto enough = [&] { return (events_ & kFlagRaised) != 0 || has_enough(); };

  std::size_t level = explorer_->scene().roads.size() > kFewRoads ? 0
                      : explorer_->input_count() > kFewInputs     ? 1
                                                                  : kEfforts.size() - 1;
  Vertex unseen = 0;
  std::deque<Vertex> again;
  std::deque<Vertex> unfinished;
  // One that has had to sample will never have seen all, so it leaves more to other means.
  const std::int64_t left_by_sampling =
      explorer_->scene().origin->has_only_phases ? 0 : budget.left() / 4 * 3;
  while (budget.left() >= (gaps_.sampled ? left_by_sampling : 0) && !enough()) {
    if (again.empty() && unseen == std::ssize(stops_)) {
      if (unfinished.empty() || ++level == kEfforts.size()) break;
      again.swap(unfinished);
    }
    const Vertex next = again.empty() ? unseen++ : again.front();
    if (!again.empty()) again.pop_front();
    if (expand(next, kEfforts[level])) unfinished.push_back(next);
  }
  const bool all_expanded = again.empty() && unfinished.empty() && unseen == std::ssize(stops_);
  gaps_.out_of_budget = !all_expanded && !enough();
  exhaustive_ = all_expanded && !gaps_.any();
}

const StateGraph::Paths& StateGraph::paths() {
  if (paths_ && paths_->digraph.arcs().size() == arcs_.size() &&
      paths_->digraph.size() == stops_.size())
    return *paths_;
  const Digraph digraph(stops_.size(), arcs_);
  std::vector<Vertex> sources(starts_.size());
  std::iota(sources.begin(), sources.end(), 0);
  return *(paths_ = Paths{digraph, digraph.paths_from(sources)});
}

void StateGraph::list_new_stops(std::int32_t depth) {
  while (stops_.size() < explorer_->size()) {
    const State& state = explorer_->state_at(static_cast<Vertex>(stops_.size()));
    const MachineState& at = state.position(explorer_->focus());
    stops_.push_back({.rest = state.rest,
                      .instant = !state.is_at_rest() && state.rest != Rest::start,
                      .depth = depth,
                      .phase = at.rest == Rest::loop ? at.phase : kNone,
                      .road = at.road,
                      .new_fade = at.fade.is_new ? at.fade.road : kNone});
  }
}

bool StateGraph::is_too_crowded(Vertex vertex) {
  const State& state = explorer_->state_at(vertex);
  return state.actor_count() + state.joiners.size() > most_actors_;
}

void StateGraph::add(Vertex from, const Trip& trip) {
  last_trip_ = {trip.happened.events, trip.state.cell};
  events_ |= stops_[from].events |= trip.happened.events;
  if ((trip.happened.events & kStranding) != 0) add_once(stranding_cells_, trip.state.cell);
  for (const Event event : {kStranding, kBrokenAlways, kFlagRaised}) {
    if ((trip.happened.events & event) == 0) continue;
    const Incident* last = incidents_.empty() ? nullptr : &incidents_.back();
    if (last == nullptr || last->event != event || last->from != from ||
        last->cell != trip.state.cell)
      incidents_.push_back({event, from, trip.state.cell, trip.answers});
  }
  if (trip.to == kNone) return;
  const bool may_circle = stops_[from].instant && !trip.state.is_at_rest() && !trip.happened.drew;
  last_source_.resize(4 * explorer_->size(), kNone);
  Vertex& source =
      last_source_[4 * trip.to + (trip.happened.finished_loop ? 1 : 0) + (may_circle ? 2 : 0)];
  if (std::exchange(source, from) == from) return;
  arcs_.push_back({from, trip.to});
  takes_luck_.push_back(trip.happened.drew);
  if (may_circle) instant_arcs_.push_back(arcs_.back());
  finishes_loop_.push_back(trip.happened.finished_loop);
  append(answers_, trip.answers);
  answer_ends_.push_back(answers_.size());
}

Vertex StateGraph::wander(Vertex from, const Habit& habit) {
  Vertex to = from;
  explorer_->expand(from, {}, {.habit = &habit}, [&](const Trip& trip) {
    add(from, trip);
    to = trip.to;
  });
  list_new_stops(stops_[from].depth + 1);
  return to;
}

std::optional<Vertex> StateGraph::retrace(Vertex from, const Answers& answers) {
  std::int32_t position = 0;
  const Habit as_given = [&](Matter /*matter*/, std::int32_t options) {
    const auto given = std::ranges::find(answers, position++, &Deviation::position);
    return given != answers.end() ? std::min(given->answer, options - 1) : 0;
  };
  last_trip_ = {};
  const Vertex to = wander(from, as_given);
  return last_trip_.cell != kNone || to != from ? std::optional(to) : std::nullopt;
}

std::vector<StateGraph::Incident> StateGraph::incidents(Event event) const {
  std::vector<Incident> found;
  std::ranges::copy_if(incidents_, std::back_inserter(found),
                       [&](const Incident& it) { return it.event == event; });
  return found;
}

bool StateGraph::circles_surely() {
  if (instant_arcs_.size() == acyclic_arcs_) return false;
  if (contains(Digraph(stops_.size(), instant_arcs_).components().cyclic, true)) return true;
  acyclic_arcs_ = instant_arcs_.size();
  return false;
}

Vertex StateGraph::start_of(const Route& route) const {
  return static_cast<Vertex>(std::ranges::find(starts_, route.start) - starts_.begin());
}

bool StateGraph::expand(Vertex from, Effort effort) {
  if (is_too_crowded(from)) {
    gaps_.cast_too_large = true;
    return false;
  }
  const Coverage coverage =
      explorer_->expand(from, {}, effort, [&](const Trip& trip) { add(from, trip); });
  if (!gaps_.sampled) gaps_.sampled = coverage.sampled;
  stops_[from].complete = coverage.all_trips && !coverage.sampled;
  list_new_stops(stops_[from].depth + 1);
  return !coverage.all_trips;
}

Leg StateGraph::leg(std::size_t arc) const {
  const Deviation* all = answers_.data();
  return {Answers(all + (arc > 0 ? answer_ends_[arc - 1] : 0), all + answer_ends_[arc])};
}

Route StateGraph::route_to(const Incident& incident) {
  Route route = route_to(incident.from);
  route.legs.push_back({incident.answers});
  return route;
}

Route StateGraph::route_to(Vertex vertex) {
  Route route;
  const std::vector<std::size_t> path = digraph().path_to(paths().tree, vertex);
  for (const std::size_t arc : path) route.legs.push_back(leg(arc));
  const Vertex root = path.empty() ? vertex : arcs_[path.front()].from;
  route.start = starts_[root];
  return route;
}

Witness StateGraph::witness(const Route& route, Afterwards afterwards) {
  if (!full_program_) {
    full_program_ =
        compile_unlimited(explorer_->scene(), explorer_->scenario(), Limits::kDefaultWork);
  }
  return replay_script(*full_program_, explorer_->script(route.start, route.legs), afterwards);
}

}  // namespace animbus
