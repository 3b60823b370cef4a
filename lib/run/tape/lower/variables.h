#pragma once

#include <map>
#include <vector>

#include "run/tape/lower/listeners.h"
#include "run/tape/lower/taped_run.h"
#include "run/tape/writer.h"

namespace animbus::tape {

inline constexpr Fixed kFar = TapedRun::kFar;

/// What is known of a run at the place in the tape that is being written.
struct Here {
  static constexpr std::int32_t kUnknown = -2;

  MachineId machine = kBus;
  CellId cell = kUnknown;
  PhaseId phase = kUnknown;
  /// With which the turn began.
  Moment moment = Moment::entry;
};

/// A `MachineState` and its own built-ins. It holds the times at which things happen, where the
/// stepper holds the seconds that are left, so nothing has to change as time passes.
struct MachineWords {
  Value cell;
  Value phase;
  Value cell_symbol;
  Value phase_symbol;
  Value cell_loops;
  Value phase_loops;
  Value entered_at;
  /// It is worked out when it is read, unless that was done at this time or later.
  Value progress;
  Value progress_at;

  Value is_in_transition;
  /// When the loop or the transition ends.
  Value until;
  Value began_at;
  Value length;
  Value offset;
  /// While the clock stands, the seconds that are left; otherwise 0.
  Value standing;
  /// Nothing that its speed or length depends on has changed.
  Value pace_is_fresh;

  /// Which of the roads that fade into the phase; and 1 more than the source's place in its stage.
  Value fade_road;
  Value fade_source;
  Value faded_at;
  Value fade_until;
  Value held_until;
  Value source_length;
  /// When the source's clock was 0, or `kFar` if it is of no use.
  Value source_origin;

  /// Its next stop.
  Value wake;
  /// With layers: it has nothing to do at any stop before this.
  Value alarm;
};

/// The words of a run, and the ways to read and write its variables.
class VariableWriter {
 public:
  using Body = TapeWriter::Body;
  /// Names a piece of the tape that is written once: a `Piece`, and all else that it depends on.
  using Key = std::vector<std::int32_t>;
  enum Piece : std::int32_t {
    kEnding,
    kTelling,
    kBlock,
    kWatch,
    kQueues,
    kList,
    kSourceLists,
    kListWake,
    kSourceWake,
    kFadeWake,
    kRoad,
    kFlow,
    kPhaseExit,
    kCellExit,
    kFadeSource,
    kFadeFromHere,
    kPresentLength,
    kFirstFrame,
    kFollowPace,
    kLoopRest,
    kTransitionRest,
    kMoved,
    kSettle,
    kWorld,
    kActing,
    kLaps,
  };

  VariableWriter(const Program& code, State start);

  const Program& program;
  const Scene& scene;
  TapeWriter out;
  TapedRun taped;
  Here here;
  Value time;

  Value read(VarId variable);
  /// Checks, clamps and stores.
  void write(VarId variable, Value result);
  Value held_within(VarId variable, Value result);
  /// Gives up on a number that is out of bounds.
  Value checked(Value number);
  void give_up_if(Condition condition) { out.jump_if(condition, give_up_); }
  Label ending(Ending why);

  /// Takes from what is left of the limit on work. A tape may charge more than the stepper does.
  void charge(Value work) { out.take_from(work_left_, work); }
  void charge_and_check(Value work) {
    charge(work);
    give_up_if(work_left_ < 0);
  }

  /// The place of a body that is written once for its key, knowing only `known`.
  Label piece(const Key& key, Here known, Body body);
  /// Calls such a body as a routine.
  void call(const Key& key, Here known, Body body);

 protected:
  MachineWords& own() { return machines_[here.machine]; }
  Value cell() { return here.cell == Here::kUnknown ? own().cell : here.cell; }
  Value phase() { return here.phase == Here::kUnknown ? own().phase : here.phase; }
  /// Whether so many instructions or roads are written wherever they are needed, and not as a
  /// routine.
  bool is_short(std::size_t size, std::size_t most) const {
    constexpr std::size_t kFewPhases = 24;
    return size <=
           std::max<std::size_t>(most * kFewPhases / std::max(scene.phases.size(), kFewPhases), 1);
  }
  bool has_layers() const { return machines_.size() > 1; }

  /// Writes `body` with the bus at hand.
  void as_bus(const Body& body);
  /// Writes `body` for the phase at hand; for each that it may be, if that is not known.
  void in_its_phase(Piece purpose, const Body& body);

  void set_progress(Value part, Value valid_until);
  Value progress();

  void use_trigger(VarId trigger);
  /// By any machine, or only by the bus.
  void clear_used_triggers(bool only_of_bus);
  Value has_uses() const { return uses_.empty() ? 0 : has_uses_; }
  std::vector<Value> words_of_trigger_uses() const;
  void tell_of_actors() { tell(listeners_.of_actors(), kActorCount); }
  /// The machine at hand has entered a cell or a phase.
  void tell_of_place() { tell(listeners_.of_place(here.machine), -1 - here.machine); }
  void set_slot(VarId variable, Value value);

  Listeners listeners_;
  bool changes_cast_ = false;
  /// By `VarId`. That of a clock holds the time at which it was 0.
  std::vector<Value> slots_;
  std::vector<MachineWords> machines_;
  /// By machine: from the first of its phases up to the last.
  std::vector<Range> phases_of_;
  Label give_up_;
  /// What follows the end of a run; the schedule writes it.
  Label finish_;
  Value ending_;
  Value work_left_;
  /// A machine has been told of a change since the bus last had the chance of a turn.
  Value is_stirred_;

 private:
  /// `subject` is the same for the same audience.
  void tell(const Listeners::Audience& audience, std::int32_t subject);
  void add_slots();
  void add_machine(MachineId id);
  void add_uses();

  std::map<Key, Label> pieces_;
  /// With layers, by trigger: whether a machine has used it since the last rest; `kNone` for any.
  std::map<VarId, std::map<MachineId, Value>> uses_;
  Value has_uses_;
};

}  // namespace animbus::tape
