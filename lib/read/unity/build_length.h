#pragma once

#include "read/unity/motion.h"
#include "read/unity/terms.h"

namespace animbus::unity {

/// The seconds for which a state plays `motion` at speed 1, with the weights of the moment.
ExprId build_length(const Motion& motion, Terms& terms);

}  // namespace animbus::unity
