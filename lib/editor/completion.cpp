#include <algorithm>

#include "editor/draft.h"
#include "editor/features.h"
#include "editor/markup.h"
#include "editor/offers.h"
#include "editor/protocol.h"

namespace animbus::editor {
namespace {

const Spot* marked_spot(const Part* part, std::uint32_t offset) {
  const Spot* spot = part != nullptr && may_be_scene(*part) ? part->spot_at(offset + 1) : nullptr;
  return spot != nullptr && spot->node->text().find(kCursorMark) != std::string_view::npos
             ? spot
             : nullptr;
}

/// The first that is YAML; or else the first in which the mark outlasts the lines that are not.
std::optional<std::string> best_draft(const Source& source, std::uint32_t offset) {
  std::optional<std::string> best;
  for (std::string& draft : marked_drafts(source, offset)) {
    const SceneFile file(source.name(), draft);
    const Spot* spot = marked_spot(file.part_at(offset), offset);
    if (spot == nullptr) continue;
    if (!file.flaw()) return std::move(draft);
    if (!best) best = std::move(draft);
  }
  return best;
}

}  // namespace

Json completion(Workspace& workspace, const Json& params) {
  const Source& source = workspace.file_in(params).source();
  const std::uint32_t offset = offset_at(params, "position", source);
  Json::Array items;
  const std::optional<std::string> draft = best_draft(source, offset);
  if (!draft) return items;
  Workspace drafted(workspace.desk);
  drafted.desk.open[source.name()].text = *draft;
  const Part& part = *drafted.file(source.name()).part_at(offset);
  const Spot& spot = *marked_spot(&part, offset);
  const std::uint32_t line_start = source.line_start(source.position(offset).line);
  const bool begins_line = draft->find_first_not_of(" -", line_start) == spot.node->span.begin;
  const Offers offers =
      offers_at(spot,
                transformed(drafted.scenes_of(part),
                            [&](const Part* scene) { return &drafted.names_of(*scene); }),
                begins_line);

  const bool is_by_sign = !member(params, "context.triggerCharacter").is_null();
  if (is_by_sign && !offers.follows_its_sign) return items;
  const bool has_rest = std::string_view(source.text()).substr(offset).starts_with(offers.rest);
  const std::size_t end = offset + (has_rest ? offers.rest.size() : 0);
  const Json range = range_of(span_in(
      source, offset - std::min<std::size_t>(offers.begun.size(), offset - line_start), end));
  const Json& formats = member(workspace.desk.capabilities,
                               "textDocument.completion.completionItem.documentationFormat");
  for (const Offer& offer : offers.all) {
    const bool has_colon = offer.kind == ItemKind::key && source.text()[end] == ':';
    Json::Object item = {
        {"label", offer.label},
        {"kind", static_cast<int>(offer.kind)},
        {"textEdit",
         Json::Object{{"range", range},
                      {"newText", offer.text.empty() || has_colon ? offer.label : offer.text}}}};
    if (offer.label.ends_with('`') && !offers.begun.starts_with('`'))
      item.emplace_back("filterText", offer.label.substr(offer.label.find('`') + 1));
    if (!offer.detail.empty()) item.emplace_back("detail", offer.detail);
    if (!offer.meaning.empty()) item.emplace_back("documentation", markup(offer.meaning, formats));
    items.emplace_back(std::move(item));
  }
  return items;
}

}  // namespace animbus::editor
