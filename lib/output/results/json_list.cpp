#include "output/results/results.h"

namespace animbus {
namespace {

class JsonResults final : public ResultsReport {
 public:
  JsonResults(bool as_lines, Sink out) : list_(as_lines, std::move(out)) {}

  void add(const Result& result) override { list_.add(to_json(result)); }
  void finish(const ReportGaps& /*gaps*/) override { list_.finish(); }

 private:
  JsonList list_;
};

}  // namespace

void JsonList::add(const Json& object) {
  if (as_lines_) return out_(object.dump() + "\n");
  const std::string text = (last_line_.empty() ? "[" : last_line_ + ",") + "\n  " +
                           replace_all(object.pretty(), "\n", "\n  ");
  const std::size_t whole = text.rfind('\n') + 1;
  out_(std::string_view(text).substr(0, whole));
  last_line_ = text.substr(whole);
}

void JsonList::finish() {
  if (!as_lines_) out_(last_line_.empty() ? "[]\n" : last_line_ + "\n]\n");
}

std::unique_ptr<ResultsReport> json_report(bool as_lines, Sink out) {
  return std::make_unique<JsonResults>(as_lines, std::move(out));
}

}  // namespace animbus
