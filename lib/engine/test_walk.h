#pragma once

#include <vector>

#include "engine/program.h"

namespace animbus {

/// Calls `visit(test)` for each test of a condition that is not yet `seen`, and marks it.
template <class Visit>
void for_each_new_test(const Program& program, TestId first, std::vector<bool>& seen, Visit visit) {
  std::vector<TestId> pending = {first};
  while (!pending.empty()) {
    const TestId at = pending.back();
    pending.pop_back();
    if (at < 0 || seen[at]) continue;
    seen[at] = true;
    const Test& test = program.tests[at];
    visit(test);
    pending.insert(pending.end(), {test.yes, test.no});
  }
}

}  // namespace animbus
