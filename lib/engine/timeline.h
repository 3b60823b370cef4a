#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <limits>
#include <vector>

#include "engine/code.h"
#include "model/action.h"

namespace animbus {

/// An action as flat code. Each branch of a `group` is a *strand* with a step of its own.
///
/// A running action is a few words of memory that hold no absolute time and are 0 when not in use,
/// so that equal situations have equal memories.
///
/// A group whose branches all wait is itself a wait, for the soonest of them, and they keep only
/// what they have left beyond that. Wide groups are nested, so a stop visits few of their branches.
struct Timeline {
  struct Step {
    enum class Kind : std::uint8_t { wait, wait_until, effects, to, by, group, repeat, again, end };

    Kind kind = Kind::end;
    Ease ease = Ease::linear;
    bool negated = false;
    ExprId seconds = kNone;
    /// Of a `wait_until`, and what that was compiled from.
    TestId until = kHolds;
    const Conditions* conditions = nullptr;
    /// Its `moves`, its instructions or its `strands`.
    Range parts;
    /// Its first word: two for each move, or the turns that a repeat has left.
    std::int32_t memory = 0;
    /// `again` goes back to this step; `repeat` goes on to it if there are no turns.
    std::int32_t jump = 0;
    std::int64_t times = 0;
    Span span;
  };

  struct Strand {
    std::int32_t first_step = 0;
    /// Its first word; see `StrandWord`.
    std::int32_t memory = 0;
  };

  /// `kStep` is the running step's index plus 1, or 0.
  enum StrandWord { kStep, kLeft, kLength, kStrandWords };

  std::vector<Step> steps;
  std::vector<Move> moves;
  /// The first is the whole action. Empty if there is none.
  std::vector<Strand> strands;
  std::int32_t memory_size = 0;
  /// It has a `wait_until`, so it settles again before each rest.
  bool reacts = false;
};

/// Compiles what an action holds. A clip's action needs neither.
struct ActionCode {
  std::function<Block(const Effects&)> effects;
  std::function<TestId(const Conditions&)> conditions;
};

Timeline compile_timeline(const Action& action, const ActionCode& code = {});

enum class Reaction : std::uint8_t { none, look_again, broken_off };

inline Fixed eased(Ease ease, Fixed part) {
  const auto times = [](Fixed a, Fixed b) { return static_cast<Fixed>(multiply(a, b)); };
  switch (ease) {
    case Ease::in: return times(part, part);
    case Ease::out: return kOne - times(kOne - part, kOne - part);
    case Ease::in_out: return times(times(part, part), 3 * kOne - 2 * part);
    default: return part;
  }
}

inline constexpr Fixed kNever = std::numeric_limits<Fixed>::max();

/// The seconds until a `wait`, `to` or `by` next ends, or `kNever`.
inline Fixed time_to_next_end(const Timeline& timeline, const Fixed* memory,
                              std::int32_t strand = 0) {
  const Fixed* own = memory + timeline.strands[strand].memory;
  if (own[Timeline::kLeft] > 0) return own[Timeline::kLeft];
  Fixed soonest = kNever;
  if (own[Timeline::kStep] == 0) return soonest;
  const Range branches = timeline.steps[own[Timeline::kStep] - 1].parts;
  for (std::int32_t branch = branches.begin; branch < branches.end; ++branch) {
    soonest = std::min(soonest, time_to_next_end(timeline, memory, branch));
  }
  return soonest;
}

/// Plays a timeline on `memory`, which starts as zeros. `Host` is what the action moves:
///
///     bool begin_step(const Timeline::Step&);
///     Fixed evaluate(ExprId);
///     Fixed read(const Move&);
///     bool write(const Move&, Int128 value);
///     bool run(Block effects);
///     bool check_length(Fixed seconds, ExprId);
///     bool test(const Timeline::Step& wait_until, bool& holds);
///
/// A false from any of them means that all is over, and is passed on at once.
template <class Host>
class TimelinePlayer {
 public:
  TimelinePlayer(const Timeline& timeline, Fixed* memory, Host& host)
      : timeline_(timeline), memory_(memory), host_(host) {}

  bool start() { return run_on(0, timeline_.strands[0].first_step); }

  /// `seconds` is at most `time_to_next_end`.
  bool advance(Fixed seconds) {
    // At most stops a timeline is over, or in the middle of a wait: the one step with no length
    // kept.
    if (memory_[Timeline::kStep] == 0) return true;
    if (memory_[Timeline::kLeft] > seconds && memory_[Timeline::kLength] == 0) {
      memory_[Timeline::kLeft] -= seconds;
      return true;
    }
    return move(0, seconds) && settle(0);
  }

  /// Settles with no time passed. Whatever it does begins with the end of a `wait_until`.
  Reaction react() {
    if (!settle(0)) return Reaction::broken_off;
    return has_reacted_ ? Reaction::look_again : Reaction::none;
  }

 private:
  using Step = Timeline::Step;
  using Kind = Step::Kind;

  Fixed* words_of(std::int32_t strand) { return memory_ + timeline_.strands[strand].memory; }

  bool move(std::int32_t strand, Fixed seconds) {
    Fixed* own = words_of(strand);
    if (own[Timeline::kStep] == 0) return true;
    const Step& step = timeline_.steps[own[Timeline::kStep] - 1];
    // A group, or a `wait_until`, which has no parts.
    if (own[Timeline::kLeft] == 0 && own[Timeline::kLength] == 0) {
      for (std::int32_t branch = step.parts.begin; branch < step.parts.end; ++branch) {
        if (!move(branch, seconds)) return false;
      }
      return true;
    }
    own[Timeline::kLeft] -= seconds;
    const Fixed length = own[Timeline::kLength];
    if (length == 0) return true;
    const auto part = static_cast<Fixed>(divide(length - own[Timeline::kLeft], length));
    return write_moves(step, eased(step.ease, part));
  }

