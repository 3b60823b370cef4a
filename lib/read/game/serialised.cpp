#include "read/game/serialised.h"

#include <algorithm>
#include <array>
#include <boost/sort/spreadsort/integer_sort.hpp>
#include <charconv>
#include <utility>

#include "base/text.h"
#include "read/game/line_reader.h"
#include "read/unity/asset.h"
#include "read/unity/parameters.h"
#include "read/yaml/errors.h"

namespace animbus::unity {
namespace {

constexpr std::size_t kGuidLength = 32;
constexpr std::size_t kLongestName = 400;
/// Unity breaks a value at the first space after this column.
constexpr std::size_t kFoldingColumn = 80;

void add_quoted(std::string_view line, char quote, std::vector<Digest>& names) {
  for (std::size_t at = line.find(quote); at != std::string_view::npos;) {
    const std::size_t end = line.find(quote, at + 1);
    if (end == std::string_view::npos) return;
    add_name(line.substr(at + 1, end - at - (line[end - 1] == '\\' ? 2 : 1)), names);
    at = end;
  }
}

constexpr auto is_in_a_number = [](char c) { return is_digit(c) || c == '.' || c == '-'; };

bool is_number(std::string_view value) { return std::ranges::all_of(value, is_in_a_number); }

/// Most lines do, and are told by their ends: `speed: 2`, `{x: 1, y: 0}`, `{fileID: 0}`.
bool holds_only_numbers(std::string_view line) {
  const bool is_in_braces = line.ends_with('}');
  line.remove_suffix(is_in_braces ? 1 : 0);
  while (!line.empty() && is_in_a_number(line.back())) line.remove_suffix(1);
  const std::size_t size = line.size();
  // After a GUID comes `type: 2}`.
  return size > 2 && line[size - 1] == ' ' && line[size - 2] == ':' &&
         !(is_in_braces && line[size - 3] == 'e');
}

/// What players read, and what Unity keeps about a script.
bool is_no_name(std::string_view key) {
  return key == "m_Text" || key == "m_text" || key == "m_EditorClassIdentifier" || key == "m_Tag" ||
         key == "m_TagString" || key == "m_TargetAssemblyTypeName";
}

class SerialisedScanner {
 public:
  SerialisedScanner(const std::string& path, const FieldNames& wanted, FieldValues& values)
      : lines_(path), wanted_(wanted), values_(values) {}

  Serialised run() {
    std::optional<std::string_view> line = lines_.next();
    if (line && !has_text_header(*line)) return found_;
    for (; line; line = lines_.next()) {
      if (line->starts_with('-') && line->starts_with("--- !u!")) {
        begin_object(*line);
      } else if (read_ != nullptr && (is_of_controller() || !holds_only_numbers(*line))) {
        read_line(*line);
      }
      if (read_ == nullptr) lines_.skip_to_line_with('!');
    }
    found_.is_unreadable = lines_.has_failed();
    for (auto* list : {&found_.strings, &found_.object_names, &found_.references})
      sort_digests(*list);
    auto& values = found_.values;
    std::ranges::sort(values);
    const auto are_same = [](const auto& a, const auto& b) { return a.first == b.first; };
    values.erase(std::unique(values.begin(), values.end(), are_same), values.end());
    values.shrink_to_fit();
    return std::move(found_);
  }

 private:
  bool is_of_controller() const { return read_ == &SerialisedScanner::read_part_of_controller; }

  bool has_text_header(std::string_view line) {
    found_.is_pointer = reading::is_lfs_pointer(line);
    found_.is_unreadable = found_.is_pointer || contains(line, '\0');
    return !found_.is_unreadable;
  }

