#pragma once

#include <atomic>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <string_view>
#include <unordered_set>
#include <vector>

#include "read/unity/root.h"

namespace animbus::unity {

struct Survey;

/// Answers what the rest of a project does with a controller. Names are matched across the whole
/// project, since scripts can seldom be tied to one controller. Safe from any thread.
class Game {
 public:
  Game(const Root& root, unsigned jobs);
  ~Game();

  const Survey& survey() const { return *survey_; }

  /// Each takes a name as Unity has it. These three hold if the text shows it.
  bool plays(std::string_view state) const;
  bool resets(std::string_view trigger) const;
  bool clears(std::string_view flag) const;
  /// These hold unless the text rules it out.
  bool may_play(std::string_view state) const;
  bool may_set(std::string_view parameter) const;
  /// Whether a script or data names it, or a controller other than the one at `path` reads it.
  bool uses(std::string_view parameter, const std::string& path) const;
  /// Where the project hands an Animator a name that is nearly this one: a sentence, or nothing.
  std::string near_miss(std::string_view name, bool is_state) const;
  /// For a name that the project does not use: that sentence, or one that says where it was not
  /// found.
  std::string why_unnamed(std::string_view name, bool is_state) const;

  /// "Assets/Hero.cs:12": where the game calls that method with a name that was not traced, if
  /// anywhere.
  std::string untraced_call(std::string_view method) const;

  /// All that could set a parameter is here, and has been read.
  bool knows_all_setters() const { return knows_all_setters_; }
  bool is_for_vrchat() const { return is_for_vrchat_; }
  /// For the file at `path`: false if no scene of the game leads to it.
  bool is_in_use(const std::string& path) const;
  /// No file has the GUID, and none that is absent could have it.
  bool has_lost(const std::string& guid) const;
  /// The files that could name something and could not be read, from the project's folder.
  const std::vector<std::string>& unread() const { return unread_; }
  /// What was not checked, and why, as sentences.
  std::vector<std::string> gaps() const;

 private:
  bool is_loose(std::string_view name, bool may_be_own_name) const;
  std::size_t number_of(const std::string& path) const;

  std::unique_ptr<const Survey> survey_;
  /// Indices of the survey's uses, one of each sort: by their name in lower case, and those with
  /// unknown parts.
  std::multimap<std::string, std::size_t> exact_;
  std::vector<std::size_t> patterns_;
  std::map<std::string_view, std::size_t> by_path_;
  std::vector<std::string> unread_;
  bool knows_all_setters_ = false;
  bool is_for_vrchat_ = false;
  mutable std::once_flag metas_read_;
  mutable std::unordered_set<std::string> guids_;
  /// A GUID was not found, and an absent package may have it.
  mutable std::atomic<bool> has_doubted_a_loss_ = false;

  template <class Test>
  bool has_use(std::string_view name, Test test) const;
};

/// Reads each project once, for all its controllers. Safe from any thread.
class Games {
 public:
  explicit Games(unsigned jobs) : jobs_(jobs) {}

  /// Null unless the file at `path` lies in a Unity project or package.
  const Game* around(const std::string& path);

 private:
  unsigned jobs_;
  std::mutex mutex_;
  std::map<std::string, Game> by_folder_;
};

}  // namespace animbus::unity
