#pragma once

#include <string>

#include "base/style.h"
#include "lint/rules.h"

namespace animbus {

/// The summary, the reason and both examples.
std::string rule_as_text(const Rule& rule, Style style);
/// The same, without a heading.
std::string rule_as_markdown(const Rule& rule);
/// The same, with one.
std::string rule_section(const Rule& rule);

/// A line for each rule.
std::string rule_list(Style style);
/// All of `docs/rules.md`.
std::string rules_page();
std::string rules_as_json(std::span<const Rule* const> rules);

}  // namespace animbus
