#pragma once

#include <span>
#include <vector>

#include "read/unity/routes.h"

namespace animbus::unity {

/// Drops the routes that can never be the first open one while `given` holds, such as Exit on
/// `not lit` and back through Entry on `lit`. Where that is hard to tell, a route stays.
/// Returns those that it dropped.
std::vector<Route> prune_routes(std::vector<Route>& routes, std::span<const Condition> given);

}  // namespace animbus::unity
