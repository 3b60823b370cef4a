#include "read/unity/loosen.h"

#include <algorithm>
#include <functional>
#include <set>

#include "read/unity/routes.h"

namespace animbus::unity {
namespace {

/// Long enough to be cut, and too short for an exit time to be lost in it.
constexpr Fixed kBriefFade = kFrame + 1;

std::set<Fixed> exit_times_of(const std::vector<Transition>& list) {
  std::set<Fixed> times;
  for (const Transition& transition : list) {
    if (transition.exit_time) times.insert(*transition.exit_time);
  }
  return times;
}

/// Where it is not known which exit times a fade outlasts, the fade becomes brief, and each of
/// those exit times may be missed instead.
class Loosener {
 public:
  Loosener(Layer& layer, SizeLimit& budget)
      : layer_(layer),
        router_(layer, budget),
        any_state_exit_times_(exit_times_of(layer.any_state)),
        targets_cut_(has_transition(layer, std::mem_fn(&Transition::target_may_cut))),
        loses_exit_times_(layer.states.size()) {}

  void loosen() {
    for (State& state : layer_.states) settle_length(state);
    has_unknown_ = std::ranges::any_of(layer_.states, is_unknown);
    for_each_timed_list(layer_, [&](std::vector<Transition>& list, const State* source) {
      for (Transition& transition : list) loosen_fade(transition, source);
    });
    for_each_timed_list(layer_, [&](std::vector<Transition>& list, const State* source) {
      // The exit times of those that are tried before the one at hand.
      std::set<Fixed> above = source != nullptr ? any_state_exit_times_ : std::set<Fixed>();
      for (Transition& transition : list) {
        if (transition.exit_time) {
          transition.may_be_missed = may_be_missed(transition, source) ||
                                     may_share_a_frame(*transition.exit_time, above, source);
          above.insert(*transition.exit_time);
        }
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
  }

  void loosen_fade(Transition& transition, const State* source) {
    if (!transition.has_duration()) return;
    // A fade that cuts another keeps that one's source.
    const bool has_unknown_source =
        has_unknown_ && (source == nullptr || targets_cut_ || is_unknown(*source));
    const std::vector<Route> routes = router_.routes_after(transition);
    const auto is_junction = [](const Route& it) { return it.to.kind != Destination::Kind::state; };
    const auto has_unknown_end = [&](const Route& route) {
      if (is_junction(route)) return has_unknown_;
      const State& target = layer_.states[route.to.index];
      return is_unknown(target) || ends_just_after_an_exit_time(transition, source, target);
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

  /// A fade that ends in the frame of an exit time is over before that is looked at.
  static bool ends_just_after_an_exit_time(const Transition& fading, const State* source,
                                           const State& target) {
    const Fixed source_loop = source != nullptr ? source->loop_seconds().value_or(0) : 0;
    const Fixed loop = target.loop_seconds().value_or(kOne);
    const Int128 played = multiply(fading.offset, loop) +
                          std::max<Int128>(fading.seconds, multiply(fading.share, source_loop));
    return std::ranges::any_of(target.transitions, [&](const Transition& waiting) {
      if (!waiting.exit_time) return false;
      const Int128 since = played - multiply(*waiting.exit_time, loop);
      const Int128 since_last = *waiting.exit_time <= kOne ? since % loop : since;
      return since_last > 0 && since_last < kFrame;
    });
  }

  /// Of two exit times in one frame, the higher in the list wins, though it is the later.
  static bool may_share_a_frame(Fixed exit_time, const std::set<Fixed>& above,
                                const State* source) {
    const auto later = above.upper_bound(exit_time);
    if (later == above.end()) return false;
    return source == nullptr || is_unknown(*source) ||
           multiply(*later - exit_time, source->loop_seconds().value_or(0)) < kFrame;
  }

  bool may_be_missed(const Transition& transition, const State* source) const {
    if (source == nullptr) return has_brief_fades_;
    const Int128 moment =
        multiply(transition.exit_time.value_or(0), source->loop_seconds().value_or(0));
    return all_lose_exit_times_ || loses_exit_times_[source - layer_.states.data()] ||
           source->is_posed || moment <= kFrame;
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
  std::set<Fixed> any_state_exit_times_;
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
