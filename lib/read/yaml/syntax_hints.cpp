#include "read/yaml/syntax_hints.h"

#include <fmt/core.h>

#include <algorithm>
#include <vector>

#include "base/text.h"
#include "read/expr/complaints.h"
#include "read/expr/lexer.h"
#include "read/yaml/text.h"

namespace animbus::reading {
namespace {

constexpr std::size_t kNowhere = std::string_view::npos;

/// Whatever space stands before its `#` is kept.
std::string_view before_comment(std::string_view line) {
  for (std::size_t at = line.find('#', 1); at != kNowhere; at = line.find('#', at + 1)) {
    if (without_lookalikes(line.substr(0, at)).ends_with(' ')) return line.substr(0, at);
  }
  return line;
}

/// Throws `SyntaxError` at the first slip.
class Skimmer {
 public:
  Skimmer(Span document, std::size_t limit)
      : source_(*document.source),
        text_(source_.text().data(), document.end),
        limit_(limit),
        at_(document.begin) {}

  void skim() {
    for (std::size_t start = at_; start < std::min(limit_, text_.size());
         start = line_end(at_) + 1) {
      at_ = start;
      skip_any(" ");
      const auto indent = static_cast<std::ptrdiff_t>(at_ - start);
      const std::size_t first = text_.find_first_not_of(" \t", at_);
      if (ends_line(first) || (last_ == Last::block_text && indent > parent_indent_)) continue;
      check_indentation(start);
      if (last_ == Last::lone_text || (last_ == Last::value && indent > parent_indent_)) {
        check_continuation(indent);
        if (indent > parent_indent_) continue;
      }
      line(start);
    }
  }

 private:
  /// What the line before ended with.
  enum class Last { other, value, lone_text, block_text };

  char at(std::size_t offset) const { return offset < text_.size() ? text_[offset] : '\n'; }
  bool is_any(std::size_t offset, std::string_view set) const {
    return set.find(at(offset)) != kNowhere;
  }
  bool is_sign(std::size_t offset, char sign) const {
    return at(offset) == sign && is_any(offset + 1, " \t\n");
  }
  bool ends_line(std::size_t offset) const { return is_any(offset, "\n#"); }
  std::size_t line_end(std::size_t from) const {
    return std::min(text_.find('\n', from), text_.size());
  }
  void skip_any(std::string_view set) {
    at_ = std::min(text_.find_first_not_of(set, at_), text_.size());
  }
  std::string_view between(std::size_t begin, std::size_t end) const {
    return text_.substr(begin, end - begin);
  }

  /// Of the plain text at `from`: before any comment and trailing space.
  std::size_t text_end(std::size_t from) const {
    const std::string_view rest = between(from, line_end(from));
    return from + rest.substr(0, rest.find(" #")).find_last_not_of(" \t") + 1;
  }

  std::size_t key_colon(std::size_t from) const {
    for (std::size_t i = from, end = text_end(from); i < end; ++i) {
      if (is_sign(i, ':')) return i;
    }
    return kNowhere;
  }

  [[noreturn]] void fail(std::size_t begin, std::size_t end, std::string message, std::string help,
                         std::optional<std::string_view> mended = {}, Fix fix = Fix::none) const {
    const Span span = span_in(source_, begin, end);
    throw SyntaxError({.rule = "syntax",
                       .span = span,
                       .message = std::move(message),
                       .help = std::move(help),
                       .edit = mended ? replacing(span, *mended) : std::nullopt,
                       .fix = fix});
  }

  [[noreturn]] void needs_quotes(std::size_t begin, std::size_t end, std::string message) const {
    fail(begin, end, std::move(message), "quote the whole value", yaml_quoted(between(begin, end)),
         Fix::edit);
  }

  void check_odd_space(std::size_t offset) const {
    const Lookalike* found = lookalike_at(text_.substr(std::min(offset, text_.size())));
    if (found == nullptr || !trim(found->plain).empty()) return;
    const std::size_t end = offset + before_comment(between(offset, line_end(offset))).size();
    fail(offset, end, fmt::format("YAML does not take {} for a space", found->name),
         "type plain spaces in its place, here and on other lines",
         with_plain_spaces(between(offset, end)), Fix::edit);
  }

  void check_wide_colon(std::size_t begin, std::size_t end) const {
    constexpr std::string_view kWideColon = "\uff1a";
    const std::size_t found = between(begin, end).find(kWideColon);
    if (found == kNowhere) return;
    const std::size_t after = begin + found + kWideColon.size();
    fail(begin + found, after, "YAML does not take a full-width colon for a colon",
         "type `:` and a space", at(after) == ' ' ? ":" : ": ");
  }

