#pragma once

#include <string_view>

#include "read/yaml/tree.h"

// Tells scenes, even faulty ones, from the other YAML that a folder may hold.

namespace animbus::reading {

bool looks_like_scene(const YamlNode& root);

/// For a file that cannot be parsed.
bool looks_like_scene(std::string_view text);

/// For a document beside a scene: whether a stray `---` may have cut it off.
bool looks_like_part_of_scene(const YamlNode& root);

/// For a document that is no scene as it stands: whether it has a scene's keys in other places.
bool looks_like_jumbled_scene(const YamlNode& root);

/// For text in which YAML finds no mapping: whether it has a scene's words.
bool has_words_of_scene(std::string_view text);

/// As a crash or a full disk leaves a file.
bool is_wiped(std::string_view bytes);

}  // namespace animbus::reading
