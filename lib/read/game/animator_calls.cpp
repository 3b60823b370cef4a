#include "read/game/animator_calls.h"

#include <algorithm>
#include <array>

#include "base/text.h"

namespace animbus::unity {
namespace {

using csharp::Index;
using csharp::Script;

constexpr std::array<AnimatorMethod, 14> kAnimatorMethods = {{
    {"SetFloat", Role::sets, Parameter::Kind::real},
    {"SetInteger", Role::sets, Parameter::Kind::whole},
    {"SetBool", Role::sets, Parameter::Kind::boolean},
    {"SetTrigger", Role::sets, Parameter::Kind::trigger},
    {"GetFloat", Role::reads, Parameter::Kind::real},
    {"GetInteger", Role::reads, Parameter::Kind::whole},
    {"GetBool", Role::reads, Parameter::Kind::boolean},
    {"ResetTrigger", Role::resets, Parameter::Kind::trigger},
    {"Play", Role::plays},
    {"PlayInFixedTime", Role::plays},
    {"CrossFade", Role::plays},
    {"CrossFadeInFixedTime", Role::plays},
    {"IsName", Role::asks_for_state},
    {"StringToHash", Role::hashes},
}};

constexpr std::array<std::string_view, 5> kAnimatorTypes = {
    "Animator", "AnimatorStateInfo", "AnimatorControllerPlayable", "NetworkAnimator",
    "NetworkMecanimAnimator"};

constexpr std::array<std::string_view, 22> kOtherUses = {
    "Header",        "Tooltip",       "MenuItem",    "ContextMenu", "FormerlySerializedAs",
    "Log",           "LogWarning",    "LogError",    "print",       "GetButton",
    "GetButtonDown", "GetButtonUp",   "GetAxis",     "GetAxisRaw",  "FindAction",
    "CompareTag",    "FindWithTag",   "NameToLayer", "GetMask",     "LoadScene",
    "Invoke",        "StartCoroutine"};

const AnimatorMethod* method_called_at(const Script& script, Index at) {
  const bool is_call = script.symbol(at + 1) == '(' && script.symbol(at - 1) == '.';
  return is_call ? animator_method(script.word(at)) : nullptr;
}

enum class Receiver : std::uint8_t { other, may_be_animator, animator };

Receiver receiver_of(const Script& script, Index at, csharp::Codebase& code) {
  const std::string_view method = script.word(at);
  const std::string_view name = script.word(at - 2);
  if (method == "StringToHash") return name == "Animator" ? Receiver::animator : Receiver::other;
  const std::string_view type = code.type_of(script, at - 2);
  if (!type.empty()) {
    const auto is_animator = [](std::string_view it) { return contains(kAnimatorTypes, it); };
    if (std::ranges::any_of(code.lineage(type), is_animator)) return Receiver::animator;
    const bool may_wrap_one = !code.declares_type(type) && type != "Animation" &&
                              type.find("Anim") != std::string_view::npos;
    return may_wrap_one ? Receiver::may_be_animator : Receiver::other;
  }
  // Materials, sounds and the old Animation have methods of the other names.
  const bool is_telling =
      method.ends_with("Trigger") || method.ends_with("FixedTime") || method == "IsName";
  const bool is_so_named = ascii_lower(name).find("anim") != std::string::npos;
  if (is_telling && (is_so_named || method == "IsName") && code.scripts_declaring(method) == 0)
    return Receiver::animator;
  return is_telling || is_so_named ? Receiver::may_be_animator : Receiver::other;
}

/// Such a script is written for controllers that may lack a name.
bool tests_for_names(const Script& script) {
  for (Index at = 0; at < script.size(); ++at) {
    const std::string_view word = script.word(at);
    if (word == "HasState" || word.starts_with("HasParam") || word == "AddParameter" ||
        (word == "parameters" && script.symbol(at - 1) == '.'))
      return true;
  }
  return false;
}

}  // namespace

const AnimatorMethod* animator_method(std::string_view name) {
  const auto* const found = std::ranges::find(kAnimatorMethods, name, &AnimatorMethod::name);
  return found != kAnimatorMethods.end() ? found : nullptr;
}

std::string file_and_line(const Span& span) {
  return std::string(span.file()) + ":" + std::to_string(span.start().line);
}

bool may_call_an_animator(const Script& script) {
  for (Index at = 0; at < script.size(); ++at) {
    if (method_called_at(script, at) != nullptr && script.symbol(at + 2) != ')') return true;
  }
  return false;
}

std::vector<AnimatorCall> animator_calls_in(const Script& script, csharp::Codebase& code,
                                            csharp::StringFinder& strings) {
  std::vector<AnimatorCall> calls;
  const bool is_guarded = tests_for_names(script);
  for (Index at = 0; at < script.size(); ++at) {
    const AnimatorMethod* method = method_called_at(script, at);
    if (method == nullptr || script.symbol(at + 2) == ')') continue;
    const Receiver receiver = receiver_of(script, at, code);
    if (receiver == Receiver::other) continue;
    calls.push_back({method, &script, at, receiver == Receiver::animator && !is_guarded,
                     strings.of(script, script.expression_from(at + 2))});
  }
  return calls;
}

bool is_for_something_else(const Script& script, Index index) {
  return script.symbol(index - 1) == '(' && contains(kOtherUses, script.word(index - 2));
}

}  // namespace animbus::unity
