#include "analysis/relevance.h"

#include <algorithm>
#include <utility>

#include "analysis/bounds.h"
#include "engine/test_walk.h"

namespace animbus {
namespace {

/// Marks what decisions read, then whatever writes that, then what those writes read, and so on.
class RelevanceFinder {
 public:
  RelevanceFinder(const Program& program, const RelevanceOptions& options)
      : program_(program),
        options_(options),
        bounds_(program, options.inputs, options.ignores_overflow),
        bus_variables_(program.ranges.size()),
        writers_(bus_variables_ + program.actor_ranges.size()),
        movers_(bus_variables_),
        uses_(writers_.size()),
        thresholds_(writers_.size(), -kMaxFixed),
        seen_tests_(program.tests.size()),
        needed_(program.instructions.size()) {}

  Relevance find() {
    index_code();
    mark_decisions();
    while (!pending_.empty()) {
      const std::size_t variable = pending_.back();
      pending_.pop_back();
      for (const std::int32_t writer : writers_[variable]) need(writer);
      if (variable >= bus_variables_) continue;
      for (const Move* move : movers_[variable]) read_expr(move->amount);
    }
    return collect();
  }

 private:
  using Code = Instruction::Code;

  std::size_t target_of(const Instruction& write) const {
    return write.code == Code::write ? write.variable
                                     : bus_variables_ + program_.nodes[write.target].value;
  }

  void index_code() {
    struct Open {
      std::int32_t head;
      std::int32_t end;
    };
    std::vector<Open> open;
    for (std::int32_t at = 0; at < std::ssize(program_.instructions); ++at) {
      const Instruction& instruction = program_.instructions[at];
      while (!open.empty() && open.back().end <= at) open.pop_back();
      guards_.push_back(open.empty() ? kNone : open.back().head);
      if (instruction.target != kNone) writers_[target_of(instruction)].push_back(at);
      if (instruction.code == Code::branch || instruction.code == Code::each_actor) {
        open.push_back({at, instruction.next});
      } else if (instruction.code == Code::jump && !open.empty()) {
        open.back().end = std::max(open.back().end, instruction.next);  // Its `else` part.
      }
    }
    for (const Move& move : program_.timeline.moves) movers_[move.target].push_back(&move);
  }

  void mark_decisions() {
    for (const VarId variable : {kIntegrity, kInterrupted}) keep(variable);
    for (const VarId variable : options_.wanted) read_exactly(variable);
    for (const FlowOp& op : program_.flow) {
      if (op.code == FlowOp::Code::require) read_tests(op.id);
    }
    for (const Candidate& candidate : program_.candidates) {
      read_tests(candidate.when);
      read_expr(candidate.weight.expr);
      read_expr(candidate.chance.expr);
    }
    for (const Ignition& ignition : program_.ignitions) read_expr(ignition.weight.expr);
    for (const Timeline::Step& step : program_.timeline.steps) read_expr(step.seconds);
    for (const Move& move : program_.timeline.moves) {
      if (options_.every_instruction || bounds_.may_fault(move)) read_exactly(move.target);
    }
    for (std::int32_t at = 0; at < std::ssize(program_.instructions); ++at) mark_instruction(at);
    if (options_.limits_decide) {
      const Limits& limits = program_.limits;
      if (limits.max_loops != kNever) compare(kTotalLoops, {.low = limits.max_loops});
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
      if (may_fault(instruction.value.expr) || std::any_of(when.begin(), when.end(), may_fault)) {
        need(at);
      }
    } else if (instruction.target != kNone && bounds_.may_fault(instruction)) {
      need(at);
      if (instruction.arithmetic != Instruction::Arithmetic::assign) {
        read_exactly(target_of(instruction));
      }
    }
  }

  void need(std::int32_t at) {
    for (; at != kNone && !needed_[at]; at = guards_[at]) {
      needed_[at] = true;
      const Instruction& instruction = program_.instructions[at];
      read_tests(instruction.when);
      read_expr(instruction.value.expr);
      if (instruction.target != kNone) read_expr(program_.nodes[instruction.target].a);
    }
  }

  void read_tests(TestId first) {
    for_each_new_test(program_, first, seen_tests_, [&](const Test& test) {
      if (test.variable != kNone) {
        compare(test.variable, test.within);
      } else {
        read_expr(test.expr);
      }
    });
  }

  void read_expr(ExprId expr) {
    if (expr == kNone) return;
    const Node& node = program_.nodes[expr];
    if (node.tested != kNone) return compare(node.tested, node.within);
    if (node.op == Op::variable) read_exactly(node.value);
    if (node.op == Op::actor_var) read_exactly(bus_variables_ + node.value);
    for (const ExprId operand : {node.a, node.b, node.c}) read_expr(operand);
  }

  void compare(std::size_t variable, Interval within) {
    keep(variable);
    const Fixed last_change = within.high < Interval::kBeyond ? within.high + 1 : within.low;
    thresholds_[variable] = std::max(thresholds_[variable], last_change);
  }

  void read_exactly(std::size_t variable) {
    keep(variable);
    uses_[variable].only_compared = false;
  }

  void keep(std::size_t variable) {
    if (!std::exchange(uses_[variable].in_core, true)) pending_.push_back(variable);
  }

  bool is_counter(VarId variable) const {
    if (variable < kBuiltinCount) return variable >= kCellLoops && variable <= kTime;
    if (program_.scene->variables[variable].type != Type::number) return false;
    const auto rises_or_resets = [&](std::int32_t at) {
      const Instruction& write = program_.instructions[at];
      return write.arithmetic == Instruction::Arithmetic::assign ||
             (write.arithmetic == Instruction::Arithmetic::add && bounds_.of(write.value).low >= 0);
    };
    return movers_[variable].empty() &&
           std::all_of(writers_[variable].begin(), writers_[variable].end(), rises_or_resets);
  }

  Relevance collect() {
    Relevance relevance{.instructions = needed_};
    relevance.actors_change = cast_changes_ || !options_.inputs.empty();
    for (std::size_t variable = bus_variables_; variable < uses_.size(); ++variable) {
      relevance.actor_variables.push_back(uses_[variable].in_core);
      relevance.actors_change |= uses_[variable].in_core && !writers_[variable].empty();
    }
    uses_.resize(bus_variables_);
    for (VarId variable = 0; variable < std::ssize(uses_); ++variable) {
      VariableUse& use = uses_[variable];
      if (!use.in_core || !use.only_compared || !is_counter(variable)) continue;
      // A whole cutoff is a value that a whole counter can really have.
      use.cutoff = std::max(-floor_whole(-thresholds_[variable]), program_.ranges[variable].low);
    }
    for (const VarId variable : {kIntegrityMax, kActorCount, kJoinQueue, kExitQueue}) {
      uses_[variable].in_core = relevance.actors_change;
    }
    relevance.variables = std::move(uses_);
    return relevance;
  }

  const Program& program_;
  const RelevanceOptions& options_;
  Bounds bounds_;
  // The vectors by variable have the actor variables after the bus's.
  std::size_t bus_variables_;
  std::vector<std::vector<std::int32_t>> writers_;
  std::vector<std::vector<const Move*>> movers_;
  std::vector<VariableUse> uses_;
  std::vector<Fixed> thresholds_;
  std::vector<std::size_t> pending_;
  std::vector<bool> seen_tests_;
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
