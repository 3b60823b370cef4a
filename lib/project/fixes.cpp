#include "project/fixes.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <functional>
#include <numeric>
#include <set>

#include "base/text.h"
#include "read/yaml/decode.h"
#include "read/yaml/removal.h"
#include "read/yaml/tree.h"

namespace animbus {
namespace {

std::uint32_t line_count(const Source& source) {
  const std::string& text = source.text();
  return static_cast<std::uint32_t>(std::ranges::count(text, '\n') +
                                    (text.ends_with('\n') ? 0 : 1));
}

std::uint32_t end_of_line(const Source& source, std::uint32_t number) {
  const std::size_t end = source.line_start(number) + source.line(number).size() + 1;
  return static_cast<std::uint32_t>(std::min(end, source.text().size()));
}

/// Of two edits that overlap, the second waits for the next look at the file.
FixedFile with_edits(const FixedFile& file, const Source& source, std::vector<Edit> edits) {
  std::ranges::stable_sort(edits, {}, [](const Edit& edit) { return edit.span.begin; });
  FixedFile fixed = {"", file.origins, file.mends};
  std::size_t copied = 0;
  for (Edit& edit : edits) {
    const std::uint32_t line = edit.span.start().line;
    const bool empties_line = take_emptied_line(edit);
    if (source.offset_in_file(edit.span.begin) < copied) continue;
    ++fixed.mends;
    if (empties_line) fixed.origins[line - 1] = 0;
    fixed.bytes.append(file.bytes, copied, source.offset_in_file(edit.span.begin) - copied);
    fixed.bytes += encoded_like(file.bytes, edit.text);
    copied = source.offset_in_file(edit.span.end);
  }
  fixed.bytes.append(file.bytes, copied);
  std::erase(fixed.origins, 0);
  return fixed;
}

/// Spaces for the tabs that begin a line, and for those in the indentation of the line `culprit`.
std::vector<Edit> untabbing(const Source& source, std::uint32_t culprit, std::size_t tab_width) {
  std::vector<Edit> edits;
  for (std::uint32_t number = 1, count = line_count(source); number <= count; ++number) {
    const std::string_view line = source.line(number);
    const std::size_t indent = line.find_first_not_of(" \t");
    if (indent == std::string_view::npos || (line[0] != '\t' && number != culprit)) continue;
    std::string spaces;
    for (const char blank : line.substr(0, indent))
      spaces.append(blank == '\t' ? tab_width - spaces.size() % tab_width : 1, ' ');
    const std::uint32_t begin = source.line_start(number);
    edits.push_back({span_in(source, begin, begin + indent), spaces});
  }
  return edits;
}

bool is_indented_by_tabs_alone(const Source& source) {
  for (std::uint32_t number = 1, count = line_count(source); number <= count; ++number) {
    const std::string_view line = source.line(number);
    if (line.starts_with(' ') && !trim(line).empty() && !trim(line).starts_with('#')) return false;
  }
  return true;
}

void add_nesting(const YamlNode& node, std::string& marks) {
  marks += '(';
  for (const YamlNode& item : node.items()) add_nesting(item, marks);
  for (const YamlEntry& entry : node.entries()) add_nesting(entry.value, marks);
  marks += ')';
}

/// What stands under what, in a file that loads.
std::string nesting_in(const std::string& bytes) {
  const Decoded decoded = decode("", bytes);
  const YamlFile file = parse_yaml(*decoded.source);
  std::string marks;
  for (const YamlDocument& document : file.documents) add_nesting(document.root, marks);
  return marks;
}

/// An editor makes those of a minus, but also of the `--` that begins a comment.
bool guesses_at_a_dash(const Edit& edit) {
  return std::ranges::any_of(std::array{"\u2013", "\u2014"}, [&](std::string_view dash) {
    return edit.span.text().find(dash) != std::string_view::npos &&
           edit.text.find(dash) == std::string::npos;
  });
}

void for_each_prose(const YamlNode& node, const std::function<void(const Span&)>& visit) {
  for (const YamlNode& item : node.items()) for_each_prose(item, visit);
  for (const YamlEntry& entry : node.entries()) {
    const auto is_key = [&](std::string_view key) { return same_letters(entry.key.text(), key); };
    const bool is_prose =
        is_key("description") || (entry.value.is_scalar() && (is_key("name") || is_key("scene")));
    if (is_prose && !entry.value.is_null()) visit(entry.value.span);
    if (!is_prose) for_each_prose(entry.value, visit);
  }
}

class Fixer {
 public:
  Fixer(Project& project, InputFile file, const LintOptions& options)
      : project_(project), file_(std::move(file)), options_(options) {}

