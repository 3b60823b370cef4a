#pragma once

#include "lint/rules.h"

// Each rule is defined beside the code that checks it.

namespace animbus {

extern const Rule kSyntax;
extern const Rule kUnknownKey;
extern const Rule kDuplicateKey;
extern const Rule kBadValue;
extern const Rule kUnknownName;
extern const Rule kTypeMismatch;
extern const Rule kNoTicket;
extern const Rule kNoDepot;
extern const Rule kCastMismatch;
extern const Rule kDeadRoad;
extern const Rule kInstantCycle;
extern const Rule kNoWayOut;
extern const Rule kUnreachableDepot;
extern const Rule kUnreachableStage;
extern const Rule kUnreachablePhase;
extern const Rule kSoftlock;
extern const Rule kNoStage;
extern const Rule kMissingIgnition;
extern const Rule kMayStrand;
extern const Rule kSelfRetrigger;
extern const Rule kClipCount;
extern const Rule kImmediateChance;
extern const Rule kUnusedVar;
extern const Rule kUnusedClip;
extern const Rule kKeyCase;
extern const Rule kNotAClip;
extern const Rule kChanceRange;
extern const Rule kConstantCheck;
extern const Rule kPassedOver;
extern const Rule kUnusedAllow;
extern const Rule kStaleTrigger;
extern const Rule kNotRemote;
extern const Rule kIgnoredTransition;
extern const Rule kMissingDestination;

}  // namespace animbus
