#include "read/game/survey.h"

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

class Surveyor {
 public:
  Surveyor(const Root& root, unsigned jobs) : jobs_(jobs) { survey_.root = root; }

  Survey run() {
    survey_.packages = packages_of(survey_.root);
    list_files();
    read_scripts();
    UseFinder uses(code(), calls_);
    add_values(read_data(uses.fields()), uses);
    survey_.uses = uses.take();
    survey_.sources = code().sources();
    for (const AnimatorCall& call : calls_) note_call(call);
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
    /// The strings whose way is known, by token.
    std::set<csharp::Index> followed;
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

  FieldValues read_data(const FieldNames& wanted) {
    std::vector<FieldValues> values(jobs_);
    parallel_for(survey_.files.size(), jobs_, [&](std::uint64_t number, unsigned worker) {
      GameFile& file = survey_.files[number];
      const Meta meta = read_meta(file.path + ".meta");
      file.guid = meta.guid.empty() ? 0 : digest_of(meta.guid);
      file.is_loadable = meta.is_in_a_bundle || file.name.find("Resources/") != std::string::npos ||
                         file.name.find("AddressableAssetsData/") != std::string::npos;
      if (file.kind == FileKind::script) return;
      file.contents = file.kind == FileKind::quoted
                          ? scan_quoted(file.path)
                          : scan_serialised(file.path, wanted, values[worker]);
    });
    for (std::size_t number = 0; number < survey_.files.size(); ++number) {
      if (survey_.files[number].guid != 0)
        survey_.by_guid.emplace(survey_.files[number].guid, number);
    }
    FieldValues all;
    for (FieldValues& part : values) all.merge(part);
    return all;
  }

  void add_values(const FieldValues& values, UseFinder& uses) {
    // In the order in which they are first met, whichever thread met them.
    std::vector<Digest> order;
    std::unordered_map<Digest, std::vector<NamePlace>> places;
    for (std::size_t file = 0; file < survey_.files.size(); ++file) {
      for (const auto& [id, offset] : std::exchange(survey_.files[file].contents.values, {})) {
        std::vector<NamePlace>& own = places[id];
        if (own.empty()) order.push_back(id);
        own.push_back({file, offset});
      }
    }
    for (const Digest id : order) {
      const FieldValue& value = values.at(id);
      const auto script = survey_.by_guid.find(value.script);
      if (value.script == 0 || value.is_argument) {
        uses.add_value(value, UseFinder::kNoScript, std::exchange(places[id], {}));
      } else if (script != survey_.by_guid.end() && script->second < glances_.size()) {
        uses.add_value(value, script->second, std::exchange(places[id], {}));
      }
    }
  }

  void note_call(const AnimatorCall& call) {
    const std::size_t caller = code().number_of(*call.script);
    survey_.files[caller].drives_animators = true;
    const Role role = call.method->role;
    survey_.sets_own_names |= call.names.may_be_a_name && role == Role::sets;
    survey_.plays_own_names |= call.names.may_be_a_name && role == Role::plays;
    survey_.plays_from_data |= !call.names.fields.empty() && role == Role::plays;
    if (call.names.is_untraced() && !call.names.may_be_a_name)
      survey_.untraced.emplace(call.method->name, std::pair(caller, call.span()));
    for (const csharp::StringValue& value : call.names.values) {
      // What is only read through a constant may well be set by a way that is not followed.
      const bool is_settled =
          role == Role::sets || role == Role::plays || (call.holds(value) && role != Role::hashes);
      if (!call.is_sure || !value.is_sure || !is_settled || value.place.size() != 1 ||
          !(*value.script)[value.place.begin].is_string())
        continue;
      Glance& glance = glances_[code().number_of(*value.script)];
      if (glance.followed.insert(value.place.begin).second)
        forget_string(value.text, glance.strings);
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
    if (!survey_.sets_own_names && !survey_.plays_own_names) survey_.own_names = {};
    sort_digests(survey_.loose_strings);
    sort_digests(survey_.own_names);
  }

  unsigned jobs_;
  Survey survey_;
  std::vector<Glance> glances_;
  std::optional<csharp::Codebase> code_;
  std::vector<AnimatorCall> calls_;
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
