#pragma once

#include <string>

#include "base/style.h"
#include "lint/rules.h"

namespace animbus {

/// All of docs/rules.md, which is built in.
std::string_view rules_page();

/// A rule's section of that page, and its parts.
struct RuleText {
  explicit RuleText(const Rule& rule);

  /// With its heading, and without.
  std::string_view section;
  std::string_view markdown;
  std::string_view summary;
  std::string_view reason;
  /// Gets this finding and no other.
  std::string_view bad_example;
  /// The same, mended: it gets no finding.
  std::string_view good_example;
  std::string_view how_to_switch;
};

/// The same for a terminal.
std::string rule_as_text(const Rule& rule, Style style);
/// A line for each rule.
std::string rule_list(Style style);
std::string rules_as_json(std::span<const Rule* const> rules);

}  // namespace animbus
