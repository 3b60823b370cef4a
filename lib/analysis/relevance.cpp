#include "analysis/relevance.h"

#include <algorithm>
#include <functional>
#include <utility>

#include "model/walk.h"

namespace animbus {
namespace {

/// Marks what decisions read, then whatever writes that, then what those writes read, and so on.
class RelevanceFinder {
 public:
  RelevanceFinder(const Program& program, const RelevanceOptions& options)
      : program_(program),
        options_(options),
        bounds_(program, options.inputs, options.ignores_overflow),
        writes_(find_writes(program, bounds_)),
        counters_(program, bounds_, writes_),
        reads_(program, [this](const Read& read) { note(read); }),
        uses_(writes_.size()),
        needed_(program.instructions.size()) {}

  Relevance find() {
    find_guards();
    mark_decisions();
    while (!pending_.empty()) {
      const Writes& writes = writes_[pending_.back()];
      pending_.pop_back();
      for (const std::int32_t writer : writes.instructions) need(writer);
      for (const Move* move : writes.moves) reads_.through(move->amount);
    }
    return collect();
  }

 private:
  using Code = Instruction::Code;

  void find_guards() {
    struct Open {
      std::int32_t head;
      std::int32_t end;
    };
    std::vector<Open> open;
    for (std::int32_t at = 0; at < std::ssize(program_.instructions); ++at) {
      const Instruction& instruction = program_.instructions[at];
      while (!open.empty() && open.back().end <= at) open.pop_back();
      guards_.push_back(open.empty() ? kNone : open.back().head);
      if (instruction.code == Code::branch || instruction.code == Code::each_actor) {
        open.push_back({at, instruction.next});
      } else if (instruction.code == Code::jump && !open.empty()) {
        open.back().end = std::max(open.back().end, instruction.next);  // Its `else` part.
      }
    }
  }

  void mark_decisions() {
    for (const VarId variable : {kIntegrity, kInterrupted}) keep(variable);
    for (const VarId variable : options_.wanted) read_exactly(variable);
    for (const VarId input : options_.inputs) counters_.keep_exact(input);
    // A clock stops just past the one value that it is compared with, so there is nothing to fold.
    for (const VarId clock : program_.clocks) counters_.keep_exact(clock);
    reads_.through_decisions();
    for (const ExprId measure : program_.measures) reads_.through(measure);
    for (const Move& move : program_.timeline.moves) {
      if (options_.every_instruction || bounds_.may_fault(move)) read_exactly(move.target);
    }
    // A watch neither draws nor faults, so it matters only for what it writes.
    const Block watching = program_.watching_instructions();
    for (std::int32_t at = 0; at < std::ssize(program_.instructions); ++at) {
      if (at < watching.begin || at >= watching.end) mark_instruction(at);
    }
    if (options_.limits_decide) {
      const Limits& limits = program_.limits;
      if (limits.max_loops != kNever) note({kTotalLoops, Interval{.low = limits.max_loops}});
      if (limits.max_time != kNever) read_exactly(kTime);
    }
  }

  void mark_instruction(std::int32_t at) {
    const Instruction& instruction = program_.instructions[at];
    if (options_.every_instruction) need(at);
    if (instruction.code == Code::join || instruction.code == Code::leave) {
      cast_changes_ = true;
      need(at);
    } else if (instruction.code == Code::branch) {
      const Conditions& when = instruction.source->when;
      const auto may_fault = [&](ExprId part) { return bounds_.may_fault(part); };
      if (may_fault(instruction.value.expr) || std::ranges::any_of(when, may_fault)) {
        need(at);
      }
    } else if (instruction.target != kNone && bounds_.may_fault(instruction)) {
      need(at);
      if (instruction.arithmetic != Instruction::Arithmetic::assign) {
        read_exactly(program_.variable_in(instruction.target));
      }
    }
  }

  void need(std::int32_t at) {
    for (; at != kNone && !needed_[at]; at = guards_[at]) {
      needed_[at] = true;
      reads_.through(program_.instructions[at]);
    }
  }

  void note(const Read& read) {
    keep(read.variable);
    uses_[read.variable].is_read = true;
    counters_.note(read);
  }

  void read_exactly(VarId variable) {
    keep(variable);
    counters_.keep_exact(variable);
  }

  void keep(VarId variable) {
    if (!std::exchange(uses_[variable].in_core, true)) pending_.push_back(variable);
  }

