#include "run/tape/player.h"

#include <array>

#include "run/tape/generator.h"

namespace animbus::tape {
namespace {

// With the addresses of labels, each op ends in a jump of its own, which the processor guesses far
// better than the one jump of a `switch`.
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wpedantic"

template <bool kCounts>
void play_tape(const Tape& tape, std::span<Fixed> memory, Profile* profile) {
  using Code = TapeOp::Code;
  // In the order of the codes.
  static const void* const kLabels[] = {
      &&copy,   &&add,    &&subtract, &&times,   &&join_bits, &&min,   &&max,  &&modulo,
      &&scale,  &&ratio,  &&select,   &&count,   &&load,      &&store, &&draw, &&call,
      &&unwind, &&branch, &&jump,     &&jump_by, &&go_back,   &&stop};
  static_assert(std::size(kLabels) == static_cast<std::size_t>(Code::stop) + 1);
  const TapeOp* const ops = tape.ops.data();
  std::array<const TapeOp*, Tape::kDeepestCall> callers{};
  std::size_t depth = 0;
  for (const TapeOp* next = ops;;) {
    const TapeOp& op = *next++;
    const auto apply = [&](Code code) {
      memory[op.to] = result_of(code, memory[op.a], memory[op.b]);
    };
    const auto is_so = [&](Relation relation) {
      return holds(relation, memory[op.a], memory[op.b]);
    };
    if constexpr (kCounts) {
      ++profile->uses[&op - ops];
      ++profile->all_uses;
    }
    // clang-format off
    goto* kLabels[static_cast<std::size_t>(op.code)];
    copy: memory[op.to] = memory[op.a]; continue;
    add: apply(Code::add); continue;
    subtract: apply(Code::subtract); continue;
    times: apply(Code::times); continue;
    join_bits: apply(Code::join_bits); continue;
    min: apply(Code::min); continue;
    max: apply(Code::max); continue;
    modulo: apply(Code::modulo); continue;
    scale: apply(Code::scale); continue;
    ratio: memory[op.to] = ratio_of(memory[op.a], memory[op.b], memory[op.c]); continue;
    select: memory[op.to] = memory[is_so(op.relation) ? op.c : op.d]; continue;
    count: memory[op.to] += is_so(Relation::below) ? 1 : 0; continue;
    load: memory[op.to] = memory[op.b + memory[op.a]]; continue;
    store: memory[op.b + memory[op.a]] = memory[op.c]; continue;
    draw: memory[op.to] = Generator::draw(memory); continue;
    call: callers.at(depth++) = std::exchange(next, ops + op.c); continue;
    unwind: depth = 0; continue;
    branch:
      if (!is_so(op.relation)) { next = ops + op.d; continue; }
      if constexpr (kCounts) ++profile->yeses[&op - ops];
    jump: next = ops + op.c; continue;
    jump_by: next = ops + tape.cases[op.c + memory[op.a]]; continue;
    go_back: next = callers[--depth]; continue;
    stop: return;
    // clang-format on
  }
}

#pragma GCC diagnostic pop

}  // namespace

void play(const Tape& tape, std::span<Fixed> memory) { play_tape<false>(tape, memory, nullptr); }

void play(const Tape& tape, std::span<Fixed> memory, Profile& profile) {
  play_tape<true>(tape, memory, &profile);
}

}  // namespace animbus::tape
