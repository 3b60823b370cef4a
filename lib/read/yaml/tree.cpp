#include "read/yaml/tree.h"

#include <fmt/core.h>
#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/exceptions.h>
#include <yaml-cpp/parser.h>

#include <algorithm>
#include <sstream>
#include <unordered_set>
#include <utility>

#include "base/failure.h"
#include "base/file.h"
#include "base/text.h"
#include "read/expr/complaints.h"
#include "read/yaml/escapes.h"
#include "read/yaml/text.h"

namespace animbus {
namespace {

/// A scene takes kilobytes of memory, however little is written in it.
constexpr std::size_t kMaxYamlDocuments = 100'000;

/// A node with what it amounts to once its aliases are spelt out.
struct Weighed {
  YamlNode node;
  std::int64_t nodes = 1;
  std::int64_t bytes = 0;
  int height = 0;
  bool complete = true;
};

struct OpenCollection {
  Weighed whole;
  std::size_t first_child = 0;
  YAML::anchor_t anchor = YAML::NullAnchor;
};

bool is_merge(const YamlEntry& entry) {
  const auto items = entry.value.items();
  return entry.key.text() == "<<" && entry.key.style == YamlNode::Style::plain &&
         (entry.value.is_map() ||
          (entry.value.is_list() &&
           std::ranges::all_of(items, [](const YamlNode& n) { return n.is_map(); })));
}

/// A map's own keys win over merged ones, and earlier merged ones over later.
std::vector<YamlEntry> merged(std::span<const YamlEntry> entries) {
  std::unordered_set<std::string_view> keys;
  for (const YamlEntry& entry : entries) keys.insert(entry.key.text());
  std::vector<YamlEntry> all;
  for (const YamlEntry& entry : entries) {
    if (!is_merge(entry)) {
      all.push_back(entry);
      continue;
    }
    const auto maps = entry.value.is_map() ? std::span(&entry.value, 1) : entry.value.items();
    for (const YamlNode& map : maps) {
      const std::size_t first = all.size();
      for (const YamlEntry& other : map.entries()) {
        if (!keys.contains(other.key.text())) all.push_back(other);
      }
      for (std::size_t i = first; i < all.size(); ++i) keys.insert(all[i].key.text());
    }
  }
  return all;
}

class TreeBuilder final : public YAML::EventHandler {
 public:
  TreeBuilder(const Source& source, YamlFile& file) : source_(source), file_(file) {}

  /// Adds the documents in `text` from `begin` on, up to any error.
  std::optional<Diagnostic> read(std::string_view text, std::size_t begin) {
    text_ = text;
    begin_ = begin;
    first_document_ = file_.documents.size();
    open_.clear();
    children_.clear();
    std::istringstream input(prepared_for_parser(text.substr(begin)));
    try {
      YAML::Parser parser(input);
      while (parser.HandleNextDocument(*this)) {
      }
    } catch (const YAML::Exception& error) {
      const std::size_t at = error.mark.is_null() ? text.size() : offset_of(error.mark);
      return Diagnostic{.rule = "syntax", .span = span(at, at), .message = error.msg};
    }
    return std::nullopt;
  }

  void OnDocumentStart(const YAML::Mark& mark) override {
    const std::size_t at = offset_of(mark);
    // yaml-cpp ends a document at what it cannot place, and makes another of the rest.
    if (file_.documents.size() > first_document_ && !may_begin_document(at)) {
      file_.documents.pop_back();
      throw YAML::ParserException(mark, "this text belongs to nothing before it");
    }
    if (file_.documents.size() >= kMaxYamlDocuments) {
      refuse(at, fmt::format("the file passes the limit of {} documents; split it",
                             with_commas(kMaxYamlDocuments)));
    }
    document_start_ = cursor_ = at;
    anchors_.clear();
  }

  void OnDocumentEnd() override {
    file_.documents.push_back({children_.back(), static_cast<std::uint32_t>(document_start_)});
    children_.clear();
  }

