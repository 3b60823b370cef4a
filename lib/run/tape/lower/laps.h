#pragma once

#include <map>
#include <optional>
#include <vector>

#include "engine/program.h"
#include "run/tape/writer.h"

namespace animbus::tape {

/// A variable that may differ from lap to lap: a counter, or a meter or clock that is read.
struct Drifter {
  /// Where a test of it changes its answer, or it is clamped: each the first value past that.
  /// Nothing if all its values differ.
  std::optional<std::vector<Fixed>> edges = std::vector<Fixed>();
  /// Its sign is turned, in the `edges` too.
  bool falls = false;
};

/// Nothing if the program has state that `LapWriter` is not told of: measures, or actors who
/// change.
std::optional<std::map<VarId, Drifter>> drifters_of(const Program& program);

/// A run that comes back to the same state, with no draw made and nothing done by the world, has
/// gone a *lap*, and will go it again. Now and then a tape notes the state, and for a while looks
/// out for it. Further laps are then counted by multiplication.
class LapWriter {
 public:
  /// Of a `Drifter`. It is back at its value, or has risen all through the lap.
  struct Meter {
    Value value;
    /// If it can be set back: what it keeps step with unless it is.
    std::optional<Value> pace;
    std::optional<std::vector<Fixed>> edges;
  };

  struct Words {
    Value loops;
    Value time;
    /// No lap may pass these.
    Fixed max_loops;
    Value world_due;
    Value is_world_busy;
    /// The state.
    std::vector<Value> alike;
    std::vector<Meter> meters;
    /// Each lap adds the same to these, to `loops` and `time`, and to all words of the arrays.
    std::vector<Value> sums;
    std::vector<std::pair<Word, std::int32_t>> arrays;
  };

  LapWriter(TapeWriter& out, const Program& program);

  /// `write_look` has to be run from this count of loops on. It is never above the limit on them.
  Value next_look() const { return next_look_; }
  /// Whether runs can be long enough to repay the words that it keeps alive.
  bool is_of_use() const { return !next_look_.is_constant(); }
  /// It belongs at the beginning of a loop of the bus.
  void write_look(const Words& words);

 private:
  struct Notes {
    std::vector<Value> alike;
    std::vector<Value> meters;
    std::vector<Value> paces;
    std::vector<Value> sums;
    std::vector<Word> arrays;
  };

  Notes take_notes(const Words& words);
  void require_lap(const Words& words, const Notes& notes, Label otherwise);
  /// How many more are sure to go the same way.
  Value laps_ahead(const Words& words, const Notes& notes);
  void skip_laps(Value laps, const Words& words, const Notes& notes);
  void for_each_index(std::int32_t size, const std::function<void(Value index)>& body);

  TapeWriter& out_;
  /// In loops. It grows with the scene, so that notes cost less than the loops between them.
  Fixed pause_;
  Value next_look_;
};

}  // namespace animbus::tape
