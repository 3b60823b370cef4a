#pragma once

#include <algorithm>
#include <utility>

#include "engine/policies.h"
#include "model/arithmetic.h"

namespace animbus {

/// Evaluates expressions and runs effects on a state. A function that returns whether the run goes
/// on says so; after any other, a fault shows as `state.ended()` and the result means nothing.
template <class Chance, class World, class Observer>
class Interpreter {
 public:
  Interpreter(const Program& code, State start, Chance draws, World outside, Observer listener)
      : program(code),
        state(std::move(start)),
        chance(std::forward<Chance>(draws)),
        world(std::forward<World>(outside)),
        observer(std::forward<Observer>(listener)) {}

  const Program& program;
  State state;
  [[no_unique_address]] Chance chance;
  [[no_unique_address]] World world;
  [[no_unique_address]] Observer observer;

  Fixed value(const Operand& operand) {
    return operand.is_constant() ? operand.constant : compute(operand.expr);
  }

  Fixed evaluate(ExprId expr) {
    const Node& node = program.nodes[expr];
    return node.op == Op::constant ? node.value : compute(expr);
  }

  [[gnu::always_inline]] bool holds(TestId at) {
    while (at >= 0) {
      const Test& test = program.tests[at];
      bool yes = false;
      if (test.variable != kNone) [[likely]] {
        yes = world.test(state, test.variable, test.within, test.expr);
      } else {
        yes = compute(test.expr) != 0;
        if (state.ended()) return false;
      }
      at = yes ? test.yes : test.no;
    }
    return at == kHolds;
  }

  /// 0 after a fault.
  Fixed weight_of(const Operand& operand) {
    const Fixed weight = value(operand);
    if (weight < 0) state.end(Ending::negative_weight, operand.expr);
    return state.ended() ? 0 : weight;
  }

  /// Rolls the chance `p`, written at `expr`.
  bool succeeds(Fixed p, ExprId expr) {
    return p >= kOne || (p > 0 && chance.chance(p, {Site::Kind::expression, expr}));
  }

  /// Returns whether the run goes on.
  bool run(Hook hook, Block block) {
    if (block.empty()) return true;
    observer.running(state, hook);
    return execute(block);
  }

  /// Tests the promises and measures, even if the run has ended. Only the promises' own variables
  /// change.
  [[gnu::noinline]] void watch(Occasion occasion) {
    const InTurn bus(state, kBus);
    for (const FlowOp& op : program.ops_watching(occasion)) {
      observer.running(state, op.hook);
      for (std::int32_t at = op.range.begin; at < op.range.end;) {
        const Instruction& instruction = program.instructions[at++];
        if (instruction.code == Code::write) {
          quietly([&] { return write_variable(instruction); });
        } else if (instruction.code == Code::jump ||
                   !quietly([&] { return holds(instruction.when); })) {
          at = instruction.next;
        }
      }
    }
    if (!observer.is_measuring()) return;
    for (std::size_t id = 0; id < program.measures.size(); ++id)
      observer.measured(state, id, evaluate_quietly(program.measures[id]));
  }

  /// Empty if it would fault.
  std::optional<Fixed> evaluate_quietly(ExprId expr) {
    Fixed value = 0;
    const bool is_sound = quietly([&] {
      value = evaluate(expr);
      return true;
    });
    return is_sound ? std::optional(value) : std::nullopt;
  }

  /// Asks a question at no cost in work, and as if the run went on. A fault ends nothing, and makes
  /// the answer false.
  template <class Question>
  bool quietly(Question ask) {
    const Rest rest = std::exchange(state.rest, state.ended() ? Rest::start : state.rest);
    const Ending ending = state.ending;
    const ExprId culprit = state.culprit;
    const std::int64_t work = std::exchange(state.work, -kNever);
    const bool yes = ask() && !state.ended();
    state.rest = rest;
    state.ending = ending;
    state.culprit = culprit;
    state.work = work;
    return yes;
  }

  /// Checks, clamps and stores. Returns whether the run goes on.
  bool write(VarId variable, Fixed result, const Effect* cause = nullptr) {
    if (result < -kMaxFixed || result > kMaxFixed) [[unlikely]] {
      return state.end(Ending::overflow, cause != nullptr ? cause->target : kNone);
    }
    const Interval range = program.ranges[variable];
    const Fixed high = variable == kIntegrity ? state.slots[kIntegrityMax] : range.high;
    const Fixed stored = std::clamp(result, range.low, high);
    const Fixed before = std::exchange(state.slots[variable], stored);
    if (!state.used_triggers.empty()) [[unlikely]]
      state.forget_uses(variable);
    observer.wrote(state, variable, before, cause);
    if (variable == kIntegrity && stored == 0) return state.end(Ending::no_integrity);
    if (variable == kInterrupted && stored != 0) return state.end(Ending::interrupted);
    return true;
  }

