#pragma once

#include <algorithm>
#include <stdexcept>
#include <string>
#include <string_view>

#include "base/failure.h"
#include "base/text.h"
#include "model/print.h"
#include "read/scene/document.h"

// What must hold for any input at all. Each throws `std::logic_error` if it does not.

namespace animbus::test {

inline void demand(bool holds, const char* what) {
  if (!holds) throw std::logic_error(what);
}

inline void check_span(Span span) {
  demand(span.source != nullptr, "a span has a source");
  const std::string& text = span.source->text();
  demand(span.begin <= span.end && span.end <= text.size(), "a span lies within its source");
  demand((text[span.begin] & 0xc0) != 0x80 && (text[span.end] & 0xc0) != 0x80,
         "a span holds whole characters");
}

inline void check_finding(const Diagnostic& finding) {
  check_span(finding.span);
  demand(!finding.message.empty() && !finding.help.empty(), "a finding says what and how");
  demand(finding.mended_line().find('\n') == std::string::npos, "a mended line is one line");
}

inline void check_effects(const Effects& effects) {
  for (const Effect& effect : effects) {
    check_span(effect.span);
    demand(effect.kind > Effect::Kind::fire || effect.target != kNone, "a write has a target");
    check_effects(effect.body);
    check_effects(effect.otherwise);
  }
}

inline void check_scene(const Scene& scene) {
  demand(!scene.cast.empty() && !scene.scenarios.empty(), "there is a cast and a scenario");
  for (ExprId id = 0; id < std::ssize(scene.exprs); ++id) {
    const Expr& expr = scene.exprs[id];
    check_span(expr.span);
    demand(std::max({expr.a, expr.b, expr.c}) < id, "operands come first");
  }
  for (const Road& road : scene.roads) {
    check_span(road.span);
    check_effects(road.effects);
    demand((road.to_cell == kNone) != (road.to_phase == kNone), "a road has one target");
  }
  for (const Cell& cell : scene.cells) {
    demand((cell.kind == CellKind::stage) != cell.ignitions.empty(), "a stage has an ignition");
    check_effects(cell.hooks.on_enter);
  }
  for (const Phase& phase : scene.phases) {
    for (const Playback::Entry& entry : phase.play.entries) {
      demand(entry.seconds >= 0 && entry.clip < std::ssize(scene.clips), "a phase can be played");
    }
  }
  for (const Scenario& scenario : scene.scenarios) check_effects(scenario.each_loop);
}

/// Any bytes give a whole scene, or errors that can be shown, or a refusal.
inline void check_any_file(std::string_view bytes, bool skip_other_yaml = false) try {
  for (const Document& document :
       load_scenes("any.yaml", bytes, {.skip_other_yaml = skip_other_yaml})) {
    bool has_error = false;
    for (const Diagnostic& finding : document.diagnostics) {
      check_finding(finding);
      has_error |= finding.severity == Severity::error;
    }
    demand(document.loads != has_error, "a scene loads unless it has an error");
    if (document.loads) check_scene(document.scene);
  }
} catch (const Failure& refusal) {
  demand(std::string_view(refusal.what()).find("limit") != std::string_view::npos,
         "a refusal names its limit");
}

/// Any text is an effect or an error, and its value is printed as text that means the same.
inline void check_any_effect(std::string_view text) try {
  static const Scene kScene = load_scenes("any.yaml", R"(
vars: {x: 0, flag: false, go: trigger, "odd `name": 1}
actor_vars: {hp: 3}
stages: {s: {phases: {p: }}}
depots: {d: }
)")
                                  .at(0)
                                  .scene;
  Scene scene = kScene;
  const std::string given(text);
  const auto errors = apply_scenario_flags(scene, {.each_loop = {given}});
  for (const Diagnostic& error : errors) check_finding(error);
  Scene other = kScene;
  for (const Diagnostic& error : apply_scenario_flags(other, {.set = {given}, .expect = {given}})) {
    check_finding(error);
  }
  const Effects& effects = scene.scenarios[0].each_loop;
  if (!errors.empty() || effects.empty() || effects[0].kind > Effect::Kind::multiply) return;
  check_scene(scene);
  const std::string printed = expr_text(scene, effects[0].value);
  // A flag is one line of text, which escapes in a literal need not be.
  if (printable(printed) != printed) return;
  const std::string again = expr_text(scene, effects[0].target) + " = " + printed;
  demand(apply_scenario_flags(scene, {.each_loop = {again}}).empty(), "printed text loads");
  demand(expr_text(scene, effects.back().value) == printed, "printed text means the same");
} catch (const Failure& refusal) {
  demand(std::string_view(refusal.what()).find("limit") != std::string_view::npos,
         "a refusal names its limit");
}

}  // namespace animbus::test
