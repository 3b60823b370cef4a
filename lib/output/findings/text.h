#pragma once

#include <string>
#include <string_view>

#include "base/diagnostic.h"
#include "base/style.h"

namespace animbus {

std::string_view severity_name(Severity severity);

/// The message, the place, the source line with a caret, the notes and the remedy.
std::string render_finding(const Diagnostic& diagnostic, Style style = {});

/// One line, as compilers print it and editors read it.
std::string render_concise_finding(const Diagnostic& diagnostic, Style style = {});

/// The mended line, printable, and cut around the change if it is long.
std::string mended_excerpt(const Diagnostic& diagnostic);

/// A note's message, followed by its place if it has one.
std::string placed_message(const Note& note);

}  // namespace animbus
