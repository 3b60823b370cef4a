#pragma once

#include <string>

#include "model/expr.h"

namespace animbus {

/// What an author wants to know of the runs. It only watches.
struct Measure {
  std::string name;
  /// A condition or a number.
  ExprId value = kNone;
  Span span;
  ScopeId scope = kSceneScope;
};

}  // namespace animbus
