#pragma once

#include <vector>

#include "read/unity/controller.h"

namespace animbus::unity {

/// For the transitions and states of a layer that lint may find to be never taken or entered only
/// because of a rule for which there is a single source.
std::vector<Caveat> caveats_of(const Layer& layer, SizeLimit& budget);

}  // namespace animbus::unity