  bool write_moves(const Step& step, Fixed progress) {
    Fixed* words = memory_ + step.memory;
    for (std::int32_t i = step.parts.begin; i < step.parts.end; ++i, words += 2) {
      const Move& target = timeline_.moves[i];
      Int128 value = 0;
      if (step.kind == Kind::to) {
        const Fixed distance = words[0] - words[1];
        value = in_bounds(distance) ? words[1] + multiply(distance, progress) : distance;
      } else {
        const auto given = static_cast<Fixed>(multiply(words[0], progress));
        value = host_.read(target) + given - words[1];
        words[1] = given;
      }
      if (!host_.write(target, value)) return false;
    }
    return true;
  }

  bool settle(std::int32_t strand) {
    Fixed* own = words_of(strand);
    if (own[Timeline::kStep] == 0 || own[Timeline::kLeft] > 0) return true;
    const auto next = static_cast<std::int32_t>(own[Timeline::kStep]);
    const Step& step = timeline_.steps[next - 1];
    if (step.kind == Kind::group) {
      for (std::int32_t branch = step.parts.begin; branch < step.parts.end; ++branch) {
        if (!settle(branch)) return false;
      }
      if (goes_on_in(step.parts, own)) return true;
    } else if (step.kind == Kind::wait_until) {
      bool holds = false;
      if (!host_.test(step, holds)) return false;
      if (!holds) return true;
      has_reacted_ = true;
    } else if (step.kind != Kind::wait) {
      own[Timeline::kLength] = 0;
      forget_moves(step);
    }
    return run_on(strand, next);
  }

  /// Runs steps from `at` until one takes time or the strand ends.
  bool run_on(std::int32_t strand, std::int32_t at) {
    Fixed* own = words_of(strand);
    while (true) {
      const Step& step = timeline_.steps[at++];
      switch (step.kind) {
        case Kind::end: own[Timeline::kStep] = 0; return true;
        case Kind::effects:
          if (!host_.begin_step(step) || !host_.run(step.parts)) return false;
          break;
        case Kind::wait_until: {
          bool holds = false;
          if (!host_.begin_step(step) || !host_.test(step, holds)) return false;
          own[Timeline::kStep] = at;
          if (!holds) return true;
          break;
        }
        case Kind::repeat:
          memory_[step.memory] = step.times;
          if (step.times == 0) {
            at = step.jump;
          } else if (!host_.begin_step(step)) {
            return false;
          }
          break;
        case Kind::again:
          if (step.times != Action::kForever && --memory_[step.memory] == 0) break;
          if (!host_.begin_step(step)) return false;
          at = step.jump;
          break;
        case Kind::group:
          for (std::int32_t branch = step.parts.begin; branch < step.parts.end; ++branch) {
            if (!run_on(branch, timeline_.strands[branch].first_step)) return false;
          }
          own[Timeline::kStep] = at;
          if (goes_on_in(step.parts, own)) return true;
          break;
        default:
          if (!host_.begin_step(step) || !begin_timed(step, own)) return false;
          own[Timeline::kStep] = at;
          if (own[Timeline::kLeft] > 0) return true;
      }
    }
  }

  bool begin_timed(const Step& step, Fixed* own) {
    Fixed* words = memory_ + step.memory;
    for (std::int32_t i = step.parts.begin; i < step.parts.end; ++i, words += 2) {
      const Fixed amount = host_.evaluate(timeline_.moves[i].amount);
      words[0] = step.negated ? -amount : amount;
      words[1] = step.kind == Kind::to ? host_.read(timeline_.moves[i]) : 0;
    }
    const Fixed seconds = step.seconds == kNone ? 0 : host_.evaluate(step.seconds);
    if (!host_.check_length(seconds, step.seconds)) return false;
    own[Timeline::kLeft] = seconds;
    if (step.kind == Kind::wait) return true;
    own[Timeline::kLength] = seconds;
    if (seconds > 0) return true;
    const bool goes_on = write_moves(step, kOne);
    forget_moves(step);
    return goes_on;
  }

  void forget_moves(const Step& step) {
    std::fill_n(memory_ + step.memory, 2 * step.parts.size(), 0);
  }

  /// Whether any branch of a group still runs. If they only wait, the group takes that over.
  bool goes_on_in(Range branches, Fixed* group) {
    Fixed soonest = kNever;
    for (std::int32_t branch = branches.begin; branch < branches.end; ++branch) {
      const Fixed* own = words_of(branch);
      if (own[Timeline::kStep] == 0) continue;
      if (own[Timeline::kLeft] == 0 || own[Timeline::kLength] != 0) return true;
      soonest = std::min(soonest, own[Timeline::kLeft]);
    }
    if (soonest == kNever) return false;
    for (std::int32_t branch = branches.begin; branch < branches.end; ++branch) {
      Fixed* own = words_of(branch);
      if (own[Timeline::kStep] != 0) own[Timeline::kLeft] -= soonest;
    }
    group[Timeline::kLeft] = soonest;
    return true;
  }

  const Timeline& timeline_;
  Fixed* memory_;
  Host& host_;
  bool has_reacted_ = false;
};

}  // namespace animbus
