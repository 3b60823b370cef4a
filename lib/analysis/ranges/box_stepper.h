#pragma once

#include <compare>
#include <optional>
#include <span>
#include <vector>

#include "analysis/liveness.h"
#include "analysis/ranges/evaluator.h"
#include "analysis/reach.h"
#include "engine/timing.h"

namespace animbus {

inline bool is_looked_at_between_loop_ends(const Road& road) {
  return road.immediate || road.exit_time.has_value();
}

/// Where a step of the range analysis begins.
struct Place {
  enum class Kind : std::uint8_t {
    start,  ///< Before the ticket `id`.
    cell,   ///< About to enter it.
    phase,  ///< Likewise.
    loop,   ///< In a loop of the phase `id`. The box holds the time at which the loop began.
    road,   ///< Likewise in a transition that takes time.
  };

  Kind kind = Kind::start;
  std::int32_t id = kNone;
  /// For a phase or a loop: the road that led there, while its offset or its fade may still
  /// matter; and the loops that have ended in that fade, up to `kManyFadingLoops`.
  RoadId entrance = kNone;
  std::int32_t loops = 0;

  // NOLINTNEXTLINE(modernize-use-nullptr): it mistakes the 0 that an ordering is compared with.
  auto operator<=>(const Place&) const = default;
};

/// It stands for any number.
inline constexpr std::int32_t kManyFadingLoops = 8;

inline PhaseId phase_of(Place place) { return place.kind == Place::Kind::loop ? place.id : kNone; }
/// For a road, where it leads.
CellId cell_of(const Scene& scene, Place place);

/// How closely runs are followed. The default is one box for each place, which is quick at any
/// size.
struct Precision {
  Detail detail;
  Partition::Cuts cuts;
  Partition::Scopes scopes;
  /// If these are set, a step goes on until time has to pass, the promises are tested, and what can
  /// no longer matter is forgotten.
  const Relevance* relevance = nullptr;
  const Liveness* liveness = nullptr;
  /// How often a box may grow before its bounds jump ahead.
  std::int32_t patience = 3;
  /// These slots have the whole of their band from the first, which saves rounds of growing; and
  /// these do in their first and last bands, where those have no end.
  std::vector<Slot> blurred;
  std::vector<Slot> blurred_at_ends;
  /// If set, zones are followed in the order of this slot, which grows with time.
  Slot clock = kNone;

  bool is_fine() const { return relevance != nullptr; }
};

/// Takes one step with a whole box of states. It follows the ops that the stepper does, and has to
/// cover all that the stepper can do with them, for every override.
///
/// It follows one machine. The others may make it look at any time, and what they change may be
/// anything at each of its turns.
class BoxStepper {
 public:
  struct Lead {
    Place place;
    Box box;
    /// It has only stopped on the way, which takes time.
    bool stays = false;
  };

  /// The program's scenario plays no part.
  BoxStepper(const Program& program, const Usage& usage, const Precision& precision,
             Budget& budget);
  BoxStepper(const BoxStepper&) = delete;
  BoxStepper& operator=(const BoxStepper&) = delete;

  /// If not, `step` would leave something out.
  bool can_follow() const;
  /// Fills `leads`, and returns what may happen on the way. States are not followed past an event
  /// of `goal`.
  Events step(Place place, Box box, Events goal, std::vector<Lead>& leads);
  /// A box as a step would leave it at that place.
  void add_leads(Place place, Boxes boxes, std::vector<Lead>& leads);
  /// The states in which a step would first choose a road, if that is at `from` or later in a loop.
  Box at_looks(Place place, Box box, Moment from);
  /// As far as the budget goes: the roads that are closed, or beaten in their own list, whatever
  /// the state.
  std::vector<bool> roads_closed_anywhere();

  /// How long it may last, for any cast of the box and any override.
  Interval length(const Box& box, const Playback& playback) const;
  /// Whether a step from here may take no time.
  bool may_be_instant(Place place, const Box& box) const;

  const Reach& reach() const { return reach_; }
  /// In the last step.
  const std::vector<RoadId>& roads_taken() const { return taken_; }
  /// Whether it was looked at, and its `when` was false each time.
  bool was_always_false(RoadId road) const { return truths_[road] == kSeenFalse; }
  BoxSpace& space() { return space_; }
  /// As it is for a bus at that place, until the next step.
  const Partition& partition_at(Place place);
  BoxEvaluator& evaluator() { return evaluator_; }

 private:
  /// How a turn stands to the `entrance` and `loops` of its place.
  struct Fading {
    RoadId entrance = kNone;
    std::int32_t loops = 0;
    bool is_in_fade = false;
  };
  /// Ops that remain to be followed in this step.
  struct Turn {
    FlowId first = 0;
    Whereabouts here;
    Boxes boxes;
    /// The turns before it in the step.
    std::int32_t depth = 0;
    Fading fading;
  };