  void OnNull(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    const std::size_t at = skip_properties(offset_of(mark), anchor, false);
    YamlNode node;
    if (const std::size_t length = null_word_at(at); length > 0) {
      node = {.span = span(at, at + length), .data = &source_.text()[at]};
      node.size = static_cast<std::uint32_t>(length);
      cursor_ = at + length;
    } else if (expects_value()) {
      node.span = children_.back().span;
    } else {
      const std::size_t dash = skip_yaml_space(text_, cursor_);
      node.span = span(dash, dash + 1);
      if (text_.substr(dash, 1) == "-") cursor_ = dash + 1;
    }
    add({node}, anchor);
  }

  void OnAlias(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    if (anchor >= anchors_.size() || !anchors_[anchor].complete) {
      throw YAML::ParserException(mark, "this alias stands inside the node that it names");
    }
    const Weighed target = anchors_[anchor];
    const std::size_t at = offset_of(mark);
    cursor_ = end_of_word(at);
    alias_nodes_ += target.nodes;
    alias_bytes_ += target.bytes;
    if (alias_nodes_ > kMaxAliasNodes) {
      refuse(at, fmt::format("aliases add more than the limit of {} nodes; use fewer",
                             with_commas(kMaxAliasNodes)));
    }
    if (alias_bytes_ > static_cast<std::int64_t>(kMaxFileBytes)) {
      refuse(at, fmt::format("aliases add more than the limit of {} MiB of text; use fewer",
                             kMaxFileBytes >> 20));
    }
    check_nesting(at, target.height);
    add(target, YAML::NullAnchor);
  }

  void OnScalar(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                const std::string& parsed) override {
    std::size_t at = skip_properties(offset_of(mark), anchor, false);
    YamlNode node{.kind = YamlNode::Kind::scalar};
    node.tagged = tag != "?" && (tag != "!" || text_.substr(at, 1) == "!");
    const std::size_t begin = node.tagged ? offset_of(mark) : at;
    if (node.tagged && !parsed.empty()) at = skip_properties(begin, anchor, true);
    if (tag != "?") node.style = quoting_at(text_, at);
    const std::string value =
        with_hidden_escapes(parsed, node.style == YamlNode::Style::double_quoted);
    node.size = static_cast<std::uint32_t>(value.size());
    const bool is_plain = node.style == YamlNode::Style::plain;
    const std::size_t first = std::min(is_plain ? at : at + 1, text_.size());
    const bool verbatim = node.style != YamlNode::Style::block &&
                          source_.text().compare(first, value.size(), value) == 0;
    node.data = verbatim ? &source_.text()[first] : keep(std::span(value));
    cursor_ =
        verbatim && is_plain ? at + value.size() : follow_scalar(text_, at, node.style, value);
    if (node.tagged) cursor_ = std::max(cursor_, end_of_word(begin));
    node.span = span(begin, cursor_);
    add({.node = node, .bytes = std::ssize(value)}, anchor);
  }

  void OnSequenceStart(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                       YAML::EmitterStyle::value style) override {
    open(YamlNode::Kind::list, mark, tag, anchor, style);
  }

  void OnMapStart(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                  YAML::EmitterStyle::value style) override {
    open(YamlNode::Kind::map, mark, tag, anchor, style);
  }

  void OnSequenceEnd() override {
    close(std::span<const YamlNode>(children_).subspan(open_.back().first_child), ']');
  }

  void OnMapEnd() override {
    entries_.clear();
    for (std::size_t i = open_.back().first_child; i + 1 < children_.size(); i += 2) {
      entries_.push_back({children_[i], children_[i + 1]});
    }
    if (std::ranges::any_of(entries_, is_merge)) entries_ = merged(entries_);
    close(std::span<const YamlEntry>(entries_), '}');
  }

 private:
  std::size_t offset_of(const YAML::Mark& mark) const {
    return std::min<std::size_t>(begin_ + std::max(mark.pos, 0), text_.size());
  }

