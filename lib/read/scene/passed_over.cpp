#include "read/scene/passed_over.h"

#include <algorithm>

#include "base/failure.h"
#include "base/text.h"
#include "read/expr/lexer.h"
#include "read/scene/document.h"
#include "read/scene/recognise.h"
#include "read/yaml/syntax_hints.h"

namespace animbus::reading {
namespace {

Document passed_over_with(const std::shared_ptr<const Source>& source, Diagnostic warning) {
  warning.rule = "passed-over";
  warning.severity = Severity::warning;
  Document document = unreadable_document(source, {std::move(warning)});
  document.passed_over = true;
  return document;
}

Span first_word_of(const Source& source, std::size_t from) {
  const std::size_t begin =
      std::min(source.text().find_first_not_of(" \t\n", from), source.text().size());
  return span_in(source, begin, std::min(source.text().find_first_of(" \n", begin), begin + 40));
}

/// Whether the text would be a scene if its punctuation were plain.
bool is_scene_in_disguise(const Source& source) {
  std::string plain = replace_all(without_lookalikes(source.text()), "\uff1a", ": ");
  if (plain == source.text()) return false;
  const Source mended(source.name(), std::move(plain));
  const YamlFile file = parse_yaml(mended);
  const auto is_scene = [](const YamlDocument& one) { return looks_like_scene(one.root); };
  return std::ranges::any_of(file.documents, is_scene) ||
         (file.error && looks_like_scene(mended.text()));
}

/// What has become of the scene that the file seems to have been; empty if it is another tool's.
std::optional<Diagnostic> find_damage(std::string_view bytes, const Source& source) {
  const std::string_view text = source.text();
  const auto damage = [&](const char* what, const char* help) {
    return Diagnostic{.span = first_word_of(source, 0), .message = what, .help = help};
  };
  if (is_wiped(bytes)) {
    return damage("its bytes have been wiped", "restore it from version control or a backup");
  }
  if (!has_words_of_scene(text)) return std::nullopt;
  if (is_scene_in_disguise(source)) {
    return first_yaml_slip(span_in(source, 0, text.size()), text.size())
        .value_or(damage("its punctuation is not YAML's", "type plain colons, commas and spaces"));
  }
  const YamlFile file = parse_yaml(source);
  bool has_structure = false;
  for (const YamlDocument& document : file.documents) {
    if (looks_like_jumbled_scene(document.root)) {
      return damage(
          "a scene's keys are in it, but not in their places",
          "put `tickets`, `stages` and `depots` at the top level, and indent what is in them");
    }
    has_structure |= document.root.is_map() || document.root.is_list();
  }
  const bool is_one_line = trim(text).find('\n') == std::string_view::npos;
  const bool is_commented_out = file.documents.empty() && !file.error && !is_one_line;
  if (has_structure || is_commented_out) return std::nullopt;
  return is_one_line ? damage("its lines have been joined into one", "restore the line ends")
                     : damage("it has a scene's words, but YAML finds no keys in it",
                              "write each key with `:` and a space after it");
}

}  // namespace

Document stray_document(const YamlNode& root, const std::shared_ptr<const Source>& source) {
  const Span start = root.entries().empty() ? first_word_of(*source, root.span.begin)
                                            : root.entries().front().key.span;
  Document document = passed_over_with(
      source,
      {.span = start,
       .message = "this was passed over: a document mark cuts it off from the scene in its file",
       .help = "delete the `---` or `...` between the two"});
  document.scene.span = start;
  if (!looks_like_part_of_scene(root)) document.diagnostics.clear();
  return document;
}

std::optional<Document> damaged_document(std::string_view bytes,
                                         const std::shared_ptr<const Source>& source) {
  std::optional<Diagnostic> damage;
  try {
    damage = find_damage(bytes, *source);
  } catch (const Failure&) {
    // Our limits do not bind another tool's files.
    return std::nullopt;
  }
  if (!damage) return std::nullopt;
  damage->message = "this file was passed over, and may be a damaged scene: " + damage->message;
  damage->help += "; if it is no scene, exclude it";
  return passed_over_with(source, std::move(*damage));
}

}  // namespace animbus::reading
