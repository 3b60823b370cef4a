#include <fmt/core.h>

#include <algorithm>

#include "base/text.h"
#include "read/scene/parts.h"
#include "read/yaml/text.h"

namespace animbus::reading {
namespace {

bool is_plain_text(const YamlNode& node) {
  return node.is_scalar() && node.style == YamlNode::Style::plain && !node.tagged && node.size > 0;
}

int open_parentheses(std::string_view text) {
  return static_cast<int>(std::count(text.begin(), text.end(), '(') -
                          std::count(text.begin(), text.end(), ')'));
}

/// The text from the end of `a` to the start of `b`, if that is a comma and little else.
std::string_view comma_between(const YamlNode& a, const YamlNode& b) {
  constexpr std::uint32_t kWidestGap = 200;
  if (b.span.begin < a.span.end || b.span.begin - a.span.end > kWidestGap) return {};
  const std::string_view gap = Span{a.span.source, a.span.end, b.span.begin}.text();
  return trim(gap) == "," ? gap : "";
}

bool splits_a_number(const YamlNode& a, const YamlNode& b) {
  return comma_between(a, b) == "," && is_digit(a.text().back()) && is_digit(b.text().front());
}

class TypoFinder {
 public:
  explicit TypoFinder(Reader& reader) : reader_(reader) {}

  bool structure_is_sound() const { return sound_; }

  void visit(const YamlNode& node, bool is_prose = false, bool is_condition = false) {
    if (!sound_) return;
    if (node.tagged) return report_tag(node, is_condition);
    if (is_plain_text(node) && !is_prose) check_lookalikes(node);
    if (node.style == YamlNode::Style::flow) find_splits(node);
    for (const YamlNode& item : node.items()) {
      if (!reader_.is_spoilt(item)) visit(item, is_prose, is_condition);
    }
    for (const auto& [key, value] : node.entries()) {
      if (!reader_.is_spoilt(key)) visit(key, is_prose);
      if (reader_.is_spoilt(value)) continue;
      visit(value, is_prose || same_letters(key.text(), "description"),
            same_letters(key.text(), "when") || same_letters(key.text(), "always"));
    }
  }

 private:
  void report_tag(const YamlNode& node, bool is_condition) {
    reader_.spoil(node);
    const std::string_view written = node.span.text();
    const std::size_t bang = std::min(written.find('!'), written.size());
    const std::string_view tag = written.substr(bang, written.find_first_of(" \t\n", bang) - bang);
    const auto begin = static_cast<std::uint32_t>(node.span.begin + bang);
    const Span span{node.span.source, begin, begin + static_cast<std::uint32_t>(tag.size())};
    if (same_letters(tag, "!include")) {
      reader_.bad_value(span, "a scene does not include files by a tag",
                        "name the file at the top of the scene, as in `include: common.yaml`");
      return;
    }
    if (!is_condition || tag.starts_with("!!") || tag.starts_with("!<") || !node.is_scalar()) {
      reader_.bad_value(span, fmt::format("a scene cannot have tags, such as {}", ticked(tag)),
                        "delete the tag; to begin a value with `!`, quote it");
      return;
    }
    reader_
        .bad_value(span, fmt::format("YAML reads {} as a tag, not as a negation", ticked(tag)),
                   "write `not`, or quote the whole value")
        .edit = replacing({span.source, begin, begin + 1}, tag == "!" ? "not" : "not ");
  }

  /// An odd space or quote at the edge of a name would silently become a part of it.
  void check_lookalikes(const YamlNode& node) {
    const std::string_view text = node.text();
    for (std::size_t at = 0; at < text.size(); ++at) {
      const Lookalike* found = lookalike_at(text.substr(at));
      if (found == nullptr) continue;
      const bool is_space = trim(found->plain).empty();
      const bool is_quote = found->plain == "'" || found->plain == "\"";
      const bool is_last = at + found->written.size() == text.size();
      const bool is_layout = is_space && (at == 0 || text[at - 1] == ':' || text[at - 1] == '\n' ||
                                          text.substr(0, at) == "-");
      const bool is_comment = is_space && text.substr(at + found->written.size()).starts_with('#');
      if (is_layout || is_comment || (is_space && is_last) || (is_quote && at == 0)) {
        sound_ = sound_ && !is_layout;
        return report_lookalike(node, at, *found);
      }
    }
  }

