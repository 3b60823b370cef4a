#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/diagnostic.h"
#include "base/fixed.h"
#include "model/scene.h"
#include "read/unity/motion.h"

// An animator controller as plain data: only what its layers lead to, without muted transitions.
// Every `name` is fit for a scene file and unique among its kind.

namespace animbus::unity {

/// 1/60 s: the least that a transition lasts.
inline constexpr Fixed kFrame = 16'667;
/// The highest speed, at which a loop of the shortest clip still takes time.
inline constexpr Fixed kFastest = 1000 * kOne;

struct Parameter {
  enum class Kind : std::uint8_t { real, whole, boolean, trigger };

  std::string name;
  /// As Unity has it.
  std::string written;
  Kind kind = Kind::real;
  Fixed start = 0;
  bool used = false;
  /// A clip's curve writes it.
  bool is_animated = false;
  bool is_named_by_behaviour = false;
  Span span;

  bool is_boolean() const { return kind == Kind::boolean || kind == Kind::trigger; }
};

struct Condition {
  std::size_t parameter = 0;
  /// A comparison with `value`, in which false is 0. With `Op::constant`, `value` is the answer.
  Op op = Op::constant;
  Fixed value = 0;
  /// The parameter is not a Float.
  bool whole = false;
  /// It waits for a trigger to be set.
  bool on_trigger = false;

  /// While the parameter has that value.
  bool holds(Fixed actual) const {
    if (op == Op::constant) return value != 0;
    if (op == Op::greater) return actual > value;
    if (op == Op::less) return actual < value;
    return (actual == value) == (op == Op::equal);
  }
};

/// Where a transition leads.
struct Destination {
  enum class Kind : std::uint8_t { state, entry, exit };

  Kind kind = Kind::state;
  /// Of the state, or of the state machine whose Entry or Exit it is.
  std::int32_t index = 0;
};

struct Transition {
  std::string name;
  /// "the transition from `Idle` to `Walk` in layer `Legs`".
  std::string words;
  Destination to;
  std::vector<Condition> conditions;
  /// Above 0.
  std::optional<Fixed> exit_time;
  /// Where that is written as 0.
  std::optional<Span> zero_exit_time;
  /// At least `kFrame`, unless it starts at an Entry or at a state machine and so has no timing.
  Fixed seconds = 0;
  /// A duration that is not fixed, as a part of the source state's length.
  Fixed share = 0;
  /// The part of the next state that is skipped.
  Fixed offset = 0;
  Interruption interrupted_by = Interruption::none;
  bool ordered = false;
  bool to_self = false;
  /// It has a fault, which has been reported, and is never taken.
  bool broken = false;
  /// Unity may pass it by though it is open, under a rule that is not known.
  bool is_uncertain = false;
  /// For lint: its exit time may pass unseen.
  bool may_be_missed = false;
  Span span;

  /// Otherwise it is over before anything can be lost in it, or cut it.
  bool has_duration() const { return seconds > kFrame || share > 0; }
  bool source_may_cut() const {
    return interrupted_by != Interruption::none && interrupted_by != Interruption::target;
  }
  bool target_may_cut() const { return interrupted_by >= Interruption::target; }
};

/// One line of a VRChat parameter driver.
struct Drive {
  enum class Kind : std::uint8_t { set, add, random, copy };
  struct Range {
    Fixed low = 0;
    Fixed high = 0;
  };

  Kind kind = Kind::set;
  std::size_t target = 0;
  /// What is set or added, or the chance that a Bool becomes true.
  Fixed value = 0;
  /// What is drawn from, or converted to.
  Range range;
  bool prevents_repeats = false;
  /// These two are for a copy.
  std::size_t source = 0;
  std::optional<Range> converted_from;
  /// It runs only while this parameter says that the copy is the wearer's.
  std::optional<std::size_t> only_if;
  Span span;
};

struct State {
  /// Whether the game's scripts play it, as far as lint has looked.
  enum class ByName : std::uint8_t { never, may_be_played, played };

