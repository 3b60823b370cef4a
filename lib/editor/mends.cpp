#include "editor/mends.h"

#include <fmt/core.h>

#include <algorithm>

#include "editor/features.h"
#include "editor/protocol.h"
#include "output/findings/text.h"
#include "project/fixes.h"
#include "project/lint_files.h"
#include "read/yaml/decode.h"
#include "read/yaml/removal.h"

namespace animbus::editor {
namespace {

constexpr std::string_view kQuickFix = "quickfix";
constexpr std::string_view kFixAll = "source.fixAll.animbus";

bool is_wanted(const Json& params, std::string_view kind) {
  const Json& only = member(params, "context.only");
  return !only.is_array() || std::ranges::any_of(only.as_array(), [&](const Json& wanted) {
    return (std::string(kind) + ".").starts_with(wanted.as_string() + ".");
  });
}

Json edit_json(const Edit& edit) { return text_edit(edit.span, edit.text); }

Json::Object action_json(const Json& title, std::string_view kind, const std::string& uri,
                         const Json& edits) {
  return {{"title", title},
          {"kind", kind},
          {"edit", Json::Object{{"changes", Json::Object{{uri, edits}}}}}};
}

/// What `lint --fix` does, if that is `least_mends` or more.
std::optional<Json> fix_all(Workspace& workspace, const std::string& path, std::string_view kind,
                            std::size_t least_mends) {
  const Desk::Text& open = workspace.desk.open.at(path);
  InputFile file = Workspace::input(path);
  file.bytes = open.text;
  const FixedFile fixed = fix_file(
      workspace.project, file, with_settings({.budget = kQuickBudget}, workspace.project, file));
  if (fixed.mends < least_mends) return std::nullopt;
  const std::shared_ptr<const Source> source = decode(path, open.text).source;
  return action_json(
      fmt::format("Make all certain mends in this file ({})", fixed.mends), kind, open.uri,
      Json::Array{text_edit(span_in(*source, 0, source->text().size()),
                            std::string_view(fixed.bytes).substr(source->offset_in_file(0)))});
}

}  // namespace

Json mend_data(const Diagnostic& found, const Json& version) {
  std::vector<Edit> edits;
  if (found.edit) edits = {*found.edit};
  if (found.fix == Fix::removal) {
    edits = removal_of(*found.span.source, {&found.span, 1});
    std::ranges::for_each(edits, take_emptied_line);
  }
  if (edits.empty() && !found.can_be_fixed()) return nullptr;
  const std::string title = found.fix == Fix::removal
                                ? "Remove " + ticked(found.span.text())
                                : "Change to " + ticked(trim(mended_excerpt(found)));
  return Json::Object{{"version", version},
                      {"title", printable(title)},
                      {"edits", transformed(edits, edit_json)},
                      {"certain", found.can_be_fixed()},
                      {"tabs", found.fix == Fix::spaces}};
}

Json code_actions(Workspace& workspace, const Json& params) {
  const std::string path = workspace.desk.path_of(text_at(params, "textDocument.uri"));
  Json::Array actions;
  if (!workspace.desk.open.contains(path)) return actions;
  const Desk::Text& open = workspace.desk.open.at(path);
  // As when the file is saved.
  bool wants_all = member(params, "context.only").is_array();
  bool has_tabs = false;
  const Json& marked = member(params, "context.diagnostics");
  for (const Json& finding : marked.is_array() ? marked.as_array() : Json::Array()) {
    const Json& mend = member(finding, "data");
    if (member(finding, "source").dump() != "\"animbus\"" || !mend.is_object() ||
        member(mend, "version").dump() != open.version.dump() || !is_wanted(params, kQuickFix))
      continue;
    const bool is_certain = is_true(member(mend, "certain"));
    wants_all |= is_certain;
    has_tabs |= is_true(member(mend, "tabs"));
    if (mend.at("edits").as_array().empty()) continue;
    Json::Object action = action_json(mend.at("title"), kQuickFix, open.uri, mend.at("edits"));
    action.emplace_back("diagnostics", Json::Array{finding});
    action.emplace_back("isPreferred", is_certain);
    actions.emplace_back(std::move(action));
  }
  // Tabs are best mended in the whole file.
  const std::string_view kind = has_tabs ? kQuickFix : kFixAll;
  if (!wants_all || !is_wanted(params, kind) || workspace.is_excluded(path)) return actions;
  if (auto action = fix_all(workspace, path, kind, actions.empty() ? 1 : 2))
    actions.push_back(std::move(*action));
  return actions;
}

}  // namespace animbus::editor
