#include "run/solve/far_limits.h"

#include <algorithm>

#include "run/solve/distributions.h"

namespace animbus::exact {
namespace {

bool may_reach_max_loops(const Limits& limits, const LoopFigures& loops) {
  return limits.max_loops != kNever &&
         (!loops.max || *loops.max >= static_cast<std::uint64_t>(limits.max_loops / kOne));
}

bool may_reach_max_time(const Limits& limits, const TimeFigures& time) {
  return limits.max_time != kNever && time.max >= to_double(limits.max_time);
}

/// By Markov's inequality, at most half the runs outlast twice the longest mean that any state has
/// ahead of it; and so again for those that do.
bool is_out_of_reach(const Chain& chain, Equations& equations, Fixed limit, LabelAmount amount) {
  constexpr double kHalvings = 1100;
  const std::vector<Wide> ahead = amounts_ahead(chain, equations, amount);
  const double longest_edge = amount(std::ranges::max(chain.labels, {}, amount));
  const double longest_mean = std::max_element(ahead.begin(), ahead.end())->to_double();
  return kHalvings * (2 * longest_mean + longest_edge) < to_double(limit);
}

}  // namespace

bool limits_are_far(const Chain& chain, Equations& equations, const Limits& limits) {
  const Regions& regions = equations.regions();
  for (std::uint32_t region = 0; region < regions.size(); ++region) {
    if (regions.closed(region)) return false;
  }
  const auto waits_for_ever = [](const Finish& end) { return end.ending == Ending::standstill; };
  if (limits.max_time != kNever && std::ranges::any_of(chain.finishes, waits_for_ever))
    return false;
  LoopFigures loops;
  TimeFigures time;
  fill_extremes(chain, regions, loops, time);
  try {
    return (!may_reach_max_loops(limits, loops) ||
            is_out_of_reach(chain, equations, limits.max_loops, loops_of)) &&
           (!may_reach_max_time(limits, time) ||
            is_out_of_reach(chain, equations, limits.max_time, seconds_of));
  } catch (const OverBudget&) {
    return false;
  }
}

void apply_far_limits(const Limits& limits, Result& result) {
  const bool by_loops = may_reach_max_loops(limits, result.loops);
  const bool by_time = may_reach_max_time(limits, result.time);
  if (!by_loops && !by_time) return;
  result.outcomes[index_of(Outcome::timeout)].rate = Wide::trace().to_double();
  result.where[index_of(Outcome::timeout)].reset();
  result.loops.max.reset();
  result.time.max = by_loops ? kUnknown : to_double(limits.max_time);
  if (!by_time) result.loops.max = limits.max_loops / kOne;
}

}  // namespace animbus::exact
