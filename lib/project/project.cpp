#include "project/project.h"

#include <fmt/core.h>

#include "base/file.h"
#include "read/unity/unity.h"

namespace animbus {

bool is_controller(const InputFile& file, std::string_view bytes) {
  // A YAML file that Unity wrote and that turns up in a folder is seldom a controller.
  return unity::is_controller_name(file.name) ||
         (!file.found_in_folder && unity::is_unity_file(bytes));
}

std::vector<Document> Project::open(const InputFile& file, LoadOptions reading) {
  reading.skip_other_yaml = file.found_in_folder;
  const std::string bytes = file.bytes ? *file.bytes : peek_file(file.path);
  std::vector<Document> documents = is_controller(file, bytes)
                                        ? unity::load_controller(file.name, bytes, unity_, reading)
                                        : load_scenes(file.name, bytes, reading);
  if (!documents.empty()) {
    count_as_input(file.path);
  } else if (!file.found_in_folder && !unity::is_controller_name(file.name)) {
    throw Failure("no scene found in " + file.name);
  }
  return documents;
}

std::string passed_over_text(std::string_view place, std::string_view why) {
  return fmt::format("passed over {}: {}", place, why);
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

}  // namespace animbus
