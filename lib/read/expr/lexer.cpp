#include "read/expr/lexer.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <utility>

#include "base/text.h"
#include "read/expr/complaints.h"
#include "read/expr/unicode.h"

namespace animbus::reading {
namespace {

constexpr std::string_view kLuaSpace = " \t\n\r\f\v";

constexpr std::array<Lookalike, 18> kLookalikes = {{
    {"\u00a0", " ", "a no-break space"},
    {"\u202f", " ", "a no-break space"},
    {"\u2009", " ", "a thin space"},
    {"\u3000", " ", "a wide space"},
    {"\u200b", "", "a zero-width space"},
    {"\ufeff", "", "a zero-width space"},
    {"\u2018", "'", "a curly quote"},
    {"\u2019", "'", "a curly quote"},
    {"\u201c", "\"", "a curly quote"},
    {"\u201d", "\"", "a curly quote"},
    {"\u201e", "\"", "a curly quote"},
    {"\u2013", "-", "a dash"},
    {"\u2014", "-", "a dash"},
    {"\u2212", "-", "a typeset minus sign"},
    {"\u00d7", "*", "a multiplication sign"},
    {"\u2260", "~=", "a typeset comparison"},
    {"\u2264", "<=", "a typeset comparison"},
    {"\u2265", ">=", "a typeset comparison"},
}};

/// Longer ones first. Some belong to other languages, and are here to be explained.
constexpr std::array<std::string_view, 20> kLongSymbols = {
    "===", "!==", "<=", ">=", "==", "~=", "!=", "&&", "||", "+=",
    "-=",  "*=",  "/=", "=>", "=<", "<>", "++", "**", "//", ".."};

bool is_name_byte(char c) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_' || is_digit(c) ||
         (c & 0x80) != 0;
}

}  // namespace

Span ExprText::span(std::size_t begin, std::size_t end) const {
  if (offsets.empty()) {
    const auto start = static_cast<std::size_t>(text.data() - source->text().data());
    return span_in(*source, start + begin, start + end);
  }
  const std::uint32_t first = offsets[begin];
  if (end <= begin) return span_in(*source, first, first);
  // What follows in the text may stand far on in the source, after a fold.
  const bool folded = end == text.size() || kLuaSpace.find(text[end]) != std::string_view::npos;
  const bool escaped = source->text()[offsets[end - 1]] != text[end - 1] || text[end - 1] == '\'';
  const std::uint32_t last = folded && !escaped ? offsets[end - 1] + 1 : offsets[end];
  return span_in(*source, first, std::min(last, offsets.back()));
}

const Lookalike* lookalike_at(std::string_view text) {
  if (text.empty() || (text[0] & 0xc0) != 0xc0) return nullptr;
  for (const Lookalike& lookalike : kLookalikes) {
    if (text.starts_with(lookalike.written)) return &lookalike;
  }
  return nullptr;
}

std::string with_plain_spaces(std::string_view text) {
  std::string plain(text);
  for (const Lookalike& one : kLookalikes) {
    if (trim(one.plain).empty()) plain = replace_all(plain, one.written, one.plain);
  }
  return plain;
}

std::string without_lookalikes(std::string_view text) {
  std::string plain;
  while (!text.empty()) {
    const Lookalike* lookalike = lookalike_at(text);
    plain += lookalike != nullptr ? lookalike->plain : text.substr(0, 1);
    text.remove_prefix(lookalike != nullptr ? lookalike->written.size() : 1);
  }
  return plain;
}

Lexer::Lexer(const ExprText& text) : source_(text), text_(text.text) { scan(); }

Token Lexer::take() {
  Token taken = std::exchange(next_, {});
  taken_end_ = taken.end;
  scan();
  return taken;
}

bool Lexer::accept(std::string_view symbol) {
  if (!next_.is(symbol)) return false;
  take();
  return true;
}

char Lexer::after_next() const { return at(text_.find_first_not_of(kLuaSpace, next_.end)); }

Token Lexer::take_unbroken() {
  at_ = next_.end = std::min(text_.find_first_of(kLuaSpace, next_.begin), text_.size());
  next_.value = composed(text_.substr(next_.begin, next_.end - next_.begin));
  return take();
}

void Lexer::fail(std::size_t begin, std::size_t end, std::string message, std::string help) const {
  throw SyntaxError({.rule = "syntax",
                     .span = source_.span(begin, std::min(end, text_.size())),
                     .message = std::move(message),
                     .help = std::move(help)});
}

void Lexer::fail(std::size_t begin, std::size_t end, std::string message, std::string help,
                 std::string_view mended, Fix fix) const {
  const Span span = source_.span(begin, end);
  throw SyntaxError({.rule = "syntax",
                     .span = span,
                     .message = std::move(message),
                     .help = std::move(help),
                     .edit = replacing(span, mended),
                     .fix = fix});
}

void Lexer::fail_lookalike(const Lookalike& lookalike) const {
  const std::string_view rest = text_.substr(at_, text_.find('\n', at_) - at_);
  throw SyntaxError(
      {.rule = "syntax",
       .span = source_.span(at_, at_ + lookalike.written.size()),
       .message = fmt::format("{} cannot stand in an expression", lookalike.name),
       .help = trim(lookalike.plain).empty() ? "type a plain space in its place"
                                             : fmt::format("type `{}`", lookalike.plain),
       .edit = replacing(source_.span(at_, at_ + rest.size()), without_lookalikes(rest)),
       .fix = Fix::edit});
}

