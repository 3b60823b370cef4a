#include "output/results/verdicts.h"

#include <fmt/core.h>

#include "base/text.h"
#include "output/results/premise_words.h"
#include "output/results/wording.h"

namespace animbus {
namespace {

JunitCase check_case(const Verdicts& verdicts, std::size_t index) {
  const CheckResult& check = verdicts.checks[index];
  const Promise* promise = check.promise;
  const Span span =
      promise != nullptr ? promise->span : verdicts.study.scenario->expect[index].span;
  JunitCase one{.name = promise != nullptr ? "promise " + promise->name : check.check,
                .details = check.warning};
  if (span.source != nullptr && span.source->name() == verdicts.study.scene->file)
    one.line = span.start().line;
  if (check.passed == true) return one;
  one.result = check.passed ? JunitCase::Result::failed : JunitCase::Result::skipped;
  one.message = check.passed ? failure_text(check) : check.evidence;
  one.type = promise != nullptr ? "promise" : "expect";
  one.details = check.example.empty() ? verdicts.command : check.example;
  return one;
}

JunitCase fault_case(const Verdicts& verdicts, const Premises& premises) {
  std::vector<std::string> notes = all_premise_notes(premises);
  append(notes, verdicts.notes);
  JunitCase one{.name = "no run faults", .type = "fault", .details = join(notes, "\n")};
  if (!verdicts.fault.empty()) {
    one.result = JunitCase::Result::failed;
    one.message = verdicts.fault;
    one.details += (one.details.empty() ? "" : "\n") + verdicts.fault_command;
  } else if (verdicts.doubts_faults) {
    one.result = JunitCase::Result::skipped;
    one.message = join(verdicts.notes, "; ");
  }
  return one;
}

}  // namespace

Verdicts verdicts_of(const Result& result) {
  Verdicts verdicts{.study = result.study,
                    .checks = result.expect,
                    .command = result.command(),
                    .doubts_faults = result.fault_doubt > 0,
                    .notes = result.notes};
  const double rate = result.outcome(Outcome::fault).rate;
  if (rate == 0) return verdicts;
  const auto& example = result.examples[index_of(Outcome::fault)];
  verdicts.fault = percent_text(rate) + " of the runs fault";
  if (example) verdicts.fault += fmt::format("; in run {}, {}", example->run, example->story);
  verdicts.fault_command = example ? result.trace_command(example->run) : verdicts.command;
  return verdicts;
}

std::string failure_text(const CheckResult& check) {
  if (check.promise == nullptr)
    return fmt::format("expected {}, but it {}", check.check, check.evidence);
  return fmt::format("the promise `{}` is {}{}", check.promise->name, promise_text(check),
                     check.example.empty() ? "" : "; see `" + check.example + "`");
}

JunitSuite junit_suite(const Verdicts& verdicts) {
  const Premises premises = premises_of(verdicts.study);
  JunitSuite suite{verdicts.study.label(), {fault_case(verdicts, premises)}};
  for (std::size_t i = 0; i < verdicts.checks.size(); ++i)
    suite.cases.push_back(check_case(verdicts, i));
  if (!premises.remarks.empty()) {
    suite.cases.push_back({.name = "nothing is assumed or left out",
                           .result = JunitCase::Result::skipped,
                           .message = join(premises.remarks, "; ")});
  }
  for (JunitCase& one : suite.cases) {
    one.class_name = suite.name;
    one.file = verdicts.study.scene->file;
  }
  return suite;
}

}  // namespace animbus
