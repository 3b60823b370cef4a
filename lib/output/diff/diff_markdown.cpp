#include <fmt/core.h>

#include "output/diff/reports.h"
#include "output/diff/sections.h"

namespace animbus {
namespace {

std::string section_table(DiffSection section, Row header, std::string_view alignment) {
  if (section.rows.empty()) return "";
  if (!section.rest.empty()) section.rows.emplace_back(header.size()).front() = section.rest;
  section.rows.insert(section.rows.begin(), std::move(header));
  return markdown_table(section.rows, alignment) + "\n";
}

std::string titled_table(const DiffSection& section, Row header) {
  if (section.rows.empty()) return "";
  const std::string alignment(header.size(), 'l');
  return "### " + section.title + "\n\n" + section_table(section, std::move(header), alignment);
}

std::string figures_table(const DiffSection& section) {
  return section_table(section, {section.title, "Old", "New", "Change"}, "lrrr");
}

std::string paragraph(std::string_view label, const std::string& text) {
  return text.empty() ? "" : fmt::format("{}: {}\n\n", label, text);
}

/// What stands on one side alone, or on neither.
std::string unpaired_list(const Diff& diff, const DiffWording& words) {
  std::string out;
  for (const std::string& why : diff.not_run) out += "- Not run: " + markdown_text(why) + "\n";
  for (const ResultDiff& result : diff.results) {
    if (result.paired()) continue;
    out += fmt::format("- {}: {}\n", result.after != nullptr ? "Added" : "Removed",
                       words.title(result.latest()));
  }
  return out.empty() ? out : out + "\n";
}

}  // namespace

std::string diff_markdown(const Diff& diff, bool in_full) {
  const DiffWording words(diff, markdown_code, markdown_text, in_full);
  std::string out = fmt::format("**{}**\n\n{}", words.verdict(), unpaired_list(diff, words));
  for (const CheckChange::Kind kind : kCheckChanges)
    out += titled_table(words.checks(kind), {"Result", "Check", "Figure"});
  if (!diff.edits) out += fmt::format("{}\n\n", kNoEditsOfResults);
  for (const DiffSection& section : words.edits())
    out += titled_table(section, {"Part", "Edit", "Place"});
  std::string noise;
  for (const ResultDiff& result : diff.results) {
    if (!result.paired()) continue;
    const auto titled = [&](const std::string& body) {
      if (body.empty()) return body;
      return fmt::format("### {}\n\n{}\n\n{}", words.title(*result.after), words.sides(result),
                         body);
    };
    out += titled(figures_table(words.real_figures(result)) +
                  figures_table(words.undecided_figures(result)) +
                  paragraph("Added", words.parts(result.added)) +
                  paragraph("Removed", words.parts(result.removed)));
    noise += titled(figures_table(words.noise(result)));
  }
  out += titled_table(words.premises(), {"Result", "Note"});
  if (!noise.empty()) {
    out += "<details><summary>Differences that chance alone could explain</summary>\n\n" + noise +
           "</details>\n\n";
  }
  return out + words.summary() + ".\n";
}

}  // namespace animbus
