#pragma once

#include <string_view>

namespace animbus {

// A whole page, made from the files of web/ at build time. `{{title}}` and `{{data}}` are still to
// be filled in.
std::string_view report_assets();
std::string_view replay_assets();

}  // namespace animbus
