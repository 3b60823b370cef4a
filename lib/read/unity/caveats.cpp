#include "read/unity/caveats.h"

#include <fmt/core.h>

#include <algorithm>

#include "read/unity/routes.h"

namespace animbus::unity {
namespace {

constexpr std::string_view kKeptFraction = "an Int is compared with a threshold's fraction too";
constexpr std::string_view kAnyStateClock =
    "Any State's exit times go by the current state's clock";
constexpr std::string_view kOrderedInterruption =
    "Ordered Interruption on this transition also bars the lists after its own";
constexpr std::string_view kComesRound =
    "a lost exit time comes round again, even in a clip that does not loop";
constexpr std::string_view kZeroExitTime = "an exit time of 0 comes at the end of a loop";
constexpr std::string_view kModelRate = "Unity counts a model's frames at the rate in its file";
constexpr std::string_view kFixedRoute =
    "the whole route through Entry and Exit is chosen as a transition begins";

/// Whether cutting the fraction off a threshold would change its answer.
bool rests_on_fraction(const Transition& transition) {
  return std::ranges::any_of(transition.conditions, [](const Condition& it) {
    if (!it.whole || is_whole(it.value)) return false;
    return it.op != (it.value > 0 ? Op::greater : Op::less);
  });
}

class CaveatFinder {
 public:
  CaveatFinder(const Layer& layer, SizeLimit& budget)
      : layer_(layer), router_(layer, budget), ways_in_(layer.states.size()) {}

  std::vector<Caveat> find() {
    for_each_timed_list(layer_, [&](const std::vector<Transition>& list, const State* source) {
      for (const Transition& transition : list) follow(transition, source);
    });
    const Transition* in_any_state = note_fractions(layer_.any_state, nullptr);
    for (const Transition& transition : layer_.any_state) {
      if (transition.exit_time) add(transition.span, kAnyStateClock, transition.span);
    }
    for (std::size_t i = 0; i < layer_.states.size(); ++i) {
      note_fractions(layer_.states[i].transitions, in_any_state);
      note_timing(layer_.states[i], ways_in_[i]);
    }
    note_closed_routes();
    return std::move(caveats_);
  }

 private:
  /// What the transitions into a state are like.
  struct WaysIn {
    bool fade = false;
    /// One may lose the state's exit times.
    bool skip = false;
    /// One that the state could cut, but for its order.
    const Transition* barring = nullptr;
  };

  void add(Span subject, std::string_view rule, Span place, bool is_about_conditions = false) {
    caveats_.push_back(
        {subject,
         {fmt::format("this rests on a rule that Unity does not confirm: {}", rule), place},
         is_about_conditions});
  }

  void follow(const Transition& transition, const State* source) {
    const bool bars_target =
        transition.ordered && transition.target_may_cut() &&
        (source == nullptr || transition.interrupted_by == Interruption::source_then_target);
    for (const Route& route : router_.routes_after(transition)) {
      if (route.to.kind != Destination::Kind::state) continue;
      WaysIn& ways = ways_in_[route.to.index];
      ways.fade = ways.fade || transition.has_duration();
      ways.skip = ways.skip || transition.has_duration() || transition.offset > 0;
      if (bars_target) ways.barring = &transition;
    }
    if (source == nullptr && transition.ordered && transition.source_may_cut())
      barring_sources_ = &transition;
  }

  /// `earlier` comes before the list and has such a threshold. Returns the last that has one.
  const Transition* note_fractions(const std::vector<Transition>& list, const Transition* earlier) {
    for (const Transition& transition : list) {
      if (rests_on_fraction(transition)) earlier = &transition;
      if (earlier != nullptr)
        add(transition.span, kKeptFraction, earlier->span, earlier == &transition);
    }
    return earlier;
  }

  void note_timing(const State& state, const WaysIn& ways) {
    const auto recurs = [](const Transition& it) { return it.exit_time && *it.exit_time <= kOne; };
    const bool may_come_round =
        ways.skip && !state.motion->loops && std::ranges::any_of(state.transitions, recurs);
    const bool is_by_frames = state.motion->source == ClipSource::frames;
    const Transition* barring = ways.barring != nullptr ? ways.barring : barring_sources_;
    for (const Transition& transition : state.transitions) {
      if (!transition.exit_time) continue;
      if (transition.zero_exit_time)
        add(transition.span, kZeroExitTime, *transition.zero_exit_time);
      if (barring != nullptr) add(transition.span, kOrderedInterruption, barring->span);
      if (may_come_round && !recurs(transition)) add(transition.span, kComesRound, state.span);
      if (ways.fade && is_by_frames) add(transition.span, kModelRate, state.span);
    }
  }

  void note_closed_routes() {
    for (const std::int32_t index : router_.closed_off())
      add(layer_.states[index].span, kFixedRoute, layer_.states[index].span);
    for (const Machine& machine : layer_.machines) {
      for (const auto* list : {&machine.from_entry, &machine.after_exit}) {
        const Transition* earlier = nullptr;
        for (const Transition& leg : *list) {
          if (rests_on_fraction(leg)) earlier = &leg;
          if (earlier != nullptr && leg.to.kind == Destination::Kind::state)
            add(layer_.states[leg.to.index].span, kKeptFraction, earlier->span);
        }
      }
    }
  }

  const Layer& layer_;
  Router router_;
  /// By state.
  std::vector<WaysIn> ways_in_;
  /// From Any State: its source could cut it, but for its order.
  const Transition* barring_sources_ = nullptr;
  std::vector<Caveat> caveats_;
};

}  // namespace

std::vector<Caveat> caveats_of(const Layer& layer, SizeLimit& budget) {
  return CaveatFinder(layer, budget).find();
}

}  // namespace animbus::unity
