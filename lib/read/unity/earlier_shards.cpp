#include "read/unity/earlier_shards.h"

#include <cmath>
#include <map>

namespace animbus::unity {
namespace {

/// Lengths told junctions apart. Models were not read, and a tree lasted the mean of its clips.
class EarlierLengths {
 public:
  Fixed of(const Motion& motion) {
    if (motion.kind == Motion::Kind::clip)
      return motion.source == ClipSource::asset ? motion.playing_time() : kOne;
    if (const auto known = trees_.find(&motion); known != trees_.end()) return known->second;
    double sum = 0;
    double count = 0;
    for (const Motion::Child& child : motion.children) {
      if (!child.motion) continue;
      sum += to_double(of(*child.motion)) / child.time_scale;
      ++count;
    }
    return trees_[&motion] = Motion{.seconds = count > 0 ? sum / count : 0}.playing_time();
  }

 private:
  std::map<const Motion*, Fixed> trees_;
};

}  // namespace

Layer as_in_earlier_shards(const Layer& present, const std::vector<Parameter>& parameters) {
  Layer layer = present;
  EarlierLengths lengths;
  for (State& state : layer.states) {
    const Motion* own = state.motion.get();
    while (own->kind == Motion::Kind::mix) own = own->children.front().motion.get();
    state.motion = std::make_shared<const Motion>(
        Motion{.seconds = to_double(lengths.of(*own)),
               .clip = own->source == ClipSource::asset ? own->clip : ""});
    const Fixed multiplier = state.speed_parameter ? parameters[*state.speed_parameter].start : 0;
    const double speed = to_double(state.speed) * (multiplier != 0 ? to_double(multiplier) : 1);
    state.speed =
        speed == 0 ? kOne : std::clamp(nearest_fixed(std::abs(speed)), Fixed{1}, kFastest);
    state.speed_parameter.reset();
    state.drives.clear();
  }
  for_each_timed_list(layer, [](std::vector<Transition>& list, const State* source) {
    for (Transition& transition : list) {
      transition.offset = 0;
      transition.interrupted_by = Interruption::none;
      // Such a transition was played before its junctions.
      if (source == nullptr && transition.share > 0) transition.seconds = transition.share = 0;
    }
  });
  return layer;
}

}  // namespace animbus::unity