  void describe(VarId id, VariableUse& use) const {
    const Writes& writes = writes_[id];
    const Variable& declared = variable_at(*program_.scene, id);
    use.is_written = writes.any();
    use.is_forgettable =
        writes.moves.empty() && !writes.may_fault && !is_meter(id) && id != kIntegrity;
    use.only_adds_up = id >= kBuiltinCount && use.is_written && use.is_forgettable &&
                       !writes.is_set && !writes.is_scaled &&
                       ((writes.steps.low == 0 && declared.max == kMaxFixed) ||
                        (writes.steps.high == 0 && declared.min == -kMaxFixed));
    if (use.in_core) use.fold = counters_.fold_of(id);
  }

  /// `changes` are the values at which what the draw is compared with answers otherwise.
  bool divide_draw(ExprId draw, const std::vector<Fixed>& changes, Relevance& relevance) const {
    constexpr std::int64_t kFewOptions = 32;
    if (draw == kNone || program_.nodes[draw].options <= kFewOptions) return false;
    const Node& node = program_.nodes[draw];
    const Fixed unit = node.op == Op::randint ? kOne : 1;
    std::vector<std::int64_t>& firsts = relevance.draws[draw] = {0};
    for (const Fixed change : changes) {
      const std::int64_t option = (change - node.value + unit - 1) / unit;
      if (option > firsts.back() && option < node.options) firsts.push_back(option);
    }
    return true;
  }

  void divide_draws(Relevance& relevance) {
    for (VarId id = 0; id < std::ssize(uses_); ++id) {
      const auto changes = uses_[id].in_core ? counters_.steps_of(id) : std::nullopt;
      if (!changes) continue;
      for (const std::int32_t at : writes_[id].instructions) {
        const Instruction& write = program_.instructions[at];
        uses_[id].holds_classes |= write.arithmetic == Instruction::Arithmetic::assign &&
                                   divide_draw(write.value.expr, *changes, relevance);
      }
    }
    for (const Node& node : program_.nodes) {
      if (!is_comparison(node.op)) continue;
      for (const auto& [draw, other] : {std::pair(node.a, node.b), std::pair(node.b, node.a)}) {
        const Node& bound = program_.nodes[other];
        if (bound.op == Op::constant) divide_draw(draw, {bound.value, bound.value + 1}, relevance);
      }
    }
  }

  Relevance collect() {
    Relevance relevance{.instructions = needed_,
                        .settled_reads = std::move(counters_.settled_reads)};
    relevance.actors_change = cast_changes_ || !options_.inputs.empty();
    for (VarId id = 0; id < std::ssize(uses_); ++id) describe(id, uses_[id]);
    divide_draws(relevance);
    const auto first_of_actors = uses_.begin() + std::ssize(program_.ranges);
    relevance.variables.assign(uses_.begin(), first_of_actors);
    relevance.actor_variables.assign(first_of_actors, uses_.end());
    for (const VariableUse& use : relevance.actor_variables)
      relevance.actors_change |= use.in_core && use.is_written;
    for (const VarId variable : {kIntegrityMax, kActorCount, kJoinQueue, kExitQueue}) {
      relevance.variables[variable].in_core = relevance.actors_change;
    }
    return relevance;
  }

  const Program& program_;
  const RelevanceOptions& options_;
  Bounds bounds_;
  std::vector<Writes> writes_;
  Counters counters_;
  ReadWalker reads_;
  std::vector<VariableUse> uses_;
  std::vector<VarId> pending_;
  std::vector<bool> needed_;
  /// By instruction: the `branch` or `each_actor` that it stands in.
  std::vector<std::int32_t> guards_;
  bool cast_changes_ = false;
};

}  // namespace

Relevance find_relevance(const Program& program, const RelevanceOptions& options) {
  return RelevanceFinder(program, options).find();
}

void drop_irrelevant_code(Program& program, const Relevance& relevance) {
  const Block watching = program.watching_instructions();
  const auto matters = relevance.instructions.begin();
  if (std::none_of(matters + watching.begin, matters + watching.end, std::identity()))
    program.watches = {};
  std::erase_if(program.clocks, [&](VarId clock) { return !relevance.variables[clock].in_core; });
  for (std::int32_t at = 0; at < std::ssize(program.instructions); ++at) {
    Instruction& instruction = program.instructions[at];
    if (relevance.instructions[at] || instruction.code == Instruction::Code::jump) continue;
    instruction = {.code = Instruction::Code::jump, .next = at + 1, .source = instruction.source};
  }
  std::vector<Move>& moves = program.timeline.moves;
  for (Timeline::Step& step : program.timeline.steps) {
    if (step.kind != Timeline::Step::Kind::to && step.kind != Timeline::Step::Kind::by) continue;
    const auto kept_end = std::stable_partition(
        moves.begin() + step.parts.begin, moves.begin() + step.parts.end,
        [&](const Move& move) { return relevance.variables[move.target].in_core; });
    step.parts.end = static_cast<std::int32_t>(kept_end - moves.begin());
  }
}

}  // namespace animbus
