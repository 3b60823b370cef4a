#include "base/failure.h"
#include "base/file.h"
#include "inputs.h"
#include "read/unity/unity.h"

namespace animbus::cli {

std::vector<Document> open_input(const InputFile& file, const ScenarioFlags& flags) {
  static unity::Projects projects;
  const std::string bytes = file.bytes ? *file.bytes : peek_file(file.path);
  // A YAML file that Unity wrote and that turns up in a folder is seldom a controller.
  const bool is_unity = unity::is_controller_name(file.name) ||
                        (!file.found_in_folder && unity::is_unity_file(bytes));
  std::vector<Document> documents =
      is_unity ? unity::load_controller(file.name, bytes, projects, flags)
               : load_scenes(file.name, bytes,
                             {.flags = flags, .skip_other_yaml = file.found_in_folder});
  if (!documents.empty()) count_as_input(file.path);
  return documents;
}

void check_may_be_empty(const InputFile& file) {
  if (file.found_in_folder || unity::is_controller_name(file.name)) return;
  throw Failure("no scene found in " + file.name);
}

std::vector<std::string> passed_over_in_silence(const InputFile& file,
                                                const std::vector<Document>& documents) {
  std::vector<std::string> notes;
  if (documents.empty()) notes.push_back(passed_over_text(file.name, "it holds no scene"));
  for (const Document& document : documents) {
    if (!document.passed_over || !document.diagnostics.empty()) continue;
    notes.push_back(passed_over_text(document.scene.span.place(), "this document is no scene"));
  }
  return notes;
}

}  // namespace animbus::cli
