#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "model/builder.h"
#include "read/load.h"
#include "read/unity/controller.h"
#include "read/unity/names.h"

namespace animbus::unity {

/// A scene that is being built, with the variables and clips that its layers share.
class SceneDraft {
 public:
  SceneDraft(Scene& target, const std::vector<Parameter>& parameters, Purpose use,
             SizeLimit& limit);

  Scene& scene;
  SceneBuilder builder;
  const Purpose purpose;
  SizeLimit& budget;

  /// `motion` is a clip that was read.
  ClipId clip_of(const Motion& motion, Span span);

  // Each of these is made up when it is first asked for.

  /// A trigger that nothing fires. Lint holds that any trigger may fire, so it does not go on to
  /// report the transition or the states behind it.
  VarId never_for(const Transition* broken);
  /// True while a layer passes a junction.
  VarId routing();
  /// An input, with which lint's world lets an exit time pass unseen.
  VarId missed();

 private:
  VarId make_up(std::string_view name, Variable variable);

  UniqueNames variable_names_;
  std::map<std::string, ClipId> clips_;
  std::map<const Transition*, VarId> nevers_;
  VarId routing_ = kNone;
  VarId missed_ = kNone;
};

}  // namespace animbus::unity
