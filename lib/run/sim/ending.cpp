#include "run/sim/ending.h"

#include <fmt/core.h>

#include "base/text.h"
#include "model/print.h"

namespace animbus {
namespace {

/// A layer may be what is at fault.
std::string places_of_layers(const Scene& scene, const State& end) {
  constexpr std::size_t kMostLayers = 4;
  std::vector<std::string> places;
  for (MachineId id = kBus + 1; id < end.machine_count(); ++id) {
    const PhaseId phase = end.position(id).phase;
    if (phase != kNone) places.push_back(scene.phases[phase].key);
  }
  return places.empty() ? "" : ", beside " + join_some(places, kMostLayers);
}

}  // namespace

void refuse_too_much_work(const Program& program, const State& end, std::uint64_t run) {
  if (end.ending != Ending::too_much_work) return;
  throw TooMuchWork(fmt::format(
      "run {} is past the limit of {} units of work, at {} s and {}; stop runs sooner with "
      "--max-loops or --max-time, or raise --max-work",
      run, with_commas(program.limits.max_work), format_fixed(end.slots[kTime]),
      counted(end.slots[kTotalLoops] / kOne, "loop")));
}

std::string ending_story(const Scene& scene, const State& end) {
  std::string story(describe(end.ending));
  if (end.culprit != kNone) {
    story += fmt::format(" at `{}` ({})", expr_text(scene, end.culprit),
                         scene.exprs[end.culprit].span.place());
  }
  if (end.cell == kNone) return story + ", at the start";
  const std::string& place =
      end.phase != kNone ? scene.phases[end.phase].key : scene.cells[end.cell].key;
  const std::string loops = counted(end.slots[kTotalLoops] / kOne, "loop");
  if (end.ending == Ending::depot) return fmt::format("it reached {} after {}", place, loops);
  return fmt::format("{}, in {} after {}{}", story, place, loops,
                     end.outcome() == Outcome::fault ? places_of_layers(scene, end) : "");
}

}  // namespace animbus
