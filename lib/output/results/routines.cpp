#include "output/results/routines.h"

#include <algorithm>
#include <array>
#include <utility>

namespace animbus {

void RoutineFilter::add(const TraceEvent& event) {
  constexpr std::size_t kLongestMoment = 10'000;
  if (!moment_.empty() && (event.time != moment_.front().time || moment_.size() >= kLongestMoment))
    finish();
  moment_.push_back(event);
}

void RoutineFilter::finish() {
  using Kind = TraceEvent::Kind;
  const std::vector<TraceEvent> events = std::exchange(moment_, {});
  std::unordered_map<std::string, std::string> moves;
  for (const TraceEvent& event : events) {
    if (event.layer.empty() || event.kind == Kind::look) continue;
    moves[event.layer] += std::string(name_of(event.kind)) + event.subject +
                          (event.kind == Kind::loop ? "" : event.detail);
  }
  for (const auto& [layer, what] : moves) habits_[layer].follow(what, events.front().time);

  const auto is_routine = [&](const TraceEvent& event) {
    return moves.contains(event.layer) && habits_[event.layer].is_routine();
  };
  // A routine move may be the cause of whatever else happens at its time, so then it is shown.
  const bool is_eventful = std::ranges::any_of(events, [&](const TraceEvent& event) {
    if (event.kind == Kind::road) return !is_routine(event);
    return !contains(std::array{Kind::look, Kind::loop, Kind::phase, Kind::faded, Kind::pace},
                     event.kind);
  });
  for (const TraceEvent& event : events) {
    if (!is_eventful && is_routine(event)) {
      if (!std::exchange(habits_[event.layer].is_left_out, true)) skip_(event);
      continue;
    }
    if (moves.contains(event.layer)) habits_[event.layer].is_left_out = false;
    show_(event);
  }
}

void RoutineFilter::Habit::follow(const std::string& what, Fixed time) {
  constexpr std::size_t kMostRemembered = 4096;
  if (next.size() > kMostRemembered) next.clear();
  const Fixed pause = time - std::exchange(last_time, time);
  const std::size_t move = std::hash<std::string>()(what + " " + std::to_string(pause));
  std::size_t& expected = next[std::exchange(last, move)];
  foreseen = std::exchange(expected, move) == move ? foreseen + 1 : 0;
}

}  // namespace animbus
