#include "analysis/ranges/ladder.h"

#include <utility>

namespace animbus {
namespace {

constexpr std::int32_t kMostActorsApart = 4;
/// So many bands give most counts one for each value.
constexpr std::int32_t kExact = 400;
constexpr std::int32_t kSomeBands = 20;

}  // namespace

std::int32_t actors_to_tell_apart(const Scene& scene, const Usage& usage) {
  std::size_t most = 0;
  for (const Expr& node : scene.exprs) {
    if (node.op != Op::actor_var) continue;
    if (node.a != kNone)
      most = std::max<Fixed>(static_cast<Fixed>(most), usage.constant(node.a).value_or(0) / kOne);
    if (!usage.cast_changes()) most = std::max(most, scene.cast.size());
  }
  return static_cast<std::int32_t>(std::min<std::size_t>(most, kMostActorsApart));
}

Ladder::Ladder(const Program& program, const Usage& usage, const Relevance& relevance,
               const Liveness& liveness, std::int32_t actors_apart)
    : scene_(*program.scene),
      relevance_(relevance),
      liveness_(liveness),
      detail_{actors_apart, true},
      gauges_(measure_slots(program, usage, relevance, detail_)) {}

Partition::Cuts Ladder::cuts(std::int32_t most_bands) const {
  return transformed(
      gauges_, [&](const Gauge& it) { return it.cuts_into(it.is_small ? kExact : most_bands); });
}

Precision Ladder::exact_counts() const {
  return precision(
      transformed(gauges_,
                  [](const Gauge& it) {
                    return Grid{it.is_small || it.kind == Gauge::Kind::counted ? kExact : 0, true};
                  }),
      false);
}

Ladder::Grids Ladder::truths() const {
  return transformed(gauges_, [](const Gauge& it) {
    return Grid{is_point(it.window) && !it.is_crowd ? 0 : kNone, true};
  });
}

Precision Ladder::truths_only() const { return precision(truths(), true); }

Precision Ladder::precision(const Grids& grids, bool blurs_times) const {
  constexpr std::int32_t kMuchPatience = 24;
  Precision made = {detail_, Partition::Cuts(gauges_.size()),
                    Partition::Scopes(scene_.cells.size()), &relevance_, &liveness_};
  for (Slot slot = 0; slot < std::ssize(gauges_); ++slot) {
    const Gauge& gauge = gauges_[slot];
    const Grid grid = grids[slot];
    if (grid.bands != kNone) made.cuts[slot] = gauge.cuts_into(grid.bands);
    for (std::size_t cell = 0; cell < made.scopes.size() && !made.cuts[slot].empty(); ++cell) {
      if (grid.is_everywhere || gauge.is_read_in[cell]) made.scopes[cell].push_back(slot);
    }
    if (gauge.kind != Gauge::Kind::timed || gauge.goes_round) continue;
    if (grid.bands > 0 && !is_point(gauge.window)) {
      made.patience = kMuchPatience;
      made.clock = slot;
    }
    if (variable_at(scene_, gauge.variables.front()).is_clock) continue;
    (blurs_times || is_point(gauge.window) ? made.blurred : made.blurred_at_ends).push_back(slot);
  }
  return made;
}

void Ladder::rewind() {
  // What was too much once would be so again.
  footings_ = footings_ > 1 ? 1 : 0;
  steps_ = 0;
  times_come_first_ = false;
  first_zones_.clear();
  put_off_.clear();
  tried_.clear();
  singles_.clear();
  for (Slot slot = end_of(gauges_); slot-- > 0;) {
    if (gauges_[slot].kind != Gauge::Kind::idle) singles_.push_back(slot);
  }
}

void Ladder::focus_on(const Conditions& conditions, bool asks_for_deadlines) {
  const std::vector<std::int32_t> steps = steps_from(scene_, conditions);
  const auto distance = [&](Slot slot) {
    std::int32_t least = kUnrelated;
    for (const VarId id : gauges_[slot].variables)
      least = std::min(least, variable_at(scene_, id).is_clock ? -1 : steps[id]);
    return least;
  };
  const auto is_timed = [&](Slot slot) { return gauges_[slot].kind == Gauge::Kind::timed; };
  const auto is_deadline = [&](Slot slot) {
    return asks_for_deadlines && is_timed(slot) && !gauges_[slot].cuts.empty() &&
           distance(slot) <= 1;
  };
  std::ranges::stable_sort(singles_, std::greater(), [&](Slot slot) {
    // Small counts have had a rung together.
    const Gauge& gauge = gauges_[slot];
    return std::pair(is_deadline(slot)  ? 0
                     : gauge.goes_round ? 1
                     : is_timed(slot)   ? 3
                     : gauge.is_small   ? 2
                                        : 1,
                     distance(slot) + (gauge.kind == Gauge::Kind::analogue ? 2 : 0));
  });
  times_come_first_ = !singles_.empty() && is_deadline(singles_.back());
}

Ladder::Grids Ladder::refined(
    const std::function<std::optional<Grid>(const Gauge&)>& grid_of) const {
  Grids grids = first_;
  for (std::size_t slot = 0; slot < grids.size(); ++slot) {
    const std::optional<Grid> grid =
        is_vague(static_cast<Slot>(slot)) ? grid_of(gauges_[slot]) : std::nullopt;
    if (grid)
      grids[slot] = {std::max(grids[slot].bands, grid->bands),
                     grids[slot].is_everywhere || grid->is_everywhere};
  }
  return grids;
}

bool Ladder::is_new(const Grids& grids) const {
  Precision made = precision(grids, false);
  return !contains(tried_, std::pair(std::move(made.cuts), std::move(made.scopes)));
}

std::optional<Ladder::Grids> Ladder::next_single() {
  for (; !singles_.empty(); singles_.pop_back()) {
    if (!is_vague(singles_.back())) continue;
    const Gauge& single = gauges_[singles_.back()];
    const bool is_exact =
        single.kind == Gauge::Kind::timed ||
        (single.kind == Gauge::Kind::counted && single.values() <= std::int64_t{3} * kSomeBands);
    const Grids grids = refined([&](const Gauge& it) -> std::optional<Grid> {
      // A variable of the actors has several slots.
      if (it.variables != single.variables || it.window != single.window) return std::nullopt;
      return Grid{is_exact ? kExact : kSomeBands, !it.goes_round};
    });
    if (is_new(grids)) return grids;
  }
  return std::nullopt;
}

std::optional<Ladder::Grids> Ladder::next_grids() {
  using Kind = Gauge::Kind;
  const auto all = [&](std::int32_t counted, std::int32_t analogue, bool everywhere) {
    is_wholesale_ = true;
    return refined([&](const Gauge& it) {
      const std::int32_t bands = it.kind == Kind::counted    ? counted
                                 : it.kind == Kind::analogue ? analogue
                                                             : 0;
      return Grid{it.is_small ? kExact : bands, everywhere && !it.goes_round};
    });
  };
  is_wholesale_ = false;
  if (std::exchange(times_come_first_, false) && steps_ <= 1) {
    // What can be done by each moment bounds the other numbers well enough.
    Grids grids = truths();
    grids[singles_.back()] = {kExact, true};
    return grids;
  }
  constexpr std::int32_t kLastOfAll = 8;
  for (;;) {
    switch (steps_++) {
      case 0: return all(0, 0, false);
      case 1: return all(0, 0, true);
      case 4: return all(kExact, 0, true);
      case kLastOfAll: return all(0, kSomeBands / 2, false);
      default:
        if (std::optional<Grids> grids = next_single(); grids || steps_ > kLastOfAll) return grids;
    }
  }
}

bool Ladder::is_vague(Slot slot) const {
  return std::ranges::any_of(first_zones_,
                             [&](const auto& zone) { return !is_point(zone.second.slots[slot]); });
}

// As if the slots had nothing to do with each other, so it is most often too high.
bool Ladder::seems_too_fine(const Grids& grids) const {
  constexpr double kMostZones = 6000;
  const Precision made = precision(grids, false);
  double zones = 0;
  for (const auto& [cell, box] : first_zones_) {
    double pieces = 1;
    for (const Slot slot : made.scopes[cell]) {
      const auto band_of = [&](Fixed value) {
        return std::ranges::upper_bound(made.cuts[slot], value);
      };
      pieces *=
          static_cast<double>(1 + (band_of(box.slots[slot].high) - band_of(box.slots[slot].low)));
    }
    zones += std::min(pieces, kMostZones);
  }
  return zones > kMostZones;
}

Ladder::Rung Ladder::rung_of(const Grids& grids) {
  Rung rung = {precision(grids, false)};
  tried_.emplace_back(rung.precision.cuts, rung.precision.scopes);
  // Narrow bands call for a steady hand.
  for (std::size_t slot = 0; slot < gauges_.size(); ++slot) {
    if (gauges_[slot].kind == Gauge::Kind::analogue && grids[slot].bands > 0)
      rung.cunning = {10, 100};
  }
  return rung;
}

std::optional<Ladder::Rung> Ladder::next(const Ranges* last) {
  if (first_zones_.empty() && last != nullptr) {
    for (const Ranges::Zone& zone : last->zones())
      first_zones_.emplace_back(cell_of(scene_, zone.place), zone.box);
  }
  if (first_zones_.empty()) {
    // Where conditions cut; failing that, only what is true or false.
    if (++footings_ > 2) return std::nullopt;
    const auto by_conditions = [](const Gauge& it) { return Grid{it.is_crowd ? kNone : 0}; };
    first_ = footings_ == 1 ? transformed(gauges_, by_conditions) : truths();
    return Rung{precision(first_, true)};
  }
  while (const std::optional<Grids> grids = next_grids()) {
    if (!is_new(*grids)) continue;
    if (!is_wholesale_ || !seems_too_fine(*grids)) return rung_of(*grids);
    put_off_.push_back(*grids);
  }
  for (const Grids& grids : put_off_) {
    if (is_new(grids)) return rung_of(grids);
  }
  return std::nullopt;
}

}  // namespace animbus
