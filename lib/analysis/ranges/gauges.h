#pragma once

#include <vector>

#include "analysis/ranges/box.h"
#include "analysis/relevance.h"

namespace animbus {

/// How one slot of a box can be cut into bands.
struct Gauge {
  enum class Kind : std::uint8_t {
    idle,      ///< No decision depends on it.
    counted,   ///< It moves in steps of `grain`.
    analogue,  ///< An input, a fraction or a `uniform` feeds it.
    timed,
  };

  Kind kind = Kind::idle;
  /// One, or those of a sum.
  std::vector<VarId> variables;
  /// Where conditions change their answers.
  std::vector<Fixed> cuts;
  /// Where its values are worth telling apart.
  Interval window = {0, 0};
  Fixed grain = 0;
  /// It has so few values that each may have a band.
  bool is_small = false;
  /// It is a remainder, of which no wider band says anything.
  bool goes_round = false;
  /// It stands for actors who may be others from one loop to the next.
  bool is_crowd = false;
  /// By cell: whether an expression there reads it.
  std::vector<bool> is_read_in;

  Fixed values() const { return (window.high - window.low) / grain + 1; }
  /// Those of the conditions, and an even grid of at most so many bands.
  std::vector<Fixed> cuts_into(std::int32_t bands) const;
};

/// For each slot but the inputs'.
std::vector<Gauge> measure_slots(const Program& program, const Usage& usage,
                                 const Relevance& relevance, Detail detail);

}  // namespace animbus
