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
                       std::size_t most_actors, Budget& budget, const std::function<bool()>& enough)
    : explorer_(std::move(explorer)), most_actors_(most_actors) {
  for (Start& start : starts) {
    if (explorer_->add_start(start) == std::ssize(starts_)) starts_.push_back(std::move(start));
  }
  list_new_stops();

  std::size_t level = explorer_->scene().roads.size() > kFewRoads ? 0
                      : explorer_->input_count() > kFewInputs     ? 1
                                                                  : kEfforts.size() - 1;
  Vertex unseen = 0;
  std::deque<Vertex> again;
  std::deque<Vertex> unfinished;
  while (!budget.is_spent() && !enough()) {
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

  digraph_.emplace(stops_.size(), std::move(arcs_));
  std::vector<Vertex> sources(starts_.size());
  std::iota(sources.begin(), sources.end(), 0);
  tree_ = digraph_->paths_from(sources);
}

void StateGraph::list_new_stops() {
  while (stops_.size() < explorer_->size()) {
    const State& state = explorer_->state_at(static_cast<Vertex>(stops_.size()));
    stops_.push_back({.rest = state.rest,
                      .instant = state.left == 0 && state.rest != Rest::start,
                      .phase = state.rest == Rest::loop ? state.phase : kNone,
                      .road = state.road});
  }
}

bool StateGraph::expand(Vertex from, Effort effort) {
  const State& state = explorer_->state_at(from);
  if (state.actor_count() + state.joiners.size() > most_actors_) {
    gaps_.cast_too_large = true;
    return false;
  }
  const Coverage coverage = explorer_->expand(from, {}, effort, [&](const Trip& trip) {
    if (trip.to == kNone) {
      stops_[from].arrives |= trip.state.outcome() == Outcome::arrived;
      const bool known = !strandings_.empty() && strandings_.back().from == from &&
                         strandings_.back().cell == trip.state.cell;
      if (trip.state.outcome() == Outcome::stranded && !known) {
        strandings_.push_back({from, trip.state.cell, trip.answers});
      }
      return;
    }
    last_source_.resize(2 * explorer_->size(), kNone);
    Vertex& source = last_source_[2 * trip.to + (trip.happened.finished_loop ? 1 : 0)];
    if (std::exchange(source, from) == from) return;
    arcs_.push_back({from, trip.to});
    finishes_loop_.push_back(trip.happened.finished_loop);
    append(answers_, trip.answers);
    answer_ends_.push_back(answers_.size());
  });
  if (!gaps_.sampled) gaps_.sampled = coverage.sampled;
  stops_[from].complete = coverage.all_trips && !coverage.sampled;
  list_new_stops();
  return !coverage.all_trips;
}

Leg StateGraph::leg(std::size_t arc) const {
  const Deviation* all = answers_.data();
  return {Answers(all + (arc > 0 ? answer_ends_[arc - 1] : 0), all + answer_ends_[arc])};
}

Route StateGraph::route_to(Vertex vertex) const {
  Route route;
  const std::vector<std::size_t> path = digraph_->path_to(tree_, vertex);
  for (const std::size_t arc : path) route.legs.push_back(leg(arc));
  const Vertex root = path.empty() ? vertex : digraph_->arcs()[path.front()].from;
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