  void check_odd_dash() const {
    const Lookalike* found = lookalike_at(text_.substr(at_));
    if (found == nullptr || found->plain != "-" || at(at_ + found->written.size()) != ' ') return;
    fail(at_, at_ + found->written.size(),
         fmt::format("YAML does not take {} for a list's `-`", found->name),
         "type a plain hyphen, here and on other lines", "-");
  }

  void check_indentation(std::size_t start) const {
    check_odd_space(at_);
    if (at(at_) != '\t') return;
    const std::size_t end = text_.find_first_not_of(" \t", at_);
    const std::size_t width = std::max<std::ptrdiff_t>(parent_indent_, 0) + (opens_block_ ? 2 : 0);
    fail(start, end, "this line is indented with a tab, which YAML forbids",
         "indent with spaces, here and on other lines", std::string(width, ' '), Fix::spaces);
  }

  /// A key after plain text: YAML takes its line for more of that text.
  void check_continuation(std::ptrdiff_t indent) const {
    const std::size_t colon = key_colon(at_);
    const bool is_item = is_sign(at_, '-');
    if (last_ == Last::value) {
      if (colon == kNowhere) return;
      fail(at_, colon, "this key is indented under a key that already has a value",
           "line it up with the keys beside it; if it is more of the text above, quote that");
    }
    if ((colon == kNowhere && !is_item) || indent < text_indent_) return;
    const std::size_t end = text_end(text_begin_);
    const std::size_t sign = between(text_begin_, end).find_first_of(":=");
    check_wide_colon(text_begin_, sign == kNowhere ? end : text_begin_ + sign);
    if (sign != kNowhere && at(text_begin_ + sign) == ':') {
      check_odd_space(text_begin_ + sign + 1);
      fail(text_begin_ + sign, text_begin_ + sign + 1, "a key's colon needs a space after it",
           "add one", ": ");
    }
    if (is_item && at(text_begin_) == '-') {
      check_odd_space(text_begin_ + 1);
      fail(text_begin_, text_begin_ + 1, "a list's `-` needs a space after it", "add one", "- ");
    }
    if (colon == kNowhere) return;
    const std::string_view written = between(text_begin_, end);
    if (text_is_item_ && indent == text_indent_) {
      fail(text_begin_, end, "this entry has keys below it, so it needs a key of its own",
           "for a road, write `to:` before the target", "to: " + std::string(written));
    }
    const std::size_t gap = std::min(written.find_first_of(" ="), written.size());
    const std::size_t rest = std::min(written.find_first_not_of(" =", gap), written.size());
    fail(text_begin_, end, "this line stands among keys, but has no colon",
         "write `key: value`; begin a comment with `#`",
         trim(fmt::format("{}: {}", written.substr(0, gap), written.substr(rest))));
  }

  void line(std::size_t start) {
    const bool after_key = opens_block_;
    last_ = Last::other;
    opens_block_ = false;
    if (at_ == start &&
        (text_.substr(at_, 3) == "---" || text_.substr(at_, 3) == "..." || at(at_) == '%')) {
      parent_indent_ = -1;
      return;
    }
    check_odd_dash();
    const std::size_t first = at_;
    for (; is_sign(at_, '-') || is_sign(at_, '?'); skip_any(" \t")) {
      parent_indent_ = static_cast<std::ptrdiff_t>(at_++ - start);
    }
    if (at(at_) == '-') check_odd_space(at_ + 1);
    const bool is_item = at_ != first;
    std::size_t colon = is_any(at_, "[{'\"#") ? kNowhere : key_colon(at_);
    if (const std::size_t end = is_any(at_, "'\"") ? closing_quote(text_, at_) : kNowhere;
        end != kNowhere && at(end + 1) == ':') {
      colon = end + 1;
    }
    if (colon != kNowhere) {
      parent_indent_ = static_cast<std::ptrdiff_t>(at_ - start);
      at_ = colon + 1;
    } else if (!is_item && !after_key) {
      parent_indent_ = static_cast<std::ptrdiff_t>(at_ - start) - 1;
    }
    text_begin_ = at_;
    text_is_item_ = is_item;
    text_indent_ = static_cast<std::ptrdiff_t>(at_ - start);
    value(colon != kNowhere);
  }

