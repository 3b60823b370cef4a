#include "output/findings/text.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.h"
#include "output/findings/excerpt.h"

namespace animbus {
namespace {

std::string in_severity_colour(Severity severity, std::string_view text, Style style) {
  return severity == Severity::error ? style.red(text) : style.yellow(text);
}

std::string finding_label(const Diagnostic& diagnostic, Style style) {
  const auto label = fmt::format("{}[{}]", severity_name(diagnostic.severity), diagnostic.rule);
  return in_severity_colour(diagnostic.severity, label, style);
}

/// The lines under a finding's heading, with the margin that holds line numbers.
class FindingBody {
 public:
  FindingBody(const Diagnostic& diagnostic, Style style)
      : diagnostic_(diagnostic),
        style_(style),
        line_number_(diagnostic.span.start().line),
        margin_(std::to_string(line_number_).size(), ' ') {}

  std::string source() const {
    const Span& span = diagnostic_.span;
    if (span.source == nullptr) return {};
    const std::size_t start = span.source->line_start(line_number_);
    const Excerpt excerpt = make_excerpt(span.source->line(line_number_), span.begin - start,
                                         std::max(span.begin, span.end) - start);
    const std::string carets =
        in_severity_colour(diagnostic_.severity, std::string(excerpt.width, '^'), style_);
    return fmt::format("{}{} {}\n", margin_, style_.blue("-->"), printable(span.place())) +
           row(margin_, "") + row(std::to_string(line_number_), excerpt.text) +
           row(margin_, std::string(excerpt.indent, ' ') + carets);
  }

  std::string remark(std::string_view kind, std::string_view message) const {
    return fmt::format("{} {} {}: {}\n", margin_, style_.blue("="), style_.bold(kind),
                       printable(message));
  }

  std::string mended_line() const {
    return row(std::to_string(line_number_), style_.green(mended_excerpt(diagnostic_)));
  }

 private:
  std::string row(const std::string& number, const std::string& text) const {
    return style_.blue(number + " |") + (text.empty() ? "" : " ") + text + "\n";
  }

  const Diagnostic& diagnostic_;
  Style style_;
  std::uint32_t line_number_;
  std::string margin_;
};

}  // namespace

std::string_view severity_name(Severity severity) {
  return severity == Severity::error ? "error" : "warning";
}

std::string placed_message(const Note& note) {
  if (note.span.source == nullptr) return note.message;
  return fmt::format("{} ({})", note.message, note.span.place());
}

std::string mended_excerpt(const Diagnostic& diagnostic) {
  const Span& span = diagnostic.span;
  const std::string_view old = span.source != nullptr ? span.source->line(span.start().line) : "";
  const std::string mended = diagnostic.mended_line();
  const std::size_t change =
      std::mismatch(mended.begin(), mended.end(), old.begin(), old.end()).first - mended.begin();
  return make_excerpt(mended, change, change).text;
}

std::string render_finding(const Diagnostic& diagnostic, Style style) {
  const FindingBody body(diagnostic, style);
  std::string out = fmt::format("{}: {}\n", finding_label(diagnostic, style),
                                style.bold(printable(diagnostic.message)));
  out += body.source();
  for (const Note& note : diagnostic.notes) out += body.remark("note", placed_message(note));
  if (!diagnostic.help.empty()) {
    out += body.remark("help", diagnostic.help);
  } else if (diagnostic.edit) {
    out += body.remark("help", "write the line like this");
  }
  if (diagnostic.edit) out += body.mended_line();
  return out;
}

std::string render_concise_finding(const Diagnostic& diagnostic, Style style) {
  const std::string place = printable(diagnostic.span.place());
  return fmt::format(
      "{}{}{}: {} [{}]\n", style.bold(place), place.empty() ? "" : ": ",
      in_severity_colour(diagnostic.severity, severity_name(diagnostic.severity), style),
      printable(diagnostic.message), diagnostic.rule);
}

}  // namespace animbus
