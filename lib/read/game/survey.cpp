#include "read/game/survey.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <map>
#include <optional>

#include "base/file.h"
#include "base/parallel.h"
#include "base/text.h"
#include "read/game/in_use.h"
#include "read/yaml/decode.h"
#include "read/yaml/errors.h"

namespace animbus::unity {
namespace {

using csharp::Declaration;
using FileKind = GameFile::Kind;

std::optional<FileKind> kind_of_file(std::string_view name) {
  static const std::map<std::string, FileKind> kByExtension = {
      {"cs", FileKind::script},
      {"unity", FileKind::scene},
      {"prefab", FileKind::prefab},
      {"controller", FileKind::controller},
      {"overridecontroller", FileKind::asset},
      {"asset", FileKind::asset},
      {"playable", FileKind::asset},
      {"anim", FileKind::clip},
      {"json", FileKind::quoted},
      {"lua", FileKind::quoted},
      {"js", FileKind::quoted}};
  const auto found = kByExtension.find(ascii_lower(name.substr(name.rfind('.') + 1)));
  return found != kByExtension.end() ? std::optional(found->second) : std::nullopt;
}

/// A field whose value a call hands to an Animator.
struct FollowedField {
  const AnimatorCall* call = nullptr;
  csharp::SerialisedField source;
};

class Surveyor {
 public:
  Surveyor(const Root& root, unsigned jobs) : jobs_(jobs) { survey_.root = root; }

  Survey run() {
    survey_.packages = packages_of(survey_.root);
    list_files();
    read_scripts();
    read_data();
    for (std::size_t i = 0; i < survey_.files.size(); ++i) add_uses_in_data(i);
    for (const AnimatorCall& call : calls_) add_uses_in_scripts(call);
    gather_names();
    mark_unused_files(survey_);
    return std::move(survey_);
  }

 private:
  /// What the first look at a script gives.
  struct Glance {
    std::vector<Digest> strings;
    std::vector<Digest> own_names;
    bool may_call = false;
  };

  std::string name_of(const std::string& path) const {
    return path.substr(path.find_first_not_of('/', survey_.root.folder.size()));
  }

  void list_files() {
    constexpr std::string_view kCache = "Library/PackageCache/";
    const auto is_read = [](const std::string& name) { return kind_of_file(name).has_value(); };
    for (const std::string& folder : survey_.root.searched) {
      Listing listing = files_under(folder, is_read);
      for (const std::string& link : listing.links) survey_.links.push_back(name_of(link));
      for (std::string& path : listing.files) {
        const std::string name = name_of(path);
        if (name.starts_with(kCache) && is_part_of_unity(split(name, '/')[2])) continue;
        survey_.files.push_back({std::move(path), name, kind_of_file(name).value()});
      }
    }
    std::ranges::sort(survey_.links);
    std::ranges::stable_sort(survey_.files, {}, &GameFile::kind);
    glances_.resize(std::ranges::count(survey_.files, FileKind::script, &GameFile::kind));
  }

  void read_scripts() {
    const auto read = [&](std::size_t number) {
      GameFile& file = survey_.files[number];
      const std::string bytes = bytes_or_nothing(file.path, kMaxFileBytes);
      file.contents.is_pointer = reading::is_lfs_pointer(bytes);
      file.contents.is_unreadable = file.contents.is_pointer;
      return decode(file.name, bytes).source;
    };
    code_.emplace(glances_.size(), read, jobs_,
                  [&](std::size_t number, const csharp::Script& script) {
                    glances_[number] = glance_at(script);
                    return glances_[number].may_call;
                  });
    for (const std::size_t number : code().scripts_with("runtimeAnimatorController"))
      survey_.files[number].swaps_controllers = true;
    csharp::StringFinder strings(code());
    for (std::size_t number = 0; number < glances_.size(); ++number) {
      survey_.files[number].named_scripts = code().scripts_named_in(number);
      if (glances_[number].may_call)
        append(calls_, animator_calls_in(code().script(number), code(), strings));
    }
    for (const AnimatorCall& call : calls_) {
      survey_.files[code().number_of(*call.script)].drives_animators = true;
      const Role role = call.method->role;
      const bool plays = role == Role::plays;
      survey_.sets_own_names |= call.names.may_be_a_name && role == Role::sets;
      survey_.plays_own_names |= call.names.may_be_a_name && plays;
      survey_.plays_from_data |= !call.names.fields.empty() && plays;
      if (call.names.is_untraced() && !call.names.may_be_a_name)
        survey_.untraced.emplace(call.method->name,
                                 std::pair(code().number_of(*call.script), place_of(call)));
      for (const csharp::SerialisedField& each : call.names.fields)
        fields_[std::string(each.field->name)][each.field.owner()->name].push_back({&call, each});
    }
  }

  csharp::Codebase& code() { return code_.value(); }

  static Glance glance_at(const csharp::Script& script) {
    Glance glance{.may_call = may_call_an_animator(script)};
    for (csharp::Index at = 0; at < script.size(); ++at) {
      if (script[at].is_string() && !is_for_something_else(script, at))
        add_name(script.string_at(at), glance.strings);
    }
    std::vector<std::string_view> names = script.enumerators();
    for (const Declaration& each : script.declarations()) {
      if (each.kind == Declaration::Kind::type) names.push_back(each.name);
    }
    for (const std::string_view name : names) {
      add_name(name, glance.own_names);
      add_name(ascii_lower(name), glance.own_names);
    }
    return glance;
  }

