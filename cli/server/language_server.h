#pragma once

#include "base/failure.h"

namespace animbus::cli {

/// Speaks the Language Server Protocol on standard input and output, until it is told to exit or
/// the input ends. As the protocol asks, the status is 1 unless a `shutdown` came first.
ExitStatus serve_editor();

}  // namespace animbus::cli
