#include "model/expr.h"

namespace animbus {

std::vector<Variable> builtin_variables() {
  std::vector<Variable> all(kBuiltinCount);
  const auto define = [&](Builtin id, const char* name, Type type, Fixed max, bool writable) {
    all[id] = {.name = name, .type = type, .min = 0, .max = max, .writable = writable};
  };
  define(kCurrentSpeed, "current_speed", Type::number, kOne, true);
  define(kIntegrity, "integrity", Type::number, kMaxFixed, true);
  define(kInterrupted, "interrupted", Type::boolean, kOne, true);
  define(kRcActive, "rc_active", Type::boolean, kOne, false);
  define(kIntegrityMax, "integrity_max", Type::number, kMaxFixed, false);
  define(kActorCount, "actor_count", Type::number, kMaxFixed, false);
  define(kCellLoops, "cell_loops", Type::number, kMaxFixed, false);
  define(kPhaseLoops, "phase_loops", Type::number, kMaxFixed, false);
  define(kTotalLoops, "total_loops", Type::number, kMaxFixed, false);
  define(kTime, "time", Type::number, kMaxFixed, false);
  define(kCurrentCell, "current_cell", Type::text, kMaxFixed, false);
  define(kCurrentPhase, "current_phase", Type::text, kMaxFixed, false);
  define(kJoinQueue, "join_queue", Type::number, kMaxFixed, false);
  define(kExitQueue, "exit_queue", Type::number, kMaxFixed, false);
  for (const Builtin counter :
       {kActorCount, kCellLoops, kPhaseLoops, kTotalLoops, kJoinQueue, kExitQueue}) {
    all[counter].whole = true;
  }
  return all;
}

}  // namespace animbus
