#include <fmt/core.h>

#include "lint/rules/checks.h"
#include "lint/words.h"

namespace animbus {

namespace {

/// The reads of inputs that are not sent, less those that the range analysis rules out on a copy.
std::vector<ExprId> suspect_reads(Analysis& analysis) {
  const Scene& scene = analysis.scene;
  std::vector<bool> is_local(scene.variables.size());
  for (VarId id = 0; id < std::ssize(is_local); ++id) is_local[id] = analysis.usage.is_free(id);
  for (const VarId id : scene.remote) is_local[id] = false;
  std::vector<ExprId> reads;
  for_each_expression(scene, [&](ExprId root, Whereabouts where) {
    if ((where.cell == kNone ? kBus : scene.cells[where.cell].machine) != analysis.usage.focus)
      return;
    for_each_node(scene, root, [&](ExprId id) {
      const Expr& node = scene.exprs[id];
      if (node.op == Op::variable && is_local[node.value]) reads.push_back(id);
    });
  });
  if (reads.empty()) return reads;

  Ranges ranges(analysis.program, analysis.usage, analysis.graph, analysis.renew_budget());
  Box start = ranges.space().at_start();
  ranges.space().set(start, kRcActive, point(kOne));
  ranges.add_starts(start);
  if (ranges.follow()) {
    std::erase_if(reads, [&](ExprId id) { return !ranges.evaluator().was_read(id); });
  }
  std::sort(reads.begin(), reads.end(), [&](ExprId a, ExprId b) {
    return std::pair(scene.exprs[a].span.begin, a) < std::pair(scene.exprs[b].span.begin, b);
  });
  return reads;
}

}  // namespace

void check_remote_reads(Analysis& analysis, Findings& findings) {
  const Scene& scene = analysis.scene;
  if (scene.remote.empty()) return;
  const std::vector<ExprId> reads = suspect_reads(analysis);
  if (reads.empty()) return;

  // A comparison with a constant is one test, which the stepper knows by the comparison's id.
  std::vector<ExprId> parent(scene.exprs.size(), kNone);
  for (ExprId id = 0; id < std::ssize(scene.exprs); ++id) {
    if (is_comparison(scene.exprs[id].op))
      parent[scene.exprs[id].a] = parent[scene.exprs[id].b] = id;
  }
  Sightings seen(scene);
  const auto was_read = [&](ExprId id) {
    return seen.truths[id] != 0 || (parent[id] != kNone && seen.truths[parent[id]] != 0);
  };
  auto unseen = reads.begin();
  const auto enough = [&] {
    unseen = std::find_if_not(unseen, reads.end(), was_read);
    return unseen == reads.end();
  };
  Budget& budget = analysis.renew_budget();
  for (const DeclaredRuns& runs : analysis.declared()) {
    if (enough() || budget.is_spent()) break;
    const StateGraph search(analysis.make_explorer(runs.scenario, true, seen), runs.starts,
                            analysis.most_actors(runs.starts), budget, enough);
  }

  // One entry in `remote` mends all reads of a variable, so the first stands for the rest.
  std::vector<bool> reported(scene.variables.size());
  for (const ExprId id : reads) {
    const Expr& read = scene.exprs[id];
    if (findings.excuse(kNotRemote, read.scope) || reported[read.value] || !was_read(id)) continue;
    reported[read.value] = true;
    const std::string name = ticked(scene.variables[read.value].name);
    findings.add(kNotRemote, read,
                 fmt::format("another player's copy reads {} here, but is never sent it", name),
                 fmt::format("add {} to `remote`, or read it only when `not rc_active`", name));
  }
  const auto undecided = [&](ExprId id) {
    return !was_read(id) && !reported[scene.exprs[id].value];
  };
  if (budget.is_spent() && std::ranges::any_of(reads, undecided)) {
    analysis.note_spent_budget(kNotRemote);
  }
}

}  // namespace animbus
