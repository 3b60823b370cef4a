#pragma once

#include <string>

#include "run/solve/chain_builder.h"

namespace animbus::exact {

/// Why a chain has so many states or edges, as a clause that names the variable or the expression.
std::string cause_of_size(ChainBuilder& builder);

/// ``EXPR (PLACE)``, for messages.
std::string quoted_expr(const Scene& scene, ExprId expr);

}  // namespace animbus::exact
