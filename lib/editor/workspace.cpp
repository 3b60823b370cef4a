#include "editor/workspace.h"

#include <algorithm>
#include <array>
#include <filesystem>

#include "editor/protocol.h"
#include "project/paths.h"
#include "read/scene/manuscript.h"
#include "read/scene/recognise.h"
#include "read/unity/unity.h"

namespace animbus::editor {
namespace {

std::string true_path(const std::string& path) { return real_path(absolute_path(path)); }

Messages unheard() {
  const Sink drop = [](std::string_view) {};
  return {drop, drop, drop, [](std::span<const Diagnostic>) {}};
}

}  // namespace

std::string Desk::path_of(std::string_view uri) const {
  const std::string folder = folders.empty() ? "." : folders.front();
  return true_path(path_in(uri).value_or(folder + "/" + replace_all(uri, "/", "%2F")));
}

Workspace::Workspace(Desk told, Sink on_read)
    : desk(std::move(told)),
      project({.unsaved =
                   [this, tell = std::move(on_read)](const std::string& name) {
                     const auto [path, is_new] = read_.insert(true_path(name));
                     if (is_new) tell(*path);
                     const auto open = desk.open.find(*path);
                     return open != desk.open.end() ? &open->second.text : nullptr;
                   }},
              unheard()) {}

bool Workspace::is_open(const Span& span) const {
  return desk.open.contains(true_path(std::string(span.file())));
}

std::string Workspace::uri_of(const Span& span) const {
  const std::string path = true_path(std::string(span.file()));
  const auto open = desk.open.find(path);
  return open != desk.open.end() ? open->second.uri : uri_of_path(path);
}

Json Workspace::location_of(const Span& span) const {
  return Json::Object{{"uri", uri_of(span)}, {"range", range_of(span, is_open(span))}};
}

const SceneFile& Workspace::file(const std::string& path) {
  if (const auto known = files_.find(path); known != files_.end()) return known->second;
  return files_.try_emplace(path, path, project.bytes_of(input(path))).first->second;
}

const SceneFile& Workspace::file_in(const Json& params) {
  const std::string path = desk.path_of(text_at(params, "textDocument.uri"));
  // Reading a pipe would never end.
  std::error_code ignored;
  if (!desk.open.contains(path) && !std::filesystem::is_regular_file(path, ignored))
    throw Failure(path + " is neither open nor a file");
  return file(path);
}

std::optional<std::string> Workspace::included_by(const Spot& item) {
  if (item.role != Role::file) return std::nullopt;
  const std::string path = reading::path_beside(item.node->span.file(), item.node->text());
  std::error_code ignored;
  if (!may_hold_scenes(path) || !std::filesystem::is_regular_file(path, ignored))
    return std::nullopt;
  return real_path(path);
}

const Workspace::Closure& Workspace::closure_of(const Part& scene) {
  if (const auto known = closures_.find(&scene); known != closures_.end()) return known->second;
  Closure closure = {{&scene}};
  for (std::size_t next = 0; next < closure.parts.size(); ++next) {
    for (const Spot& spot : closure.parts[next]->spots) {
      const std::optional<std::string> path = included_by(spot);
      if (!path) continue;
      if (unity::is_controller_name(*path)) {
        closure.controller = path;
        continue;
      }
      for (const Part& part : file(*path).parts()) add_once(closure.parts, &part);
    }
  }
  return closures_[&scene] = std::move(closure);
}

/// The editor's folder or that of the settings, whichever is wider; else the checkout.
std::string Workspace::folder_around(const std::string& path) const {
  std::optional<std::string> folder = find_upward(parent_folder(path), kSettingsNames);
  if (folder) folder = parent_folder(*folder);
  for (const std::string& open : desk.folders) {
    if (folder.value_or(path).starts_with(open + "/")) folder = open;
  }
  return folder
             ? *folder
             : parent_folder(find_upward(parent_folder(path), std::array{".git"}).value_or(path));
}

const std::vector<const Part*>& Workspace::parts_with_includes(const std::string& folder) {
  const auto [known, is_new] = parts_with_includes_.try_emplace(folder);
  if (!is_new) return known->second;
  std::set<std::string> paths;
  for (const InputFile& found : Project({.no_config = true}, unheard()).find({&folder, 1}).files)
    paths.insert(true_path(found.path));
  for (const auto& open : desk.open) paths.insert(open.first);
  for (const std::string& path : paths) {
    try {
      if (unity::is_controller_name(path) || !may_include(path, project.bytes_of(input(path))))
        continue;
      for (const Part& part : file(path).parts()) {
        if (may_be_scene(part)) known->second.push_back(&part);
      }
    } catch (const Failure&) {
      // What cannot be read, or is past a limit, is no scene that loads.
    }
  }
  return known->second;
}

std::vector<const Part*> Workspace::includers_of(const Part& part) {
  std::vector<const Part*> found = parts_with_includes(folder_around(part.path()));
  std::erase_if(found, [&](const Part* other) {
    return other == &part || !contains(closure_of(*other).parts, &part);
  });
  return found;
}

const SceneNames& Workspace::names_of(const Part& scene) {
  if (const auto known = names_.find(&scene); known != names_.end()) return known->second;
  const Closure& closure = closure_of(scene);
  const Scene* controller = nullptr;
  if (closure.controller) {
    std::vector<Document>& documents = controllers_[*closure.controller];
    if (documents.empty()) documents = project.open(input(*closure.controller));
    if (!documents.empty() && documents.front().loads) controller = &documents.front().scene;
  }
  return names_[&scene] = names_in(closure.parts, controller);
}

std::vector<const Part*> Workspace::scenes_of(const Part& part) {
  std::vector<const Part*> scenes;
  if (part.is_library()) scenes = includers_of(part);
  std::erase_if(scenes,
                [&](const Part* one) { return one->is_library() || is_excluded(one->path()); });
  if (scenes.empty()) scenes.push_back(&part);
  return scenes;
}

std::vector<Span> Workspace::flaws() const {
  std::vector<Span> all;
  for (const auto& known : files_) {
    if (const std::optional<Span>& flaw = known.second.flaw()) all.push_back(*flaw);
  }
  return all;
}

Cursor::Cursor(Workspace& workspace, const Json& params)
    : file(workspace.file_in(params)), offset(offset_at(params, "position", file.source())) {
  const Part* found = file.part_at(offset);
  if (found == nullptr || !may_be_scene(*found)) return;
  part = found;
  spot = part->spot_at(offset);
  if (spot == nullptr) return;
  for (const Part* scene : workspace.scenes_of(*part)) {
    const SceneNames& names = workspace.names_of(*scene);
    for (const Mention& mention : names.mentions) {
      const bool is_first_or_same =
          mentions.empty() || mentions.front().second->span == mention.span;
      if (mention.span.source == part->source && touches(mention.span, offset) && is_first_or_same)
        mentions.emplace_back(&names, &mention);
    }
  }
}

bool may_be_scene(const Part& part) {
  const auto is_foreign = [](const YamlEntry& entry) {
    return scene_form().of_key(entry.key.text()) == nullptr && !entry.value.is_null();
  };
  return reading::looks_like_scene(*part.root) ||
         (!part.root->is_list() && std::ranges::none_of(part.root->entries(), is_foreign));
}

}  // namespace animbus::editor
