#include "read/game/script_names.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <optional>
#include <set>

#include "base/text.h"
#include "read/game/survey.h"
#include "read/unity/names.h"
#include "read/unity/parameters.h"

namespace animbus::unity {
namespace {

/// For each name, the files of the controllers that have it.
using Holders = std::map<std::string_view, std::vector<const GameFile*>>;

bool holds(const Holders& names, std::string_view pattern) {
  if (!contains(pattern, csharp::kUnknownPart)) return names.contains(pattern);
  return std::ranges::any_of(names,
                             [&](const auto& it) { return csharp::fits(pattern, it.first); });
}

std::string shown(std::string_view pattern) {
  return ticked(replace_all(pattern, std::string{csharp::kUnknownPart}, "*"));
}

/// They differ in letter case, or in one short stretch.
bool is_a_slip(std::string_view written, std::string_view meant) {
  constexpr std::ptrdiff_t kLongestSlip = 3;
  const std::string a = ascii_lower(written);
  const std::string b = ascii_lower(meant);
  const auto same_start = std::ranges::mismatch(a, b).in1 - a.begin();
  const auto same_end =
      std::mismatch(a.rbegin(), a.rend(), b.rbegin(), b.rend()).first - a.rbegin();
  return std::max(std::ssize(a), std::ssize(b)) - same_start - same_end <= kLongestSlip;
}

/// It stands for no name, or is that of a transition.
bool names_nothing_of_a_controller(std::string_view name) {
  return trim(name).empty() || same_letters(name, "none") || name.find(" -> ") != name.npos;
}

/// Tools and tests make controllers of their own.
bool is_outside_the_game(const GameFile& file) {
  return std::ranges::any_of(split(file.name, '/'), [](std::string_view folder) {
    return folder == "Editor" || folder == "Tests" || folder == "Test";
  });
}

class NameChecker {
 public:
  explicit NameChecker(const Game& game) : game_(game), survey_(game.survey()) {
    for (const GameFile& file : survey_.files) {
      const ControllerNames& names = file.contents.names;
      for (const auto& [name, kind] : names.parameters) {
        add_once(parameters_[name], &file);
        add_once(by_kind_[kind][name], &file);
      }
      for (const std::string& name : names.states) add_once(states_[name], &file);
      for (const std::string& name : names.others) add_once(anything_[name], &file);
      has_unread_controller_ |=
          file.kind == GameFile::Kind::controller && file.contents.is_unreadable;
      for (const WrittenValue& guid : file.contents.animators)
        lacks_a_controller_ |= file.is_in_use && !survey_.by_guid.contains(digest_of(guid.text)) &&
                               !game.has_lost(guid.text);
    }
    anything_.insert(parameters_.begin(), parameters_.end());
    anything_.insert(states_.begin(), states_.end());
  }

  std::vector<PlacedFault> run() {
    if (survey_.root.kind != Root::Kind::project || has_unread_controller_ ||
        !survey_.links.empty())
      return {};
    // A hash says less of its name than the call that it goes to.
    for (const bool hashes : {false, true}) {
      for (const NameUse& use : survey_.uses) {
        if (hashes == (use.method->role == Role::hashes)) check(use);
      }
    }
    return std::move(faults_);
  }

 private:
  void check(const NameUse& use) {
    if (!use.is_sure || names_nothing_of_a_controller(use.name) || is_plainly_right(use)) return;
    for (const NamePlace& place : use.places) {
      if (is_outside_the_game(survey_.files[place.file]) || reported_.contains(place)) continue;
      place_ = place;
      check_in_place(use);
    }
  }

  /// A name in data can have many places, and most are right in all.
  bool is_plainly_right(const NameUse& use) {
    const auto& kind = use.method->kind;
    return (kind ? by_kind_[*kind] : states_).contains(use.name) &&
           spellings_of(use.name, kind ? parameters_ : states_).size() == 1;
  }

  void check_in_place(const NameUse& use) {
    if (use.method->kind) {
      check_parameter(use, *use.method->kind);
    } else if (use.method->role == Role::hashes) {
      check_hash(use);
    } else {
      check_state(use);
    }
  }

  Diagnostic& report(const NameUse& use, std::string message, std::string help,
                     const std::vector<const GameFile*>& controllers) {
    Diagnostic finding{.rule = "script-name",
                       .severity = Severity::warning,
                       .span = use.span,
                       .message = std::move(message),
                       .help = std::move(help)};
    if (use.call.source != nullptr)
      finding.notes.push_back(
          {fmt::format("it goes to `{}` at {}", use.method->name, file_and_line(use.call))});
    const auto paths = transformed(controllers, [](const GameFile* it) { return it->path; });
    faults_.push_back({{std::move(finding), paths}, place_});
    reported_.insert(place_);
    return faults_.back().diagnostic;
  }

  static std::string files_of(const std::vector<const GameFile*>& controllers) {
    const auto name = [](const GameFile* it) { return it->name.substr(it->name.rfind('/') + 1); };
    return join_some(transformed(controllers, name), 2);
  }

  static std::string_view closest_in(const Holders& names, std::string_view name) {
    const std::string fixed = replace_all(name, std::string{csharp::kUnknownPart}, "");
    return closest_name(fixed, transformed(names, [](const auto& it) { return it.first; }));
  }

  void suggest(const NameUse& use, std::string message, std::string_view meant,
               const std::vector<const GameFile*>& controllers) {
    Diagnostic& finding = report(
        use, std::move(message),
        fmt::format("did you mean {}, of {}?", ticked(meant), files_of(controllers)), controllers);
    const bool is_plain = use.span.text() == use.name && !contains(use.name, '.') &&
                          meant.find_first_of("\"\\{}") == std::string_view::npos;
    if (is_plain) finding.edit = replacing(use.span, meant);
  }

