#include <fmt/core.h>

#include <algorithm>

#include "base/text.h"
#include "model/print.h"
#include "read/scene/parts.h"

namespace animbus::reading {
namespace {

ExprId copy_tree(const Scene& scene, ExprId id, std::vector<Expr>& pool) {
  if (id == kNone) return kNone;
  Expr node = scene.exprs[id];
  for (ExprId* operand : {&node.a, &node.b, &node.c}) *operand = copy_tree(scene, *operand, pool);
  node.written = kNone;
  pool.push_back(node);
  return static_cast<ExprId>(pool.size()) - 1;
}

}  // namespace

void read_measure(Reader& reader, const Named& entry) {
  if (is_absent(entry.value)) {
    reader.bad_value(entry.key.span, fmt::format("the measure {} is empty", ticked(entry.name)),
                     "write a condition or a number, or delete it");
  }
  Scene& scene = reader.scene;
  const std::size_t exprs_before = scene.exprs.size();
  const std::vector<Variable> builtins_before(scene.variables.begin(),
                                              scene.variables.begin() + kBuiltinCount);
  const std::size_t left_out_named = reader.context.left_out_named;
  const ExprId value = reader.number_or_boolean(entry.value, "a measure");
  if (value == kNone) return reader.complaints.excuse(entry.name);
  Measure measure{entry.name, {}, expr_text(scene, value), entry.key.span, reader.complaints.scope};
  copy_tree(scene, value, measure.nodes);
  if (reader.context.left_out_named == left_out_named) {
    scene.measures.push_back(std::move(measure));
  } else {
    reader.left_out_watchers.push_back(entry.name);
  }
  // Whether `progress` is used, say, decides how a scene is run and judged.
  std::ranges::copy(builtins_before, scene.variables.begin());
  scene.exprs.resize(exprs_before);
}

void read_measures(Reader& reader, const YamlNode& table) {
  for (const Named& entry : reader.table(table, "measure")) read_measure(reader, entry);
}

}  // namespace animbus::reading
