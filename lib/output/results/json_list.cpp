#include "output/results/results.h"

namespace animbus {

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

ResultsReport json_report(bool as_lines, Sink out) {
  const auto list = std::make_shared<JsonList>(as_lines, std::move(out));
  return {[list](const Result& result) { list->add(to_json(result)); },
          [list](const ReportGaps& /*gaps*/) { list->finish(); }};
}

}  // namespace animbus
