#include "read/unity/influence.h"

#include <functional>

namespace animbus::unity {
namespace {

std::vector<std::size_t> parameters_read_by(const Layer& layer) {
  std::vector<std::size_t> read;
  for_each_transition(layer, [&](const Transition& transition) {
    for (const Condition& condition : transition.conditions) read.push_back(condition.parameter);
  });
  for (const State& state : layer.states) {
    if (state.speed_parameter) read.push_back(*state.speed_parameter);
    add_parameters_of(*state.motion, read);
    for (const Drive& drive : state.drives) {
      if (drive.kind == Drive::Kind::copy) read.push_back(drive.source);
    }
  }
  sort_unique(read);
  return read;
}

std::vector<std::size_t> parameters_written_by(const Layer& layer) {
  std::vector<std::size_t> written;
  for_each_transition(layer, [&](const Transition& transition) {
    for (const Condition& condition : transition.conditions) {
      if (condition.on_trigger && !transition.broken) written.push_back(condition.parameter);
    }
  });
  for (const State& state : layer.states) {
    for (const Drive& drive : state.drives) written.push_back(drive.target);
  }
  sort_unique(written);
  return written;
}

}  // namespace

Influence::Influence(const Controller& controller) : writers_(controller.parameters.size()) {
  for (const Layer& layer : controller.layers) {
    for (const std::size_t parameter : parameters_written_by(layer))
      writers_[parameter].push_back(reads_.size());
    reads_.push_back(parameters_read_by(layer));
  }
}

std::vector<std::size_t> Influence::on(std::size_t layer) const {
  std::vector<std::size_t> found = {layer};
  std::vector<bool> is_found(reads_.size());
  std::vector<bool> is_followed(writers_.size());
  is_found[layer] = true;
  for (std::size_t i = 0; i < found.size(); ++i) {
    for (const std::size_t parameter : reads_[found[i]]) {
      if (is_followed[parameter]) continue;
      is_followed[parameter] = true;
      for (const std::size_t writer : writers_[parameter]) {
        if (!is_found[writer]) found.push_back(writer);
        is_found[writer] = true;
      }
    }
  }
  found.erase(found.begin());
  return found;
}

Layer as_run_beside(Layer layer) {
  constexpr Fixed kShortestCounted = kOne / 10;
  const auto needs_clock = [](const Transition& it) { return it.exit_time || it.share > 0; };
  if (std::ranges::any_of(layer.any_state, needs_clock)) return layer;
  // A fade that cuts another keeps that one's source.
  const auto is_share = [](const Transition& it) { return it.share > 0; };
  if (has_transition(layer, std::mem_fn(&Transition::target_may_cut)) &&
      has_transition(layer, is_share))
    return layer;
  for (State& state : layer.states) {
    if (state.speed == 0 || state.loop_seconds().value_or(0) >= kShortestCounted ||
        std::ranges::any_of(state.transitions, needs_clock))
      continue;
    state.motion = no_motion();
    state.speed = 0;
    state.speed_parameter.reset();
    state.is_uncounted = true;
  }
  return layer;
}

}  // namespace animbus::unity
