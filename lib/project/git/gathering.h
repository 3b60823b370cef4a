#pragma once

#include <span>
#include <string>

#include "project/git/commit_copy.h"
#include "project/project.h"

namespace animbus {

/// Copies the scenes at these absolute paths of files and folders, and all that reading them takes:
/// includes, settings and Unity's assets. It copies no more, so a large repository is no slower.
void gather_scenes(CommitCopy& copy, std::span<const std::string> paths);

/// For a look at files that are reported on when they are read again.
Messages silent_messages();

}  // namespace animbus
