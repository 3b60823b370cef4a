#include "engine/timeline.h"

#include <span>

namespace animbus {
namespace {

/// Steps that follow one another share their memory. Each `add_` function takes the first word that
/// it may use and returns the first that it leaves free.
class TimelineCompiler {
 public:
  explicit TimelineCompiler(const ActionCode& code) : code_(code) {}

  Timeline compile(const Action& action) {
    timeline_.strands.resize(1);
    timeline_.memory_size = add_strand(0, {&action, 1}, 0);
    return std::move(timeline_);
  }

 private:
  using Step = Timeline::Step;
  using Steps = std::vector<Step>;

  /// One action, or several as a group.
  std::int32_t add_strand(std::int32_t strand, std::span<const Action> actions,
                          std::int32_t memory) {
    Steps steps;
    const std::int32_t inner = memory + Timeline::kStrandWords;
    const std::int32_t free = actions.size() == 1
                                  ? add_action(steps, actions.front(), inner)
                                  : add_group(steps, actions, actions.front().span, inner);
    steps.push_back({.kind = Step::Kind::end});
    const auto first = static_cast<std::int32_t>(timeline_.steps.size());
    for (Step& step : steps) step.jump += first;
    append(timeline_.steps, steps);
    timeline_.strands[strand] = {first, memory};
    return free;
  }

  std::int32_t add_action(Steps& steps, const Action& action, std::int32_t memory) {
    std::int32_t free = memory;
    switch (action.kind) {
      case Action::Kind::wait: return add_timed(steps, Step::Kind::wait, action, memory);
      case Action::Kind::to: return add_timed(steps, Step::Kind::to, action, memory);
      case Action::Kind::by: return add_timed(steps, Step::Kind::by, action, memory);
      case Action::Kind::group: return add_group(steps, action.parts, action.span, memory);
      case Action::Kind::repeat: return add_repeat(steps, action, memory);
      case Action::Kind::wait_until:
        steps.push_back({.kind = Step::Kind::wait_until,
                         .until = code_.conditions(action.until),
                         .conditions = &action.until,
                         .span = action.span});
        timeline_.reacts = true;
        break;
      case Action::Kind::effects:
        steps.push_back({.kind = Step::Kind::effects,
                         .parts = code_.effects(action.effects),
                         .span = action.span});
        break;
      case Action::Kind::sequence:
        for (const Action& part : action.parts) {
          free = std::max(free, add_action(steps, part, memory));
        }
        break;
    }
    return free;
  }

  std::int32_t add_timed(Steps& steps, Step::Kind kind, const Action& action, std::int32_t memory) {
    const auto first = static_cast<std::int32_t>(timeline_.moves.size());
    const auto count = static_cast<std::int32_t>(action.moves.size());
    append(timeline_.moves, action.moves);
    steps.push_back({.kind = kind,
                     .ease = action.ease,
                     .negated = action.negated,
                     .seconds = action.seconds,
                     .parts = {first, first + count},
                     .memory = memory,
                     .span = action.span});
    return memory + 2 * count;
  }

  std::int32_t add_group(Steps& steps, std::span<const Action> parts, Span span,
                         std::int32_t memory) {
    constexpr std::size_t kMostBranches = 8;
    const std::size_t count = std::min(parts.size(), kMostBranches);
    const auto first = static_cast<std::int32_t>(timeline_.strands.size());
    timeline_.strands.resize(first + count);
    std::int32_t strand = first;
    for (std::size_t i = 0; i < count; ++i) {
      const std::size_t begin = parts.size() * i / count;
      memory = add_strand(strand++, parts.subspan(begin, parts.size() * (i + 1) / count - begin),
                          memory);
    }
    steps.push_back({.kind = Step::Kind::group, .parts = {first, strand}, .span = span});
    return memory;
  }

  std::int32_t add_repeat(Steps& steps, const Action& action, std::int32_t memory) {
    const auto head = static_cast<std::int32_t>(steps.size());
    Step step{
        .kind = Step::Kind::repeat, .memory = memory, .times = action.times, .span = action.span};
    steps.push_back(step);
    const std::int32_t free = add_action(steps, action.parts.front(), memory + 1);
    step.kind = Step::Kind::again;
    step.jump = head + 1;
    steps.push_back(step);
    steps[head].jump = static_cast<std::int32_t>(steps.size());
    return free;
  }

  const ActionCode& code_;
  Timeline timeline_;
};

}  // namespace

Timeline compile_timeline(const Action& action, const ActionCode& code) {
  return TimelineCompiler(code).compile(action);
}

}  // namespace animbus