  std::string name;
  /// As Unity has it.
  std::string written;
  /// In the file.
  std::int64_t id = 0;
  /// Never null.
  MotionPtr motion;
  /// Without its sign. At 0 the state stands.
  Fixed speed = kOne;
  std::optional<std::size_t> speed_parameter;
  /// A parameter sets its Motion Time.
  bool is_posed = false;
  /// It has been made to stand, as nothing needs its loops.
  bool is_uncounted = false;
  std::vector<Transition> transitions;
  std::vector<Drive> drives;
  /// It has some that are no parameter drivers.
  bool has_behaviours = false;
  /// Its pose does not move, and entering it again does nothing new.
  bool shows_no_restart = false;
  /// A script may clear the Bool that leads here before the fade is over.
  bool is_pulsed = false;
  bool writes_defaults = true;
  std::vector<UnfoundMotion> unfound_motions;
  ByName by_name = ByName::never;
  /// If the game was read and does not play it: a note that says so.
  std::string unnamed;
  Span span;
  Span write_defaults_span;

  /// How long a loop lasts, unless that changes or it stands.
  std::optional<Fixed> loop_seconds() const {
    if (motion->varies || speed_parameter || speed == 0) return std::nullopt;
    return static_cast<Fixed>(std::min<Int128>(divide(motion->playing_time(), speed), kMaxFixed));
  }
};

struct Machine {
  std::string name;
  /// `kNone` for the layer's own, which comes first.
  std::int32_t parent = kNone;
  std::int32_t default_state = kNone;
  std::vector<Transition> from_entry;
  /// Drawn from this machine in its parent, and followed when its Exit is reached.
  std::vector<Transition> after_exit;
  Span span;
};

/// It has at least one state.
struct Layer {
  std::string name;
  std::vector<State> states;
  std::vector<Machine> machines;
  std::vector<Transition> any_state;
  std::vector<Diagnostic> diagnostics;
  /// How many it has that are no parameter drivers.
  std::size_t other_behaviours = 0;
  /// How many lines of its drivers cannot run.
  std::size_t idle_drives = 0;
  /// How many of its states and state machines lie in another file.
  std::size_t parts_elsewhere = 0;
  bool is_additive = false;
  bool has_vrchat_behaviours = false;
  Span span;
};

/// Visits the lists of Any State and of the states, with the state or null.
template <class AnyLayer, class Visit>
void for_each_timed_list(AnyLayer& layer, Visit visit) {
  visit(layer.any_state, static_cast<decltype(layer.states.data())>(nullptr));
  for (auto& state : layer.states) visit(state.transitions, &state);
}

/// Visits those of Entry and Exit too.
template <class Visit>
void for_each_transition(const Layer& layer, Visit visit) {
  const auto visit_all = [&](const std::vector<Transition>& list, const State* /*source*/) {
    for (const Transition& transition : list) visit(transition);
  };
  for_each_timed_list(layer, visit_all);
  for (const Machine& machine : layer.machines) {
    visit_all(machine.from_entry, nullptr);
    visit_all(machine.after_exit, nullptr);
  }
}

template <class Test>
bool has_transition(const Layer& layer, Test test) {
  bool found = false;
  for_each_transition(layer, [&](const Transition& it) { found = found || test(it); });
  return found;
}

struct Controller {
  /// The file that holds its layers.
  std::string file;
  /// Otherwise a motion may use any Float.
  bool all_motions_read = true;
  std::vector<Parameter> parameters;
  std::vector<Layer> layers;
  /// These two are about no one layer.
  std::vector<Diagnostic> diagnostics;
  std::vector<std::string> remarks;
};

/// Objects can be shared and routes multiply, so a small file could ask for any amount of work.
class SizeLimit {
 public:
  explicit SizeLimit(std::string file) : file_(std::move(file)) {}

  /// Counts states, transitions and conditions. Throws `Failure` past the limit.
  void spend(std::size_t parts);
  /// Throws `Failure` past the limit.
  void check_depth(int depth) const;
  std::size_t spent() const { return spent_; }
  /// For the same file, with nothing spent.
  SizeLimit renewed() const { return SizeLimit(file_); }

 private:
  std::string file_;
  std::size_t spent_ = 0;
};

inline Diagnostic warning(std::string rule, Span span, std::string message, std::string help) {
  return {std::move(rule), Severity::warning, span, std::move(message), std::move(help)};
}

/// The nearest number that a scene can hold; 0 for NaN.
Fixed nearest_fixed(double value);

}  // namespace animbus::unity
