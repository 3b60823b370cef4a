#include "read/scene/document.h"

#include <fmt/core.h>

#include <algorithm>
#include <tuple>

#include "base/text.h"
#include "read/scene/inherited.h"
#include "read/scene/overlay.h"
#include "read/scene/parts.h"

namespace animbus {
namespace reading {
namespace {

std::string stem_of(std::string_view path) {
  path.remove_prefix(path.rfind('/') + 1);
  const std::size_t dot = path.rfind('.');
  return std::string(dot == 0 ? path : path.substr(0, dot));
}

Scene blank_scene(const std::shared_ptr<const Source>& source, Span span) {
  return {
      .name = stem_of(source->name()), .file = source->name(), .span = span, .sources = {source}};
}

/// A later format may have any keys, so it is refused before they are looked at.
bool check_format(Reader& reader, const YamlNode& root) {
  for (const auto& [key, value] : root.entries()) {
    if (!same_letters(key.text(), "format") || reader.is_spoilt(value)) continue;
    const std::int64_t format = reader.whole_number(value, "`format`", Sign::positive).value_or(1);
    if (format == 1) continue;
    reader.bad_value(
        value.span,
        fmt::format("this scene is in format {}, and this animbus reads format 1", format),
        "install a newer animbus");
    return false;
  }
  return true;
}

void read_scene(Reader& reader, const YamlNode& root) {
  if (!is_readable(reader, root)) return;
  Scene& scene = reader.scene;
  const Fields fields(reader, root, kSceneShape);
  read_params(reader, fields["params"]);
  if (fields.has("scene")) {
    scene.name = reader.name(fields["scene"], "a scene's name").value_or(scene.name);
  }
  scene.cast = read_cast(reader, fields["actors"]);
  scene.own_cast = !scene.cast.empty();
  if (scene.own_cast) scene.cast_span = fields["actors"].span;
  scene.integrity_per_actor =
      reader.number(fields["integrity_per_actor"], "`integrity_per_actor`", Sign::positive)
          .value_or(scene.integrity_per_actor);
  if (fields.has("endless")) scene.endless = reader.flag(fields["endless"], "`endless`");
  scene.frame = reader.number(fields["frame"], "`frame`", Sign::not_negative, Unit::seconds)
                    .value_or(scene.frame);
  read_variables(reader, fields);
  read_clips(reader, fields["clips"]);
  read_cells(reader, fields);
  reader.roads_in_doubt = reader.complaints.has_errors();
  reader.builder.settle_cast();
  scene.always = read_conditions(reader, fields["always"]);
  read_promises(reader, fields["promises"]);
  read_measures(reader, fields["measures"]);
  for (const YamlNode* item : reader.items(fields["remote"])) {
    const VarId variable = reader.variable(*item);
    if (variable != kNone) scene.remote.push_back(variable);
  }
  scene.scenarios = read_scenarios(reader, fields["scenarios"]);
}

void take_up_libraries(const Manuscript& manuscript, Reader& reader) {
  constexpr std::string_view kLeftOut =
      "a library has it, but no chain of roads leads there, so it is left out; add a road";
  reader.context.left_out = &manuscript.left_out;
  append(reader.scene.left_out, manuscript.left_out.cells);
  for (const Inclusion& file : manuscript.includes) {
    if (file.kind == Inclusion::Kind::library) reader.context.libraries.push_back(file.source);
  }
  for (const auto& place : manuscript.left_out.places)
    reader.complaints.explain(place.first, kLeftOut);
}

/// What a library's names and values mean is known only in a scene.
void keep_syntax_and_keys(std::vector<Diagnostic>& diagnostics) {
  constexpr std::array<std::string_view, 4> kRules = {"syntax", "unknown-key", "duplicate-key",
                                                      "key-case"};
  std::erase_if(diagnostics,
                [&](const Diagnostic& found) { return !contains(kRules, found.rule); });
}

void add_remarks_of(const Document& controller, Document& document) {
  append(document.diagnostics, controller.diagnostics);
  append(document.remarks, controller.remarks);
  const Scene& scene = document.scene;
  for (const Clip& clip : scene.clips) {
    if (clip.used || scene.includes_as(Inclusion::Kind::library, clip.span)) continue;
    document.remarks.push_back(fmt::format(
        "no state plays a clip {}, so its length changes nothing; for one in a blend tree, give "
        "the state a `play`",
        ticked(clip.name)));
  }
}

Document read_manuscript(const Manuscript& manuscript, const ScenarioFlags& flags,
                         const ParamChoice* choice) {
  Document document{.scene = blank_scene(manuscript.sources.front(), manuscript.start),
                    .is_library = manuscript.is_library,
                    .diagnostics = manuscript.errors};
  Scene& scene = document.scene;
  scene.sources = manuscript.sources;
  scene.includes = manuscript.includes;
  if (!manuscript.errors.empty()) {
    const YamlNode& name = field_of(manuscript.root, "scene");
    if (name.is_scalar() && !is_absent(name)) scene.name = composed(name.text());
    return document;
  }
  const Document* controller = manuscript.controller.get();
  if (controller != nullptr) inherit_tables(controller->scene, scene);
  Reader reader(scene, document.diagnostics, manuscript.root.span.end - manuscript.root.span.begin);
  reader.choice = choice;
  reader.controller = controller != nullptr ? &controller->scene : nullptr;
  take_up_libraries(manuscript, reader);
  read_scene(reader, manuscript.root);
  document.loads = !reader.complaints.has_errors() && !manuscript.is_library;
  document.remarks = std::move(reader.remarks);
  if (manuscript.is_library) keep_syntax_and_keys(document.diagnostics);
  if (document.loads && controller != nullptr) add_remarks_of(*controller, document);
  tidy_findings(document.diagnostics);
  if (document.loads) document.flag_errors = apply_scenario_flags(scene, flags, choice);
  return document;
}

class ManuscriptRecipe : public SceneRecipe, public std::enable_shared_from_this<ManuscriptRecipe> {
 public:
  ManuscriptRecipe(Manuscript manuscript, ScenarioFlags flags)
      : manuscript_(std::move(manuscript)), flags_(std::move(flags)) {}

