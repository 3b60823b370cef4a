#pragma once

#include <string>
#include <vector>

#include "analysis/budget.h"
#include "analysis/ranges/box.h"

namespace animbus {

/// Which states are kept in boxes of their own. The values of some slots are cut into *bands*, and
/// two boxes are merged only if they lie in the same bands. That is how the range analysis learns
/// how variables relate.
class Partition {
 public:
  /// By slot, rising: the lowest value of each band but the first. Empty keeps nothing apart.
  using Cuts = std::vector<std::vector<Fixed>>;

  /// By cell: the slots that are cut there. Empty for all, everywhere.
  using Scopes = std::vector<std::vector<Slot>>;

  Partition(const BoxSpace& space, Budget& budget, Cuts cuts, Scopes scopes = {});

  /// What follows is for a bus in that cell. Returns whether that makes a difference.
  bool enter(CellId cell);
  CellId cell() const { return static_cast<CellId>(scope_); }

  /// Divides the boxes until each lies in one band of each slot, and drops the empty ones. A slot
  /// that actors share cannot be divided, nor need a clock be; those may reach over several.
  void cut(Boxes& boxes) const;
  /// The same where only that slot can have left its band.
  void cut(Boxes& boxes, Slot slot) const;
  /// Adds `more` to `boxes`, merging what is not to be kept apart.
  void gather(Boxes& boxes, Box more) const;
  void gather(Boxes& boxes, Boxes more) const;
  /// Appends the bands of a box that is cut.
  void pack(const Box& box, std::string& key) const;
  /// All values of the bands that these are in.
  Interval bands_around(Slot slot, Interval values) const;

  /// Those that are cut here.
  const std::vector<Slot>& slots() const { return scopes_[scope_]; }
  bool has_cuts(Slot slot) const { return std::ranges::binary_search(slots(), slot); }
  std::size_t band_of(Slot slot, Fixed value) const {
    return std::ranges::upper_bound(cuts_[slot], value) - cuts_[slot].begin();
  }

 private:
  /// Moves all but the lowest band of a box to a new one. Returns whether there was more.
  bool cut_off(Boxes& boxes, std::size_t index, Slot slot) const;
  bool are_alike(const Box& a, const Box& b) const;

  const BoxSpace& space_;
  Budget& budget_;
  Cuts cuts_;
  Scopes scopes_;
  std::size_t scope_ = 0;
};

}  // namespace animbus
