#pragma once

#include <cstdint>
#include <vector>

#include "analysis/intervals.h"
#include "analysis/ranges/sums.h"

namespace animbus {

/// An index into `Box::slots`.
using Slot = std::int32_t;

/// A set of states of a bus: bounds for each variable that matters, and the forms of its cast.
struct Box {
  /// See `BoxSpace`. Empty if the box is.
  std::vector<Interval> slots;
  /// A bit for each list of types that the cast may match.
  std::uint64_t shapes = 0;

  // What has happened in the step at hand.

  /// If anyone asks: by how much each slot but the inputs' has changed.
  std::vector<Interval> moved;
  /// A bit for each of `BoxSpace::timed` that an effect may have changed.
  std::uint32_t rewritten = 0;
  /// How often the world has written.
  std::int32_t turns = 0;
  /// The queues have been emptied since, so the world has nobody in them.
  bool has_changed_cast = false;

  bool empty() const { return slots.empty(); }
  void clear() { slots.clear(); }
};

using Boxes = std::vector<Box>;

/// Makes `into` cover `other` too. Returns whether it grew.
bool merge(Box& into, const Box& other);

/// What boxes hold besides the bounds of each variable.
struct Detail {
  /// So many of the first actors have slots of their own. One slot covers all the others.
  std::int32_t actors = 0;
  bool sums = false;
};

/// The boxes of one scene.
class BoxSpace {
 public:
  /// What a slot holds.
  struct Content {
    /// `kNone` for a sum, and for the slots that have a name below.
    VarId variable = kNone;
    std::int32_t sum = kNone;
    /// As `Sums::Sum::modulus`.
    Fixed modulus = 0;
    /// It covers several actors, who need not be alike.
    bool is_shared = false;
    bool is_whole = false;
    /// A clock does harm only by running out, so only its upper bound is followed.
    bool is_clock = false;
    /// All that it can ever hold.
    Interval declared = kAnyNumber;
  };

  /// A slot that changes as another thing does, `factor` times as fast.
  struct Follower {
    Slot slot = kNone;
    std::int64_t factor = 1;
  };

  BoxSpace(const Scene& scene, const Usage& usage, Detail detail = {});

  /// Every bus that is about to start, with any cast.
  Box at_start() const;
  /// Every bus at any time: only a variable that nothing writes is known.
  Box anywhere() const;

  // By variable. One of the actors' stands for all of them.

  Interval declared(VarId variable) const;
  Interval get(const Box& box, VarId variable) const;
  /// For making a box. To follow a run, `move` a slot.
  void set(Box& box, VarId variable, Interval values) const;
  /// Keeps the states in which the variable is `within`.
  void narrow(Box& box, VarId variable, Interval within) const;

  // By slot.

  /// `kNone` if nothing reads it. `actor` counts from 0; all from `actors_apart` on share a slot.
  Slot slot_of(VarId variable, std::int32_t actor = 0) const;
  Slot slot_of_sum(std::int32_t sum) const { return first_sum_ + sum; }
  /// What `integrity` would be, had the world last set it as high as it goes. May be `kNone`.
  Slot full_integrity() const { return full_integrity_; }
  /// Cover the types of those queued to join, and the indices of those to leave. They are `kNone`
  /// if the scene queues nobody.
  Slot joiner_types() const { return joiner_types_; }
  Slot leaver_indices() const { return joiner_types_ == kNone ? kNone : joiner_types_ + 1; }
  /// The free inputs come last, from here on. What other machines change counts among them.
  Slot first_input() const { return first_input_; }
  const std::vector<Content>& contents() const { return contents_; }
  bool is_detailed() const { return !sums_.uses.empty(); }
  const Sums& sums() const { return sums_; }
  std::int32_t actors_apart() const { return actors_apart_; }
  /// The slots of the sums that a variable is in.
  const std::vector<Follower>& sums_with(VarId variable) const { return sums_with_[variable]; }
  /// The slots that change as time passes.
  const std::vector<Follower>& timed() const { return timed_; }

  /// The remainders of those values, if that is what the slot holds.
  Interval as_held(Slot slot, Interval values) const;
  void narrow_slot(Box& box, Slot slot, Interval within) const;
  /// Gives a slot new values, which differ from the old `by` so much. The sums follow.
  void move(Box& box, Slot slot, Interval values, Interval by) const;
  void move(Box& box, Slot slot, Interval values) const;
  void pass_time(Box& box, Interval seconds) const;
  Interval bounds_of(const Box& box, const Terms& terms) const;
  /// Narrows each sum to what its variables allow, and they to what it does.
  void settle_sums(Box& box) const;

  /// Gives the inputs any values.
  void free_inputs(Box& box) const;
  /// The same for only what other machines change.
  void free_foreign(Box& box) const;
  /// Drops the inputs' slots, to save memory; `free_inputs` brings them back.
  void drop_inputs(Box& box) const { box.slots.resize(first_input_); }
  /// Moves each bound of `grown` that has passed `before` on to where a condition may stop it, or
  /// `all_the_way`, so that a counter settles in a few rounds.
  void widen(const Box& before, Box& grown, bool all_the_way) const;

  /// Keeps the casts that fit. Returns whether all did.
  bool keep_fitting(Box& box, const Cell& cell);
  void set_cast(Box& box, const Cast& cast);
  /// One of those at the indices `leavers` leaves if `leaving` is 1, and `joining` actors of
  /// `types` board; both are counts.
  void change_shapes(Box& box, std::int32_t leaving, Interval leavers, std::int32_t joining,
                     const ActorSlot& types);
  /// Drops the shapes that the number of actors rules out.
  void settle_shapes(Box& box) const;
  /// Whether the actor at `index`, or any for `kNone`, may be of `type`, or with `other` not be.
  bool may_have_type(const Box& box, std::int32_t index, Symbol type, bool other) const;
  /// The `requires` that the box's casts match; empty if that is not known.
  std::vector<std::vector<ActorSlot>> shapes_of(const Box& box) const;

  static constexpr std::uint64_t kAnyShape = 1;

 private:
  using Shape = std::vector<ActorSlot>;

  void add_variable(VarId id);
  void add_sums();
  Slot slot_count(VarId variable) const;
  std::uint64_t bit_of(const Shape& shape);

  const Scene& scene_;
  const Usage& usage_;
  std::int32_t actors_apart_;
  Sums sums_;
  std::vector<Content> contents_;
  /// By variable: its first.
  std::vector<Slot> slot_of_;
  std::vector<std::vector<Follower>> sums_with_;
  std::vector<Follower> timed_;
  Slot first_sum_ = 0;
  Slot full_integrity_ = kNone;
  Slot joiner_types_ = kNone;
  Slot first_input_ = 0;
  /// By bit. The first stands for any cast, and for all shapes that found no bit.
  std::vector<Shape> shapes_ = {Shape{}};
};

/// `values` times a plain count.
inline Interval scaled(Interval values, std::int64_t factor) {
  if (factor == 1 || factor == -1) return factor == 1 ? values : mirrored(values);
  return surviving(Op::multiply, values, point(factor * kOne));
}

}  // namespace animbus
