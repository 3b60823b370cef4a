#include "read/game/game.h"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <set>

#include "base/text.h"
#include "read/game/survey.h"
#include "read/unity/names.h"

namespace animbus::unity {
namespace {

/// VRChat's PhysBones set their `parameter` with these endings.
std::string_view without_physbone_ending(std::string_view name) {
  for (const std::string_view ending :
       {"_IsGrabbed", "_IsPosed", "_Angle", "_Stretch", "_Squish"}) {
    if (name.ends_with(ending)) return name.substr(0, name.size() - ending.size());
  }
  return name;
}

/// A state may be named with its path.
std::string_view short_name_of(const NameUse& use) {
  return use.method->kind ? use.name : last_of_path(use.name);
}

bool is_named(const NameUse& use, std::string_view name) {
  return use.name == name || short_name_of(use) == name;
}

std::vector<std::string> absent_parts(const Survey& survey) {
  std::vector<std::string> absent = survey.packages.absent;
  append(absent, survey.packages.absent_folders);
  append(absent, survey.links);
  return absent;
}

}  // namespace

Game::Game(const Root& root, unsigned jobs)
    : survey_(std::make_unique<const Survey>(take_survey(root, jobs))),
      unread_(survey_->links),
      is_for_vrchat_(survey_->packages.has_vrchat) {
  append(unread_, survey_->packages.absent_folders);
  std::set<std::tuple<std::string_view, const AnimatorMethod*, bool, bool>> seen;
  for (std::size_t i = 0; i < survey_->uses.size(); ++i) {
    const NameUse& use = survey_->uses[i];
    if (!seen.emplace(use.name, use.method, use.is_sure, use.clears).second) continue;
    const std::string_view name = short_name_of(use);
    if (!contains(name, csharp::kUnknownPart)) {
      exact_.emplace(ascii_lower(name), i);
      if (name != use.name) exact_.emplace(ascii_lower(use.name), i);
    } else if (name.size() > 1) {
      patterns_.push_back(i);
    }
  }
  bool has_setters = false;
  for (const GameFile& file : survey_->files) {
    by_path_.emplace(file.path, &file - survey_->files.data());
    if (file.hides_names() && file.is_in_use) unread_.push_back(file.name);
    is_for_vrchat_ |= file.contents.has_vrchat_parameters;
    has_setters |= file.kind == GameFile::Kind::script || file.contents.has_vrchat_parameters;
  }
  knows_all_setters_ = root.kind == Root::Kind::project && has_setters && unread_.empty();
}

Game::~Game() = default;

template <class Test>
bool Game::has_use(std::string_view name, Test test) const {
  for (auto [it, end] = exact_.equal_range(ascii_lower(name)); it != end; ++it) {
    const NameUse& use = survey_->uses[it->second];
    if (is_named(use, name) && test(use)) return true;
  }
  return std::ranges::any_of(patterns_, [&](std::size_t i) {
    const NameUse& use = survey_->uses[i];
    return test(use) && csharp::fits(short_name_of(use), name);
  });
}

bool Game::is_loose(std::string_view name, bool may_be_own_name) const {
  return std::ranges::binary_search(survey_->loose_strings, digest_of(name)) ||
         (may_be_own_name && std::ranges::binary_search(survey_->own_names, digest_of(name)));
}

bool Game::plays(std::string_view state) const {
  return has_use(state,
                 [](const NameUse& it) { return it.is_sure && it.method->role == Role::plays; });
}

bool Game::resets(std::string_view trigger) const {
  return has_use(trigger, [](const NameUse& it) { return it.method->role == Role::resets; });
}

bool Game::clears(std::string_view flag) const {
  return has_use(flag, [](const NameUse& it) { return it.clears; });
}

bool Game::may_play(std::string_view state) const {
  return is_loose(state, survey_->plays_own_names) ||
         (survey_->plays_from_data && !unread_.empty()) ||
         has_use(state, [](const NameUse& it) { return it.method->role == Role::plays; });
}

bool Game::may_set(std::string_view parameter) const {
  return is_loose(parameter, survey_->sets_own_names) ||
         is_loose(without_physbone_ending(parameter), false) ||
         has_use(parameter, [](const NameUse& it) { return it.method->role == Role::sets; });
}

std::size_t Game::number_of(const std::string& path) const {
  std::error_code error;
  const auto found =
      by_path_.find(std::filesystem::absolute(path, error).lexically_normal().native());
  return found != by_path_.end() ? found->second : SIZE_MAX;
}

bool Game::uses(std::string_view parameter, const std::string& path) const {
  if (may_set(parameter) ||
      has_use(parameter, [](const NameUse& it) { return it.method->kind.has_value(); }))
    return true;
  const std::size_t own = number_of(path);
  for (std::size_t i = 0; i < survey_->files.size(); ++i) {
    if (i != own &&
        std::ranges::binary_search(survey_->files[i].contents.names.read, digest_of(parameter)))
      return true;
  }
  return false;
}

std::string Game::near_miss(std::string_view name, bool is_state) const {
  for (auto [it, end] = exact_.equal_range(ascii_lower(name)); it != end; ++it) {
    const NameUse& use = survey_->uses[it->second];
    if (use.method->role != (is_state ? Role::plays : Role::sets) || is_named(use, name)) continue;
    return fmt::format("{} {} {}, and letter case counts",
                       survey_->files[use.places.front().file].name, is_state ? "plays" : "sets",
                       ticked(use.name));
  }
  return {};
}

std::string Game::why_unnamed(std::string_view name, bool is_state) const {
  if (std::string miss = near_miss(name, is_state); !miss.empty()) return miss;
  if (const std::string call = is_state ? untraced_call("Play") : ""; !call.empty())
    return fmt::format("no script or asset names it, but {} plays a name that was not traced",
                       call);
  return fmt::format("no script or asset of the {} {} it{}",
                     survey_->root.kind == Root::Kind::project ? "project" : "package",
                     is_state ? "plays" : "names",
                     unread_.empty() ? "" : ", of those that could be read");
}

std::string Game::untraced_call(std::string_view method) const {
  for (auto [it, end] = survey_->untraced.equal_range(method); it != end; ++it) {
    if (survey_->files[it->second.first].is_in_use) return file_and_line(it->second.second);
  }
  return {};
}

bool Game::is_in_use(const std::string& path) const {
  const std::size_t number = number_of(path);
  return number == SIZE_MAX || survey_->files[number].is_in_use;
}

bool Game::has_lost(const std::string& guid) const {
  // Unity's built-in resources have such GUIDs.
  if (survey_->root.kind != Root::Kind::project || guid.starts_with("0000000000000000"))
    return false;
  if (survey_->by_guid.contains(digest_of(guid))) return false;
  std::call_once(metas_read_, [&] {
    const auto is_meta = [](const std::string& name) { return name.ends_with(".meta"); };
    for (const std::string& folder : survey_->root.searched) {
      for (const std::string& meta : files_under(folder, is_meta).files) {
        // The survey has those that are there. A model may only have been left out of Git.
        if (!meta.ends_with(".anim.meta") && !meta.ends_with("ontroller.meta"))
          guids_.insert(read_meta(meta).guid);
      }
    }
  });
  if (guids_.contains(guid)) return false;
  const bool is_whole = absent_parts(*survey_).empty() && !survey_->by_guid.empty();
  if (!is_whole) has_doubted_a_loss_ = true;
  return is_whole;
}

std::vector<std::string> Game::gaps() const {
  std::vector<std::string> gaps;
  if (!unread_.empty()) {
    gaps.push_back(fmt::format(
        "never-set is not checked, and script-name and unreachable-phase may find less, as these "
        "are Git LFS pointers, binary files, or folders that are linked or absent: {}",
        some_of(unread_)));
  }
  if (has_doubted_a_loss_) {
    const std::vector<std::string> absent = absent_parts(*survey_);
    gaps.push_back("missing-clip is not checked, as what was not found may be in " +
                   (absent.empty() ? "files that lack their `.meta` files"
                                   : "what is absent: " + some_of(absent)));
  }
  return gaps;
}

const Game* Games::around(const std::string& path) {
  const Root root = root_around(path);
  if (root.kind == Root::Kind::folder) return nullptr;
  // Other threads wait, while the survey uses all cores.
  const std::lock_guard lock(mutex_);
  return &by_folder_.try_emplace(root.folder, root, jobs_).first->second;
}

}  // namespace animbus::unity