  /// Returns whether the run goes on.
  bool spend(std::int64_t work) {
    state.work += work;
    return state.work <= program.limits.max_work || state.end(Ending::too_much_work);
  }

 private:
  using Code = Instruction::Code;

  Fixed fault(Ending why, ExprId expr) {
    state.end(why, expr);
    return 0;
  }

  Fixed compute(ExprId expr) {
    const Node& node = program.nodes[expr];
    if (node.tested != kNone) {
      return from_bool(world.test(state, node.tested, node.within, expr) != node.inverted);
    }
    switch (node.op) {
      case Op::variable:
        if (state.has_used(static_cast<VarId>(node.value))) return 0;
        return world.read(state, static_cast<VarId>(node.value), expr);
      case Op::at_other: return from_bool(is_at(node));
      case Op::actor_var: return actor_word(expr, State::kActorVariables + node.value);
      case Op::actor_type: return actor_word(expr, State::kActorType);
      case Op::logical_and: return evaluate(node.a) != 0 ? evaluate(node.b) : 0;
      case Op::logical_or: return evaluate(node.a) != 0 ? kOne : evaluate(node.b);
      case Op::any:
      case Op::all:
      case Op::count: return over_actors(node);
      case Op::sum: return sum_over_actors(node, expr);
      case Op::randint:
      case Op::uniform: return draw(node, expr);
      default: return operate(node, expr);
    }
  }

  [[gnu::noinline]] bool is_at(const Node& node) const {
    const MachineState& other = state.position(program.scene->cells[node.value].machine);
    if (other.cell != node.value || node.a == kNone) return other.cell == node.value;
    return other.phase != kNone &&
           program.phases[other.phase].symbol == program.nodes[node.a].value;
  }

  [[gnu::noinline]] Fixed operate(const Node& node, ExprId expr) {
    const Fixed a = evaluate(node.a);
    const Fixed b = node.b != kNone ? evaluate(node.b) : 0;
    const Fixed c = node.c != kNone ? evaluate(node.c) : 0;
    if (divides(node.op) && b == 0) return fault(Ending::division_by_zero, expr);
    const Int128 result = apply_operator(node.op, a, b, c);
    return in_bounds(result) ? static_cast<Fixed>(result) : fault(Ending::overflow, expr);
  }

  Fixed draw(const Node& node, ExprId expr) {
    const Fixed unit = node.op == Op::randint ? kOne : 1;
    const Site site{Site::Kind::expression, expr};
    if (node.options != 0)
      return state.ended() ? 0 : node.value + chance.range(node.options, site) * unit;
    const Fixed low = evaluate(node.a);
    const Fixed high = evaluate(node.b);
    if (low > high || low % unit != 0 || high % unit != 0) return fault(Ending::bad_bounds, expr);
    if (low == high || state.ended()) return low;
    return low + chance.range((high - low) / unit + 1, site) * unit;
  }

  [[gnu::noinline]] Fixed over_actors(const Node& node) {
    const std::int32_t outer = actor_at_hand_;
    Fixed count = 0;
    bool decided = false;
    for (std::int32_t i = 0; i < state.actor_count() && !decided && spend(1); ++i) {
      actor_at_hand_ = i;
      const bool yes = evaluate(node.a) != 0;
      count += from_bool(yes);
      decided = state.ended() || node.op == (yes ? Op::any : Op::all);
    }
    actor_at_hand_ = outer;
    return node.op == Op::count ? count : from_bool(decided == (node.op == Op::any));
  }

  [[gnu::noinline]] Fixed sum_over_actors(const Node& node, ExprId expr) {
    const std::int32_t outer = actor_at_hand_;
    Fixed sum = 0;
    for (std::int32_t i = 0; i < state.actor_count() && !state.ended() && spend(1); ++i) {
      actor_at_hand_ = i;
      sum += evaluate(node.a);
      if (!in_bounds(sum)) sum = fault(Ending::overflow, expr);
    }
    actor_at_hand_ = outer;
    return sum;
  }

