#include "output/results/results.h"
#include "output/results/verdicts.h"

namespace animbus {
namespace {

JunitSuite suite_of_gaps(const ReportGaps& gaps) {
  JunitSuite suite{"animbus"};
  if (gaps.is_incomplete) {
    suite.cases.push_back(
        {.name = "every scene runs",
         .class_name = suite.name,
         .result = JunitCase::Result::error,
         .message = "some scenes could not be run; the log of the job has their errors",
         .type = "scene",
         .details = join(gaps.not_run, "\n")});
  }
  const auto skip = [&](const char* name, const std::vector<std::string>& reasons) {
    if (reasons.empty()) return;
    suite.cases.push_back({.name = name,
                           .class_name = suite.name,
                           .result = JunitCase::Result::skipped,
                           .message = join(reasons, "; ")});
  };
  skip("nothing is passed over", gaps.passed_over);
  skip("every value is in range", gaps.clamped);
  return suite;
}

}  // namespace

ResultsReport junit_report(Sink out) {
  // The document begins with its counts, so it waits for the last result.
  const auto suites = std::make_shared<std::vector<JunitSuite>>();
  const auto finish = [suites, out = std::move(out)](const ReportGaps& gaps) {
    if (JunitSuite suite = suite_of_gaps(gaps); !suite.cases.empty())
      suites->push_back(std::move(suite));
    out(render_junit("animbus", *suites));
  };
  return {[suites](const Result& result) { suites->push_back(junit_suite(verdicts_of(result))); },
          finish};
}

}  // namespace animbus
