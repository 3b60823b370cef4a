#include "engine/code_compiler.h"

#include "model/arithmetic.h"

namespace animbus {
namespace {

/// What would fault stays as it is, to fault when a run gets there.
void fold_constants(Node& node, const std::vector<Node>& nodes) {
  if (!is_plain_operator(node.op)) return;
  std::array<Fixed, 3> values{};
  std::size_t count = 0;
  for (const ExprId operand : {node.a, node.b, node.c}) {
    if (operand == kNone) continue;
    if (nodes[operand].op != Op::constant) return;
    values.at(count++) = nodes[operand].value;
  }
  if (const auto result = checked_result(node.op, values[0], values[1], values[2]))
    node = {.op = Op::constant, .value = *result};
}

void find_variable_test(Node& node, const std::vector<Node>& nodes) {
  if (node.op < Op::less || node.op > Op::not_equal) return;
  const bool mirrored = nodes[node.a].op == Op::constant;
  const Node& variable = nodes[mirrored ? node.b : node.a];
  const Node& constant = nodes[mirrored ? node.a : node.b];
  if (variable.op != Op::variable || constant.op != Op::constant) return;

  node.tested = static_cast<VarId>(variable.value);
  if (node.op == Op::equal || node.op == Op::not_equal) {
    node.within = {constant.value, constant.value};
    node.inverted = node.op == Op::not_equal;
    return;
  }
  const Fixed gap = node.op == Op::less || node.op == Op::greater ? 1 : 0;
  if ((node.op == Op::less || node.op == Op::less_equal) != mirrored) {
    node.within.high = constant.value - gap;
  } else {
    node.within.low = constant.value + gap;
  }
}

void find_plain_draw(Node& node, const std::vector<Node>& nodes) {
  if (node.op != Op::randint && node.op != Op::uniform) return;
  const Node& low = nodes[node.a];
  const Node& high = nodes[node.b];
  const Fixed unit = node.op == Op::randint ? kOne : 1;
  if (low.op != Op::constant || high.op != Op::constant || low.value >= high.value) return;
  if (low.value % unit != 0 || high.value % unit != 0) return;
  node.value = low.value;
  node.options = (high.value - low.value) / unit + 1;
}

/// `cells` are by `Symbol`, and are filled when first needed. A place that a part of a scene lacks
/// is named by nothing that runs.
void find_place(Node& node, const Scene& scene, std::vector<CellId>& cells) {
  if (cells.empty()) {
    cells.assign(scene.symbols.size(), kNone);
    for (CellId id = 0; id < std::ssize(scene.cells); ++id) cells[scene.cells[id].symbol] = id;
  }
  node.value = cells[node.value];
  if (node.value == kNone) node = {};
}

Instruction::Arithmetic arithmetic_of(Effect::Kind kind) {
  switch (kind) {
    case Effect::Kind::add: return Instruction::Arithmetic::add;
    case Effect::Kind::subtract: return Instruction::Arithmetic::subtract;
    case Effect::Kind::multiply: return Instruction::Arithmetic::multiply;
    default: return Instruction::Arithmetic::assign;
  }
}

}  // namespace

CodeCompiler::CodeCompiler(Program& program) : program_(program) {
  program.nodes.reserve(program.scene->exprs.size());
  add_nodes(program.scene->exprs);
}

ExprId CodeCompiler::add_nodes(std::span<const Expr> exprs) {
  const Scene& scene = *program_.scene;
  std::vector<Node>& nodes = program_.nodes;
  const ExprId first = end_of(nodes);
  for (const Expr& given : exprs) {
    const Expr expr = moved_by(given, first);
    const Node written{.op = expr.op, .a = expr.a, .b = expr.b, .c = expr.c, .value = expr.value};
    Node node = written;
    fold_constants(node, nodes);
    find_variable_test(node, nodes);
    find_plain_draw(node, nodes);
    if (expr.op == Op::variable && expr.type == Type::boolean) {
      node.tested = static_cast<VarId>(expr.value);
      node.within = {kOne, kOne};
    }
    if (expr.op == Op::at_other) find_place(node, scene, cells_);
    // What a trigger reads depends on which machine asks.
    if (node.tested != kNone && !scene.layers.empty() && scene.variables[node.tested].trigger)
      node = written;
    node.is_boolean = expr.type == Type::boolean;
    nodes.push_back(node);
  }
  return end_of(nodes) - 1;
}

Operand CodeCompiler::operand(ExprId expr, Fixed otherwise) const {
  if (expr == kNone) return {kNone, otherwise};
  const Node& node = program_.nodes[expr];
  return node.op == Op::constant ? Operand{kNone, node.value} : Operand{expr, 0};
}

TestId CodeCompiler::conditions(const Conditions& all) {
  TestId rest = kHolds;
  for (auto part = all.rbegin(); part != all.rend(); ++part) rest = condition(*part, rest, kFails);
  return rest;
}

TestId CodeCompiler::condition(ExprId expr, TestId yes, TestId no) {
  const Node& node = program_.nodes[expr];
  switch (node.op) {
    case Op::constant: return node.value != 0 ? yes : no;
    case Op::logical_not: return condition(node.a, no, yes);
    case Op::logical_and: return condition(node.a, condition(node.b, yes, no), no);
    case Op::logical_or: return condition(node.a, yes, condition(node.b, yes, no));
    default: break;
  }
  if (node.inverted) std::swap(yes, no);
  program_.tests.push_back({node.tested, expr, yes, no, node.within});
  return static_cast<TestId>(program_.tests.size() - 1);
}

Block CodeCompiler::effects(const Effects& list) {
  const std::int32_t begin = here();
  for (const Effect& effect : list) add_effect(effect);
  return {begin, here()};
}

void CodeCompiler::add_effect(const Effect& effect) {
  using Code = Instruction::Code;
  Instruction instruction{.value = operand(effect.value, kOne), .source = &effect};
  switch (effect.kind) {
    case Effect::Kind::branch: add_branch(effect); return;
    case Effect::Kind::each_actor: {
      const std::int32_t head = add({.code = Code::each_actor, .source = &effect});
      effects(effect.body);
      program_.instructions[head].next = here();
      return;
    }
    case Effect::Kind::join: instruction.code = Code::join; break;
    case Effect::Kind::leave: instruction.code = Code::leave; break;
    default: {
      const Node& target = program_.nodes[effect.target];
      const bool of_bus = target.op == Op::variable;
      instruction.code = of_bus ? Code::write : Code::write_actor;
      instruction.arithmetic = arithmetic_of(effect.kind);
      instruction.variable = of_bus ? static_cast<VarId>(target.value) : kNone;
      instruction.target = effect.target;
    }
  }
  add(instruction);
}

void CodeCompiler::add_branch(const Effect& effect) {
  std::int32_t pending = add({.code = Instruction::Code::branch,
                              .when = conditions(effect.when),
                              .value = operand(effect.chance, kOne),
                              .source = &effect});
  effects(effect.body);
  if (!effect.otherwise.empty()) {
    const std::int32_t skip = add({.code = Instruction::Code::jump, .source = &effect});
    program_.instructions[pending].next = here();
    pending = skip;
    effects(effect.otherwise);
  }
  program_.instructions[pending].next = here();
}

std::int32_t CodeCompiler::add(const Instruction& instruction) {
  program_.instructions.push_back(instruction);
  return here() - 1;
}

std::int32_t CodeCompiler::here() const {
  return static_cast<std::int32_t>(program_.instructions.size());
}

}  // namespace animbus
