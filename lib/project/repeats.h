#pragma once

#include <span>

#include "output/findings/findings.h"

// One file may be read through several others, and give the same finding each time.

namespace animbus {

/// For a Unity controller, which is also read through each override and each scene that includes
/// it.
void drop_repeats(std::span<FileFindings> files);

/// Makes one finding of those that scenes have at one place of an included file. A baseline has to
/// see them apart first, so that it hides none that is new.
void join_included_findings(std::span<FileFindings> files);

/// Adds its scene to the message of each finding in an included file, in place of joining them.
void name_including_scenes(std::span<FileFindings> files);

}  // namespace animbus