  void begin_object(std::string_view header) {
    int type = 0;
    std::from_chars(header.data() + 7, header.data() + header.size(), type);
    type_ = static_cast<ClassId>(type);
    script_ = 0;
    is_event_of_animator_ = false;
    is_in_list_ = false;
    switch (type_) {
      case ClassId::behaviour:
      case ClassId::prefab_instance: read_ = &SerialisedScanner::read_field; break;
      case ClassId::controller: found_.has_controller = true; [[fallthrough]];
      case ClassId::state:
      case ClassId::state_machine:
      case ClassId::state_transition:
      case ClassId::plain_transition:
      case ClassId::blend_tree: read_ = &SerialisedScanner::read_part_of_controller; break;
      case ClassId::game_object:
      case ClassId::clip:
      case ClassId::animator:
      case ClassId::override_controller:
      case ClassId::playable_director: read_ = &SerialisedScanner::read_built_in; break;
      default: read_ = nullptr;
    }
  }

  void read_line(std::string_view line) {
    std::size_t begin = 0;
    while (begin < line.size() && line[begin] == ' ') ++begin;
    const bool is_item = begin + 1 < line.size() && line[begin] == '-' && line[begin + 1] == ' ';
    begin += is_item ? 2 : 0;
    std::size_t colon = begin;
    while (colon < line.size() && line[colon] != ':' && line[colon] != ' ') ++colon;
    const bool has_key = colon < line.size() && line[colon] == ':' && line[begin] != '"' &&
                         (colon + 1 == line.size() || line[colon + 1] == ' ');
    line_size_ = line.size();
    const std::string_view key = has_key ? line.substr(begin, colon - begin) : "";
    const std::string_view value = line.substr(has_key ? std::min(colon + 2, line.size()) : begin);
    if (has_key && value.empty()) open_key_ = key;
    is_nested_ = begin > (has_key ? 2 : 4);
    (this->*read_)(has_key || !is_item ? key : open_key_, value);
  }

  WrittenValue written(std::string_view value, std::string text) const {
    return {std::move(text), lines_.offset_of(value)};
  }

  /// Returns the GUID, if the value holds one.
  std::string_view note_reference(std::string_view key, std::string_view value) {
    if (value.size() < kGuidLength) return {};
    const std::size_t label = value.find("guid: ");
    const bool is_bare = key.ends_with("guid") || key.ends_with("GUID");
    if (label == std::string_view::npos && !is_bare) return {};
    const std::string_view guid = value.substr(is_bare ? 0 : label + 6, kGuidLength);
    const Digest digest = digest_of(guid);
    if (found_.references.empty() || found_.references.back() != digest)
      found_.references.push_back(digest);
    return guid;
  }

  void read_built_in(std::string_view key, std::string_view value) {
    if (key == "m_Name") add_name(scalar_value(value), found_.object_names);
    if (key == "m_Name" && type_ == ClassId::game_object) read_ = nullptr;
    if (type_ == ClassId::clip && key == "data") add_name(scalar_value(value), found_.strings);
    if (type_ == ClassId::clip || type_ == ClassId::game_object) return;
    const std::string_view guid = note_reference(key, value);
    if (type_ == ClassId::animator && key == "m_Controller" && !guid.empty())
      found_.animators.push_back(written(value, std::string(guid)));
  }

  void read_part_of_controller(std::string_view key, std::string_view value) {
    ControllerNames& names = found_.names;
    if (key == "m_AnimatorParameters" || key == "m_AnimatorLayers")
      is_in_list_ = key == "m_AnimatorParameters";
    if (value.empty()) return;
    if (key == "m_Name" && is_in_list_) {
      names.parameters.emplace_back(scalar_value(value), Parameter::Kind::real);
    } else if (key == "m_Type" && is_in_list_ && !names.parameters.empty()) {
      names.parameters.back().second = kind_of_parameter(value);
    } else if (key == "m_Name" && (type_ == ClassId::state || type_ == ClassId::state_machine)) {
      names.states.push_back(scalar_value(value));
    } else if (key == "m_Tag" || (key == "m_Name" && type_ == ClassId::controller)) {
      names.others.push_back(scalar_value(value));
    } else if (key == "m_ConditionEvent" || key.find("Parameter") != std::string_view::npos) {
      if (!is_number(value)) names.read.push_back(digest_of(scalar_value(value)));
    } else if (key == "m_Motion") {
      note_reference(key, value);
    }
  }