  Span span(std::size_t begin, std::size_t end) const { return span_in(source_, begin, end); }

  std::size_t end_of_word(std::size_t at) const {
    return std::min(text_.find_first_of(" \t\n,]}", at), text_.size());
  }

  /// A node's mark is that of its anchor or tag.
  std::size_t skip_properties(std::size_t at, YAML::anchor_t anchor, bool tag) const {
    for (bool anchored = anchor != YAML::NullAnchor; at < text_.size();) {
      if (!(text_[at] == '&' && std::exchange(anchored, false)) &&
          !(text_[at] == '!' && std::exchange(tag, false))) {
        break;
      }
      at = skip_yaml_space(text_, end_of_word(at));
    }
    return at;
  }

  bool may_begin_document(std::size_t at) const {
    if (at <= document_start_) return false;
    if (text_.substr(at, 3) == "---" && text_[at - 1] == '\n') return true;
    const std::size_t from = std::min(at, cursor_ > 0 ? cursor_ - 1 : 0);
    return text_.substr(from, at - from).find("\n...") != std::string_view::npos;
  }

  bool in_map() const { return !open_.empty() && open_.back().whole.node.is_map(); }

  bool expects_value() const {
    return in_map() && (children_.size() - open_.back().first_child) % 2 == 1;
  }

  /// The length of a written null. An empty value has the mark of what follows it, maybe a key.
  std::size_t null_word_at(std::size_t at) const {
    for (const std::string_view word : {"~", "null", "Null", "NULL"}) {
      if (text_.substr(at, word.size()) != word) continue;
      const std::size_t next = text_.find_first_not_of(" \t", at + word.size());
      const char after = next < text_.size() ? text_[next] : '\n';
      const bool is_key = in_map() && !expects_value();
      if (is_key || std::string_view("\n#,]}").find(after) != std::string_view::npos) {
        return word.size();
      }
    }
    return 0;
  }

  [[noreturn]] void refuse(std::size_t at, const std::string& reason) const {
    throw Failure(fmt::format("{}: {}", span(at, at).place(), reason));
  }

  void check_nesting(std::size_t at, int height) const {
    if (std::ssize(open_) + height <= kMaxYamlNesting) return;
    refuse(at,
           fmt::format("YAML nesting passes the limit of {} levels; flatten it", kMaxYamlNesting));
  }

  template <class T>
  const T* keep(std::span<const T> values) {
    if (values.empty()) return nullptr;
    auto* kept = static_cast<T*>(file_.memory->allocate(values.size_bytes(), alignof(T)));
    std::uninitialized_copy(values.begin(), values.end(), kept);
    return kept;
  }

  void name(YAML::anchor_t anchor, const Weighed& weighed) {
    if (anchor == YAML::NullAnchor) return;
    if (anchors_.size() <= anchor) anchors_.resize(anchor + 1);
    anchors_[anchor] = weighed;
  }

  void add(Weighed weighed, YAML::anchor_t anchor) {
    if (!open_.empty()) {
      Weighed& parent = open_.back().whole;
      weighed.node.in_flow = parent.node.style == YamlNode::Style::flow;
      parent.nodes += weighed.nodes;
      parent.bytes += weighed.bytes;
      // Merged entries stand no deeper than a mapping's own.
      const bool merges = expects_value() && is_merge({children_.back(), weighed.node});
      const int levels = !merges ? 1 : weighed.node.is_map() ? 0 : -1;
      parent.height = std::max(parent.height, weighed.height + levels);
    }
    name(anchor, weighed);
    children_.push_back(weighed.node);
  }

