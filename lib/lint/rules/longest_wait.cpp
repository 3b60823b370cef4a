#include "lint/rules/longest_wait.h"

#include <tuple>

#include "engine/timing.h"

namespace animbus {
namespace {

Scene with_far_deadline(Scene scene) {
  Promise& promise = scene.promises.front();
  promise.within = std::min(kMaxFixed / 2, 4 * promise.within.value_or(0) + 60 * kOne);
  lower_promise(scene, promise);
  return scene;
}

}  // namespace

Fixed wait_in(const Witness& witness, const Promise& promise) {
  Fixed opened = 0;
  for (const Witness::Event& event : witness.events) {
    if (event.kind != Witness::Event::Kind::write) continue;
    if (event.id == promise.flag) break;
    if (event.id == promise.active && event.value != 0) opened = event.time;
  }
  return witness.end.slots[kTime] - opened;
}

LongestWait::LongestWait(Scene scene, std::uint64_t budget)
    : patient_(with_far_deadline(std::move(scene))),
      analysis(patient_, {.budget = budget / 2, .kind = Question::Kind::glance}) {
  for (StateGraph& search : analysis.searches()) {
    if (!is_endless) look_through(search);
  }
}

void LongestWait::look_through(StateGraph& search) {
  const Promise& promise = patient_.promises.front();
  const Fixed far_off = promise.within.value_or(0);
  Vertex seen = 0;
  Vertex oldest = kNone;
  Fixed longest = seconds;
  const auto is_far_off = [&] {
    for (; seen < std::ssize(search.stops()); ++seen) {
      const State& state = search.explorer().state_at(seen);
      // The game need not stop the loop, so no test comes before its end.
      const Fixed ahead = analysis.program.is_plain || !state.is_at_rest()
                              ? state.left
                              : time_to_any_stop(analysis.program, state);
      const Fixed wait = state.slots[promise.active] != 0
                             ? state.slots[promise.age] + std::min(ahead, far_off)
                             : 0;
      if (wait > longest) std::tie(oldest, longest) = std::pair(seen, wait);
    }
    return longest > far_off;
  };
  Wanderer& wanderer = analysis.wanderer(search);
  analysis.renew_budget(std::ssize(analysis.searches()));
  wanderer.wander(is_far_off);
  // Most often a player need only do nothing.
  analysis.renew_budget(std::ssize(analysis.searches()));
  if (!is_far_off() && oldest != kNone) wanderer.loop_on(oldest, kManyLoops);
  if (is_far_off()) {
    is_endless = true;
    seconds = far_off;
    witness.reset();
    return;
  }
  if (oldest == kNone) return;
  Route route = search.route_to(oldest);
  route.legs.emplace_back();
  Witness played = search.witness(route);
  if (!played.holds) return;
  seconds = wait_in(played, promise);
  witness = std::move(played);
}

}  // namespace animbus
