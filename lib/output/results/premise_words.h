#pragma once

#include <string>
#include <vector>

#include "base/style.h"
#include "run/figures/premises.h"

// What figures rest on, in words for every report.

namespace animbus {

/// The mark of a phase whose length is a guess.
inline constexpr std::string_view kLengthAssumed = "length assumed";

// These are not escaped, and have no capital or full stop.
/// That nothing drives the scene, and what would; empty if something does.
std::string undriven_text(const Premises& premises);
/// What a random player does, and the reader's remarks.
std::vector<std::string> premise_notes(const Premises& premises);
/// Both, for a format that has only one place for them.
std::vector<std::string> all_premise_notes(const Premises& premises);

/// The paragraph that opens a report, if nothing drives its scene. It is escaped.
std::string undriven_opening(const Premises& premises, Style style);
std::string undriven_opening_in_markdown(const Premises& premises);
/// A paragraph for each of `premise_notes`, escaped for a terminal.
std::string premise_paragraphs(const Premises& premises);

}  // namespace animbus
