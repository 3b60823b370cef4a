#include "read/yaml/removal.h"

#include <algorithm>

#include "base/lists.h"
#include "base/text.h"
#include "read/yaml/tree.h"

namespace animbus {
namespace {

class Remover {
 public:
  Remover(const Source& source, std::span<const Span> unwanted)
      : source_(source), text_(source.text()), unwanted_(unwanted.begin(), unwanted.end()) {}

  std::vector<Edit> edits;

  void go_through(const YamlNode& node) {
    for (const YamlNode& item : node.items()) go_through(item);
    for (const YamlEntry& entry : node.entries()) {
      const std::span<const YamlNode> items =
          entry.value.is_list() ? entry.value.items() : std::span(&entry.value, 1);
      const auto item = std::ranges::find_if(items, [&](const YamlNode& one) {
        return one.is_scalar() && contains(unwanted_, one.span);
      });
      if (item == items.end()) {
        go_through(entry.value);
        continue;
      }
      // An alias would lead here again.
      for (const YamlNode& one : items) std::erase(unwanted_, one.span);
      if (!is_one_line(item->span.begin, item->span.end)) continue;
      if (items.size() > 1 || !remove_entry(entry, *item)) remove_item(entry.value, *item);
    }
  }

 private:
  bool is_one_line(std::size_t begin, std::size_t end) const {
    return begin <= end && text_.substr(begin, end - begin).find('\n') == std::string_view::npos;
  }
  std::size_t past_spaces(std::size_t at) const {
    return std::min(text_.find_first_not_of(" \t", at), text_.size());
  }
  std::string_view line_before(std::size_t at) const {
    const std::string_view before = text_.substr(0, at);
    return before.substr(before.rfind('\n') + 1);
  }

  void cut(std::size_t begin, std::size_t end, std::string_view text = "") {
    edits.push_back({span_in(source_, begin, end), std::string(text)});
  }

  /// With a comma on one side of it.
  void cut_from_brackets(std::size_t begin, std::size_t end) {
    const std::size_t after = past_spaces(end);
    if (text_.substr(after).starts_with(',')) return cut(begin, past_spaces(after + 1));
    const std::size_t before = text_.find_last_not_of(" \t\n", begin - 1);
    const bool has_comma =
        text_[before] == ',' && line_before(before).find(" #") == std::string_view::npos;
    if (has_comma && is_one_line(before, begin)) return cut(before, end);
    if (has_comma) cut(before, before + 1);
    cut(begin, end);
  }

  void remove_item(const YamlNode& value, const YamlNode& item) {
    if (!value.is_list()) return cut(item.span.begin, item.span.end, "[]");
    if (item.in_flow) return cut_from_brackets(item.span.begin, item.span.end);
    const std::size_t dash = text_.find_last_not_of(" \t", item.span.begin - 1);
    if (text_[dash] == '-') cut(dash, past_spaces(item.span.end));
  }

  /// False if the key cannot simply go, as when it follows a list's dash.
  bool remove_entry(const YamlEntry& entry, const YamlNode& item) {
    const std::size_t key = entry.key.span.begin;
    if (!entry.key.in_flow && !trim(line_before(key)).empty()) return false;
    if (entry.value.is_list() && !item.in_flow) {
      cut(key, past_spaces(text_.find(':', entry.key.span.end) + 1));
      remove_item(entry.value, item);
      return true;
    }
    const std::size_t end =
        entry.value.is_list() ? text_.find(']', item.span.end) + 1 : item.span.end;
    if (!is_one_line(key, end)) return false;
    entry.key.in_flow ? cut_from_brackets(key, end) : cut(key, past_spaces(end));
    return true;
  }

  const Source& source_;
  std::string_view text_;
  std::vector<Span> unwanted_;
};

}  // namespace

std::vector<Edit> removal_of(const Source& source, std::span<const Span> unwanted) {
  Remover remover(source, unwanted);
  const YamlFile file = parse_yaml_past_errors(source);
  for (const YamlDocument& document : file.documents) remover.go_through(document.root);
  return std::move(remover.edits);
}

}  // namespace animbus
