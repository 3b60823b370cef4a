#include "run/tape/player.h"

#include <array>

#include "run/tape/generator.h"

namespace animbus::tape {
namespace {

template <bool kCounts>
void play_tape(const Tape& tape, std::span<Fixed> memory, Profile* profile) {
  using Code = TapeOp::Code;
  const TapeOp* const ops = tape.ops.data();
  std::array<const TapeOp*, Tape::kDeepestCall> callers{};
  std::size_t depth = 0;
  for (const TapeOp* next = ops;;) {
    const TapeOp& op = *next++;
    if constexpr (kCounts) {
      ++profile->uses[&op - ops];
      ++profile->all_uses;
    }
    const auto apply = [&](Code code) {
      memory[op.to] = result_of(code, memory[op.a], memory[op.b]);
    };
    switch (op.code) {
      case Code::copy: memory[op.to] = memory[op.a]; break;
      case Code::add: apply(Code::add); break;
      case Code::subtract: apply(Code::subtract); break;
      case Code::times: apply(Code::times); break;
      case Code::join_bits: apply(Code::join_bits); break;
      case Code::min: apply(Code::min); break;
      case Code::max: apply(Code::max); break;
      case Code::modulo: apply(Code::modulo); break;
      case Code::scale: apply(Code::scale); break;
      case Code::ratio: memory[op.to] = ratio_of(memory[op.a], memory[op.b], memory[op.c]); break;
      case Code::select:
        memory[op.to] = memory[holds(op.relation, memory[op.a], memory[op.b]) ? op.c : op.d];
        break;
      case Code::count:
        memory[op.to] += holds(Relation::below, memory[op.a], memory[op.b]) ? 1 : 0;
        break;
      case Code::load: memory[op.to] = memory[op.b + memory[op.a]]; break;
      case Code::store: memory[op.b + memory[op.a]] = memory[op.c]; break;
      case Code::draw: memory[op.to] = Generator::draw(memory); break;
      case Code::call: callers.at(depth++) = std::exchange(next, ops + op.c); break;
      case Code::unwind: depth = 0; break;
      case Code::branch:
        if (holds(op.relation, memory[op.a], memory[op.b])) {
          if constexpr (kCounts) ++profile->yeses[&op - ops];
          next = ops + op.c;
        } else {
          next = ops + op.d;
        }
        break;
      case Code::jump: next = ops + op.c; break;
      case Code::jump_by: next = ops + tape.cases[op.c + memory[op.a]]; break;
      case Code::go_back: next = callers[--depth]; break;
      case Code::stop: return;
    }
  }
}

}  // namespace

void play(const Tape& tape, std::span<Fixed> memory) { play_tape<false>(tape, memory, nullptr); }

void play(const Tape& tape, std::span<Fixed> memory, Profile& profile) {
  play_tape<true>(tape, memory, &profile);
}

}  // namespace animbus::tape
