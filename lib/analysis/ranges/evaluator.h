#pragma once

#include <functional>
#include <vector>

#include "analysis/budget.h"
#include "analysis/events.h"
#include "analysis/ranges/partition.h"
#include "analysis/ranges/plan.h"

namespace animbus {

/// The states of a box in which something may be true, and those in which it may be false.
struct Split {
  Box yes;
  Box no;
};

/// Evaluates expressions and runs effects on whole boxes of states at once. Each result covers
/// every run that goes on. Once the budget is spent, any condition may be either, and what `run`
/// leaves means nothing.
class BoxEvaluator {
 public:
  /// Some of these states end the run in that way.
  struct End {
    Event how = kFault;
    Box box;
    /// The last actor has left. No box can say so: it has the cast from before.
    bool is_deserted = false;
  };

  BoxEvaluator(const Scene& scene, const Usage& usage, BoxSpace& space, const Partition& partition,
               Budget& budget);

  /// The box is not empty. `kNone` is 1, the default of a `weight` and a `chance`.
  Interval value(const Box& box, ExprId expr);
  Split split(Box box, ExprId condition);
  Split split(Box box, const Conditions& all);
  void run(Boxes& boxes, const Effects& effects);
  /// Whether a `chance` may fail, and whether it may succeed, as 0 and `kOne`.
  Interval roll(const Box& box, ExprId chance);
  /// The world writes the inputs.
  void let_world_write(Box& box) const;
  /// Empties the queues, with what the world has put in them.
  void change_cast(Boxes& boxes);
  void end(Event how, const Box& box, bool is_deserted = false);

  /// Whether any box has come as far as this read of a variable.
  bool was_read(ExprId expr) const { return evaluated_[expr]; }

  /// If set, the results are only for the world and the luck that it describes.
  Plan* plan = nullptr;
  /// By slot from the first input on: the values that a plan may give it.
  std::vector<std::vector<Interval>> input_samples;
  /// It may have a wide draw come out at so many even steps.
  std::int32_t draw_steps = 2;
  /// What may have happened since this was cleared.
  Events events = 0;
  /// Filled if `keeps_ends`.
  std::vector<End> ends;
  bool keeps_ends = false;
  /// A condition that would fault is false.
  bool is_watching = false;

 private:
  /// The actor at hand.
  struct Hand {
    /// From `BoxSpace::actors_apart` on, any of those who share a slot.
    std::int32_t actor = 0;
    /// Nothing looks at the others meanwhile, so a shared slot may be taken for this one's.
    bool is_alone = false;
    /// It is that very actor, even in a shared slot.
    bool is_exact = false;
  };

  /// The slots of an actor variable that an expression may mean.
  struct Target {
    Slot first = kNone;
    Slot last = kNone;
    /// It is one slot, which holds nothing else.
    bool is_sure = false;
  };

  Interval read(const Box& box, VarId variable);
  Interval operate(const Box& box, ExprId expr);
  Interval draw(const Box& box, ExprId expr);
  void note_fault(const Box& box);
  Split compare(Box box, ExprId expr);
  Split compare_type(Box box, const Expr& node);
  /// Keeps the states in which the comparison may hold, were its operator `op`.
  void assume(Box& box, ExprId comparison, Op op, Interval left, Interval right);
  void bound(Box& box, Op op, ExprId side, Interval values, Interval other);

  // In effects.cpp.
  void run(Boxes& boxes, const Effect& effect);
  void run_branch(Boxes& boxes, const Effect& effect);
  void write(Box box, const Effect& effect, Boxes& results);
  void write_slot(Box box, Slot slot, const Effect& effect, Interval operand, Boxes& results);
  void write_integrity(Box& box, const Effect& effect, Interval operand);
  Interval change_by(const Box& box, Slot slot, const Effect& effect, Interval operand);
  /// Bounds on `factor * expr + others`, in which what cancels out does.
  Interval value_with(const Box& box, ExprId expr, std::int64_t factor, const Terms& others);

  // In actors.cpp.
  /// The actors that `actors[N]` or `actor` may be, counted from 0.
  std::pair<std::int32_t, std::int32_t> actors_meant(const Box& box, ExprId number);
  Target target_of(const Box& box, const Expr& node);
  Interval count(const Box& box, ExprId condition);
  Interval sum(const Box& box, ExprId amount);
  /// Adds up what `amount_of` gives for each actor.
  Interval over_actors(const Box& box, const std::function<Interval(std::int32_t)>& amount_of);
  /// Where `condition` is `wanted` for all actors, and where it is not.
  Split split_for_all(Box box, ExprId condition, bool wanted);
  /// The actors up to this one are gone through one by one, and it stands for the rest.
  std::int32_t first_of_the_rest(const Box& box) const;
  Split split_for(std::int32_t actor, const Box& box, ExprId condition);
  void run_for_each_actor(Boxes& boxes, const Effects& body);
  void run_for_the_rest(Box& box, const Effects& body);
  void run_merged(Box& box, const Effects& body, Hand hand);
  void take_shared_slots(Box& into, const Box& from) const;
  bool looks_at_others(ExprId expr) const;

  // In cast_changes.cpp.
  void queue(Box& box, const Effect& effect);
  void change_cast(Box& box);
  /// `leavers` are indices.
  void shift_actors(Box& box, Interval staying, bool may_join, Interval leaving, Interval leavers);

  const Scene& scene_;
  const Usage& usage_;
  BoxSpace& space_;
  const Partition& partition_;
  Budget& budget_;
  std::vector<bool> evaluated_;
  /// The types that the scene itself has join.
  ActorSlot joiner_types_;
  bool tells_types_;
  Hand hand_;
  bool watch_faulted_ = false;
};

}  // namespace animbus
