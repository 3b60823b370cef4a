#include <fmt/core.h>

#include "base/failure.h"
#include "base/file.h"
#include "base/text.h"
#include "command.h"
#include "console.h"
#include "output/scene_file.h"
#include "read/unity/unity.h"

namespace animbus::cli {
namespace {

void keep_only_layer(const std::string& wanted, const std::string& file,
                     std::vector<Document>& layers) {
  std::vector<std::string> names;
  names.reserve(layers.size());
  for (const Document& layer : layers) names.push_back(layer.scene.name);
  std::erase_if(layers, [&](const auto& layer) { return layer.scene.name != composed(wanted); });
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
  const std::optional<std::string> wanted = arguments.text("--scene");
  std::vector<Document> layers = unity::load_controller(
      name, bytes, projects, {.only_scene = wanted ? std::optional(composed(*wanted)) : wanted});
  for (Document& layer : layers) {
    std::erase_if(layer.diagnostics,
                  [](const Diagnostic& one) { return one.rule == "unused-var"; });
    print_diagnostics(layer.diagnostics);
    if (!layer.loads) return ExitStatus::findings;
  }
  if (layers.empty()) {
    throw Failure(fmt::format("no scene found in {}: none of its layers has a state", name));
  }
  if (wanted) keep_only_layer(*wanted, name, layers);

  for (const Document& layer : layers) {
    if (&layer != layers.data()) output.write("---\n");
    for (const std::string& remark : layer.remarks) output.write("# Note: " + remark + ".\n");
    output.write(scene_file_text(layer.scene));
  }
  output.finish();
  // The remarks head each layer, so they are in sight unless the text went to a file.
  if (arguments.text("--output").value_or("-") == "-") return ExitStatus::ok;
  for (const Document& layer : layers) {
    for (const std::string& remark : layer.remarks) print_note(layer.scene.name + ": " + remark);
  }
  return ExitStatus::ok;
}

}  // namespace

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

}  // namespace animbus::cli
