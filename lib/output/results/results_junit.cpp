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

/// The document begins with its counts, so it waits for the last result.
class JunitResults final : public ResultsReport {
 public:
  explicit JunitResults(Sink out) : out_(std::move(out)) {}

  void add(const Result& result) override { suites_.push_back(junit_suite(verdicts_of(result))); }

  void finish(const ReportGaps& gaps) override {
    if (JunitSuite suite = suite_of_gaps(gaps); !suite.cases.empty())
      suites_.push_back(std::move(suite));
    out_(render_junit("animbus", suites_));
  }

 private:
  Sink out_;
  std::vector<JunitSuite> suites_;
};

}  // namespace

std::unique_ptr<ResultsReport> junit_report(Sink out) {
  return std::make_unique<JunitResults>(std::move(out));
}

}  // namespace animbus
