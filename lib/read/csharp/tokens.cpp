#include "read/csharp/tokens.h"

#include <algorithm>
#include <charconv>

#include "base/text.h"
#include "read/expr/unicode.h"

namespace animbus::csharp {
namespace {

bool is_in_word(char c) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_' || is_digit(c) ||
         (c & 0x80) != 0;
}

class Lexer {
 public:
  explicit Lexer(std::string_view code) : code_(code) { tokens_.reserve(code.size() / 8); }

  std::vector<Token> run() {
    while (at_ < code_.size()) {
      const char c = code_[at_];
      if (c == ' ' || c == '\n' || c == '\t') {
        ++at_;
      } else if (is_in_word(c)) {
        read_word();
      } else if (c == '/' && next() == '*') {
        at_ += 2;
        skip_past("*/");
      } else if (c == '#' && code_.substr(at_).starts_with("#if false")) {
        skip_past("#e");
        skip_past("\n");
      } else if ((c == '/' && next() == '/') || (c == '#' && holes_.empty())) {
        skip_past("\n");
      } else if (c == '"' || c == '$' || c == '@') {
        read_prefixed();
      } else if (c == '\'') {
        read_character();
      } else {
        read_symbol(c);
      }
    }
    return std::move(tokens_);
  }

 private:
  /// The `{...}` of an interpolated string.
  struct Hole {
    Index bracket = 0;
    Token::Kind string = Token::Kind::string;
  };

  char next(std::size_t ahead = 1) const {
    return at_ + ahead < code_.size() ? code_[at_ + ahead] : '\0';
  }

  void skip_past(std::string_view end) {
    const std::size_t found = code_.find(end, at_);
    at_ = found == std::string_view::npos ? code_.size() : found + end.size();
  }

  void add(Token::Kind kind, std::size_t begin, char symbol = 0) {
    tokens_.push_back({static_cast<std::uint32_t>(begin), static_cast<std::uint32_t>(at_),
                       static_cast<Index>(tokens_.size()), kind, symbol});
  }

  void add_symbol(char symbol, std::size_t begin) {
    const auto index = static_cast<Index>(tokens_.size());
    add(Token::Kind::symbol, begin, symbol);
    if (symbol == '(' || symbol == '[' || symbol == '{') open_.push_back(index);
    if (symbol != ')' && symbol != ']' && symbol != '}') return;
    // The branches of an `#if` can leave brackets open.
    while (symbol == '}' && !open_.empty() && tokens_[open_.back()].symbol != '{') open_.pop_back();
    const char opening = symbol == ')' ? '(' : symbol == ']' ? '[' : '{';
    if (open_.empty() || tokens_[open_.back()].symbol != opening) return;
    std::swap(tokens_[open_.back()].partner, tokens_[index].partner);
    open_.pop_back();
  }

  void add_implied(std::string_view symbols) {
    for (const char symbol : symbols) add_symbol(symbol, at_);
  }

  void read_word() {
    const std::size_t begin = at_;
    const bool is_number = is_digit(code_[at_]);
    while (at_ < code_.size() &&
           (is_in_word(code_[at_]) || (is_number && code_[at_] == '.' && is_digit(next()))))
      ++at_;
    add(is_number ? Token::Kind::other : Token::Kind::word, begin);
  }

  void read_character() {
    constexpr std::size_t kLongest = sizeof("'\\u0041'");
    const std::size_t begin = at_;
    const std::size_t end = code_.substr(at_, kLongest).find('\'', next() == '\\' ? 3 : 2);
    at_ += end == std::string_view::npos ? 1 : end + 1;
    add(Token::Kind::other, begin);
  }

  void read_prefixed() {
    const std::string_view start = code_.substr(at_, 3);
    const std::string_view prefix = start.substr(0, start.find_first_not_of("$@"));
    const bool is_string = next(prefix.size()) == '"';
    at_ += is_string ? prefix.size() + 1 : 1;
    if (!is_string) return;
    const bool interpolates = contains(prefix, '$');
    if (interpolates) add_implied("(");
    read_string(contains(prefix, '@') ? Token::Kind::verbatim_string : Token::Kind::string,
                interpolates);
  }

  /// In Shift JIS, the second byte of a character can be that of a backslash.
  bool begins_escape() const {
    return code_[at_] == '\\' && !code_.substr(0, at_).ends_with(kUndecodable);
  }

  /// Up to its end, or its next hole.
  void read_string(Token::Kind kind, bool interpolates) {
    const bool is_verbatim = kind == Token::Kind::verbatim_string;
    const std::size_t begin = at_;
    for (; at_ < code_.size(); ++at_) {
      const char c = code_[at_];
      const bool is_mark = c == '"' || (interpolates && c == '{');
      if (is_verbatim ? is_mark && next() == c
                      : begins_escape() || (is_mark && c == '{' && next() == c)) {
        at_ += at_ + 1 < code_.size() ? 1 : 0;
      } else if (is_mark || (c == '\n' && !is_verbatim)) {
        break;
      }
    }
    add(kind, begin);
    const bool has_hole = next(0) == '{';
    at_ = std::min(at_ + 1, code_.size());
    if (interpolates) add_implied(has_hole ? "+(" : ")");
    if (has_hole) holes_.push_back({open_.back(), kind});
  }

  void read_symbol(char c) {
    const std::size_t begin = at_;
    const char second = next();
    ++at_;
    if (c == '}' && !holes_.empty() && (open_.empty() || open_.back() <= holes_.back().bracket)) {
      const Token::Kind kind = holes_.back().string;
      holes_.pop_back();
      add_implied(")+");
      return read_string(kind, true);
    }
    const char joined = operator_of(c, second);
    if (joined != 0) ++at_;
    add_symbol(joined != 0 ? joined : c, begin);
  }

  char operator_of(char first, char second) const {
    if (first == '=' && second == '>') return kArrow;
    if (first == '?' && second == '?') return kCoalesce;
    if (first == '?' && (second == '[' || (second == '.' && !is_digit(next())))) return second;
    if (first == '+' && second == '+') return '-';
    if (second != '=') return 0;
    if (first == '+') return kAppend;
    return contains(std::string_view("=!<>-*/%&|^"), first) ? kComparison : '\0';
  }

  std::string_view code_;
  std::size_t at_ = 0;
  std::vector<Token> tokens_;
  std::vector<Index> open_;
  std::vector<Hole> holes_;
};

}  // namespace

std::vector<Token> tokens_of(std::string_view code) { return Lexer(code).run(); }

std::string string_value(std::string_view code, const Token& token) {
  const std::string_view written = code.substr(token.begin, token.end - token.begin);
  if (token.kind == Token::Kind::verbatim_string) return replace_all(written, "\"\"", "\"");
  std::string value;
  for (std::size_t at = 0; at < written.size(); ++at) {
    if (written[at] != '\\' || ++at == written.size()) {
      value += written[std::min(at, written.size() - 1)];
    } else if (written[at] == 'u') {
      const std::string_view digits = written.substr(at + 1, 4);
      std::uint16_t unit = 0;
      std::from_chars(digits.data(), digits.data() + digits.size(), unit, 16);
      reading::append_character(value, unit);
      at += digits.size();
    } else {
      value += written[at] == 'n' ? '\n' : written[at] == 't' ? '\t' : written[at];
    }
  }
  return value;
}

}  // namespace animbus::csharp