  void value(bool after_colon) {
    skip_any(" \t");
    if (at(at_) == '&' && at(at_ + 1) != '&') {
      at_ = std::min(text_.find_first_of(" \t\n", at_), text_.size());
      skip_any(" \t");
    }
    opens_block_ = ends_line(at_);
    if (opens_block_) return;
    const std::size_t begin = at_;
    const std::size_t end = text_end(begin);
    if (is_any(begin, "|>") &&
        between(begin + 1, end).find_first_not_of("+-123456789") == kNowhere) {
      last_ = Last::block_text;
    } else if (is_any(begin, "'\"")) {
      skip_quoted("\n#", end);
    } else if (is_any(begin, "[{")) {
      skip_flow();
      skip_any(" \t");
      if (!ends_line(at_) && at(at_) != ':') {
        fail(at_, text_end(at_), "this text follows the closing bracket",
             "delete it, or check that the brackets pair up; if all is one value, quote it");
      }
    } else {
      check_plain_start(begin, end);
      check_plain_colon(begin, end);
      last_ = after_colon ? Last::value : Last::lone_text;
    }
  }

  void check_plain_start(std::size_t begin, std::size_t end) const {
    check_odd_space(begin);
    const Lookalike* found = lookalike_at(text_.substr(begin));
    const bool is_sound_prose =
        trim(text_.substr(0, begin)).ends_with("description:") && key_colon(begin) == kNowhere;
    if (found != nullptr && (found->plain == "'" || found->plain == "\"") && !is_sound_prose) {
      const std::string_view written = before_comment(between(begin, line_end(begin)));
      fail(begin, begin + written.size(), "YAML does not take a curly quote for a quote",
           "type plain quotes, `'` or `\"`", without_lookalikes(written), Fix::edit);
    }
    if (at(begin) == '!' && at(begin + 1) != '!' && line_end(begin) + 1 >= limit_) {
      fail(begin, begin + 1, "YAML reads a leading `!` as a tag, not as a negation",
           "write `not`, or quote the whole value", at(begin + 1) == ' ' ? "not" : "not ");
    }
    if (is_sign(begin, '-')) {
      fail(begin, begin + 1, "a list's `-` must begin its line",
           "move the entry to the next line, or write the list in `[...]`");
    }
    if (is_any(begin, "`@%|>,&")) {
      needs_quotes(
          begin, end,
          fmt::format("YAML lets no plain value begin with {}",
                      at(begin) == '`' ? "a backtick" : ticked(between(begin, begin + 1))));
    }
  }

  void check_plain_colon(std::size_t begin, std::size_t end) const {
    if (key_colon(begin) == kNowhere) return;
    fail(begin, end, "a plain value cannot hold a colon before a space",
         "quote the whole value; if the colon follows another key, give that its own line",
         yaml_quoted(between(begin, end)));
  }

  /// `end` is where the value would end if it were plain.
  void skip_quoted(std::string_view followers, std::size_t end) {
    const std::size_t open = at_;
    const std::size_t close = closing_quote(text_, open);
    if (close != kNowhere) {
      at_ = close + 1;
      skip_any(" \t");
      if (is_any(at_, followers)) return;
    }
    if (close == kNowhere || close > line_end(open)) {
      const std::string_view rest = between(open, text_end(open));
      const std::string plain = without_lookalikes(rest);
      const bool is_curly = std::count(plain.begin(), plain.end(), at(open)) > 1 && plain != rest;
      fail(open, open + rest.size(), "this quote is never closed",
           is_curly ? "a curly quote does not close it; type a plain one" : "close it",
           is_curly ? plain
                    : std::string(between(open, end)) + at(open) +
                          std::string(between(end, open + rest.size())),
           is_curly ? Fix::edit : Fix::none);
    }
    if (end <= close || is_any(at_, "'\"")) {
      fail(at_, at_ + 1, "a comma is missing before this", "separate the entries with commas");
    }
    if (at_ == close + 1 && at(end - 1) == at(open)) {
      fail(open, end, "a quote inside this text ends it early",
           "put the other kind of quote around it", yaml_quoted(between(open + 1, end - 1)));
    }
    needs_quotes(open, end, "YAML ends a value at its closing quote, and here more follows");
  }

  /// Of the value at `from`, within brackets, if its own brackets were taken as text.
  std::size_t flow_value_end(std::size_t from) const {
    int depth = 0;
    std::size_t end = from;
    for (; at(end) != '\n' && !(at(end) == ' ' && at(end + 1) == '#'); ++end) {
      if (depth == 0 && is_any(end, ",]}")) break;
      if (is_any(end, "([{")) ++depth;
      if (is_any(end, ")]}") && depth > 0) --depth;
    }
    return from + between(from, end).find_last_not_of(" \t") + 1;
  }

