#pragma once

#include "run/tune/knob.h"
#include "run/tune/tuning.h"

namespace animbus::tuning {

/// What gives every one of the studies the values of `best`, in the order of the files. Adds to
/// `notes` what else such a change may reach.
std::vector<LineChange> line_changes(std::span<const Study> studies, std::span<const Knob> knobs,
                                     const Point& best, bool keeps_to_own_file,
                                     std::vector<std::string>& notes);

}  // namespace animbus::tuning
