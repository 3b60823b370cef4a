#pragma once

#include <span>
#include <string>

#include "output/findings/junit.h"
#include "run/figures/result.h"

namespace animbus {

/// What passed and what failed in a result of any command. It points into that result.
struct Verdicts {
  const Study& study;
  /// One for each of the scenario's checks, then any for promises.
  std::span<const CheckResult> checks;
  /// The command that gives the result again.
  std::string command;
  /// `3% of the runs fault; in run 7, ...`, if any do, and the command that shows one.
  std::string fault;
  std::string fault_command;
  /// Faults may have gone unseen, as a note says.
  bool doubts_faults = false;
  std::span<const std::string> notes;
};

Verdicts verdicts_of(const Result& result);

/// `expected crashed < 1%, but it is 3%`, or how often a promise is broken and where to see that.
std::string failure_text(const CheckResult& check);

/// Each check is a test case, and so is "no run faults".
JunitSuite junit_suite(const Verdicts& verdicts);

}  // namespace animbus
