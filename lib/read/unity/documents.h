#pragma once

#include <vector>

#include "read/load.h"
#include "read/unity/controller.h"

namespace animbus::unity {

/// One for each layer, with the scene that suits the purpose. Throws `Failure` past a limit.
std::vector<Document> layer_documents(const Controller& controller, const LoadOptions& options,
                                      SizeLimit& budget);

}  // namespace animbus::unity
