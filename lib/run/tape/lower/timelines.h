#pragma once

#include "run/tape/lower/effects.h"

namespace animbus::tape {

/// Writes what `TimelinePlayer` does. Each strand becomes a coroutine, which is resumed at the step
/// that it is in.
class TimelineWriter {
 public:
  explicit TimelineWriter(EffectWriter& bus);

  /// When a `wait`, `to` or `by` next ends, or about `kFar`.
  Value next_end() const { return strands_.empty() ? kFar : strands_.front().due; }
  /// How many strands are in a `wait_until`; and in that or a gradual move, which need every stop.
  Value waiting() const { return waiting_; }
  Value busy() const { return busy_; }
  /// Set when a `wait_until` ends that has had to wait.
  Value has_reacted() const { return has_reacted_; }

  /// Whether the limit allows even the steps that a tape does not count.
  bool has_room_for_steps() const { return most_steps_ >= 0; }
  /// Time has passed.
  void begin_moment() { out_.set(steps_left_, most_steps_); }
  void move() { move(0); }
  void start();
  /// Goes on with the strands whose time has come, or that are in a `wait_until`. There is one.
  void settle() { resume(0); }

 private:
  using Step = Timeline::Step;
  using Kind = Step::Kind;

  struct Strand {
    /// `kFar` once it has ended, and 1 less in a `wait_until`.
    Value due;
    /// Of the steps that take time, the one that it is in. The same of those that move a variable,
    /// counted from 1.
    Value at;
    Value moving;
    Value began_at;
    Value length;
    /// It has a `wait_until`, at any depth.
    bool polls = false;
    bool may_end = false;
  };

  /// A strand as it is being written.
  struct Coroutine {
    const Strand& strand;
    /// Where it goes on after each step that takes time. Nothing leads there at its start.
    std::vector<Label> resumptions;
    Label yield;
    bool is_resumed = false;
    Fixed next_rest = 0;
    Fixed next_move = 1;
  };

  std::span<const Step> steps_of(std::int32_t strand) const;
  bool polls(std::int32_t strand) const;
  std::int64_t weight_of(std::span<const Step> steps) const;
  bool takes_time(std::span<const Step> steps) const;

  void move(std::int32_t id);
  Coroutine coroutine(std::int32_t strand);
  void start(std::int32_t strand);
  void resume(std::int32_t strand);
  void write_steps(std::int32_t strand, Coroutine& co);
  void write_timed(const Step& step, Coroutine& co);
  void write_wait_until(const Step& step, Coroutine& co);
  void write_group(const Step& step, Coroutine& co);
  void write_again(const Step& step, Label head);
  void write_moves(const Step& step, Value progress);
  Value eased(Ease ease, Value part);

  EffectWriter& bus_;
  TapeWriter& out_;
  const Timeline& timeline_;
  std::vector<Strand> strands_;
  /// As the memory of a `Timeline`, for the moves and the turns of a repeat.
  std::vector<Value> words_;
  /// By move.
  std::vector<Interval> amounts_;
  Value waiting_;
  Value busy_;
  Value has_reacted_;
  /// Of those that may be taken with no time passed.
  std::int64_t most_steps_;
  Value steps_left_;
};

}  // namespace animbus::tape