void Lexer::scan() {
  skip_space();
  next_.begin = at_;
  const char first = at(at_);
  if (const Lookalike* lookalike = lookalike_at(text_.substr(at_))) fail_lookalike(*lookalike);
  if (at_ == text_.size()) {
    next_.kind = Token::Kind::end;
  } else if (is_digit(first) || (first == '.' && is_digit(at(at_ + 1)))) {
    scan_number();
  } else if (is_name_byte(first)) {
    scan_word();
  } else if (first == '`') {
    scan_ticked_name();
  } else if (first == '\'' || first == '"') {
    scan_text();
  } else {
    scan_symbol();
  }
  next_.end = at_;
  next_.written = text_.substr(next_.begin, at_ - next_.begin);
}

void Lexer::skip_space() {
  while (true) {
    at_ = std::min(text_.find_first_not_of(kLuaSpace, at_), text_.size());
    if (at(at_) != '-' || at(at_ + 1) != '-') return;
    skip_comment();
  }
}

void Lexer::skip_comment() {
  const std::size_t begin = at_;
  const std::size_t level_end = text_.find_first_not_of('=', begin + 3);
  if (at(begin + 2) == '[' && at(level_end) == '[') {
    const std::string closer = "]" + std::string(level_end - begin - 3, '=') + "]";
    at_ = text_.find(closer, level_end);
    if (at_ == std::string_view::npos) {
      fail(begin, level_end + 1, "this comment is never closed", "end it with " + ticked(closer));
    }
    at_ += closer.size();
    return;
  }
  at_ = std::min(text_.find('\n', begin), text_.size());
  const std::size_t end = begin + trim(text_.substr(begin, at_ - begin)).size();
  if (source_.span(begin, end).text().find('\n') != std::string_view::npos) {
    fail(begin, begin + 2, "this comment swallows the lines after it, because YAML joins them",
         "write `|` after the key and the expression on the lines below, which keeps them apart");
  }
}

void Lexer::scan_number() {
  next_.kind = Token::Kind::number;
  // As in Lua, all that touches a number is part of it.
  for (; at(at_) == '.' || (is_name_byte(at(at_)) && lookalike_at(text_.substr(at_)) == nullptr);
       ++at_) {
    const bool exponent = at(at_) == 'e' || at(at_) == 'E';
    if (exponent && (at(at_ + 1) == '+' || at(at_ + 1) == '-')) ++at_;
  }
}

void Lexer::scan_word() {
  next_.kind = Token::Kind::word;
  while (is_name_byte(at(at_)) && lookalike_at(text_.substr(at_)) == nullptr) ++at_;
  next_.value = composed(text_.substr(next_.begin, at_ - next_.begin));
}

void Lexer::scan_ticked_name() {
  next_.kind = Token::Kind::ticked_name;
  do {
    at_ = text_.find('`', at_ + 1);
    if (at_ == std::string_view::npos) {
      fail(next_.begin, text_.size(), "this name's backtick is never closed",
           "end the name with another backtick");
    }
  } while (at(++at_) == '`');
  next_.value =
      composed(replace_all(text_.substr(next_.begin + 1, at_ - next_.begin - 2), "``", "`"));
}

void Lexer::scan_text() {
  next_.kind = Token::Kind::text;
  const char quote = text_[at_++];
  while (at(at_) != quote) {
    if (at_ >= text_.size()) {
      fail(next_.begin, at_, "this text's quote is never closed",
           fmt::format("end it with {}", quote));
    }
    if (text_[at_] == '\\' && at_ + 1 < text_.size()) {
      scan_escape();
    } else {
      next_.value += text_[at_++];
    }
  }
  ++at_;
  next_.value = composed(next_.value);
}

void Lexer::scan_escape() {
  constexpr std::string_view kLetters = "abfnrtv\\\"'\n";
  constexpr std::string_view kMeanings = "\a\b\f\n\r\t\v\\\"'\n";
  const std::size_t begin = at_;
  const char letter = text_[at_ + 1];
  at_ += 2;
  const auto digits = [&](std::size_t from, std::size_t most, int base) {
    const std::string_view part = text_.substr(std::min(from, text_.size()), most);
    std::uint32_t code = UINT32_MAX;
    at_ = std::from_chars(part.data(), part.data() + part.size(), code, base).ptr - text_.data();
    return code;
  };
  if (const std::size_t simple = kLetters.find(letter); simple != std::string_view::npos) {
    next_.value += kMeanings[simple];
    return;
  }
  if (letter == 'z') {
    at_ = std::min(text_.find_first_not_of(kLuaSpace, at_), text_.size());
    return;
  }
  if (letter == 'x' || is_digit(letter)) {
    const std::uint32_t code = letter == 'x' ? digits(at_, 2, 16) : digits(at_ - 1, 3, 10);
    next_.value += static_cast<char>(code);
    if (code <= 0xff) return;
  } else if (letter == 'u' && at(at_) == '{') {
    const auto code = static_cast<std::int32_t>(digits(at_ + 1, 6, 16));
    if (at(at_++) == '}' && append_character(next_.value, code)) return;
  }
  fail(begin, begin + 1, "this backslash begins no escape that Lua knows",
       R"(write `\\` for a backslash itself)");
}

void Lexer::scan_symbol() {
  next_.kind = Token::Kind::symbol;
  const std::string_view rest = text_.substr(at_);
  const auto* const found =
      std::ranges::find_if(kLongSymbols, [&](std::string_view s) { return rest.starts_with(s); });
  at_ += found != kLongSymbols.end() ? found->size() : 1;
}

}  // namespace animbus::reading
