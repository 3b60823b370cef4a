#include "read/yaml/errors.h"

#include <algorithm>
#include <array>

#include "base/failure.h"
#include "base/file.h"
#include "read/yaml/decode.h"
#include "read/yaml/syntax_hints.h"

namespace animbus::reading {
namespace {

/// One of the parser's messages, in words that help.
struct YamlMessage {
  std::string_view fragment;
  const char* message;
  const char* help;
  /// The parser's place is that of the cause.
  bool is_exact = false;
};

constexpr const char* kLineUp = "indent it as far as the keys or entries beside it";

constexpr std::array<YamlMessage, 9> kYamlMessages = {{
    {"anchor is not defined", "this alias names no anchor before it",
     "write `&name` before the node to be reused; quote a value that begins with `*`", true},
    {"alias stands inside", "this alias stands inside the node that it names",
     "a node cannot hold itself; alias another", true},
    {"escape character", "YAML knows no such escape in double quotes",
     "use single quotes, in which a backslash is plain"},
    {"belongs to nothing", "this text stands outside the document before it",
     "line it up with the first key, or begin another document with `---`"},
    {"end of map not found", "this line does not fit the mapping above it", kLineUp},
    {"end of sequence not found", "this line does not fit the list above it",
     "begin it with `-`, or indent it as far as the keys beside it"},
    {"illegal map value", "a key cannot begin here", kLineUp},
    {"illegal block entry", "a list's entry cannot begin here", kLineUp},
    {"flow not found", "a comma or a closing bracket is missing before this",
     "add it; quote a value that holds `,`, `[`, `{` or `: `"},
}};

/// For the first line that begins with one of `starts`, if any.
std::optional<Diagnostic> error_at_line(const Source& source,
                                        std::initializer_list<std::string_view> starts,
                                        const char* message, const char* help) {
  const std::string_view text = source.text();
  for (std::size_t at = 0, end = 0; at < text.size(); at = end + 1) {
    end = std::min(text.find('\n', at), text.size());
    if (std::ranges::any_of(starts, [&](auto start) { return text.substr(at).starts_with(start); }))
      return Diagnostic{
          .rule = "syntax", .span = span_in(source, at, end), .message = message, .help = help};
  }
  return std::nullopt;
}

}  // namespace

bool is_lfs_pointer(std::string_view text) {
  return text.starts_with("version https://git-lfs.github.com/spec/");
}

std::optional<Diagnostic> version_control_error(const Source& source) {
  if (is_lfs_pointer(source.text())) {
    return error_at_line(
        source, {""}, "this is a Git LFS pointer, not the file that it stands for",
        "fetch the file with `git lfs pull`; in CI, turn on LFS in the checkout step");
  }
  return error_at_line(source, {"<<<<<<<", "=======\n", ">>>>>>>"},
                       "the file holds a merge conflict marker",
                       "keep one side of the conflict, and delete the `<<<<<<<`, `=======` and "
                       "`>>>>>>>` lines; for a Unity file, UnityYAMLMerge can do that");
}

std::optional<Diagnostic> foreign_text_error(const Source& source) {
  if (auto error = version_control_error(source)) return error;
  return error_at_line(source, {"```", "~~~"}, "this Markdown code fence is not YAML",
                       "delete the fence lines, and any text outside them");
}

Diagnostic explain_yaml_error(const Diagnostic& error) {
  const Source& source = *error.span.source;
  return explain_yaml_error(error, span_in(source, 0, source.text().size()));
}

Diagnostic explain_yaml_error(const Diagnostic& error, Span document) {
  const Source& source = *document.source;
  const std::string_view text(source.text().data(), document.end);
  const std::size_t line_end = std::min(text.find('\n', error.span.begin), text.size());
  Diagnostic explained = error;
  const auto* const known = std::ranges::find_if(kYamlMessages, [&](const YamlMessage& m) {
    return error.message.find(m.fragment) != std::string::npos;
  });
  if (known == kYamlMessages.end() || !known->is_exact) {
    if (auto slip = first_yaml_slip(document, line_end + 1)) return std::move(*slip);
  }
  const bool is_known = known != kYamlMessages.end();
  explained.message = is_known ? known->message : "this is not YAML: " + error.message;
  explained.help =
      is_known ? known->help : "check the indentation, and that quotes and brackets are closed";
  // An error at the very end is shown on the last line that has text.
  const std::size_t at =
      error.span.begin < text.size() ? error.span.begin : text.find_last_not_of(" \t\n");
  explained.span = span_in(source, at, text.find_first_of(" \t\n", at));
  return explained;
}

PlainYaml read_plain_yaml(const std::string& path) {
  auto [source, error] = decode(path, read_file(path));
  if (!error) error = foreign_text_error(*source);
  YamlFile file = error ? YamlFile() : parse_yaml(*source);
  if (file.error) error = explain_yaml_error(*file.error);
  if (error) throw Failure(error->span.place() + ": " + error->message + "; " + error->help);
  return {source, std::move(file)};
}

}  // namespace animbus::reading
