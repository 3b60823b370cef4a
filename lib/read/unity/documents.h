#pragma once

#include <vector>

#include "read/load.h"
#include "read/unity/controller.h"
#include "read/unity/unity.h"

namespace animbus::unity {

/// One for each layer, with the scene that suits the purpose. Throws `Failure` past a limit.
std::vector<Document> layer_documents(const Controller& controller, const LoadOptions& options,
                                      SizeLimit& budget);

/// As for `load_whole_controller`. The controller has a layer.
Document whole_document(const Controller& controller, const Amendments& amendments,
                        SizeLimit& budget);

}  // namespace animbus::unity
