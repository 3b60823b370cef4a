#pragma once

#include "read/unity/controller.h"

namespace animbus::unity {

/// The layer as lint is to see it: with constant lengths and no drivers, and able to do all that it
/// could do with any lengths in place of those that are guessed or live.
Layer loosened(Layer layer, SizeLimit& budget);

}  // namespace animbus::unity
