#pragma once

#include <cstdint>
#include <functional>
#include <string>

#include "base/json.h"
#include "engine/state.h"

namespace animbus {

/// One thing that happened in a run.
struct TraceEvent {
  enum class Kind {
    cell,
    phase,
    loop,
    look,
    road,
    write,
    join,
    leave,
    cast,
    promise,
    end,
    faded,
    pace,
    wait,
    measure
  };

  Kind kind = Kind::cell;
  Fixed time = 0;
  /// The key of the cell, phase or road, or the name of the variable, actor type, promise, measure
  /// or outcome, or the condition of a `wait_until`.
  std::string subject;
  /// The rest, in words.
  std::string detail;
  /// For scripts.
  Json::Object fields;
  /// It is about what a reader has made up, so people are not shown it.
  bool is_made_up = false;
  /// The key of the layer that acts, if one does.
  std::string layer;
  /// In a scene with layers: a look that found what the last look at that road did, in one loop.
  bool is_repeat = false;
};

std::string_view name_of(TraceEvent::Kind kind);

/// Replays one run of `sim`, and returns its final state. Throws `Failure` if it needs too much
/// work.
State trace_run(const Program& program, std::uint64_t seed, std::uint64_t run,
                const std::function<void(const TraceEvent&)>& listen);

}  // namespace animbus
