#pragma once

#include <cstdint>
#include <string>

#include "base/failure.h"
#include "engine/state.h"

namespace animbus {

/// The failure of one study alone, after which the others can go on.
class TooMuchWork : public Failure {
 public:
  using Failure::Failure;
};

/// Throws `TooMuchWork` if the run ended for the limit on work.
void refuse_too_much_work(const Program& program, const State& end, std::uint64_t run);

/// Why and where a run ended: "integrity fell to 0 in floor/slow after 7 loops".
std::string ending_story(const Scene& scene, const State& end);

}  // namespace animbus
