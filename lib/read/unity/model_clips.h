#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>

#include "read/unity/clip.h"

namespace animbus::unity {

/// True for the name of a file that Unity imports as a model, in any letter case.
bool is_model_name(std::string_view path);

/// The clips that Unity cuts from the model at `path`, by their ids; `meta` is the text of its
/// `.meta` file. Those whose length cannot be told are left out.
std::map<std::int64_t, ClipFacts> read_model_clips(const std::string& path, std::string_view meta);

}  // namespace animbus::unity
