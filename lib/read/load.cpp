#include "read/load.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/failure.h"
#include "read/scene/document.h"
#include "read/scene/mends.h"
#include "read/scene/passed_over.h"
#include "read/scene/recognise.h"
#include "read/yaml/decode.h"
#include "read/yaml/errors.h"

namespace animbus {
namespace {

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
  for (const YamlDocument& yaml : file.documents) {
    if (yaml.error) {
      const Span text{source.get(), yaml.offset, yaml.end};
      documents.push_back(
          unreadable_document(source, {reading::explain_yaml_error(*yaml.error, text)}));
    } else if (!yaml.root.is_null()) {
      Document& document = documents.emplace_back(
          is_scene(yaml) ? read_document({yaml.root, {source}, {tree}}, options.flags)
                         : reading::stray_document(yaml.root, source));
      if (documents.size() > 1 && !document.passed_over && !reading::looks_like_scene(yaml.root)) {
        document.remarks.push_back(fmt::format(
            "line {} begins a scene of its own; if it belongs to the one above, delete the `---`",
            document.scene.span.start().line));
      }
    }
  }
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

}  // namespace

std::vector<Document> load_scenes(const std::string& path, std::string_view bytes,
                                  const LoadOptions& options) {
  const Decoded decoded = decode(path, bytes);
  std::vector<Document> documents = read_decoded(decoded, options);
  reading::withdraw_failed_mends(documents, *decoded.source, [&](std::string_view mended) {
    return read_decoded(decode(path, mended), {});
  });
  if (documents.empty() && options.skip_other_yaml) {
    std::optional<Document> damaged = reading::damaged_document(bytes, decoded.source);
    if (damaged) documents.push_back(std::move(*damaged));
  }
  return documents;
}

}  // namespace animbus
