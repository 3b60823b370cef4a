#pragma once

#include <string>
#include <string_view>

#include "model/scene.h"

// Parts of a scene as text that would load again, on one line.

namespace animbus {

/// A name as an expression spells it: in backticks unless it is a plain identifier.
std::string identifier_text(std::string_view name);
/// `2.5`, `true` or `'slow'`.
std::string value_text(const Scene& scene, Type type, Fixed value);
/// `speed=0.5`.
std::string setting_text(const Scene& scene, const Setting& setting);

std::string expr_text(const Scene& scene, ExprId expr);
/// Joined with `and`; empty for none.
std::string conditions_text(const Scene& scene, const Conditions& conditions);
/// `player, npc`.
std::string cast_text(const Scene& scene, const Cast& cast);
std::string_view comparison_text(Op comparison);
bool names_what_is_made_up(const Scene& scene, ExprId expr);
/// Without the parts that a reader has made up; it may be empty.
std::string conditions_for_people(const Scene& scene, Conditions conditions);
/// For an effect that writes a variable.
std::string effect_text(const Scene& scene, const Effect& write);

}  // namespace animbus
