#pragma once

#include <optional>
#include <string_view>

#include "read/yaml/tree.h"

namespace animbus::reading {

bool is_lfs_pointer(std::string_view text);

/// For conflict markers, or a Git LFS pointer.
std::optional<Diagnostic> version_control_error(const Source& source);
/// For those, or a code fence.
std::optional<Diagnostic> foreign_text_error(const Source& source);

/// Turns an error of `parse_yaml` into one that names the cause and the remedy.
Diagnostic explain_yaml_error(const Diagnostic& error);
/// The same for an error in one `document` of several.
Diagnostic explain_yaml_error(const Diagnostic& error, Span document);

/// A YAML file that is no scene, such as settings.
struct PlainYaml {
  std::shared_ptr<const Source> source;
  YamlFile file;
};

/// Throws `Failure` for any fault.
PlainYaml read_plain_yaml(const std::string& path);

}  // namespace animbus::reading
