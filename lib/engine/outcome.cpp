#include "engine/outcome.h"

namespace animbus {

std::string_view describe(Ending ending) {
  switch (ending) {
    case Ending::depot: return "it reached a depot";
    case Ending::no_integrity: return "integrity fell to 0";
    case Ending::interrupted: return "`interrupted` became true";
    case Ending::no_actor_left: return "the last actor left";
    case Ending::no_road_from_ticket: return "no road from the ticket was open";
    case Ending::cast_no_longer_fits:
      return "the cast no longer fits the stage, and no road leads out";
    case Ending::max_loops: return "it reached the limit on loops";
    case Ending::max_time: return "it reached the limit on time";
    case Ending::standstill: return "its clock stood still, at a `speed` of 0";
    case Ending::max_roads: return "it took 10,000 roads without finishing a loop";
    case Ending::always_broken: return "an `always` was broken";
    case Ending::division_by_zero: return "it divided by zero";
    case Ending::overflow: return "a number went past 10^12";
    case Ending::no_such_actor: return "it named an actor who is not aboard";
    case Ending::too_many_actors: return "a `join` went past 1,000 actors";
    case Ending::negative_weight: return "a weight was negative";
    case Ending::negative_length: return "a length was negative";
    case Ending::no_ignition: return "no ignition had any weight";
    case Ending::bad_bounds:
      return "the bounds of a random function were reversed, or not whole for `randint`";
    case Ending::spin: return "it began over 1,000 roads and loops with no time passing";
    case Ending::timeline_spin: return "the timeline took over 10,000 steps with no time passing";
    case Ending::too_much_work: return "it needed more work than the limit allows";
  }
  return {};
}

}  // namespace animbus
