#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "base/text.h"
#include "output/results/results.h"

// Pages of one file each. C++ supplies the figures, words, layouts and poses as JSON, described in
// web/data.js; the page's script only draws them.

namespace animbus {

/// What a page had to leave out. The page says so too.
using Omissions = std::vector<std::string>;

/// The page is written by `finish`, which fills `omissions`.
ResultsReport page_report(unsigned jobs, Sink out, Omissions& omissions);

struct Recording;

Omissions write_replay_page(const Study& study, std::uint64_t seed, std::uint64_t run,
                            const Recording& recording, const Sink& out);

}  // namespace animbus
