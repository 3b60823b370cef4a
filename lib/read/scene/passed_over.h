#pragma once

#include <memory>
#include <optional>
#include <string_view>

#include "read/load.h"
#include "read/yaml/tree.h"

// What a search of a folder does not take for a scene, though its author may have meant one.

namespace animbus::reading {

/// For a document that is no scene, in a file that holds one.
Document stray_document(const YamlNode& root, const std::shared_ptr<const Source>& source);

/// For a file in which no scene was recognised: empty unless it seems to be a damaged one.
std::optional<Document> damaged_document(std::string_view bytes,
                                         const std::shared_ptr<const Source>& source);

}  // namespace animbus::reading
