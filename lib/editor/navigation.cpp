#include <fmt/core.h>

#include <algorithm>

#include "editor/features.h"
#include "editor/protocol.h"
#include "model/print.h"
#include "read/expr/parse.h"
#include "read/scene/recognise.h"

namespace animbus::editor {
namespace {

/// Each place once, in the order of the files' paths and texts.
using Places = std::map<std::pair<std::string_view, std::uint32_t>, const Mention*>;

Places::key_type place_of(const Mention& mention) {
  return {mention.span.file(), mention.span.begin};
}

/// All that has to keep the name that `first` has. Through a file that they share, that may reach
/// into other scenes, and from there into further files.
struct Namesakes {
  Namesakes(Workspace& workspace, const Part& part, const Mention& first) {
    places[place_of(first)] = &first;
    std::vector<const Part*> touched;
    for (std::vector<const Part*> pending = {&part}; !pending.empty();) {
      for (const Part* one : pending) {
        touched.push_back(one);
        add_once(scenes, one);
        for (const Part* includer : workspace.includers_of(*one)) add_once(scenes, includer);
      }
      pending.clear();
      for (std::size_t known = 0; std::exchange(known, places.size()) != places.size();) {
        for (const Part* scene : scenes) spread(workspace.names_of(*scene));
      }
      for (const auto& [place, mention] : places) {
        if (mention->spot == nullptr) continue;
        const Part* home = workspace.file(std::string(place.first)).part_at(place.second);
        if (!contains(touched, home)) add_once(pending, home);
      }
    }
  }

  void spread(const SceneNames& scene) {
    std::set<Name> names;
    for (const Mention& mention : scene.mentions) {
      if (places.contains(place_of(mention))) names.insert(mention.name);
    }
    for (const Mention& mention : scene.mentions) {
      if (names.contains(mention.name)) places.emplace(place_of(mention), &mention);
    }
  }

