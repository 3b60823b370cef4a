#include "results.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/failure.h"
#include "flags.h"
#include "output/pages/pages.h"
#include "run/figures/sweep.h"

namespace animbus::cli {

std::vector<Flag> result_flags() {
  return {
      {"--format",
       "FORMAT",
       "How to print the results",
       {"text", "json", "jsonl", "csv", "markdown", "junit", "html"}},
      {"--table",
       "TABLE",
       "Which table --format csv prints",
       {kCsvTables.begin(), kCsvTables.end()}},
  };
}

void check_result_flags(const Arguments& arguments) {
  const bool chooses_table = arguments.text("--table") != kCsvTables.front();
  if (chooses_table && arguments.has("--per-run")) {
    throw Failure("--per-run is a table of its own; leave out --table");
  }
  if (chooses_table && arguments.text("--format") != "csv") {
    throw Failure("--table chooses among the tables of CSV; add --format csv");
  }
  if (arguments.text("--format") != "html") return;
  constexpr std::size_t kMostPointsOnAPage = 10'000;
  const std::size_t points = count_points(parse_sweeps(arguments.all("--sweep")));
  if (points > kMostPointsOnAPage) {
    throw Failure(fmt::format(
        "a page holds a sweep of at most {} points, not {}; take larger steps, or use --format csv",
        with_commas(kMostPointsOnAPage), with_commas(points)));
  }
}

ResultPrinter::ResultPrinter(const Studies& studies, const Arguments& arguments, Output& output)
    : studies_(studies), output_(output), messages_(arguments) {
  const std::string format = arguments.text("--format").value();
  if (format == "junit" || format == "html")
    refuse_more_than(kMostHeldResults, "--format " + format, studies);
  if (format == "text") {
    report_ = text_report(output.style(), output.sink());
  } else if (format == "markdown") {
    report_ = markdown_report(output.sink());
  } else if (format == "csv") {
    report_ = csv_report(arguments.text("--table").value(), output.sink());
  } else if (format == "junit") {
    report_ = junit_report(output.sink());
  } else if (format == "html") {
    report_ = page_report(jobs_of(arguments), output.sink(), omissions_);
  } else {
    report_ = json_report(format == "jsonl", output.sink());
  }
}

void ResultPrinter::add(const Result& result) {
  has_results_ = true;
  report_.add(result);
  output_.flush();
  messages_.add(verdicts_of(result));
}

ExitStatus ResultPrinter::finish() {
  if (!has_results_ && output_.is_draft()) return studies_.status;
  report_.finish(studies_.gaps);
  output_.finish();
  std::ranges::for_each(omissions_, print_note);
  messages_.print();
  return std::max(studies_.status, messages_.status());
}

}  // namespace animbus::cli
