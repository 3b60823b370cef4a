#include "project/project.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "base/file.h"
#include "read/unity/unity.h"
#include "read/yaml/decode.h"

namespace animbus {

bool is_controller(const InputFile& file, std::string_view bytes) {
  // A YAML file that Unity wrote and that turns up in a folder is seldom a controller.
  return unity::is_controller_name(file.name) ||
         (!file.found_in_folder && unity::is_unity_file(bytes));
}

std::string Project::bytes_of(const InputFile& file) const {
  const std::string* text = file.bytes ? &*file.bytes : options.unsaved(file.path);
  return text != nullptr ? *text : peek_file(file.path);
}

std::vector<Document> Project::open(const InputFile& file, LoadOptions reading, IncludeLog* log) {
  IncludeLog unwanted;
  reading.find_included = file.includes
                              ? finder_in(*file.includes)
                              : includes_.finder_for(file.name, log != nullptr ? *log : unwanted);
  reading.unity = &unity_;
  if (reading.purpose == Purpose::lint && !options.no_project) reading.games = &games_;
  reading.skip_other_yaml = file.found_in_folder;
  const std::string bytes = bytes_of(file);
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

Inputs Project::find_includers(std::span<const std::string> included, const std::string& folder) {
  std::set<std::string> wanted;
  for (const std::string& path : included) wanted.insert(real_path(path));
  Inputs found = find({&folder, 1});
  const auto includes_any = [&](const InputFile& file) {
    if (unity::is_controller_name(file.name) || wanted.contains(real_path(file.name))) return false;
    IncludeLog log;
    std::vector<std::string> read;
    try {
      if (!may_include(file.name, bytes_of(file))) return false;
      // An override controller reads its base, which is in no log.
      for (const Document& document : open(file, {}, &log)) {
        for (const auto& source : document.scene.sources) read.push_back(source->name());
      }
    } catch (const Failure&) {
      // If it includes one, lint will open it again and say what is wrong. If not, it is not asked.
    }
    for (const auto& entry : log) read.push_back(entry.first);
    return std::ranges::any_of(read,
                               [&](const auto& it) { return wanted.contains(real_path(it)); });
  };
  std::erase_if(found.files, std::not_fn(includes_any));
  return found;
}

bool may_include(const std::string& name, std::string_view bytes) {
  return ascii_lower(decode(name, bytes).source->text()).find("include") != std::string::npos;
}

std::string only_a_library(std::string_view file) {
  return fmt::format("{} is a library, which is no scene; name a scene that includes it", file);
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
