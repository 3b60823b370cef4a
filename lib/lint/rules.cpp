#include "lint/rules.h"

#include <array>
#include <vector>

#include "base/text.h"
#include "lint/rules/table.h"

namespace animbus {

std::span<const Rule* const> all_rules() {
  static constexpr std::array kTable = {&kSyntax,
                                        &kUnknownKey,
                                        &kDuplicateKey,
                                        &kBadValue,
                                        &kUnknownName,
                                        &kTypeMismatch,
                                        &kNoTicket,
                                        &kNoDepot,
                                        &kCastMismatch,
                                        &kDeadRoad,
                                        &kInstantCycle,
                                        &kNoWayOut,
                                        &kUnreachableDepot,
                                        &kUnreachableStage,
                                        &kUnreachablePhase,
                                        &kSoftlock,
                                        &kNoStage,
                                        &kMissingIgnition,
                                        &kMayStrand,
                                        &kSelfRetrigger,
                                        &kClipCount,
                                        &kImmediateChance,
                                        &kUnusedVar,
                                        &kUnusedClip,
                                        &kKeyCase,
                                        &kNotAClip,
                                        &kChanceRange,
                                        &kConstantCheck,
                                        &kPassedOver,
                                        &kUnusedAllow,
                                        &kStaleTrigger,
                                        &kNotRemote,
                                        &kIgnoredTransition,
                                        &kMissingDestination};
  return kTable;
}

const Rule* find_rule(std::string_view name) {
  for (const Rule* rule : all_rules()) {
    if (rule->name == name) return rule;
  }
  return nullptr;
}

std::string_view closest_rule(std::string_view name) {
  std::vector<std::string_view> names;
  for (const Rule* rule : all_rules()) names.push_back(rule->name);
  return closest_name(name, names);
}

}  // namespace animbus
