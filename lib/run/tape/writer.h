#pragma once

#include <functional>
#include <limits>
#include <optional>
#include <unordered_map>
#include <vector>

#include "engine/code.h"
#include "run/tape/tape.h"

namespace animbus::tape {

inline constexpr Interval kAnyWord = {std::numeric_limits<Fixed>::min(),
                                      std::numeric_limits<Fixed>::max()};

/// A number as far as it is known while a tape is written: a constant, or a word and its bounds.
/// It follows that word, so it is not to be kept past a change to it.
struct Value {
  Value(Fixed constant = 0) : range{constant, constant} {}
  Value(Word of, Interval bounds) : word(of), range(bounds) {}

  Word word = kNone;
  Interval range;

  bool is_constant() const { return range.low == range.high; }
  bool is(Fixed constant) const { return is_constant() && range.low == constant; }
  /// For one who knows better.
  Value within(Interval bounds) const { return is_constant() ? *this : Value(word, bounds); }
};

struct Condition {
  Relation relation = Relation::equal;
  Value a;
  Value b;
  bool negated = false;

  Condition operator!() const { return {relation, a, b, !negated}; }
  /// If the bounds decide it.
  std::optional<bool> answer() const;
};

inline Condition same(Value a, Value b) { return {Relation::equal, a, b}; }
inline Condition operator<(Value a, Value b) { return {Relation::less, a, b}; }
inline Condition operator>(Value a, Value b) { return b < a; }
inline Condition operator<=(Value a, Value b) { return !(b < a); }
inline Condition operator>=(Value a, Value b) { return !(a < b); }

/// A place in a tape that is being written.
enum class Label : std::int32_t {};

/// Writes a tape. It works out what is constant, and leaves out what cannot be reached.
class TapeWriter {
 public:
  using Body = std::function<void()>;
  using Code = TapeOp::Code;

  TapeWriter();

  /// A word that is `start` whenever the tape begins, or jumps to `opening`.
  Value word(Fixed start, Interval range = kAnyWord);
  /// One that is set before it is read, so that no play depends on the one before.
  Value spare_word() { return {add_word(0, WordKind::inner), kAnyWord}; }
  /// The same, for use in one stretch of the tape as it is written. Those share memory.
  Value local(Interval range = kAnyWord) { return {next_local_++, range}; }
  /// Consecutive words that start as 0 and stay from play to play.
  Word array(std::size_t size);

  void set(Value to, Value value);
  void add_to(Value to, Value amount) { set(to, add(to, amount)); }
  void take_from(Value to, Value amount) { set(to, subtract(to, amount)); }
  Value add(Value a, Value b);
  Value subtract(Value a, Value b) { return b.is(0) ? a : apply(Code::subtract, a, b); }
  Value times(Value a, Value b) { return b.is(1) ? a : apply(Code::times, a, b); }
  Value join_bits(Value a, Value b) { return apply(Code::join_bits, a, b); }
  Value min(Value a, Value b);
  Value max(Value a, Value b);
  Value modulo(Value a, Value b) { return apply(Code::modulo, a, b); }
  Value ratio(Value a, Value b, Value c);
  Value select(Condition condition, Value yes, Value no);
  /// For a relation of `below`.
  void count_if(Condition condition, Value count);
  Value load(Word array, Value index);
  void store(Word array, Value index, Value value);

  Value draw();
  /// One of the numbers under `count`.
  Value scale(Value drawn, Value count) { return apply(Code::scale, drawn, count); }

  Label opening() const { return opening_; }
  Label label();
  /// What is written next stands there.
  void bind(Label label);
  /// `body` is written there afterwards, if anything leads to it. It does not run past its end.
  Label later(Body body);
  /// Something that is written later will lead back to it.
  void expect(Label label) { places_[index_of(label)].is_led_to = true; }
  bool is_led_to(Label label) const { return places_[index_of(label)].is_led_to; }
  bool is_reached() const { return is_reached_; }

  void jump(Label to);
  void branch(Condition condition, Label yes, Label no);
  void jump_if(Condition condition, Label to);
  /// `index` counts from 0.
  void jump_by(Value index, const std::vector<Label>& cases);
  /// The same with one jump however few the cases are, for an index that cannot be guessed.
  void jump_by_table(Value index, const std::vector<Label>& cases);
  void when(Condition condition, const Body& body, const Body& otherwise = {});
  void call(Label routine) { add_op({.code = Code::call, .c = lead_to(routine)}); }
  void go_back() { add_op({.code = Code::go_back}); }
  void unwind() { add_op({.code = Code::unwind}); }
  void stop() { add_op({.code = Code::stop}); }

  /// Nothing if it grows past `most_ops`.
  std::optional<Tape> finish(Label first, std::size_t most_ops);

 private:
  struct Place {
    Target target = kNone;
    bool is_led_to = false;
    Body body;
  };

  static std::int32_t index_of(Label label) { return static_cast<std::int32_t>(label); }
  Word add_word(Fixed value, WordKind kind);
  Word word_of(Value value);
  std::int32_t lead_to(Label label);
  void add_op(const TapeOp& op);
  Value apply(Code code, Value a, Value b);
  void jump_among(Value index, const std::vector<Label>& cases, std::size_t begin, std::size_t end);

  Tape tape_;
  std::unordered_map<Fixed, Word> constants_;
  std::vector<std::pair<Value, Fixed>> starts_;
  Word next_local_;
  std::vector<Place> places_;
  /// Those with a body that is still to be written.
  std::vector<Label> waiting_;
  Label opening_;
  bool is_reached_ = true;
};

}  // namespace animbus::tape
