#pragma once

#include <vector>

#include "analysis/budget.h"
#include "analysis/ranges/box.h"
#include "model/digraph.h"

namespace animbus {

/// A slot, and whether it has to rise (1) or fall (-1).
struct Rank {
  Slot slot = kNone;
  int sign = 1;

  Interval of(const std::vector<Interval>& slots) const {
    return sign > 0 ? slots[slot] : mirrored(slots[slot]);
  }
};

/// Some zones, numbered from 0, and the ways on from each. The world picks a way, and cannot tell
/// at which of its landings the bus will come down.
///
/// A zone is *won* if it has a way all of whose landings are won, such as one with none. So is a
/// set of zones in which the bus can go round and each time bring a rank nearer to its top, however
/// far off that is. A round may itself have to wait for another rank.
class Game {
 public:
  struct Landing {
    Vertex zone = kNone;
    /// As `Box::moved`.
    std::vector<Interval> moved;

    bool operator==(const Landing&) const = default;
  };
  using Way = std::vector<Landing>;

  Game(std::vector<const Box*> zones, const std::vector<Rank>& ranks, Budget& budget);

  void add(Vertex from, Way way);
  /// Wins what ranks can.
  void solve();
  bool is_won(Vertex zone) const { return won_[zone]; }

 private:
  struct Gain {
    Fixed amount = -Interval::kBeyond;
    std::int32_t raises = 0;
    bool is_queued = true;
    /// It is in the set, and has no gain yet.
    bool is_awaited = false;
  };

  bool is_clear(const Way& way) const;
  void win(Vertex first);
  /// Returns whether more zones are won.
  bool win_by(std::vector<Vertex> (Game::*find)(Rank));
  /// Those not won in which the rank has a top; none if no way raises it.
  std::vector<Vertex> zones_for(Rank rank);
  std::vector<Vertex> gaining_zones(Rank rank);
  std::vector<Gain> gains_within(const std::vector<Vertex>& set, Rank rank);
  Fixed best_gain(Vertex zone, Rank rank, const std::vector<Gain>& gains);
  std::vector<Vertex> zones_gaining_in_rounds(Rank rank);

  std::vector<const Box*> zones_;
  const std::vector<Rank>& ranks_;
  Budget& budget_;
  std::vector<bool> won_;
  std::vector<std::vector<Way>> ways_;
  /// By zone: those that have a way to it.
  std::vector<std::vector<Vertex>> users_;
};

}  // namespace animbus
