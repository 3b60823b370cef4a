#include "lint/rules.h"

#include <fmt/core.h>

#include <vector>

#include "base/failure.h"
#include "base/text.h"
#include "lint/rules/table.h"

namespace animbus {

std::span<const Rule* const> all_rules() {
  static const std::vector<const Rule*> kTable = {
      &kSyntax,           &kUnknownKey,        &kDuplicateKey,       &kBadValue,
      &kUnknownName,      &kTypeMismatch,      &kNoTicket,           &kNoDepot,
      &kCastMismatch,     &kDeadRoad,          &kInstantCycle,       &kNoWayOut,
      &kUnreachableDepot, &kUnreachableStage,  &kUnreachablePhase,   &kSoftlock,
      &kBrokenPromise,    &kNoStage,           &kMissingIgnition,    &kMayStrand,
      &kAlwaysBroken,     &kSelfRetrigger,     &kLostExitTime,       &kClipCount,
      &kImmediateChance,  &kUnusedVar,         &kUnusedClip,         &kUnusedOverride,
      &kKeyCase,          &kNotAClip,          &kChanceRange,        &kConstantCheck,
      &kPassedOver,       &kUnusedAllow,       &kStaleTrigger,       &kUndecided,
      &kNotRemote,        &kIgnoredTransition, &kMissingDestination, &kScriptName,
      &kNeverSet,         &kMissingClip,       &kSteadyCycle,        &kLateTrigger,
      &kZeroExitTime,     &kMixedWriteDefaults};
  return kTable;
}

const Rule* find_rule(std::string_view name) {
  for (const Rule* rule : all_rules()) {
    if (rule->name == name) return rule;
  }
  return nullptr;
}

const Rule& rule_named(std::string_view name, const std::string& place) {
  if (const Rule* rule = find_rule(name)) return *rule;
  throw Failure(fmt::format("{}{}there is no rule `{}`; {}", place, place.empty() ? "" : ": ", name,
                            guess_at_rule(name)));
}

std::string guess_at_rule(std::string_view name) {
  std::vector<std::string_view> names;
  for (const Rule* rule : all_rules()) names.push_back(rule->name);
  return guess_or(name, names, "`animbus explain` lists the rules");
}

}  // namespace animbus
