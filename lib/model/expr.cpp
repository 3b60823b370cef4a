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
  define(kPhaseTime, "phase_time", Type::number, kMaxFixed, false);
  define(kProgress, "progress", Type::number, kOne, false);
  for (const Builtin counter :
       {kActorCount, kCellLoops, kPhaseLoops, kTotalLoops, kJoinQueue, kExitQueue}) {
    all[counter].whole = true;
  }
  return all;
}

Effect assignment_to(const std::vector<Expr>& exprs, ExprId target, Effect::Kind kind,
                     ExprId value) {
  Effect plain{.kind = kind, .target = target, .value = value};
  if (kind != Effect::Kind::assign || value == kNone) return plain;
  const auto is_target = [&](ExprId id) {
    const Expr& a = exprs[id];
    const Expr& b = exprs[target];
    if (a.op != b.op || a.value != b.value) return false;
    if (a.a == kNone || b.a == kNone) return a.a == b.a;
    // Two actors are the same only by a constant number.
    return exprs[a.a].op == Op::constant && exprs[b.a].op == Op::constant &&
           exprs[a.a].value == exprs[b.a].value;
  };
  const Expr& sum = exprs[value];
  const bool adds = sum.op == Op::add;
  if (!adds && sum.op != Op::subtract) return plain;
  const ExprId amount = is_target(sum.a) ? sum.b : adds && is_target(sum.b) ? sum.a : kNone;
  if (amount == kNone) return plain;
  return {.kind = adds ? Effect::Kind::add : Effect::Kind::subtract,
          .target = target,
          .value = amount,
          .written_sum = value};
}

}  // namespace animbus
