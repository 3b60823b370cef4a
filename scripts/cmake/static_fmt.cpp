// Debian has no static fmt, and its header-only mode would slow the compiling of every file. So
// only this file uses that mode, to emit the functions that the others leave to the library.
#include <fmt/format.h>

#include <string>

namespace {

[[gnu::used]] std::string (*const kVformat)(fmt::string_view, fmt::format_args) = fmt::vformat;

}  // namespace