  Places places;
  std::vector<const Part*> scenes;
};

/// Those in the cursor's own scenes.
Places mentions_around(const Cursor& cursor) {
  Places places;
  for (const auto& [scene, here] : cursor.mentions) {
    for (const Mention& mention : scene->mentions) {
      if (mention.name == here->name) places.emplace(place_of(mention), &mention);
    }
  }
  return places;
}

const Mention& renamable(const Cursor& cursor) {
  if (cursor.mentions.empty())
    throw Failure("there is no name here that the scene declares, so nothing can be renamed");
  for (const auto& [scene, here] : cursor.mentions) {
    if (here->name.space != Name::Space::clip && !scene->declared.contains(here->name))
      throw Failure(ticked(here->name.text) + " is built in, and cannot be renamed");
  }
  const Mention& mention = *cursor.mentions.front().second;
  for (const auto& place : mentions_around(cursor)) {
    if (place.second->spot != nullptr) continue;
    throw Failure(fmt::format("{} is a name in {}; rename it in Unity", ticked(mention.name.text),
                              place.second->span.file()));
  }
  return mention;
}

/// Such a name needs no quotes or backticks, wherever it stands.
void check_spelling(const std::string& name, Name::Space space) {
  const bool is_variable = space == Name::Space::variable || space == Name::Space::actor_variable;
  std::string word = name + "_";
  for (std::size_t at = 0; at < name.size(); ++at) {
    const bool is_gap = (name[at] == ' ' || name[at] == '-') && at > 0 && at + 1 < name.size();
    if ((name[at] & 0x80) != 0 || (is_gap && !is_variable)) word[at] = '_';
  }
  if (name.empty() || identifier_text(word) != word || reading::without_lookalikes(name) != name) {
    throw Failure(fmt::format(
        "{} would need quotes or backticks; begin with a letter, and use only letters, digits{}",
        ticked(name), is_variable ? " and `_`" : ", `_`, `-` and spaces"));
  }
  word.pop_back();
  const bool is_word_of_expressions =
      identifier_text(word) != word || reading::parse_boolean(name) ||
      find_term(name, false) != nullptr || same_letters(name, "forever") ||
      same_letters(name, "trigger");
  if (same_letters(name, "null") || (is_variable && is_word_of_expressions))
    throw Failure(ticked(name) + " has a meaning of its own; choose another name");
}

std::vector<Diagnostic> errors_in(Workspace& workspace, const std::vector<const Part*>& scenes) {
  std::vector<std::string> paths = transformed(scenes, [](const Part* one) { return one->path(); });
  sort_unique(paths);
  std::vector<Diagnostic> errors;
  for (const std::string& path : paths) {
    for (const Document& document : workspace.project.open(Workspace::input(path))) {
      for (const Diagnostic& found : document.diagnostics) {
        if (found.severity == Severity::error) errors.push_back({.message = found.message});
      }
    }
  }
  return errors;
}

/// Whether each name in the scene is of the kind that it was, and stands for as many things.
bool is_read_alike(Workspace& workspace, Workspace& changed, const Part& scene) {
  const std::size_t index = &scene - workspace.file(scene.path()).parts().data();
  const std::vector<Part>& parts = changed.file(scene.path()).parts();
  if (index >= parts.size()) return false;
  const SceneNames& before = workspace.names_of(scene);
  const SceneNames& after = changed.names_of(parts[index]);
  const auto space = [](const Mention& mention) { return mention.name.space; };
  return before.declared.size() == after.declared.size() &&
         std::ranges::equal(before.mentions, after.mentions, {}, space, space);
}

/// It tries the change: the new name must stand for the same places, all others keep their
/// meaning, and the reader find no more errors than it did.
void check_renaming(Workspace& workspace, const Namesakes& old, const std::string& name) {
  Workspace changed(workspace.desk);
  std::map<std::string, std::uint32_t> copied;
  for (const auto& [place, mention] : old.places) {
    const std::string path(place.first);
    const std::string& before = mention->span.source->text();
    std::string& text = changed.desk.open[path].text;
    const auto [done, is_first] = copied.try_emplace(path);
    text.resize(is_first ? 0 : text.size() - (before.size() - done->second));
    text += before.substr(done->second, place.second - done->second) + name;
    text += std::string_view(before).substr(done->second = mention->span.end);
  }
  const auto [path, offset] = old.places.begin()->first;
  const Mention first = {.span = {&changed.file(std::string(path)).source(), offset}};
  const Part* part = changed.file(std::string(path)).part_at(offset);
  const auto is_alike = [&](const Part* scene) {
    return is_read_alike(workspace, changed, *scene);
  };
  if (part == nullptr || !std::ranges::all_of(old.scenes, is_alike) ||
      Namesakes(changed, *part, first).places.size() != old.places.size())
    throw Failure(ticked(name) + " is taken; choose another name");
  const std::vector<Diagnostic> before = errors_in(workspace, old.scenes);
  const std::vector<Diagnostic> after = errors_in(changed, old.scenes);
  if (after.size() <= before.size()) return;
  const auto is_old = [&](const Diagnostic& error) {
    return std::ranges::count(before, error.message, &Diagnostic::message) > 0;
  };
  const auto error = std::ranges::find_if_not(after, is_old);
  throw Failure("nothing was renamed, since that would bring an error: " +
                (error != after.end() ? *error : after.back()).message);
}

}  // namespace

Json definition(Workspace& workspace, const Json& params) {
  const Cursor cursor(workspace, params);
  Json::Array locations;
  if (const auto path =
          cursor.spot != nullptr ? Workspace::included_by(*cursor.spot) : std::nullopt) {
    const Source file(*path, "");
    locations.push_back(workspace.location_of({&file}));
  }
  for (const auto& [place, mention] : mentions_around(cursor)) {
    if (mention->declares) locations.push_back(workspace.location_of(mention->span));
  }
  return locations;
}

Json references(Workspace& workspace, const Json& params) {
  const Cursor cursor(workspace, params);
  Json::Array locations;
  if (cursor.mentions.empty()) return locations;
  const bool with_declarations = is_true(member(params, "context.includeDeclaration"));
  for (const auto& [place, mention] :
       Namesakes(workspace, *cursor.part, *cursor.mentions.front().second).places) {
    if (with_declarations || !mention->declares)
      locations.push_back(workspace.location_of(mention->span));
  }
  return locations;
}

Json highlights(Workspace& workspace, const Json& params) {
  const Cursor cursor(workspace, params);
  Json::Array found;
  for (const auto& [place, mention] : mentions_around(cursor)) {
    if (mention->span.source == cursor.part->source)
      found.emplace_back(Json::Object{{"range", range_of(mention->span)}});
  }
  return found;
}

Json prepare_rename(Workspace& workspace, const Json& params) {
  const Mention& mention = renamable(Cursor(workspace, params));
  return Json::Object{{"range", range_of(mention.span)}, {"placeholder", mention.name.text}};
}

Json rename(Workspace& workspace, const Json& params) {
  const Cursor cursor(workspace, params);
  const Mention& first = renamable(cursor);
  const std::string name = composed(text_at(params, "newName"));
  if (name == first.name.text) return nullptr;
  check_spelling(name, first.name.space);
  const Namesakes namesakes(workspace, *cursor.part, first);
  for (const Span& flaw : workspace.flaws()) {
    const std::string& text = flaw.source->text();
    const bool is_touched = namesakes.places.lower_bound({flaw.file(), 0}) !=
                            namesakes.places.lower_bound({flaw.file(), UINT32_MAX});
    const bool may_be_scene =
        std::ranges::count(namesakes.scenes, flaw.source, &Part::source) > 0 ||
        reading::looks_like_scene(text);
    if (is_touched || (may_be_scene && text.find(first.name.text) != std::string::npos))
      throw Failure(
          fmt::format("mend the YAML at {} first, lest a use of the name be missed", flaw.place()));
  }
  std::map<std::string, Json::Array> edits;
  for (const auto& [place, mention] : namesakes.places) {
    if (mention->spot == nullptr)
      throw Failure(fmt::format("{} is also a name in {}; rename it in Unity",
                                ticked(first.name.text), place.first));
    edits[workspace.uri_of(mention->span)].emplace_back(
        text_edit(mention->span, name, workspace.is_open(mention->span)));
  }
  check_renaming(workspace, namesakes, name);
  return Json::Object{{"changes", Json::Object(edits.begin(), edits.end())}};
}

}  // namespace animbus::editor
