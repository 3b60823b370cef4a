#include "run/tape/lower/effects.h"

#include "analysis/intervals.h"

namespace animbus::tape {
namespace {

constexpr std::size_t kFewInstructions = 24;

bool is_toss_up(Value chance) {
  return chance.is_constant() && Interval{kOne / 25, kOne - kOne / 25}.contains(chance.range.low);
}

}  // namespace

EffectWriter::EffectWriter(const Program& code, State start)
    : ExpressionWriter(code, std::move(start)),
      cast_has_changed_(changes_cast_ ? out.spare_word() : 0),
      has_queues_(changes_cast_ ? out.word(0) : 0) {
  for (const ExprId measure : program.measures) {
    measures_.push_back(
        program.nodes[measure].is_boolean
            ? MeasureWords{.since = out.word(kFar), .first = out.word(kFar), .seconds = out.word(0)}
            : MeasureWords{.last = out.word(kFar),
                           .lowest = out.word(kMaxFixed),
                           .highest = out.word(-kMaxFixed)});
  }
}

void EffectWriter::run(Block block) {
  if (is_short(block.size(), kFewInstructions)) return execute(block, {});
  call({kBlock, block.begin}, {.machine = here.machine}, [this, block] { execute(block, {}); });
}

void EffectWriter::execute(Block block, Manner manner) {
  using Code = Instruction::Code;
  std::map<std::int32_t, Label> ahead;
  const auto label_of = [&](std::int32_t at) {
    if (!ahead.contains(at)) ahead[at] = out.label();
    return ahead[at];
  };
  for (std::int32_t at = block.begin;;) {
    if (const auto label = ahead.find(at); label != ahead.end()) out.bind(label->second);
    if (at == block.end) return;
    const Instruction& instruction = program.instructions[at++];
    if (!out.is_reached()) continue;
    switch (instruction.code) {
      case Code::write: {
        const Value operand = value(instruction.value);
        const Value old = slots_[instruction.variable];
        const Value result = combined(instruction, old, operand);
        manner.if_changed
            ? out.jump_if(!same(held_within(instruction.variable, result), old), *manner.if_changed)
            : write(instruction.variable, result);
        break;
      }
      case Code::write_actor: write_actor(instruction); break;
      case Code::join: queue_join(instruction); break;
      case Code::leave: queue_leave(instruction); break;
      case Code::branch:
        if (manner.is_quiet) on_fault_ = label_of(instruction.next);
        require(instruction.when, label_of(instruction.next));
        on_fault_ = give_up_;
        if (const Value chance = value(instruction.value);
            is_toss_up(chance) && can_blend({at, instruction.next})) {
          blend(falls_short(out.draw(), chance.range.low, kOne), {at, instruction.next});
          at = instruction.next;
        } else {
          roll(chance, label_of(instruction.next));
        }
        break;
      case Code::jump: out.jump(label_of(instruction.next)); break;
      case Code::each_actor:
        for_each_actor([&] { execute({at, instruction.next}, manner); });
        at = instruction.next;
    }
  }
}

bool EffectWriter::can_blend(Block body) const {
  constexpr std::int32_t kFewWrites = 3;
  const std::span all(program.instructions.data() + body.begin, body.size());
  return body.size() <= kFewWrites && std::ranges::all_of(all, [&](const Instruction& one) {
           // With layers, even a write that changes nothing renews a trigger.
           return one.code == Instruction::Code::write &&
                  !(has_layers() && scene.variables[one.variable].trigger) &&
                  (one.value.is_constant() || program.nodes[one.value.expr].op == Op::variable);
         });
}

void EffectWriter::blend(Condition condition, Block body) {
  for (const Instruction& one : std::span(program.instructions).subspan(body.begin, body.size())) {
    const Value old = slots_[one.variable];
    const Value idle = one.arithmetic == Instruction::Arithmetic::assign     ? old
                       : one.arithmetic == Instruction::Arithmetic::multiply ? kOne
                                                                             : 0;
    write(one.variable, combined(one, old, out.select(condition, value(one.value), idle)));
  }
}

Value EffectWriter::combined(const Instruction& write, Value old, Value operand) {
  if (write.arithmetic == Instruction::Arithmetic::assign) return operand;
  return operate(operator_of(write.source->kind), old, operand);
}

void EffectWriter::write_actor(const Instruction& write) {
  const Value actor = actor_of(write.target);
  const Value operand = value(write.value);
  const auto variable = static_cast<std::int32_t>(program.nodes[write.target].value);
  const Interval range = program.actor_ranges[variable];
  const Value result = combined(write, actor_variable(actor, variable), operand);
  out.store(actors_ + State::kActorVariables + variable, actor,
            out.min(out.max(result, range.low), range.high));
  tell_of_actors();
}

void EffectWriter::board_cast() {
  for (std::int32_t actor = 0; actor < end_of(taped.start.actors); actor += actor_words_) {
    if (changes_cast_) out.store(actors_ + State::kLeaving, actor, 0);
    for (const Word word : told_apart_)
      out.store(word, actor, taped.start.actors[actor + word - actors_]);
  }
}

void EffectWriter::queue_join(const Instruction& join) {
  give_up_if(joiners_end_ >= static_cast<Fixed>(kMaxActors) * actor_words_);
  out.store(actors_ + State::kLeaving, joiners_end_, 0);
  for (const Word word : told_apart_) {
    const std::int32_t variable = word - actors_ - State::kActorVariables;
    out.store(word, joiners_end_,
              variable < 0 ? join.value.constant : scene.actor_variables[variable].start);
  }
  out.set(has_queues_, 1);
  out.add_to(joiners_end_, actor_words_);
  set_slot(kJoinQueue, out.add(slots_[kJoinQueue], kOne));
}

void EffectWriter::queue_leave(const Instruction& leave) {
  const Value actor = actor_numbered(value(leave.value));
  out.when(same(out.load(actors_ + State::kLeaving, actor), 0), [&] {
    // It is what the actor leaves free.
    out.store(actors_ + State::kLeaving, actor, actor_words_);
    out.set(has_queues_, 1);
    set_slot(kExitQueue, out.add(slots_[kExitQueue], kOne));
  });
}

void EffectWriter::change_cast() {
  out.set(cast_has_changed_, has_queues_);
  out.when(has_queues_ > 0, [&] { call({kQueues}, {}, [this] { empty_queues(); }); });
}

void EffectWriter::empty_queues() {
  out.set(has_queues_, 0);
  out.when(slots_[kExitQueue] > 0, [&] {
    const Value staying = out.local();
    out.set(staying, 0);
    for_each_up_to(joiners_end_, [&](Value actor) {
      const Value stays = out.subtract(actor_words_, out.load(actors_ + State::kLeaving, actor));
      out.store(actors_ + State::kLeaving, staying, 0);
      for (const Word word : told_apart_) out.store(word, staying, out.load(word, actor));
      out.add_to(staying, stays);
    });
    out.set(joiners_end_, staying);
  });
  out.set(aboard_, joiners_end_);
  const Value count = slots_[kActorCount];
  out.set(count, out.subtract(out.add(count, slots_[kJoinQueue]), slots_[kExitQueue]));
  tell_of_actors();
  set_slot(kIntegrityMax, operate(Op::multiply, count, scene.integrity_per_actor));
  const Value gained = operate(Op::multiply, slots_[kJoinQueue], scene.integrity_per_actor);
  set_slot(kIntegrity, out.min(out.add(slots_[kIntegrity], gained), slots_[kIntegrityMax]));
  set_slot(kJoinQueue, 0);
  set_slot(kExitQueue, 0);
  out.jump_if(same(count, 0), ending(Ending::no_actor_left));
}

void EffectWriter::watch(Occasion occasion) {
  const auto make_tests = [this, occasion] {
    for (const FlowOp& op : program.ops_watching(occasion)) execute(op.range, {.is_quiet = true});
    for (std::size_t id = 0; id < measures_.size(); ++id) {
      const ExprId measure = program.measures[id];
      program.nodes[measure].is_boolean ? note_condition(measure, measures_[id])
                                        : note_number(measure, measures_[id], occasion);
    }
    on_fault_ = give_up_;
  };
  std::int32_t size = 2 * end_of(measures_);
  for (const FlowOp& op : program.ops_watching(occasion)) size += op.range.size();
  if (is_short(size, kFewInstructions)) return as_bus(make_tests);
  call({kWatch, static_cast<std::int32_t>(occasion)}, {}, make_tests);
}

void EffectWriter::note_condition(ExprId condition, const MeasureWords& words) {
  const Label yes = out.label();
  const Label done = out.label();
  on_fault_ = out.label();
  decide(condition, yes, on_fault_);
  out.bind(yes);
  out.set(words.since, out.min(words.since, time));
  out.jump(done);
  out.bind(on_fault_);
  end_holding(words);
  out.bind(done);
}

void EffectWriter::end_holding(const MeasureWords& words) {
  out.when(words.since < kFar, [&] {
    out.set(words.first, out.min(words.first, words.since));
    out.add_to(words.seconds, out.subtract(time, words.since));
    out.set(words.since, kFar);
  });
}

std::vector<Value> EffectWriter::close_measures() {
  std::vector<Value> columns;
  for (const MeasureWords& words : measures_) {
    const bool is_condition = !words.since.is_constant();
    if (is_condition) end_holding(words);
    append(columns, is_condition
                        ? std::array<Value, TapedRun::kMeasureColumns>{words.first, words.seconds}
                        : std::array{words.last, words.lowest, words.highest});
  }
  return columns;
}

void EffectWriter::note_number(ExprId number, const MeasureWords& words, Occasion occasion) {
  on_fault_ = out.label();
  const Value now = evaluate(number);
  if (occasion == Occasion::end || occasion == Occasion::arrival) out.set(words.last, now);
  out.set(words.lowest, out.min(words.lowest, now));
  out.set(words.highest, out.max(words.highest, now));
  out.bind(on_fault_);
}

}  // namespace animbus::tape
