#include <fmt/core.h>

#include "base/file.h"
#include "console.h"
#include "flags.h"
#include "output/pictures/formats.h"
#include "project/lint_files.h"

namespace animbus::cli {
namespace {

const Document& document_to_export(const std::vector<Document>& documents, const InputFile& file,
                                   const Arguments& arguments) {
  if (documents.empty()) throw Failure(fmt::format("no scene found in {}", file.name));
  const auto wanted = arguments.text("--scene");
  // A file that does not load may have lost the name that was asked for.
  if (documents.size() == 1 && (!wanted || !documents.front().loads)) return documents.front();
  std::vector<std::string> names;
  for (const Document& document : documents) {
    if (wanted && document.scene.name == composed(*wanted)) return document;
    names.push_back(document.scene.name);
  }
  if (wanted) {
    throw Failure(
        fmt::format("no scene is named `{}`; choose from {}", *wanted, join(names, ", ")));
  }
  print_note(fmt::format("{} has {}; this is `{}`, and --scene chooses another", file.name,
                         counted(names.size(), "scene"), names.front()));
  return documents.front();
}

void note_mermaid_limits(const Diagram& diagram, std::string_view text) {
  constexpr std::size_t kMostEdges = 500;
  constexpr std::size_t kMostCharacters = 50'000;
  if (diagram.edges.size() <= kMostEdges && count_characters(text) <= kMostCharacters) return;
  print_note(
      "Mermaid, as it comes, draws at most 500 roads and 50,000 characters; --format dot has no "
      "such limit");
}

/// Lint has scenes of its own for a controller. The findings point into `drawn` all the same.
LintResult lint_drawn(Project& project, const InputFile& file, const Document& drawn) {
  const LintOptions options = with_settings({}, project, file);
  if (!is_controller(file, file.bytes.value_or(""))) return lint(drawn, options);
  for (const Document& layer : project.open(file, {.purpose = Purpose::lint})) {
    if (layer.scene.name != drawn.scene.name) continue;
    LintResult result = lint(layer, options);
    for (Diagnostic& finding : result.findings) {
      finding.span.source = drawn.scene.span.source;
      finding.notes.clear();
    }
    return result;
  }
  return {};
}

ExitStatus run_export(const Arguments& arguments) {
  Output output(arguments);
  Project project = project_of(arguments);
  const Inputs inputs = project.find(arguments.operands);
  if (inputs.status != ExitStatus::ok) return inputs.status;
  if (inputs.files.size() != 1 || inputs.files.front().found_in_folder) {
    throw Failure(fmt::format("export draws one scene; name a file in {}", arguments.operands[0]));
  }
  InputFile file = inputs.files.front();
  // A controller is opened twice, and may be standard input.
  if (!file.bytes) file.bytes = peek_file(file.path);
  const std::optional<std::string> wanted = arguments.text("--scene");
  const std::vector<Document> documents =
      project.open(file, {.only_scene = wanted ? std::optional(composed(*wanted)) : wanted});
  const Document& document = document_to_export(documents, file, arguments);
  if (document.is_library) throw Failure(only_a_library(file.name));
  if (!document.loads) {
    print_diagnostics(document.diagnostics);
    return ExitStatus::findings;
  }

  Diagram diagram = diagram_of(document.scene, kRoomInExport);
  add_remarks(diagram, document.remarks);
  if (!arguments.has("--no-lint")) {
    const LintResult linted = lint_drawn(project, file, document);
    mark_findings(diagram, document.scene, linted.findings);
    if (linted.partly_analysed) {
      print_note("the scene was only partly analysed: " + linted.partial_reason);
    }
  }
  const bool as_mermaid = arguments.text("--format") == "mermaid";
  const std::string text = as_mermaid ? mermaid_text(diagram) : dot_text(diagram);
  if (as_mermaid) note_mermaid_limits(diagram, text);
  output.write(text);
  output.finish();
  return ExitStatus::ok;
}

}  // namespace

Command describe_export() {
  const std::vector<Flag> flags = {
      {"--format", "FORMAT", "The language of the graph", {"dot", "mermaid"}},
      {"--scene", "NAME", "The scene to draw. Default: the file's first"},
      {"--no-lint", "", "Do not mark lint findings"},
  };
  return {
      .name = "export",
      .summary = "Print a scene's graph for Graphviz or Mermaid, with lint findings marked",
      .operands = "FILE",
      .operands_help = "A scene file or Unity controller, or - for standard input",
      .flags = joined_flags({flags, input_flags()}),
      .examples = {{"animbus export dance.yaml | dot -Tsvg -o dance.svg", "Draw it with Graphviz"},
                   {"animbus export dance.yaml --format mermaid",
                    "Print it for a mermaid block in Markdown"}},
      .run = run_export,
  };
}

}  // namespace animbus::cli
