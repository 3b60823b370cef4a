#include "read/load.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/failure.h"
#include "read/scene/document.h"
#include "read/scene/inherited.h"
#include "read/scene/mends.h"
#include "read/scene/passed_over.h"
#include "read/scene/recognise.h"
#include "read/unity/unity.h"
#include "read/yaml/decode.h"
#include "read/yaml/errors.h"

namespace animbus {
namespace {

/// The findings about an included controller stay those of a controller, so lint gets its layers
/// as well.
Document read_with_includes(const reading::Manuscript& manuscript, const LoadOptions& options,
                            std::vector<Document>& controllers) {
  Document document = read_document(manuscript, options.flags);
  if (options.purpose != Purpose::lint || !manuscript.controller) return document;
  const IncludedFile& file = *manuscript.controller_file;
  for (Document& layer :
       unity::load_controller(file.name, file.bytes, *options.unity,
                              {.purpose = Purpose::lint,
                              .games = options.games,
                              .true_lengths = reading::given_lengths(document.scene)})) {
    layer.remarks.clear();
    layer.is_unused = false;
    layer.scene.scopes.front().allows = document.scene.scopes.front().allows;
    append(layer.scene.sources, document.scene.sources);
    controllers.push_back(std::move(layer));
  }
  return document;
}

std::vector<Document> read_documents(const std::shared_ptr<const Source>& source,
                                     const LoadOptions& options) {
  const auto tree = std::make_shared<const YamlFile>(parse_yaml_past_errors(*source));
  const YamlFile& file = *tree;
  const auto is_broken = [](const YamlDocument& yaml) { return yaml.error.has_value(); };
  const auto is_scene = [&](const YamlDocument& yaml) {
    return !options.skip_other_yaml || reading::looks_like_scene(yaml.root);
  };
  std::vector<Document> documents;
  if (std::ranges::none_of(file.documents, is_scene) &&
      (std::ranges::none_of(file.documents, is_broken) ||
       !reading::looks_like_scene(source->text()))) {
    return documents;
  }
  std::vector<Document> controllers;
  for (const YamlDocument& yaml : file.documents) {
    if (yaml.error) {
      const Span text{source.get(), yaml.offset, yaml.end};
      documents.push_back(
          unreadable_document(source, {reading::explain_yaml_error(*yaml.error, text)}));
    } else if (!yaml.root.is_null()) {
      Document& document = documents.emplace_back(
          is_scene(yaml) ? read_with_includes(reading::assemble(yaml.root, source, tree, options),
                                              options, controllers)
                         : reading::stray_document(yaml.root, source));
      if (documents.size() > 1 && !document.passed_over && !reading::looks_like_scene(yaml.root)) {
        document.remarks.push_back(fmt::format(
            "line {} begins a scene of its own; if it belongs to the one above, delete the `---`",
            document.scene.span.start().line));
      }
    }
  }
  std::ranges::move(controllers, std::back_inserter(documents));
  return documents;
}

std::vector<Document> read_decoded(Decoded decoded, const LoadOptions& options) {
  const auto is_wanted = [&] {
    return !options.skip_other_yaml || reading::looks_like_scene(decoded.source->text());
  };
  if (!decoded.error) decoded.error = reading::foreign_text_error(*decoded.source);
  if (decoded.error) {
    std::vector<Document> documents;
    if (is_wanted()) documents.push_back(unreadable_document(decoded.source, {*decoded.error}));
    return documents;
  }
  try {
    return read_documents(decoded.source, options);
  } catch (const Failure&) {
    // Our limits do not bind another tool's files.
    if (is_wanted()) throw;
    return {};
  }
}

std::vector<const Source*> included_by_faulty(const std::vector<Document>& documents) {
  std::vector<const Source*> sources;
  for (const Document& document : documents) {
    if (document.loads) continue;
    for (const Inclusion& file : document.scene.includes) add_once(sources, file.source);
  }
  return sources;
}

/// As if the included file of that name held this text.
LoadOptions with_text_of(const std::string& name, std::string_view text, LoadOptions options) {
  options.find_included = [find = options.find_included,
                           changed = std::make_shared<const IncludedFile>(name, std::string(text))](
                              const std::string& path) {
    const std::shared_ptr<const IncludedFile> file = find(path);
    return file->name == changed->name ? changed : file;
  };
  return options;
}

}  // namespace

std::vector<Document> load_scenes(const std::string& path, std::string_view bytes,
                                  const LoadOptions& options) {
  const Decoded decoded = decode(path, bytes);
  std::vector<Document> documents = read_decoded(decoded, options);
  const LoadOptions trial{.find_included = options.find_included, .unity = options.unity};
  reading::withdraw_failed_mends(documents, *decoded.source, [&](std::string_view mended) {
    return read_decoded(decode(path, mended), trial);
  });
  for (const Source* source : included_by_faulty(documents)) {
    reading::withdraw_failed_mends(documents, *source, [&](std::string_view mended) {
      return read_decoded(decoded, with_text_of(source->name(), mended, trial));
    });
  }
  if (documents.empty() && options.skip_other_yaml) {
    std::optional<Document> damaged = reading::damaged_document(bytes, decoded.source);
    if (damaged) documents.push_back(std::move(*damaged));
  }
  return documents;
}

}  // namespace animbus