  /// Mends are certain only once the whole is seen to be sound. A line in doubt is left as it is.
  FixedFile fix_for_certain(const FixedFile& unchanged, const Source& source,
                            std::vector<Edit> known) {
    while (true) {
      std::erase_if(known, [&](const Edit& edit) {
        return spared_.contains(edit.span.start().line) || guesses_at_a_dash(edit);
      });
      FixedFile fixed = fix(with_edits(unchanged, source, known));
      const std::optional<Lines> doubts = lines_in_doubt(fixed, source);
      if (doubts && doubts->empty()) return fixed;
      const std::size_t before = spared_.size();
      if (doubts) spared_.insert(doubts->begin(), doubts->end());
      if (spared_.size() == before) return unchanged;
    }
  }

 private:
  /// By the numbers that they had.
  using Lines = std::set<std::uint32_t>;

  /// Those that were changed in a text for people, which nothing can check, or that still have an
  /// error. Nothing if it is no scene, or not even YAML.
  std::optional<Lines> lines_in_doubt(const FixedFile& fixed, const Source& old) {
    const std::vector<Document> documents = open(fixed);
    const Decoded now = decode(file_.name, fixed.bytes);
    const YamlFile yaml = parse_yaml(*now.source);
    if (now.error || yaml.error || std::ranges::all_of(documents, &Document::passed_over))
      return std::nullopt;
    Lines doubts;
    const auto doubt_if_new = [&](std::uint32_t line, std::string_view text) {
      const std::uint32_t origin =
          fixed.origins.at(std::min<std::size_t>(line, fixed.origins.size()) - 1);
      if (old.line(origin).find(trim(text)) == std::string_view::npos) doubts.insert(origin);
    };
    for (const YamlDocument& document : yaml.documents) {
      for_each_prose(document.root, [&](const Span& prose) {
        std::uint32_t line = prose.start().line;
        for (const std::string_view part : split(prose.text(), '\n')) doubt_if_new(line++, part);
      });
    }
    for (const Document& document : documents) {
      for (const Diagnostic& found : document.diagnostics) {
        const std::uint32_t line = found.span.start().line;
        // On its own, what a scene includes lacks the scene's names.
        const bool counts = file_.found_in_folder || found.rule == "syntax";
        if (counts && found.severity == Severity::error && found.span.file() == file_.name)
          doubt_if_new(line, now.source->line(line));
      }
    }
    return doubts;
  }

  /// YAML shows one slip at a time, so each mend may bring the next to light.
  FixedFile fix(FixedFile file) {
    constexpr int kMostLooks = 2000;
    for (int count = 0; count < kMostLooks; ++count) {
      const Look look = look_at(file);
      std::optional<FixedFile> next = after_mends(file, look);
      if (!next || next->bytes == file.bytes) break;
      file = std::move(*next);
    }
    return file;
  }

  struct Look {
    std::vector<Document> documents;
    /// Those in the file itself that can be mended.
    std::vector<Diagnostic> findings;
  };

  std::vector<Document> open(const FixedFile& file) {
    file_.bytes = file.bytes;
    return project_.open(file_, {.purpose = Purpose::lint});
  }

  static std::size_t errors_in(const std::vector<Document>& documents) {
    std::size_t errors = 0;
    for (const Document& document : documents)
      errors += std::ranges::count(document.diagnostics, Severity::error, &Diagnostic::severity);
    return errors;
  }

  Look look_at(const FixedFile& file) {
    Look look = {open(file)};
    for (const Document& document : look.documents) {
      for (Diagnostic& finding : lint(document, options_).findings) {
        if (finding.can_be_fixed() && finding.span.file() == file_.name &&
            (finding.fix == Fix::spaces ||
             !spared_.contains(file.origins.at(finding.span.start().line - 1))))
          look.findings.push_back(std::move(finding));
      }
    }
    return look;
  }

  std::optional<FixedFile> after_mends(FixedFile file, const Look& look) {
    if (look.findings.empty()) return std::nullopt;
    const Source& source = *look.findings.front().span.source;
    std::vector<Edit> edits;
    std::vector<Span> unwanted;
    for (const Diagnostic& finding : look.findings) {
      if (finding.fix == Fix::edit && !guesses_at_a_dash(*finding.edit))
        edits.push_back(*finding.edit);
      if (finding.fix == Fix::removal) unwanted.push_back(finding.span);
    }
    if (!edits.empty()) return with_edits(file, source, edits);
    const auto tab = std::ranges::find(look.findings, Fix::spaces, &Diagnostic::fix);
    if (tab != look.findings.end()) return without_tabs(file, source, tab->span.start().line);
    file = with_edits(file, source, removal_of(source, unwanted));
    // As when an alias named what is gone.
    return errors_in(open(file)) > errors_in(look.documents) ? std::nullopt : std::optional(file);
  }

