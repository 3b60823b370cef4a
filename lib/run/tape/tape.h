#pragma once

#include <cstdint>
#include <vector>

#include "model/arithmetic.h"

// A tape is a program lowered to sums, comparisons and jumps on an array of words. Nothing in this
// folder but `lower/` knows what they stand for.

namespace animbus::tape {

/// An index into a tape's memory.
using Word = std::int32_t;
/// An index into its ops.
using Target = std::int32_t;

/// `below` compares without signs.
enum class Relation : std::uint8_t { equal, less, below };

struct TapeOp {
  enum class Code : std::uint8_t {
    // These give `to` a value, and do nothing else. Sums and products wrap round.
    copy,
    add,
    subtract,
    times,
    join_bits,
    min,
    max,
    modulo,
    scale,   ///< The draw `a`, scaled to one of the numbers under `b`.
    ratio,   ///< See `ratio_of`. With the relation `below`, no operand is negative.
    select,  ///< `c` if the relation holds of `a` and `b`, and else `d`.
    count,   ///< Adds 1 if `a` is below `b`.
    load,    ///< The word `a` places after the word `b`.

    store,   ///< Gives that word the value of `c`.
    draw,    ///< `to` becomes the generator's next output.
    call,    ///< The routine at `c`.
    unwind,  ///< Forgets all calls.

    // The next op does not follow on these.
    branch,   ///< To `c` if the relation holds of `a` and `b`, and else to `d`.
    jump,     ///< To `c`.
    jump_by,  ///< To the `a`th of the tape's `cases` from `c` up to `d`.
    go_back,  ///< From a routine.
    stop,
  };

  Code code = Code::copy;
  Relation relation = Relation::equal;
  Word to = kNone;
  Word a = kNone;
  Word b = kNone;
  std::int32_t c = kNone;
  std::int32_t d = kNone;
  /// Of a ratio: its divisor is above 0, and its product leaves room in a word for rounding.
  bool is_narrow = false;

  bool is_pure() const { return code <= Code::load; }
  bool is_last() const { return code >= Code::branch; }
};

/// Visits the words that an op names and does not only write.
template <class Op, class Visit>
void for_each_read(Op& op, Visit visit) {
  const bool c_is_word = op.code <= TapeOp::Code::store;
  for (auto* word : {&op.a, &op.b, c_is_word ? &op.c : nullptr, c_is_word ? &op.d : nullptr}) {
    if (word != nullptr && *word != kNone) visit(*word);
  }
}

enum class WordKind : std::uint8_t {
  constant,
  /// It holds a value on its way from one op to another.
  local,
  inner,  ///< It means nothing before a tape is played, or after.
  kept,   ///< The caller may set it before and read it after, and `load` and `store` may reach it.
};

struct Tape {
  /// The generator's state, one step ahead of its outputs. They are inner words.
  static constexpr Word kDrawsLow = 0;
  static constexpr Word kDrawsHigh = 1;
  /// No op names it. It is for whatever plays the tape.
  static constexpr Word kPlayers = 2;
  /// No routine calls itself.
  static constexpr std::size_t kDeepestCall = 16;

  /// It begins with the first.
  std::vector<TapeOp> ops;
  std::vector<Target> cases;
  /// As it is before the first play.
  std::vector<Fixed> memory;
  std::vector<WordKind> kinds;
};

/// Visits where an op may lead, but for the next op.
template <class AnyTape, class Op, class Visit>
void for_each_target(AnyTape& tape, Op& op, Visit visit) {
  using Code = TapeOp::Code;
  if (op.code == Code::call || op.code == Code::branch || op.code == Code::jump) visit(op.c);
  if (op.code == Code::branch) visit(op.d);
  if (op.code != Code::jump_by) return;
  for (std::int32_t i = op.c; i < op.d; ++i) visit(tape.cases[i]);
}

inline bool holds(Relation relation, Fixed a, Fixed b) {
  if (relation == Relation::below)
    return static_cast<std::uint64_t>(a) < static_cast<std::uint64_t>(b);
  return relation == Relation::less ? a < b : a == b;
}

/// `a * b / c`, rounded as in a run. What does not fit a word is out of bounds, on its own side.
inline Fixed ratio_of(Fixed a, Fixed b, Fixed c) {
  const Int128 result = c == kOne ? multiply(a, b) : divide_rounded<Int128>(Int128{a} * b, c);
  return result < 0 ? -narrowed(-result) : narrowed(result);
}

/// For the codes from `add` to `scale`.
[[gnu::always_inline]] inline Fixed result_of(TapeOp::Code code, Fixed a, Fixed b) {
  const auto x = static_cast<std::uint64_t>(a);
  const auto y = static_cast<std::uint64_t>(b);
  switch (code) {
    case TapeOp::Code::add: return static_cast<Fixed>(x + y);
    case TapeOp::Code::subtract: return static_cast<Fixed>(x - y);
    case TapeOp::Code::times: return static_cast<Fixed>(x * y);
    case TapeOp::Code::join_bits: return a | b;
    case TapeOp::Code::min: return std::min(a, b);
    case TapeOp::Code::max: return std::max(a, b);
    case TapeOp::Code::modulo: return modulo(a, b);
    default: return static_cast<Fixed>(UInt128{x} * y >> 64);
  }
}

}  // namespace animbus::tape
