#include "verdict_messages.h"

#include <fmt/core.h>

#include "console.h"

namespace animbus::cli {

VerdictMessages::VerdictMessages(const Arguments& arguments) {
  const std::string format = arguments.text("--format").value();
  const bool has_rows = arguments.has("--per-run");
  tells_failures_ = format != "text" || arguments.has("--output") || has_rows;
  tells_notes_ = format == "csv" || format == "junit" || has_rows;
}

void VerdictMessages::add(const Verdicts& verdicts) {
  Study whole_sweep = verdicts.study;
  whole_sweep.swept.clear();
  const std::string subject = whole_sweep.label() + ": ";
  const auto fail = [&](const std::string& why) {
    status_ = ExitStatus::findings;
    if (tells_failures_) messages_.push_back({print_error, verdicts.study.label() + ": " + why});
  };
  for (std::size_t i = 0; i < verdicts.checks.size(); ++i) {
    const CheckResult& check = verdicts.checks[i];
    if (check.passed == false) fail(failure_text(check));
    if (!check.warning.empty()) {
      const Check& given = verdicts.study.scenario->expect[i];
      add_once(print_warning,
               (given.is_typed() ? "--expect" : given.span.place()) + ": " + check.warning);
    } else if (!check.passed) {
      const std::string what = check.promise != nullptr
                                   ? "the promise `" + check.promise->name + "`"
                                   : "`" + check.check + "`";
      add_once(print_note, fmt::format("{}{} is not judged: {}", subject, what, check.evidence));
    }
  }
  if (!verdicts.fault.empty()) fail(verdicts.fault);
  if (!tells_notes_) return;
  for (const std::string& note : verdicts.notes) add_once(print_note, subject + note);
}

void VerdictMessages::print() const {
  for (const Message& message : messages_) message.print(message.text);
}

void VerdictMessages::add_once(void (*printer)(std::string_view), std::string text) {
  if (said_.insert(text).second) messages_.push_back({printer, std::move(text)});
}

}  // namespace animbus::cli
