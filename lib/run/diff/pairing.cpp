#include "run/diff/pairing.h"

#include <algorithm>
#include <array>
#include <map>
#include <set>
#include <utility>

namespace animbus {
namespace {

/// By scene: the keys of its phases and depots.
using Outlines = std::map<std::string, std::set<std::string>>;

Outlines outlines_of(std::span<const Snapshot> results) {
  Outlines outlines;
  for (const Snapshot& result : results) {
    std::set<std::string>& keys = outlines[result.scene];
    for (const Snapshot::Figure& phase : result.shares) keys.insert(phase.key);
    for (const Snapshot::Figure& depot : result.depots) keys.insert(depot.key);
  }
  return outlines;
}

/// The part of all their keys that both have.
double likeness(const std::set<std::string>& a, const std::set<std::string>& b) {
  const auto common = static_cast<double>(
      std::ranges::count_if(a, [&](const std::string& key) { return b.contains(key); }));
  return common == 0 ? 0 : common / (static_cast<double>(a.size() + b.size()) - common);
}

/// Old name to new. A scene is often named after its file, so renaming that renames it.
std::map<std::string, std::string> renamed_scenes(const Outlines& before, const Outlines& after) {
  if (before.size() == 1 && after.size() == 1)
    return {{before.begin()->first, after.begin()->first}};
  struct Guess {
    double likeness;
    const std::string* from;
    const std::string* to;
  };
  std::vector<Guess> guesses;
  for (const auto& [from, old_keys] : before) {
    if (after.contains(from)) continue;
    for (const auto& [to, new_keys] : after) {
      const double alike = before.contains(to) ? 0 : likeness(old_keys, new_keys);
      if (alike >= 0.5) guesses.push_back({alike, &from, &to});
    }
  }
  std::ranges::stable_sort(guesses,
                           [](const Guess& a, const Guess& b) { return a.likeness > b.likeness; });
  std::map<std::string, std::string> renamed;
  std::set<std::string> taken;
  for (const Guess& guess : guesses) {
    if (!renamed.contains(*guess.from) && taken.insert(*guess.to).second) {
      renamed[*guess.from] = *guess.to;
    }
  }
  return renamed;
}

class Matchmaker {
 public:
  /// How much must agree besides scene and scenario, in the order in which it is tried.
  enum class Match { path_and_set, file_name_and_set, set, nothing_else };

  Matchmaker(std::span<const Snapshot> before, std::span<const Snapshot> after)
      : renamed_(renamed_scenes(outlines_of(before), outlines_of(after))) {
    for (const Snapshot& result : before) unpaired_.push_back(&result);
    for (const Snapshot& result : after) pairs_.push_back({nullptr, &result});
  }

  void pair_by(Match match) {
    struct Group {
      std::vector<const Snapshot**> before;
      std::vector<SnapshotPair*> after;
      /// Those paired already too.
      std::size_t members = 0;
    };
    std::map<Key, Group> groups;
    for (const Snapshot*& old : unpaired_) {
      const auto renamed = renamed_.find(old->scene);
      const std::string& scene = renamed != renamed_.end() ? renamed->second : old->scene;
      Group& group = groups[key_of(*old, scene, match)];
      group.before.push_back(&old);
      ++group.members;
    }
    for (SnapshotPair& pair : pairs_) {
      Group& group = groups[key_of(*pair.after, pair.after->scene, match)];
      if (pair.before == nullptr) group.after.push_back(&pair);
      ++group.members;
    }
    for (auto& entry : groups) {
      Group& group = entry.second;
      // Points of a sweep at other values are not the same result with an edited `set`.
      if (match == Match::nothing_else && (group.before.size() != 1 || group.members != 2))
        continue;
      for (std::size_t i = 0; i < std::min(group.before.size(), group.after.size()); ++i) {
        group.after[i]->before = std::exchange(*group.before[i], nullptr);
      }
    }
    std::erase(unpaired_, nullptr);
  }

  std::vector<SnapshotPair> finish() {
    for (const Snapshot* old : unpaired_) pairs_.push_back({old, nullptr});
    return std::move(pairs_);
  }

 private:
  using Key = std::array<std::string, 4>;

  static Key key_of(const Snapshot& result, const std::string& scene, Match match) {
    Key key = {scene, result.scenario, match == Match::nothing_else ? "" : result.settings};
    if (match == Match::path_and_set) key[3] = result.file;
    if (match == Match::file_name_and_set) key[3] = result.file.substr(result.file.rfind('/') + 1);
    return key;
  }

  std::map<std::string, std::string> renamed_;
  std::vector<const Snapshot*> unpaired_;
  std::vector<SnapshotPair> pairs_;
};

}  // namespace

std::vector<SnapshotPair> pair_up(std::span<const Snapshot> before,
                                  std::span<const Snapshot> after) {
  if (before.size() == 1 && after.size() == 1) return {{before.data(), after.data()}};
  using Match = Matchmaker::Match;
  Matchmaker matchmaker(before, after);
  for (const Match match :
       {Match::path_and_set, Match::file_name_and_set, Match::set, Match::nothing_else}) {
    matchmaker.pair_by(match);
  }
  return matchmaker.finish();
}

}  // namespace animbus
