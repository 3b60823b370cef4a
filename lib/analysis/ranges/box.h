#pragma once

#include <cstdint>
#include <vector>

#include "analysis/intervals.h"
#include "analysis/usage.h"

namespace animbus {

/// A set of states of a bus: bounds for each variable that matters, and the forms of its cast. The
/// bounds of an actor variable cover all actors.
struct Box {
  /// By slot; see `BoxSpace`. Empty if the box is.
  std::vector<Interval> slots;
  /// A bit for each list of types that the cast may match.
  std::uint64_t shapes = 0;

  bool empty() const { return slots.empty(); }
  void clear() { slots.clear(); }
};

/// Makes `into` cover `other` too. Returns whether it grew.
bool merge(Box& into, const Box& other);

/// The boxes of one scene.
class BoxSpace {
 public:
  BoxSpace(const Scene& scene, const Usage& usage);

  /// Every bus that is about to start, with any cast.
  Box at_start() const;
  /// Every bus at any time: only a variable that nothing writes is known.
  Box anywhere() const;

  /// All that the variable can ever hold.
  Interval declared(VarId variable) const;
  Interval get(const Box& box, VarId variable) const;
  void set(Box& box, VarId variable, Interval values) const;
  /// Keeps the states in which the variable is `within`.
  void narrow(Box& box, VarId variable, Interval within) const;

  /// Lets the world write the inputs, and queue actors if a scenario does.
  void free_inputs(Box& box) const;
  /// Drops the inputs' slots, to save memory; `free_inputs` brings them back.
  void drop_inputs(Box& box) const { box.slots.resize(first_input_); }
  /// Moves each bound of `grown` that has passed `before` on to where a condition may stop it, or
  /// `all_the_way`, so that a counter settles in a few rounds.
  void widen(const Box& before, Box& grown, bool all_the_way) const;

  /// Keeps the casts that fit. Returns whether all did.
  bool keep_fitting(Box& box, const Cell& cell);
  void set_cast(Box& box, const Cast& cast);
  /// Whether the actor at `index`, or any for `kNone`, may be of `type`, or with `other` not be.
  bool may_have_type(const Box& box, std::int32_t index, Symbol type, bool other) const;
  /// The `requires` that the box's casts match; empty if that is not known.
  std::vector<std::vector<ActorSlot>> shapes_of(const Box& box) const;

  static constexpr std::uint64_t kAnyShape = 1;

 private:
  using Shape = std::vector<ActorSlot>;

  std::uint64_t bit_of(const Shape& shape);

  const Scene& scene_;
  const Usage& usage_;
  /// By variable; `kNone` for one that nothing reads. The free inputs come last.
  std::vector<std::int32_t> slot_of_;
  std::vector<VarId> variable_in_;
  std::size_t first_input_ = 0;
  /// By slot.
  std::vector<Interval> declared_;
  /// By bit. The first stands for any cast, and for all shapes that found no bit.
  std::vector<Shape> shapes_ = {Shape{}};
};

}  // namespace animbus