  void report_absent(const NameUse& use, std::string_view what, std::string_view name,
                     std::initializer_list<const Holders*> candidates) {
    std::string message = fmt::format("no controller has a {} {}", what, shown(use.name));
    for (const Holders* names : candidates) {
      const std::string_view meant = closest_in(*names, name);
      if (meant.empty()) continue;
      suggest(use, std::move(message), meant, names->at(meant));
      faults_.back().diagnostic.is_minor =
          lacks_a_controller_ && !same_letters(meant, ascii_lower(name));
      return;
    }
    std::string help = fmt::format("add the {} to the controller, or remove this use of it", what);
    if (use.method->kind && states_.contains(name)) help = "it is a state, which `Play` plays";
    if (!use.method->kind && parameters_.contains(name))
      help = "it is a parameter; name the state that it leads to";
    report(use, std::move(message), std::move(help), {}).is_minor = lacks_a_controller_;
  }

  void check_parameter(const NameUse& use, Parameter::Kind kind) {
    using enum Parameter::Kind;
    if (holds(by_kind_[kind], use.name)) return check_ties(use, parameters_, "parameter");
    if (!holds(parameters_, use.name))
      return report_absent(use, "parameter", use.name, {&by_kind_[kind], &parameters_});
    for (const auto& [declared, names] : by_kind_) {
      const auto found = names.find(use.name);
      if (found == names.end()) continue;
      Diagnostic& finding =
          report(use,
                 fmt::format("`{}` takes {}, but {} is {} in {}", use.method->name, words_for(kind),
                             shown(use.name), words_for(declared), files_of(found->second)),
                 fmt::format("use `{}`, or change the parameter's type", setter_of(declared)),
                 found->second);
      // Unity keeps both as flags, so only a Bool that never clears itself shows.
      const bool are_flags = kind >= boolean && declared >= boolean;
      finding.is_minor = are_flags && (use.method->name != "SetTrigger" || is_cleared(use.name));
      return;
    }
  }

  bool is_cleared(const std::string& flag) const {
    return game_.resets(flag) || std::ranges::any_of(survey_.uses, [&](const NameUse& it) {
             return it.method->name == "SetBool" && it.name == flag;
           });
  }

  void check_state(const NameUse& use) {
    const std::string_view name = last_of_path(use.name);
    if (holds(states_, use.name) || holds(states_, name)) return check_ties(use, states_, "state");
    report_absent(use, "state", name, {&states_});
  }

  /// Any string can be hashed, so only a near miss tells that it is meant for an Animator.
  void check_hash(const NameUse& use) {
    const std::string_view name = last_of_path(use.name);
    if (holds(anything_, use.name) || holds(anything_, name)) return;
    const std::string_view meant = closest_in(anything_, name);
    if (meant.empty() || !is_a_slip(name, meant)) return;
    suggest(use, fmt::format("no controller has a parameter or state {}", shown(use.name)), meant,
            anything_.at(meant));
  }

  /// Some controller has the name. It is wrong all the same where a prefab or a scene joins its
  /// file to none of those, but to one that has it in other letters, which nothing else names.
  void check_ties(const NameUse& use, const Holders& names, std::string_view what) {
    const auto exact = names.find(use.name);
    if (exact == names.end()) return;
    for (const std::string_view other : spellings_of(use.name, names)) {
      if (use.method->kind ? game_.may_set(other) : game_.may_play(other)) continue;
      for (const GameFile* controller : names.at(other)) {
        const GameFile* tie = find_tie(survey_.files[place_.file], *controller, exact->second);
        if (tie == nullptr) continue;
        suggest(use, fmt::format("{} has no {} {}", files_of({controller}), what, shown(use.name)),
                other, {controller});
        faults_.back().diagnostic.notes.push_back({tie->name + " uses it with that controller"});
        return;
      }
    }
  }

  const std::vector<std::string_view>& spellings_of(const std::string& name, const Holders& names) {
    auto& by_letters = spellings_[&names];
    if (by_letters.empty()) {
      for (const auto& entry : names) by_letters[ascii_lower(entry.first)].push_back(entry.first);
    }
    return by_letters[ascii_lower(name)];
  }

  const GameFile* find_tie(const GameFile& user, const GameFile& controller,
                           const std::vector<const GameFile*>& with_name) const {
    for (const GameFile& holder : survey_.files) {
      const auto has = [&](const GameFile* part) {
        return part == &holder ||
               std::ranges::binary_search(holder.contents.references, part->guid);
      };
      if (has(&controller) && has(&user) && std::ranges::none_of(with_name, has)) return &holder;
    }
    return nullptr;
  }

  const Game& game_;
  const Survey& survey_;
  Holders parameters_;
  std::map<Parameter::Kind, Holders> by_kind_;
  Holders states_;
  Holders anything_;
  std::map<const Holders*, std::map<std::string, std::vector<std::string_view>>> spellings_;
  bool has_unread_controller_ = false;
  /// One may be in an absent folder, or an Animator has one that may be in an absent package.
  bool lacks_a_controller_ = !survey_.packages.absent_folders.empty();
  NamePlace place_;
  std::set<NamePlace> reported_;
  std::vector<PlacedFault> faults_;
};

}  // namespace

std::vector<PlacedFault> wrong_names(const Game& game) { return NameChecker(game).run(); }

}  // namespace animbus::unity
