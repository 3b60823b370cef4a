#pragma once

#include "engine/timing.h"
#include "run/tape/lower/effects.h"

namespace animbus::tape {

/// Writes what engine/timing.h works out, and the lengths of loops and fades.
class TimingWriter : public EffectWriter {
 public:
  TimingWriter(const Program& code, State start);

 protected:
  struct Pace {
    Value length;
    /// 0 or 1.
    Value stands;
  };

  /// The lists of one kind of fade. With `any_source`, the source's stands for whichever it is.
  struct FadeCase {
    std::array<FadeList, 4> lists;
    RoadId road = kNone;
    bool any_source = false;
  };

  Value length_of(const Length& length);
  Value share_of(Value share, Value length);
  /// Of a loop of the phase at hand that would begin now; and of the one that is playing.
  Pace pace();
  Pace present_pace();
  Value loop_length();
  void follow_pace();

  /// How long before the end of this loop a road with that exit part is due, and at what time.
  Value exit_before_end(Fixed part);
  Value due_time(Fixed part) { return out.subtract(own().until, exit_before_end(part)); }
  /// The first, rising, for all that those ops look at in a loop whose length is a constant.
  std::vector<Fixed> exits_before_end(std::span<const FlowOp> ops);
  /// Writes `body` for each count of `rising` that may lie below the value, with `passed` added.
  void for_its_rank(Value value, std::span<const Fixed> rising, std::size_t passed,
                    const std::function<void(std::size_t rank)>& body);
  /// The first time from `earliest` on at which a road is due by the clock of the fade's source.
  Value due_by_source(const Road& road, Value earliest);
  /// Works out the machine's `wake` in a loop of the phase at hand.
  Value find_wake();

  bool may_be_fading() const {
    return here.phase == Here::kUnknown || fades_into_.contains(here.phase);
  }
  Condition is_fading() { return own().fade_until > time; }
  /// Begins the fade of a road that is being taken, or ends the one at hand.
  void settle_fade(RoadId id);
  /// Writes `body` for each fade that the phase at hand may be in.
  void for_its_fade(const std::function<void(const FadeCase&)>& body);
  /// Writes `body` for the roads of each source that a fade in the stage at hand may have.
  void for_its_source(const std::function<void(Range groups)>& body);

 private:
  Value exit_moment(Fixed part, Value length);
  void fade_from_here();
  void wake_in_fade();
  void wake_for_list(Range groups, RoadId fading);
  FadeCase fade_case(RoadId id, bool from_its_own_phase) const;

  /// By their target.
  std::map<PhaseId, std::vector<RoadId>> fades_into_;
  /// By road: its place among those.
  std::vector<std::int32_t> fade_numbers_;
};

}  // namespace animbus::tape