  void read_data() {
    FieldNames wanted;
    for (const auto& entry : fields_) wanted.insert(entry.first);
    parallel_for(survey_.files.size(), jobs_, [&](std::uint64_t number, unsigned) {
      GameFile& file = survey_.files[number];
      const Meta meta = read_meta(file.path + ".meta");
      file.guid = meta.guid.empty() ? 0 : digest_of(meta.guid);
      file.is_loadable = meta.is_in_a_bundle || file.name.find("Resources/") != std::string::npos ||
                         file.name.find("AddressableAssetsData/") != std::string::npos;
      if (file.kind == FileKind::script) return;
      file.contents = file.kind == FileKind::quoted ? scan_quoted(file.path)
                                                    : scan_serialised(file.path, wanted);
    });
    for (std::size_t number = 0; number < survey_.files.size(); ++number) {
      if (survey_.files[number].guid != 0)
        survey_.by_guid.emplace(survey_.files[number].guid, number);
    }
  }

  static std::string place_of(const AnimatorCall& call) {
    const Span span = call.script->span_of({call.at, call.at + 1});
    return fmt::format("{}:{}", span.file(), span.start().line);
  }

  /// Those that the value belongs to, and not others of the same name.
  std::vector<FollowedField> fields_of(const FieldValue& value) {
    const auto script = survey_.by_guid.find(value.script);
    if (value.script != 0 && (script == survey_.by_guid.end() || script->second >= glances_.size()))
      return {};
    const auto& by_type = fields_.at(value.field);
    if (code().scripts_declaring(value.field) == 1 && code().members_named(value.field).size() == 1)
      return by_type.begin()->second;
    std::vector<FollowedField> found;
    // The type of a nested value is not written.
    if (value.script == 0 || value.is_nested) return found;
    for (const std::string_view type : code().types_in(script->second)) {
      for (const std::string_view owner : code().lineage(type)) {
        if (by_type.contains(owner)) append(found, by_type.at(owner));
      }
    }
    return found;
  }

  void add_uses_in_data(std::size_t file) {
    for (const FieldValue& value : survey_.files[file].contents.values) {
      if (value.is_argument) {
        if (const AnimatorMethod* method = animator_method(value.field))
          survey_.uses.push_back({value.text, method, true, file, {}, &value});
        continue;
      }
      // Many calls may take one field, and one of each method speaks for the rest.
      std::map<const AnimatorMethod*, NameUse> by_method;
      for (const auto& [call, source] : fields_of(value)) {
        if (value.script != 0) given_in_data_.insert(source.field.declaration);
        NameUse& use = by_method[call->method];
        const bool is_sure = call->is_sure && source.is_sure;
        if (use.method == nullptr || (is_sure && !use.is_sure))
          use = {value.text, call->method, is_sure, file, {}, &value, place_of(*call)};
      }
      for (auto& entry : by_method) survey_.uses.push_back(std::move(entry.second));
    }
  }

  void add_uses_in_scripts(const AnimatorCall& call) {
    for (const csharp::StringValue& value : call.names.values) {
      if (value.script == nullptr) continue;
      const std::size_t file = code().number_of(*value.script);
      const Span span = value.script->span_of(value.place);
      const bool is_direct = value.script == call.script && value.place.begin == call.at + 2;
      const bool is_sure = call.is_sure && value.is_sure;
      add_once(survey_.sources, value.script->source());
      survey_.uses.push_back({value.text, call.method,
                              is_sure && !given_in_data_.contains(value.default_of), file, span,
                              nullptr, is_direct ? "" : place_of(call), call.clears()});
      // What is only read through a constant may well be set by a way that is not followed.
      const Role role = call.method->role;
      const bool is_settled =
          role == Role::sets || role == Role::plays || (is_direct && role != Role::hashes);
      const bool is_literal =
          value.place.size() == 1 && (*value.script)[value.place.begin].is_string();
      if (is_sure && is_settled && is_literal && followed_.emplace(file, value.place.begin).second)
        forget_string(value.text, glances_[file].strings);
    }
  }

  static void forget_string(const std::string& text, std::vector<Digest>& strings) {
    const auto found = std::ranges::find(strings, digest_of(text));
    if (found != strings.end()) strings.erase(found);
  }

  void gather_names() {
    for (const Glance& glance : glances_) {
      append(survey_.loose_strings, glance.strings);
      append(survey_.own_names, glance.own_names);
    }
    for (GameFile& file : survey_.files) {
      append(survey_.loose_strings, std::exchange(file.contents.strings, {}));
      append(survey_.own_names, std::exchange(file.contents.object_names, {}));
      sort_unique(file.contents.names.read);
    }
    sort_unique(survey_.loose_strings);
    sort_unique(survey_.own_names);
  }

  unsigned jobs_;
  Survey survey_;
  std::vector<Glance> glances_;
  std::optional<csharp::Codebase> code_;
  std::vector<AnimatorCall> calls_;
  /// By their names, and those of their types.
  std::map<std::string, std::map<std::string_view, std::vector<FollowedField>>> fields_;
  /// Their first values in the scripts are no longer used.
  std::set<const Declaration*> given_in_data_;
  /// The strings whose way is known, by script and token.
  std::set<std::pair<std::size_t, csharp::Index>> followed_;
};

}  // namespace

bool GameFile::hides_names() const {
  // Unity writes these as binary whatever the settings, or they are large enough for LFS.
  constexpr std::array<std::string_view, 6> kBulk = {"lighting",  "navmesh", "terrain",
                                                     "occlusion", "sdf",     "mesh"};
  if (!contents.is_unreadable || kind == Kind::clip) return false;
  if (kind != Kind::asset) return true;
  const std::string lower = ascii_lower(name);
  return contents.is_pointer && std::ranges::none_of(kBulk, [&](std::string_view word) {
           return lower.find(word) != std::string::npos;
         });
}

Survey take_survey(const Root& root, unsigned jobs) { return Surveyor(root, jobs).run(); }

}  // namespace animbus::unity