  void open(YamlNode::Kind kind, const YAML::Mark& mark, const std::string& tag,
            YAML::anchor_t anchor, YAML::EmitterStyle::value style) {
    const bool tagged = tag != "?" && !tag.empty();
    const std::size_t at = skip_properties(offset_of(mark), anchor, tagged);
    check_nesting(at, 1);
    const bool flow = style == YAML::EmitterStyle::Flow;
    YamlNode node{.span = span(tagged ? offset_of(mark) : at, at), .kind = kind, .tagged = tagged};
    node.style = flow ? YamlNode::Style::flow : YamlNode::Style::block;
    cursor_ = at;
    name(anchor, {.complete = false});
    open_.push_back({{.node = node, .height = 1}, children_.size(), anchor});
  }

  template <class T>
  void close(std::span<const T> children, char bracket) {
    OpenCollection collection = open_.back();
    open_.pop_back();
    YamlNode& node = collection.whole.node;
    node.data = keep(children);
    node.size = static_cast<std::uint32_t>(children.size());
    if (node.style == YamlNode::Style::flow) {
      std::size_t at = skip_yaml_space(text_, cursor_);
      while (at < text_.size() && std::string_view("[{,:").find(text_[at]) != std::string::npos) {
        at = skip_yaml_space(text_, at + 1);
      }
      if (at < text_.size() && text_[at] == bracket) cursor_ = at + 1;
    }
    node.span = span(node.span.begin, cursor_);
    children_.resize(collection.first_child);
    add(collection.whole, collection.anchor);
  }

  const Source& source_;
  YamlFile& file_;
  std::string_view text_;
  /// Where the parser's marks count from.
  std::size_t begin_ = 0;
  std::size_t first_document_ = 0;
  /// The end of what has been read.
  std::size_t cursor_ = 0;
  std::size_t document_start_ = 0;
  std::vector<OpenCollection> open_;
  /// The children so far of all open collections.
  std::vector<YamlNode> children_;
  std::vector<YamlEntry> entries_;
  std::vector<Weighed> anchors_;
  std::int64_t alias_nodes_ = 0;
  std::int64_t alias_bytes_ = 0;
};

YamlFile empty_yaml_file() {
  return {.memory = std::make_unique<std::pmr::monotonic_buffer_resource>()};
}

/// yaml-cpp scans all of an open bracket before it reports any of it, which for megabytes of `[`
/// takes gigabytes. So where brackets pile up, the text up to there is tried first.
void refuse_deep_brackets(const Source& source, std::string_view text, std::size_t begin) {
  for (std::size_t depth = std::size_t{10} * kMaxYamlNesting;; depth *= 16) {
    const std::size_t length = find_bracket_depth(text.substr(begin), depth);
    if (length == std::string_view::npos) return;
    YamlFile trial = empty_yaml_file();
    TreeBuilder(source, trial).read(text.substr(0, begin + length), begin);
  }
}

/// The start of the next line that begins a document, which no quote or bracket can hide.
std::size_t next_document_mark(std::string_view text, std::size_t from) {
  for (auto at = text.find("\n---", from); at != std::string_view::npos;
       at = text.find("\n---", at + 1)) {
    if (trim(text.substr(at + 4, 1)).empty()) return at + 1;
  }
  return text.size();
}

}  // namespace

YamlFile parse_yaml(const Source& source, std::string_view text) {
  refuse_deep_brackets(source, text, 0);
  YamlFile file = empty_yaml_file();
  file.error = TreeBuilder(source, file).read(text, 0);
  return file;
}

YamlFile parse_yaml_past_errors(const Source& source) {
  YamlFile file = parse_yaml(source);
  if (!file.error) return file;
  file = empty_yaml_file();
  TreeBuilder builder(source, file);
  for (std::size_t begin = 0; begin < source.text().size();) {
    const std::size_t end = next_document_mark(source.text(), begin);
    const std::string_view text = std::string_view(source.text()).substr(0, end);
    refuse_deep_brackets(source, text, begin);
    if (std::optional<Diagnostic> error = builder.read(text, begin)) {
      file.documents.push_back({.offset = static_cast<std::uint32_t>(begin),
                                .error = std::move(error),
                                .end = static_cast<std::uint32_t>(end)});
    }
    begin = end;
  }
  return file;
}

}  // namespace animbus