  /// The states in which a road may be open.
  struct Opening {
    Box box;
    /// It is open wherever its `when` holds.
    bool is_sure = false;
  };

  Whereabouts whereabouts_of(PhaseId phase) const { return {scene_.phases[phase].stage, phase}; }
  Interval length_at(Place place, const Box& box) const;
  void play(Place place, Box box);
  void play_as_planned(Place place, Box box);
  /// Which looks a stop may bring: those of a fade, and those with none.
  enum Looks : std::uint8_t { kInFade = 1, kOutOfFade = 2, kAnyLook = 3 };
  Boxes stop_inside(Place place, const Box& box, Looks looks = kAnyLook);
  Boxes after_time(Place place, Box box, Interval seconds);
  void look_again(Place loop, Box box);
  /// Leaves in `boxes` the states that rest at a stop.
  void take_turn(FlowId first, Whereabouts here, Fading fading, Boxes& boxes);
  void follow(const FlowOp& op, Whereabouts here, Boxes& boxes);
  void follow(const FlowOp& op, Whereabouts here, Box& box);
  void begin(Place stretch, Box box);
  void finish(Place stretch, Boxes boxes);
  void enter(Place place, Boxes boxes);
  void add_entry(Place place, Boxes boxes, std::int32_t depth);
  void ignite(const Cell& stage, const Box& box);
  void require(const FlowOp& op, Box& box);
  void require_fit(const FlowOp& op, Whereabouts here, Box& box);
  void set_own(Box& box, VarId variable, Interval values) const {
    space_.move(box, space_.slot_of(variable), values);
  }
  void watch(Occasion occasion, Boxes& boxes);
  void watch_ends();

  // In box_stepper_fades.cpp.
  void survey_timing();
  /// Of a whole loop.
  Interval loop_length(PhaseId phase, const Box& box) const;
  Interval offset_of(RoadId entrance) const;
  /// 0 for `kNone`.
  Interval fade_of(RoadId entrance) const {
    return entrance == kNone ? point(0) : fades_[entrance];
  }
  /// Where the machine may have been before that road's fade, and any that it cut.
  std::vector<PhaseId> sources_of(const Road& road) const;
  /// From entering the phase to the end of the loop at that place.
  Interval time_in_phase(Place loop, const Box& box) const;
  /// Leaves the box as it is, since a fade may bar every road.
  void choose_in_fade(const FlowOp& op, Whereabouts here, const Box& box);

  // In box_stepper_forgetting.cpp.
  void forget(Place place, Box& box) const;
  /// Has each count cover all the values that it stands for.
  void unfold(Place place, Box& box) const;

  // In box_stepper_roads.cpp.
  /// With no cell in `here`, the roads are judged for a bus that may be anywhere.
  void choose(const FlowOp& op, Whereabouts here, Box& box);
  void choose_as_planned(const FlowOp& op, Whereabouts here, Box& box);
  bool is_passed_over(const Candidate& candidate, const FlowOp& op, Whereabouts here) const;
  Opening opening_of(RoadId id, Box box);
  bool waits_for_inputs_only(RoadId id);
  bool is_beaten(const Road& road, const Box& open);
  void take(RoadId id, const FlowOp& choice, Box box);

  const Program& program_;
  const Scene& scene_;
  const Usage& usage_;
  const Precision& precision_;
  Budget& budget_;
  BoxSpace space_;
  Partition partition_;
  BoxEvaluator evaluator_;
  std::vector<Interval> clip_lengths_;
  /// Both are empty for a plain program. By road: the seconds of its fade; by phase: of a loop, if
  /// it is live.
  std::vector<Interval> fades_;
  std::vector<Interval> live_lengths_;
  /// Whether any fade can be cut by the roads of its source or its target.
  bool has_interruptions_ = false;
  /// By phase: whether its roads can cut a fade into it.
  std::vector<bool> is_cut_target_;
  std::vector<std::optional<bool>> inputs_only_;
  /// Null if none is tested.
  const Promise* promise_ = nullptr;
  /// Whether a count of loops is read.
  bool counts_loops_ = false;
  Reach reach_;
  /// By road: how its `when` has come out.
  enum Truth : std::uint8_t { kUnseen, kSeenFalse, kSeenTrue };
  std::vector<Truth> truths_;

  Events goal_ = 0;
  std::vector<Lead>* leads_ = nullptr;
  std::vector<Turn> turns_;
  std::vector<RoadId> taken_;
  std::int32_t depth_ = 0;
  Fading fading_;
  /// Set while a list is gone through in a fade.
  std::optional<FadeList::Whose> cutting_;
  /// The roads of this look that are taken for certain if their conditions hold; the first
  /// `outranking_` of them come before the road at hand.
  std::vector<RoadId> sure_roads_;
  std::size_t outranking_ = 0;
  /// While it is set, a turn stops where it would choose a road, and adds its box to `looks_` if it
  /// is at this moment or a later one.
  std::optional<Moment> looks_from_;
  Box looks_;
};

}  // namespace animbus
