#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "analysis/ranges/escapes.h"
#include "analysis/ranges/gauges.h"

namespace animbus {

/// How many actors are worth slots of their own in all the runs of a scene.
std::int32_t actors_to_tell_apart(const Scene& scene, const Usage& usage);

/// Ways to follow a scene with boxes, the cheapest first. No one of them suits every question, and
/// all at once would be too many zones: each rung keeps other values apart.
class Ladder {
 public:
  struct Rung {
    Precision precision;
    Cunning cunning;
  };

  /// `relevance` and `liveness` are the open world's, and outlive every rung.
  Ladder(const Program& program, const Usage& usage, const Relevance& relevance,
         const Liveness& liveness, std::int32_t actors_apart);

  /// Starts over.
  void rewind();
  /// The variables of these conditions, and then those that feed them, are looked at first. Times
  /// come before all if the question is whether something can be done by a deadline.
  void focus_on(const Conditions& conditions, bool asks_for_deadlines);
  /// `last` are the ranges of the rung before, if its budget sufficed.
  std::optional<Rung> next(const Ranges* last);

  Detail detail() const { return detail_; }
  /// Each slot in at most so many bands, besides those that conditions make.
  Partition::Cuts cuts(std::int32_t most_bands) const;
  /// With a band for each value of all that is counted.
  Precision exact_counts() const;
  /// With only what is true or false kept apart.
  Precision truths_only() const;

 private:
  /// How one slot is cut on a rung.
  struct Grid {
    /// Of an even grid; 0 for only the cuts of conditions, and `kNone` for none at all.
    std::int32_t bands = 0;
    /// Not only in the cells that read it.
    bool is_everywhere = false;
  };
  using Grids = std::vector<Grid>;

  Grids truths() const;
  /// The first rung, with the grids that `grid_of` gives for some slots.
  Grids refined(const std::function<std::optional<Grid>(const Gauge&)>& grid_of) const;
  std::optional<Grids> next_grids();
  std::optional<Grids> next_single();
  bool is_new(const Grids& grids) const;
  /// Whether a zone of the first rung has more than one value there.
  bool is_vague(Slot slot) const;
  bool seems_too_fine(const Grids& grids) const;
  Rung rung_of(const Grids& grids);
  Precision precision(const Grids& grids, bool blurs_times) const;

  const Scene& scene_;
  const Relevance& relevance_;
  const Liveness& liveness_;
  Detail detail_;
  std::vector<Gauge> gauges_;

  /// Of the first rung that fit; before that, of the one at hand.
  Grids first_;
  std::int32_t footings_ = 0;
  /// Once a rung has fit.
  std::vector<std::pair<CellId, Box>> first_zones_;
  /// Whether the grids at hand refine many slots at once; and such as have to wait until last.
  bool is_wholesale_ = false;
  std::vector<Grids> put_off_;
  std::int32_t steps_ = 0;
  /// The slots that are yet to get a rung of their own, the next one last.
  std::vector<Slot> singles_;
  bool times_come_first_ = false;
  std::vector<std::pair<Partition::Cuts, Partition::Scopes>> tried_;
};

}  // namespace animbus
