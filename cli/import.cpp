#include <fmt/core.h>

#include "base/failure.h"
#include "base/file.h"
#include "base/text.h"
#include "command.h"
#include "console.h"
#include "read/unity/unity.h"

namespace animbus::cli {
namespace {

void keep_only_layer(const std::string& wanted, const std::string& file,
                     std::vector<unity::ImportedLayer>& layers) {
  std::vector<std::string> names;
  names.reserve(layers.size());
  for (const unity::ImportedLayer& layer : layers) names.push_back(layer.name);
  std::erase_if(layers, [&](const auto& layer) { return layer.name != composed(wanted); });
  if (layers.empty()) {
    throw Failure(fmt::format("{} has no layer `{}` with states; choose one of `{}`", file, wanted,
                              join(names, "`, `")));
  }
}

ExitStatus run_import(const Arguments& arguments) {
  const std::string& path = arguments.operands.at(0);
  const std::string name =
      path == "-" ? arguments.text("--stdin-filename").value_or("<stdin>") : path;
  Output output(arguments, Product::scene);
  const std::string bytes = read_file(path);
  if (path != "-" && !unity::is_controller_name(name) && !unity::is_unity_file(bytes)) {
    throw Failure(fmt::format(
        "{} is not a Unity controller; import takes a .controller or .overrideController", name));
  }

  unity::Projects projects;
  unity::Imported imported = unity::import_controller(name, bytes, projects);
  print_diagnostics(imported.diagnostics);
  if (!imported.readable) return ExitStatus::findings;
  if (imported.layers.empty()) {
    throw Failure(fmt::format("no scene found in {}: none of its layers has a state", name));
  }
  if (const auto wanted = arguments.text("--scene"))
    keep_only_layer(*wanted, name, imported.layers);

  for (const unity::ImportedLayer& layer : imported.layers) {
    if (&layer != imported.layers.data()) output.write("---\n");
    output.write(layer.text);
  }
  output.finish();
  // The remarks head each layer, so they are in sight unless the text went to a file.
  if (arguments.text("--output").value_or("-") == "-") return ExitStatus::ok;
  for (const unity::ImportedLayer& layer : imported.layers) {
    for (const std::string& remark : layer.remarks) print_note(layer.name + ": " + remark);
  }
  return ExitStatus::ok;
}

Command describe_import() {
  return {
      .name = "import",
      .summary = "Write a Unity animator controller as a scene file",
      .operands = "FILE",
      .operands_help = "A .controller or .overrideController, or - for standard input",
      .flags = {{"--scene", "NAME", "Only this layer"},
                {"--stdin-filename", "NAME",
                 "Where the file read from standard input belongs, so that its clips are found"}},
      .examples = {{"animbus import Assets/Door.controller -o door.yaml",
                    "Write a scene for each layer, with notes on what was left out"},
                   {"animbus import Assets/Player.controller --scene 'Base Layer'",
                    "Print one layer"}},
      .run = run_import};
}

const Registration kImport(describe_import);

}  // namespace
}  // namespace animbus::cli