  void skip_flow() {
    std::vector<std::size_t> open;
    bool after_colon = false;
    do {
      const std::size_t from = at_;
      at_ = skip_yaml_space(text_, at_);
      if (const std::size_t hash = between(from, at_).find(" #actors"); hash != kNowhere) {
        fail(from + hash + 1, from + hash + 8,
             "`#` begins a YAML comment, which hides the closing bracket",
             "the number of actors is `actor_count`", "actor_count");
      }
      const std::size_t newline = between(from, at_).rfind('\n');
      const bool falls_out =
          newline != kNowhere && !is_any(at_, "]}") && at_ < limit_ &&
          static_cast<std::ptrdiff_t>(at_ - from - newline - 1) <= parent_indent_;
      if (at_ >= text_.size() || falls_out ||
          (is_any(at_, "]}") && at(at_) != closer_of(open.back()))) {
        fail(open.back(), open.back() + 1,
             fmt::format("this `{}` is never closed", at(open.back())),
             fmt::format("close it with `{}`", closer_of(open.back())));
      }
      if (is_any(at_, "[{")) open.push_back(at_);
      if (is_any(at_, "]}")) open.pop_back();
      if (is_any(at_, "[]{},:")) {
        after_colon = at(at_++) == ':';
      } else if (is_any(at_, "'\"")) {
        skip_flow_quoted();
      } else {
        skip_flow_plain(after_colon);
      }
    } while (!open.empty());
  }

  char closer_of(std::size_t bracket) const { return at(bracket) == '[' ? ']' : '}'; }

  void skip_flow_quoted() {
    const std::size_t close = closing_quote(text_, at_);
    const std::size_t next = close == kNowhere ? kNowhere : skip_yaml_space(text_, close + 1);
    if (close != kNowhere && is_any(next, ",:]}")) {
      at_ = next;
    } else if (close != kNowhere && at(next) == '"' && at(at_) == '"' && next > close + 1) {
      fail(close, close + 1, "a comma is missing after this", "separate the entries with commas",
           "\",");
    } else {
      skip_quoted("\n#", flow_value_end(at_));
    }
  }

  void skip_flow_plain(bool after_colon) {
    const std::size_t begin = at_;
    if (is_any(begin, "&*") && at(begin + 1) != '&') {
      at_ = std::min(text_.find_first_of(" \t\n,]}", at_), text_.size());
      return;
    }
    if (is_any(begin, "`@%|>!") || (at(begin) & 0x80) != 0)
      check_plain_start(begin, flow_value_end(begin));
    while (!is_any(at_, "\n,[]{}?") && !is_sign(at_, ':') &&
           !(at(at_) == '#' && at(at_ - 1) == ' ')) {
      if (at(at_) == ':') check_odd_space(at_ + 1);
      ++at_;
    }
    if (is_any(at_, "[{?") && at(at_ - 1) == ':') {
      fail(at_ - 1, at_, "a key's colon needs a space after it", "add one", ": ");
    }
    if (is_any(at_, "[{?")) {
      needs_quotes(begin, flow_value_end(begin),
                   fmt::format("inside brackets a plain value cannot hold `{}`", at(at_)));
    }
    const std::size_t gap = between(begin, at_).rfind(' ');
    if (after_colon && at(at_) == ':' && gap != kNowhere) {
      fail(begin + gap, at_, "a comma is missing before this key",
           "separate the entries with commas; if the colon is part of the value, quote that",
           "," + std::string(between(begin + gap, at_)));
    }
  }

  const Source& source_;
  std::string_view text_;
  std::size_t limit_;
  std::size_t at_;
  /// Of the key or `-` whose value is being read.
  std::ptrdiff_t parent_indent_ = -1;
  bool opens_block_ = false;
  Last last_ = Last::other;
  /// Of the last plain text.
  std::size_t text_begin_ = 0;
  std::ptrdiff_t text_indent_ = 0;
  bool text_is_item_ = false;
};

}  // namespace

std::optional<Diagnostic> first_yaml_slip(Span document, std::size_t limit) {
  try {
    Skimmer(document, limit).skim();
  } catch (SyntaxError& slip) {
    if (slip.diagnostic.span.begin < limit) return std::move(slip.diagnostic);
  }
  return std::nullopt;
}

}  // namespace animbus::reading
