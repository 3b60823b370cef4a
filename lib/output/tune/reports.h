#pragma once

#include <string>

#include "base/json.h"
#include "base/style.h"
#include "run/tune/tuning.h"

// The reports of `tune`, each of one scene.

namespace animbus {

std::string tuning_text(const Tuning& tuning, Style style);
std::string tuning_markdown(const Tuning& tuning);
Json to_json(const Tuning& tuning);

/// One sentence, with no full stop: whether the checks are met, and how sure that is.
std::string tuning_verdict(const Tuning& tuning);

/// As it is written, or `no run faults`.
std::string tuned_check_text(const Tuning& tuning, CheckPlace place);

}  // namespace animbus