  Variant read(const ParamChoice& choice) const override {
    Document document = read_manuscript(manuscript_, flags_, &choice);
    document.scene.recipe = shared_from_this();
    append(document.diagnostics, document.flag_errors);
    return {std::make_shared<const Scene>(std::move(document.scene)),
            std::move(document.diagnostics), document.loads && document.flag_errors.empty()};
  }

 private:
  Manuscript manuscript_;
  ScenarioFlags flags_;
};

}  // namespace

bool is_readable(Reader& reader, const YamlNode& root) {
  if (!report_typos(reader, root) || !check_format(reader, root)) return false;
  if (!root.is_map())
    reader.wrong_kind(root, "a scene",
                      "a mapping with keys such as `tickets`, `stages` and `depots`");
  return root.is_map();
}

}  // namespace reading

Document read_document(const reading::Manuscript& manuscript, const ScenarioFlags& flags) {
  Document document = reading::read_manuscript(manuscript, flags, nullptr);
  if (!present_params(document.scene).empty()) {
    document.scene.recipe = std::make_shared<reading::ManuscriptRecipe>(manuscript, flags);
  }
  return document;
}

Document unreadable_document(const std::shared_ptr<const Source>& source,
                             std::vector<Diagnostic> errors) {
  return {.scene = reading::blank_scene(source, {source.get(), 0, 0}),
          .diagnostics = std::move(errors)};
}

void tidy_findings(std::vector<Diagnostic>& diagnostics) {
  const auto identity = [](const Diagnostic& d) {
    return std::tuple_cat(std::tuple(d.span.file()),
                          std::tie(d.span.begin, d.span.end, d.rule, d.message));
  };
  std::ranges::stable_sort(diagnostics, [&](const Diagnostic& a, const Diagnostic& b) {
    return identity(a) < identity(b);
  });
  diagnostics.erase(std::unique(diagnostics.begin(), diagnostics.end(),
                                [&](const Diagnostic& a, const Diagnostic& b) {
                                  return identity(a) == identity(b);
                                }),
                    diagnostics.end());
}

}  // namespace animbus
