#include "read/unity/loosen.h"

#include <algorithm>
#include <functional>

#include "read/unity/routes.h"

namespace animbus::unity {
namespace {

/// Long enough to be cut, and too short for an exit time to be lost in it.
constexpr Fixed kBriefFade = kFrame + 1;

bool has_exit_times(const std::vector<Transition>& list) {
  return std::ranges::any_of(list, [](const Transition& it) { return it.exit_time.has_value(); });
}

/// Where it is not known which exit times a fade outlasts, the fade becomes brief, and each of
/// those exit times may be missed instead.
class Loosener {
 public:
  Loosener(Layer& layer, SizeLimit& budget)
      : layer_(layer),
        router_(layer, budget),
        any_state_waits_(has_exit_times(layer.any_state)),
        targets_cut_(has_transition(layer, std::mem_fn(&Transition::target_may_cut))),
        loses_exit_times_(layer.states.size()) {}

  void loosen() {
    for (State& state : layer_.states) settle_length(state);
    for_each_timed_list(layer_, [&](std::vector<Transition>& list, const State* source) {
      for (Transition& transition : list) loosen_fade(transition, source);
    });
    for_each_timed_list(layer_, [&](std::vector<Transition>& list, const State* source) {
      for (Transition& transition : list) {
        transition.may_be_missed = transition.exit_time && may_be_missed(transition, source);
        if (source == nullptr && may_be_closed_in_fade(transition)) transition.is_uncertain = true;
      }
    });
  }

 private:
  static bool is_unknown(const State& state) { return state.motion->guesses != 0; }

  void settle_length(State& state) {
    static const MotionPtr kUnknown =
        std::make_shared<const Motion>(Motion{.seconds = 1, .guesses = Motion::unread});
    state.drives.clear();
    // In a loop of a frame or two, the frames decide what comes first.
    if (!is_unknown(state) && !state.is_posed && state.loop_seconds().value_or(0) > 2 * kFrame)
      return;
    state.motion = kUnknown;
    state.speed = kOne;
    state.speed_parameter.reset();
    has_unknown_ = true;
  }

  void loosen_fade(Transition& transition, const State* source) {
    if (!has_unknown_ || !transition.has_duration()) return;
    // A fade that cuts another keeps that one's source.
    const bool has_unknown_source = source == nullptr || targets_cut_ || is_unknown(*source);
    const std::vector<Route> routes = router_.routes_after(transition);
    const auto is_junction = [](const Route& it) { return it.to.kind != Destination::Kind::state; };
    const auto has_unknown_end = [&](const Route& route) {
      return is_junction(route) || is_unknown(layer_.states[route.to.index]);
    };
    if (!(transition.share > 0 && has_unknown_source) &&
        std::ranges::none_of(routes, has_unknown_end))
      return;
    transition.seconds = kBriefFade;
    transition.share = 0;
    has_brief_fades_ = true;
    for (const Route& route : routes) {
      if (is_junction(route)) {
        all_lose_exit_times_ = true;
      } else {
        loses_exit_times_[route.to.index] = true;
      }
    }
  }

  bool may_be_missed(const Transition& transition, const State* source) const {
    if (source == nullptr) return has_brief_fades_;
    const Int128 moment =
        multiply(transition.exit_time.value_or(0), source->loop_seconds().value_or(0));
    // An exit time of Any State's could cut its fade, which no road of a scene can.
    const bool may_be_cut = any_state_waits_ && transition.has_duration();
    return all_lose_exit_times_ || loses_exit_times_[source - layer_.states.data()] ||
           source->is_posed || moment <= kFrame || may_be_cut;
  }

  /// Whether one that is not to self can lead back to the source of a fade is not known. That
  /// matters where the transitions of the fade's target come after it.
  bool may_be_closed_in_fade(const Transition& from_any) const {
    if (from_any.to_self || !targets_cut_) return false;
    return from_any.to.kind != Destination::Kind::state ||
           std::ranges::any_of(layer_.states[from_any.to.index].transitions,
                               &Transition::target_may_cut);
  }

  Layer& layer_;
  Router router_;
  bool any_state_waits_;
  bool targets_cut_;
  bool has_unknown_ = false;
  bool has_brief_fades_ = false;
  bool all_lose_exit_times_ = false;
  /// By state.
  std::vector<bool> loses_exit_times_;
};

}  // namespace

Layer loosened(Layer layer, SizeLimit& budget) {
  Loosener(layer, budget).loosen();
  return layer;
}

}  // namespace animbus::unity
