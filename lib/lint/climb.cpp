#include "lint/climb.h"

#include <utility>

namespace animbus {
namespace {

constexpr std::int32_t kMostWanderings = 2;

/// What a whole climb may spend, in budgets of a search; a rung gets one. The questions about a
/// mended scene only sort out findings, and several may be asked.
std::int64_t budgets_for(Question::Kind kind) {
  return kind == Question::Kind::roads || kind == Question::Kind::traps ? 2 : 4;
}

}  // namespace

Climb::Climb(Analysis& analysis, Budget& budget, std::function<void(Ranges&)> add_starts)
    : analysis_(analysis),
      budget_(budget = Budget(0)),
      add_starts_(std::move(add_starts)),
      left_(budgets_for(analysis.question().kind) * analysis.search_units()) {}

void Climb::fill_budget() {
  left_ -= given_ - budget_.left();
  analysis_.count_work(given_ - budget_.left());
  given_ = std::min(left_, analysis_.search_units());
  budget_ = Budget(given_);
}

bool Climb::next() {
  if (!std::exchange(has_begun_, true)) analysis_.ladder().rewind();
  for (const Ranges* last = ranges_.get();; last = nullptr) {
    fill_budget();
    const std::optional<Ladder::Rung> rung =
        left_ > 0 ? analysis_.ladder().next(last) : std::nullopt;
    if (!rung) return false;
    auto ranges = std::make_shared<Ranges>(analysis_.program, analysis_.usage, analysis_.graph,
                                           budget_, rung->precision);
    add_starts_(*ranges);
    if (!ranges->follow()) continue;
    rung_ = *rung;
    ranges_ = std::move(ranges);
    // For what is done with them.
    fill_budget();
    return true;
  }
}

Vertex Climb::zone_of(StateGraph& search, Vertex state) const {
  Explorer& explorer = search.explorer();
  const Place place = explorer.place_at(state);
  return ranges_->zone_near(place, explorer.box_at(state, ranges_->space()));
}

void Climb::wander_towards(const std::vector<Vertex>& zones,
                           const std::vector<StateGraph*>& searches,
                           const std::function<bool()>& enough, const std::vector<Vertex>& ends) {
  if (zones.empty() || ++wanderings_ > kMostWanderings) return;
  const Digraph backwards = ranges_->digraph().reversed();
  const PathTree tree = backwards.paths_from(zones);
  std::vector<std::int32_t> distance(backwards.size(), kNone);
  for (const Vertex zone : tree.order) {
    const std::size_t arc = tree.last_arc[zone];
    distance[zone] = arc == PathTree::kNoArc ? 0 : distance[backwards.arcs()[arc].from] + 1;
  }
  const std::int32_t far = distance[tree.order.back()];
  std::vector<bool> is_end(backwards.size());
  for (const Vertex zone : ends) is_end[zone] = true;
  bool has_met_end = false;
  for (StateGraph* search : searches) {
    // Where the ranges say that a bus would be stuck, they are seldom wrong that it can get there.
    Budget& budget = analysis_.renew_budget((ends.empty() ? 2 : 1) * std::ssize(searches));
    analysis_.wanderer(*search).wander([&] { return has_met_end || enough(); },
                                       [&](Vertex state) {
                                         budget.spend(16);
                                         const Vertex zone = zone_of(*search, state);
                                         has_met_end |= zone != kNone && is_end[zone];
                                         return zone != kNone ? distance[zone] : far;
                                       });
  }
}

}  // namespace animbus
