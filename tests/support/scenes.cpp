#include "support/scenes.h"

#include <stdexcept>

#include "read/load.h"

namespace animbus::test {

Scene scene_from(std::string_view yaml) {
  std::vector<Document> documents = load_scenes("test.yaml", yaml);
  Document& document = documents.at(0);
  if (document.loads) return std::move(document.scene);
  std::string errors;
  for (const Diagnostic& error : document.diagnostics) {
    errors += error.span.place() + ": " + error.message + "\n";
  }
  throw std::runtime_error(errors.append(yaml));
}

}  // namespace animbus::test
