#pragma once

#include <span>
#include <string>

#include "base/style.h"
#include "output/results/verdicts.h"
#include "run/sync/sync.h"

// The reports of `sync`. Where one takes several results, they are the ways of sending for one
// study, and the remarks and checks are those of the first.

namespace animbus {

std::string sync_text(std::span<const SyncResult> ways, Style style);
std::string sync_markdown(std::span<const SyncResult> ways);

Json to_json(const SyncResult& result);
std::string sync_csv(const SyncResult& result);
Verdicts verdicts_of(const SyncResult& result);

}  // namespace animbus