  void read_field(std::string_view key, std::string_view value) {
    if (is_number(value) || (key == "target" && type_ == ClassId::prefab_instance)) return;
    if (const std::string_view guid = note_reference(key, value); !guid.empty()) {
      if (key == "objectReference" && overridden_ == "m_Controller")
        found_.animators.push_back(written(value, std::string(guid)));
      if (key != "m_Script") return;
      script_ = digest_of(guid);
      found_.has_vrchat_parameters |= value.starts_with("{fileID: -1506855854,");
      return;
    }
    // Visual scripts keep their graphs as JSON.
    if (value.front() == '{' || value.ends_with('}') || value == "[]")
      return add_quoted(value, '"', found_.strings);
    if (key == "propertyPath") return note_override(value);
    read_string(type_ == ClassId::prefab_instance && key == "value" ? overridden_ : key, value);
  }

  /// `moves.Array.data[2].state` and `states.Array.data[2]` name `state` and `states`.
  void note_override(std::string_view path) {
    if (path.ends_with('\'')) path = path.substr(1, path.size() - 2);
    if (path.ends_with(']')) path = path.substr(0, path.rfind(".Array."));
    overridden_ = path.substr(path.rfind('.') + 1);
  }

  void read_string(std::string_view key, std::string_view value) {
    // A property with `[field: SerializeField]` is saved as `<Name>k__BackingField`.
    if (key.starts_with('<')) key = key.substr(1, key.find('>') - 1);
    if (key == "m_TargetAssemblyTypeName")
      is_event_of_animator_ = value.starts_with("UnityEngine.Animator,");
    if (key == "m_MethodName") method_ = value;
    const bool is_argument = key == "m_StringArgument" && type_ == ClassId::behaviour &&
                             std::exchange(is_event_of_animator_, false);
    if (key == "m_MethodName" || is_no_name(key)) return;
    add_quoted(value, '"', found_.strings);
    if (value.size() > kLongestName) return;
    const std::string text = scalar_value(value);
    add_name(text, key == "m_Name" ? found_.object_names : found_.strings);
    const bool may_go_on = line_size_ >= kFoldingColumn;
    if ((is_argument || wanted_.contains(key)) && !text.empty() && !may_go_on) {
      const std::string_view field = is_argument ? method_ : key;
      const Digest id =
          (script_ * 31 + digest_of(field)) * 31 + digest_of(text) + (is_nested_ ? 1 : 0);
      if (!values_.contains(id))
        values_[id] = {text, std::string(field), is_argument, is_nested_, script_};
      found_.values.emplace_back(id, lines_.offset_of(value));
    }
  }

  LineReader lines_;
  const FieldNames& wanted_;
  FieldValues& values_;
  Serialised found_;
  std::size_t line_size_ = 0;
  /// These are about the object at hand.
  ClassId type_ = ClassId::clip;
  void (SerialisedScanner::*read_)(std::string_view key, std::string_view value) = nullptr;
  Digest script_ = 0;
  bool is_in_list_ = false;
  bool is_nested_ = false;
  bool is_event_of_animator_ = false;
  /// The key of a list whose items follow.
  std::string open_key_;
  std::string overridden_;
  std::string method_;
};

}  // namespace

void sort_digests(std::vector<Digest>& digests) {
  boost::sort::spreadsort::integer_sort(digests.begin(), digests.end());
  digests.erase(std::unique(digests.begin(), digests.end()), digests.end());
  digests.shrink_to_fit();
}

void add_name(std::string_view text, std::vector<Digest>& names) {
  if (text.empty() || text.size() > kLongestName) return;
  names.push_back(digest_of(text));
  if (const std::size_t dot = text.rfind('.'); dot != std::string_view::npos)
    names.push_back(digest_of(text.substr(dot + 1)));
}

Serialised scan_serialised(const std::string& path, const FieldNames& wanted, FieldValues& values) {
  return SerialisedScanner(path, wanted, values).run();
}

Serialised scan_quoted(const std::string& path) {
  Serialised found;
  LineReader lines(path);
  while (const std::optional<std::string_view> line = lines.next()) {
    for (const char quote : {'"', '\''}) add_quoted(*line, quote, found.strings);
  }
  sort_digests(found.strings);
  return found;
}

}  // namespace animbus::unity
