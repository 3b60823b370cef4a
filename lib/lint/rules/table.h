#pragma once

#include "lint/rules.h"

// What each rule means is written in docs/rules.md, which `explain` prints.

namespace animbus {

constexpr Rule unity_warning(std::string_view name) {
  return {.name = name, .severity = Severity::warning, .examples_are_scenes = false};
}

inline constexpr Rule kSyntax{.name = "syntax", .can_be_silenced = false};
inline constexpr Rule kUnknownKey{.name = "unknown-key", .can_be_silenced = false};
inline constexpr Rule kDuplicateKey{.name = "duplicate-key", .can_be_silenced = false};
inline constexpr Rule kBadValue{.name = "bad-value", .can_be_silenced = false};
inline constexpr Rule kUnknownName{.name = "unknown-name", .can_be_silenced = false};
inline constexpr Rule kTypeMismatch{.name = "type-mismatch", .can_be_silenced = false};
inline constexpr Rule kNoTicket{"no-ticket"};
inline constexpr Rule kNoDepot{"no-depot"};
inline constexpr Rule kCastMismatch{"cast-mismatch"};
inline constexpr Rule kDeadRoad{"dead-road"};
inline constexpr Rule kInstantCycle{"instant-cycle"};
inline constexpr Rule kNoWayOut{"no-way-out"};
inline constexpr Rule kUnreachableDepot{"unreachable-depot"};
inline constexpr Rule kUnreachableStage{"unreachable-stage"};
inline constexpr Rule kUnreachablePhase{"unreachable-phase"};
inline constexpr Rule kSoftlock{"softlock"};
inline constexpr Rule kBrokenPromise{"broken-promise"};
inline constexpr Rule kAlwaysBroken{"always-broken", Severity::warning};
inline constexpr Rule kUndecided{
    .name = "undecided", .severity = Severity::warning, .off_by_default = true};
inline constexpr Rule kNoStage{"no-stage", Severity::warning};
inline constexpr Rule kMissingIgnition{"missing-ignition", Severity::warning};
inline constexpr Rule kMayStrand{"may-strand", Severity::warning};
inline constexpr Rule kSelfRetrigger{"self-retrigger", Severity::warning};
inline constexpr Rule kLostExitTime{"lost-exit-time", Severity::warning};
inline constexpr Rule kClipCount{"clip-count", Severity::warning};
inline constexpr Rule kImmediateChance{"immediate-chance", Severity::warning};
inline constexpr Rule kUnusedVar{"unused-var", Severity::warning};
inline constexpr Rule kUnusedClip{"unused-clip", Severity::warning};
inline constexpr Rule kUnusedOverride{"unused-override", Severity::warning};
inline constexpr Rule kKeyCase{"key-case", Severity::warning};
inline constexpr Rule kNotAClip{"not-a-clip", Severity::warning};
inline constexpr Rule kChanceRange{"chance-range", Severity::warning};
inline constexpr Rule kConstantCheck{"constant-check", Severity::warning};
inline constexpr Rule kPassedOver{"passed-over", Severity::warning};
inline constexpr Rule kUnusedAllow{"unused-allow", Severity::warning};
inline constexpr Rule kStaleTrigger{
    .name = "stale-trigger", .severity = Severity::warning, .off_by_default = true};
inline constexpr Rule kNotRemote{"not-remote", Severity::warning};
inline constexpr Rule kIgnoredTransition{.name = "ignored-transition",
                                         .examples_are_scenes = false};
inline constexpr Rule kMissingDestination{.name = "missing-destination",
                                          .examples_are_scenes = false};
inline constexpr Rule kScriptName = unity_warning("script-name");
inline constexpr Rule kNeverSet = unity_warning("never-set");
inline constexpr Rule kMissingClip = unity_warning("missing-clip");
inline constexpr Rule kSteadyCycle = unity_warning("steady-cycle");
inline constexpr Rule kLateTrigger = unity_warning("late-trigger");
inline constexpr Rule kZeroExitTime = unity_warning("zero-exit-time");
inline constexpr Rule kMixedWriteDefaults = unity_warning("mixed-write-defaults");

}  // namespace animbus