  /// The index of the actor with that number, or `kNone` after a fault.
  std::int32_t actor_numbered(Fixed number, ExprId expr) {
    if (number < kOne || number > state.slots[kActorCount] || !is_whole(number)) {
      state.end(Ending::no_such_actor, expr);
    }
    return state.ended() ? kNone : static_cast<std::int32_t>(number / kOne - 1);
  }

  std::int32_t actor_of(ExprId expr) {
    const ExprId number = program.nodes[expr].a;
    return number == kNone ? actor_at_hand_ : actor_numbered(evaluate(number), expr);
  }

  Fixed actor_word(ExprId expr, Fixed word) {
    const std::int32_t actor = actor_of(expr);
    return actor == kNone ? 0 : state.actor(actor)[word];
  }

  bool execute(Block block) {
    for (std::int32_t at = block.begin; at < block.end;) {
      const Instruction& instruction = program.instructions[at++];
      if (instruction.code == Code::write) {
        if (!write_variable(instruction)) return false;
      } else if (instruction.code == Code::branch) {
        if (!enters(instruction)) at = instruction.next;
        if (state.ended()) return false;
      } else if (instruction.code == Code::jump) {
        at = instruction.next;
      } else if (instruction.code == Code::each_actor) {
        if (!for_each_actor({at, instruction.next})) return false;
        at = instruction.next;
      } else if (!change_actors(instruction)) {
        return false;
      }
    }
    return true;
  }

  bool enters(const Instruction& branch) {
    if (!holds(branch.when)) return false;
    const Fixed p = value(branch.value);
    return !state.ended() && succeeds(p, branch.source->chance);
  }

  static Fixed combine(Instruction::Arithmetic arithmetic, Fixed old, Fixed operand) {
    switch (arithmetic) {
      case Instruction::Arithmetic::add: return old + operand;
      case Instruction::Arithmetic::subtract: return old - operand;
      case Instruction::Arithmetic::multiply: return narrowed(multiply(old, operand));
      default: return operand;
    }
  }

  bool write_variable(const Instruction& instruction) {
    const Fixed operand = value(instruction.value);
    if (state.ended()) return false;
    if (world.writes_itself(state, instruction, operand)) return !state.ended();
    const Fixed old = instruction.arithmetic == Instruction::Arithmetic::assign
                          ? 0
                          : world.read(state, instruction.variable, instruction.target);
    return write(instruction.variable, combine(instruction.arithmetic, old, operand),
                 instruction.source);
  }

  [[gnu::noinline]] bool for_each_actor(Block body) {
    const std::int32_t outer = actor_at_hand_;
    for (std::int32_t i = 0; i < state.actor_count(); ++i) {
      actor_at_hand_ = i;
      if (!spend(1) || !execute(body)) break;
    }
    actor_at_hand_ = outer;
    return !state.ended();
  }

  [[gnu::noinline]] bool change_actors(const Instruction& instruction) {
    if (instruction.code == Code::write_actor) return write_actor(instruction);
    return instruction.code == Code::join ? queue_join(instruction) : queue_leave(instruction);
  }

  bool write_actor(const Instruction& instruction) {
    const std::int32_t actor = actor_of(instruction.target);
    const Fixed operand = actor == kNone ? 0 : value(instruction.value);
    if (state.ended()) return false;
    const auto variable = static_cast<std::int32_t>(program.nodes[instruction.target].value);
    Fixed& word = state.actor(actor)[State::kActorVariables + variable];
    const Fixed result = combine(instruction.arithmetic, word, operand);
    if (!in_bounds(result)) return state.end(Ending::overflow, instruction.target);
    const Interval range = program.actor_ranges[variable];
    const Fixed before = std::exchange(word, std::clamp(result, range.low, range.high));
    observer.wrote_actor(state, actor, variable, before, instruction.source);
    return true;
  }

  bool queue_join(const Instruction& instruction) {
    if (state.actor_count() + state.joiners.size() >= kMaxActors) {
      return state.end(Ending::too_many_actors, instruction.source->value);
    }
    state.joiners.push_back(static_cast<Symbol>(instruction.value.constant));
    state.slots[kJoinQueue] += kOne;
    observer.queued_join(state, state.joiners.back());
    return true;
  }

  bool queue_leave(const Instruction& instruction) {
    const std::int32_t actor = actor_numbered(value(instruction.value), instruction.source->value);
    if (actor == kNone) return false;
    if (std::exchange(state.actor(actor)[State::kLeaving], 1) == 0) state.slots[kExitQueue] += kOne;
    observer.queued_leave(state, actor);
    return true;
  }

  std::int32_t actor_at_hand_ = kNone;
};

}  // namespace animbus
