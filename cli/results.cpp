#include "results.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "base/failure.h"
#include "flags.h"
#include "output/pages/pages.h"
#include "run/figures/sweep.h"

namespace animbus::cli {
namespace {

constexpr std::array<std::string_view, 7> kFormats = {"text",     "json",  "jsonl", "csv",
                                                      "markdown", "junit", "html"};

/// Reads `FORMAT=FILE` or `csv:TABLE=FILE`. Its `table` is empty unless it names one.
std::pair<ResultOutputs::One, std::string> parse_also(const std::string& text) {
  const std::size_t sign = text.find('=');
  if (sign == std::string::npos || sign + 1 == text.size())
    throw Failure(fmt::format("--also takes FORMAT=FILE, as in json=results.json, not `{}`", text));
  const std::size_t colon = std::min(text.find(':'), sign);
  ResultOutputs::One one{text.substr(0, colon),
                         colon < sign ? text.substr(colon + 1, sign - colon - 1) : ""};
  if (!contains(kFormats, one.format)) {
    throw Failure(fmt::format("--also {}: there is no format `{}`; use {}", text, one.format,
                              listed(kFormats, "or")));
  }
  if (colon < sign && (one.format != "csv" || !contains(kCsvTables, one.table))) {
    throw Failure(fmt::format("--also {}: {} has no table `{}`; after `csv:` comes {}", text,
                              one.format, one.table, listed(kCsvTables, "or")));
  }
  return {std::move(one), text.substr(sign + 1)};
}

void refuse_a_sweep_too_large_for_a_page(const Arguments& arguments) {
  constexpr std::size_t kMostPointsOnAPage = 10'000;
  const std::size_t points = count_points(parse_sweeps(arguments.all("--sweep")));
  if (points <= kMostPointsOnAPage) return;
  throw Failure(fmt::format(
      "a page holds a sweep of at most {} points, not {}; take larger steps, or use --format csv",
      with_commas(kMostPointsOnAPage), with_commas(points)));
}

}  // namespace

std::vector<Flag> result_flags() {
  return {
      {"--format", "FORMAT", "How to print the results", {kFormats.begin(), kFormats.end()}},
      {"--table",
       "TABLE",
       "Which table --format csv prints",
       {kCsvTables.begin(), kCsvTables.end()}},
      {"--also",
       "FORMAT=FILE",
       "Write the same results to a file too, as in html=report.html or csv:where=ends.csv",
       {},
       true},
  };
}

ResultOutputs::ResultOutputs(const Arguments& arguments) {
  const std::vector<std::string> texts = arguments.all("--also");
  if (texts.size() >= Output::kMostOpen)
    throw Failure(fmt::format("--also can be given at most {} times", Output::kMostOpen - 1));
  const std::string table = arguments.text("--table").value();
  all_.push_back({arguments.text("--format").value(), table});
  bool takes_table = all_.front().format == "csv" && !arguments.has("--per-run");
  std::vector<std::string> paths;
  for (const std::string& text : texts) {
    auto [one, path] = parse_also(text);
    takes_table |= one.format == "csv" && one.table.empty();
    if (one.table.empty()) one.table = table;
    all_.push_back(std::move(one));
    paths.push_back(std::move(path));
  }
  if (table != kCsvTables.front() && !takes_table) {
    throw Failure(arguments.has("--per-run")
                      ? "--per-run is a table of its own; leave out --table"
                      : "--table chooses among the tables of CSV; add --format csv");
  }
  if (std::ranges::count(all_, "html", &One::format) > 0)
    refuse_a_sweep_too_large_for_a_page(arguments);

  all_.front().output = std::make_unique<Output>(arguments);
  for (std::size_t i = 0; i < texts.size(); ++i) {
    auto output = std::make_unique<Output>(paths[i], "--also");
    const auto is_same = [&](const One& earlier) { return earlier.output->is_same_file(*output); };
    if (std::ranges::any_of(all().first(i + 1), is_same)) {
      throw Failure(
          fmt::format("--also {}: another format goes to {} already; give each a file of its own",
                      texts[i], paths[i] == "-" ? "standard output" : "that file"));
    }
    all_[i + 1].output = std::move(output);
  }
}

ResultPrinter::ResultPrinter(const Studies& studies, const Arguments& arguments,
                             std::span<const ResultOutputs::One> outputs)
    : studies_(studies), messages_(arguments) {
  // A report may write as soon as it is made.
  for (const ResultOutputs::One& one : outputs) {
    if (one.format == "junit" || one.format == "html")
      refuse_more_than(kMostHeldResults, "--format " + one.format, studies);
    one.output->sink();
  }
  for (const ResultOutputs::One& one : outputs)
    reports_.emplace_back(report_for(one, jobs_of(arguments)), one.output.get());
}

ResultsReport ResultPrinter::report_for(const ResultOutputs::One& one, unsigned jobs) {
  const Sink out = one.output->sink();
  if (one.format == "text") return text_report(one.output->style(), out);
  if (one.format == "markdown") return markdown_report(out);
  if (one.format == "csv") return csv_report(one.table, swept_names(studies_.all), out);
  if (one.format == "junit") return junit_report(out);
  if (one.format == "html") return page_report(jobs, out, omissions_);
  return json_report(one.format == "jsonl", out);
}

void ResultPrinter::add(const Result& result) {
  has_results_ = true;
  for (const auto& [report, output] : reports_) {
    report.add(result);
    output->flush();
  }
  messages_.add(verdicts_of(result));
}

ExitStatus ResultPrinter::finish(Output* other) {
  std::vector<Output*> finished;
  if (other != nullptr) finished.push_back(other);
  for (const auto& [report, output] : reports_) {
    if (!has_results_ && output->is_draft()) continue;
    report.finish(studies_.gaps);
    finished.push_back(output);
  }
  for (Output* output : finished) output->prepare_to_finish();
  for (Output* output : finished) output->finish();
  std::ranges::for_each(omissions_, print_note);
  messages_.print();
  return std::max(studies_.status, messages_.status());
}

}  // namespace animbus::cli