  void report_lookalike(const YamlNode& node, std::size_t at, const Lookalike& found) {
    reader_.spoil(node);
    const std::string plain = without_lookalikes(node.text());
    const std::size_t first = std::min(plain.find_first_not_of(" '\""), plain.size());
    reader_.complaints.excuse(
        composed(plain.substr(first, plain.find_last_not_of(" '\"") + 1 - first)));
    const bool is_space = trim(found.plain).empty();
    reader_.complaints
        .error("syntax", expr_text_of(node).span(at, at + found.written.size()),
               fmt::format("YAML reads {} as part of the text, not as a {}", found.name,
                           is_space ? "space" : "quote"),
               found.plain.empty() ? "delete it"
               : is_space          ? "type plain spaces in its place, here and on other lines"
                                   : "type plain quotes, `'` or `\"`")
        .mend_for_certain(replacing(node.span, is_space ? with_plain_spaces(node.text()) : plain));
  }

  /// In `{...}` and `[...]` every comma ends a value, even one inside parentheses.
  void find_splits(const YamlNode& node) {
    std::vector<const YamlNode*> run;
    for (const YamlNode& item : node.items()) {
      if (!run.empty() && (!is_plain_text(item) || comma_between(*run.back(), item).empty())) {
        check_list_run(std::exchange(run, {}));
      }
      if (is_plain_text(item)) run.push_back(&item);
    }
    if (node.is_list()) return check_list_run(run);
    for (const auto& [key, value] : node.entries()) {
      const bool is_stray =
          is_plain_text(key) && value.is_null() && value.span == key.span &&
          !trim(std::string_view(key.span.source->text()).substr(key.span.end, 8)).starts_with(':');
      if (!run.empty() && is_stray && !comma_between(*run.back(), key).empty()) {
        run.push_back(&key);
        continue;
      }
      check_map_run(std::exchange(run, {}));
      in_description_ = same_letters(key.text(), "description");
      if (is_plain_text(value)) run.push_back(&value);
    }
    check_map_run(run);
  }

  /// A value and the keys without values that follow it.
  void check_map_run(std::span<const YamlNode* const> run) {
    if (run.size() < 2) return;
    if (splits_a_number(*run[0], *run[1]) && open_parentheses(run[0]->text()) == 0) {
      return report_decimal_comma(run.first(2));
    }
    if (in_description_ || open_parentheses(run[0]->text()) > 0) report_split(run);
  }

  void check_list_run(std::span<const YamlNode* const> run) {
    for (std::size_t first = 0; first < run.size(); ++first) {
      int open = open_parentheses(run[first]->text());
      std::size_t last = first;
      while (open > 0 && last + 1 < run.size()) open += open_parentheses(run[++last]->text());
      if (open > 0) return;
      if (last > first) {
        report_split(run.subspan(first, last + 1 - first));
      } else if (first + 1 < run.size() && splits_a_number(*run[first], *run[first + 1]) &&
                 run[first]->text().find_first_of("<>=") != std::string_view::npos &&
                 run[first + 1]->text().find_first_of("<>=") == std::string_view::npos) {
        report_decimal_comma(run.subspan(last++, 2));
      }
      first = last;
    }
  }

  Span spoil_run(std::span<const YamlNode* const> run) {
    for (const YamlNode* piece : run) reader_.spoil(*piece);
    return {run.front()->span.source, run.front()->span.begin, run.back()->span.end};
  }

  void report_decimal_comma(std::span<const YamlNode* const> run) {
    const Span span = spoil_run(run);
    reader_.complaints
        .error("syntax", span,
               "inside brackets a comma ends the value, so this number is cut in two",
               "write a decimal point, and no separator between thousands")
        .edit = replacing(span, replace_all(span.text(), ",", "."));
  }

  void report_split(std::span<const YamlNode* const> run) {
    const Span span = spoil_run(run);
    reader_.complaints
        .error("syntax", span,
               fmt::format("inside brackets a comma ends the value, so YAML reads only {}",
                           ticked(run[0]->text())),
               "quote the whole value")
        .mend_for_certain(replacing(span, yaml_quoted(span.text())));
  }

  Reader& reader_;
  bool sound_ = true;
  bool in_description_ = false;
};

}  // namespace

bool report_typos(Reader& reader, const YamlNode& root) {
  TypoFinder finder(reader);
  finder.visit(root);
  return finder.structure_is_sound() && !reader.is_spoilt(root);
}

}  // namespace animbus::reading
