#include "base/text.h"
#include "editor/features.h"
#include "editor/protocol.h"

namespace animbus::editor {
namespace {

/// The protocol's `SymbolKind`, which picks an icon.
enum class SymbolKind {
  section = 3,
  type = 5,
  method = 6,
  field = 8,
  function = 12,
  variable = 13,
  constant = 14,
  object = 19,
  event = 24
};

SymbolKind symbol_kind(const std::optional<Thing>& thing) {
  if (!thing) return SymbolKind::section;
  switch (*thing) {
    case Thing::phase: return SymbolKind::method;
    case Thing::param: return SymbolKind::constant;
    case Thing::variable: return SymbolKind::variable;
    case Thing::trigger: return SymbolKind::event;
    case Thing::actor_variable: return SymbolKind::field;
    case Thing::clip: return SymbolKind::object;
    case Thing::promise:
    case Thing::measure:
    case Thing::scenario: return SymbolKind::function;
    default: return SymbolKind::type;
  }
}

/// An editor shows no symbol without a name.
std::string label_of(const Spot& spot) {
  return trim(spot.node->text()).empty() ? "''" : printable(spot.node->text());
}

/// What an alias names stands elsewhere.
Span extent_of(const Spot& key) {
  Span all = key.node->span;
  if (key.value->span.begin >= all.begin) all.end = std::max(all.end, key.value->span.end);
  return all;
}

class Outliner {
 public:
  Outliner(const Workspace& workspace, const Part& part)
      : workspace_(workspace), part_(part), children_(part.spots.size() + 1) {
    for (std::int32_t id = 0; id < std::ssize(part.spots); ++id) {
      const Spot& spot = part.spots[id];
      if (!spot.declares) continue;
      const Span around = extent_of(part.spots[spot.parent]);
      if (!touches(around, spot.node->span.begin)) continue;
      if (children_[spot.parent + 1].empty() && part.spots[spot.parent].parent < 0)
        children_[0].push_back(spot.parent);
      children_[spot.parent + 1].push_back(id);
    }
  }

  Json::Array tree(std::int32_t parent) const {
    return transformed(children_[parent + 1], [&](std::int32_t id) -> Json {
      const Spot& spot = part_.spots[id];
      return Json::Object{{"name", label_of(spot)},
                          {"detail", spot.declares ? noun_of(*spot.declares) : ""},
                          {"kind", static_cast<int>(symbol_kind(spot.declares))},
                          {"range", range_of(extent_of(spot))},
                          {"selectionRange", range_of(spot.node->span)},
                          {"children", tree(id)}};
    });
  }

  Json::Array list() const {
    Json::Array symbols;
    for (const Spot& spot : part_.spots) {
      if (!spot.declares) continue;
      symbols.emplace_back(Json::Object{{"name", label_of(spot)},
                                        {"kind", static_cast<int>(symbol_kind(spot.declares))},
                                        {"location", workspace_.location_of(extent_of(spot))},
                                        {"containerName", label_of(part_.spots[spot.parent])}});
    }
    return symbols;
  }

 private:
  const Workspace& workspace_;
  const Part& part_;
  /// By one more than the index of a spot.
  std::vector<std::vector<std::int32_t>> children_;
};

}  // namespace

Json outline(Workspace& workspace, const Json& params) {
  const bool takes_trees =
      is_true(member(workspace.desk.capabilities,
                     "textDocument.documentSymbol.hierarchicalDocumentSymbolSupport"));
  Json::Array symbols;
  for (const Part& part : workspace.file_in(params).parts()) {
    if (!may_be_scene(part)) continue;
    const Outliner outliner(workspace, part);
    append(symbols, takes_trees ? outliner.tree(-1) : outliner.list());
  }
  return symbols;
}

}  // namespace animbus::editor