  /// Among lines with spaces, a tab is as wide as its author's editor made it. That is certain if
  /// all widths with which the file loads give one scene.
  std::optional<FixedFile> without_tabs(const FixedFile& file, const Source& source,
                                        std::uint32_t line) {
    if (is_indented_by_tabs_alone(source))
      return with_edits(file, source, untabbing(source, line, 2));
    if (tab_width_ != 0) return with_edits(file, source, untabbing(source, line, tab_width_));
    std::optional<FixedFile> best;
    std::optional<std::string> shape;
    bool is_certain = true;
    constexpr std::size_t kWidestTab = 16;
    for (std::size_t width = 2; width <= kWidestTab; width += 2) {
      tab_width_ = width;
      FixedFile tried = fix(with_edits(file, source, untabbing(source, line, width)));
      if (errors_in(open(tried)) > 0) continue;
      const std::string its_shape = nesting_in(tried.bytes);
      is_certain &= !shape || its_shape == shape;
      shape = its_shape;
      if (!best) best = std::move(tried);
    }
    tab_width_ = 0;
    return is_certain ? best : std::nullopt;
  }

  Project& project_;
  InputFile file_;
  const LintOptions& options_;
  Lines spared_;
  /// While one is being tried.
  std::size_t tab_width_ = 0;
};

/// With their line ends.
std::vector<std::string> lines_for_diff(const std::string& bytes) {
  const std::shared_ptr<const Source> source = decode("", bytes).source;
  const bool is_utf8 = encoded_like(bytes, " ").size() == 1;
  std::vector<std::string> lines;
  std::size_t begin = 0;
  for (std::uint32_t number = 1, count = line_count(*source); number <= count; ++number) {
    const std::uint32_t in_text = end_of_line(*source, number);
    const std::size_t end = is_utf8 ? source->offset_in_file(in_text) : in_text;
    lines.push_back((is_utf8 ? bytes : source->text()).substr(begin, end - begin));
    if (!lines.back().ends_with('\n')) lines.back() += "\n\\ No newline at end of file\n";
    begin = end;
  }
  return lines;
}

}  // namespace

bool take_emptied_line(Edit& edit) {
  const Source& source = *edit.span.source;
  const std::uint32_t line = edit.span.start().line;
  const Span whole = {&source, source.line_start(line), end_of_line(source, line)};
  const bool is_emptied = edit.text.empty() && trim(whole.text()) == trim(edit.span.text());
  if (is_emptied) edit.span = whole;
  return is_emptied;
}

FixedFile fix_file(Project& project, const InputFile& file, const LintOptions& options,
                   const std::vector<Edit>& known) {
  FixedFile unchanged = {file.bytes.value()};
  if (is_controller(file, unchanged.bytes)) return unchanged;
  const std::shared_ptr<const Source> source = decode(file.name, unchanged.bytes).source;
  unchanged.origins.resize(line_count(*source));
  std::iota(unchanged.origins.begin(), unchanged.origins.end(), 1);
  // They are of the file as it was read then.
  const bool still_fit = !known.empty() && known.front().span.source->text() == source->text();
  return Fixer(project, file, options)
      .fix_for_certain(unchanged, *source, still_fit ? known : std::vector<Edit>());
}

std::string unified_diff(const std::string& name, const std::string& bytes,
                         const FixedFile& fixed) {
  constexpr std::size_t kContext = 3;
  const std::vector<std::string> old = lines_for_diff(bytes);
  std::vector<std::string> now(old.size());
  std::vector<std::string> kept = lines_for_diff(fixed.bytes);
  for (std::size_t i = 0; i < fixed.origins.size(); ++i)
    now[fixed.origins[i] - 1] = std::move(kept.at(i));
  const auto is_shown = [&](std::size_t line) {
    const std::size_t from = line - std::min(line, kContext);
    const std::size_t count = std::min(line + kContext + 1, old.size()) - from;
    return line < old.size() && !std::equal(&old[from], &old[from] + count, &now[from]);
  };
  std::string text =
      fmt::format("--- {0}{1}\n+++ {0}{1}\n", printable(name), contains(name, ' ') ? "\t" : "");
  std::size_t deleted = 0;
  for (std::size_t line = 0; line < old.size(); ++line) {
    if (!is_shown(line)) continue;
    const std::size_t first = line;
    const std::size_t deleted_before = deleted;
    std::string hunk;
    std::string added;
    for (; is_shown(line); ++line) {
      if (old[line] == now[line]) {
        hunk += std::exchange(added, "") + " " + old[line];
        continue;
      }
      hunk += "-" + old[line];
      now[line].empty() ? void(++deleted) : void(added += "+" + now[line]);
    }
    text += fmt::format("@@ -{},{} +{},{} @@\n{}{}", first + 1, line - first,
                        first + 1 - deleted_before, line - first - (deleted - deleted_before), hunk,
                        added);
  }
  return text;
}

}  // namespace animbus
