#include "read/unity/read_behaviours.h"

#include <array>

namespace animbus::unity {
namespace {

/// VRChat sets these, and no driver can write or copy them.
constexpr std::array<std::string_view, 30> kVrchatParameters = {"AFK",
                                                                "AngularY",
                                                                "AvatarVersion",
                                                                "Earmuffs",
                                                                "EyeHeightAsMeters",
                                                                "EyeHeightAsPercent",
                                                                "GestureLeft",
                                                                "GestureLeftWeight",
                                                                "GestureRight",
                                                                "GestureRightWeight",
                                                                "Grounded",
                                                                "InStation",
                                                                "IsAnimatorEnabled",
                                                                "IsLocal",
                                                                "IsOnFriendsList",
                                                                "MuteSelf",
                                                                "PreviewMode",
                                                                "ScaleFactor",
                                                                "ScaleFactorInverse",
                                                                "ScaleModified",
                                                                "Seated",
                                                                "TrackingType",
                                                                "Upright",
                                                                "VRMode",
                                                                "VelocityMagnitude",
                                                                "VelocityX",
                                                                "VelocityY",
                                                                "VelocityZ",
                                                                "Viseme",
                                                                "Voice"};

constexpr std::string_view kVrchatScripts = "67cc4cb7839cd3741b63733d5adf0442";

/// The GUID of VRChat's scripts differs between its kits, but this id does not.
bool is_parameter_driver(const YamlNode& fields) {
  return fields["m_Script"]["fileID"].text() == "-706344726";
}

std::optional<std::size_t> drivable(const Parameters& parameters, const YamlNode& name) {
  return is_set_by_vrchat(name.text()) ? std::nullopt : parameters.find(name.text());
}

/// Nothing for a line that cannot run.
std::optional<Drive> read_drive(const Parameters& parameters, const YamlNode& line) {
  using Kind = Drive::Kind;
  const auto number = [&](std::string_view key) { return nearest_fixed(number_in(line[key])); };
  const std::optional<std::size_t> target = drivable(parameters, line["name"]);
  const Fixed code = number("type") / kOne;
  if (!target || code < 0 || code > static_cast<Fixed>(Kind::copy)) return std::nullopt;
  Drive drive{.kind = static_cast<Kind>(code),
              .target = *target,
              .value = number("value"),
              .span = line["name"].span};
  if (drive.kind == Kind::add && parameters.all()[*target].is_boolean()) return std::nullopt;
  if (drive.kind == Kind::random) {
    drive.value = std::clamp(number("chance"), Fixed{0}, kOne);
    drive.range = {std::min(number("valueMin"), number("valueMax")),
                   std::max(number("valueMin"), number("valueMax"))};
    drive.prevents_repeats = flag_in(line["preventRepeats"]);
  } else if (drive.kind == Kind::copy) {
    const std::optional<std::size_t> source = drivable(parameters, line["source"]);
    if (!source) return std::nullopt;
    drive.source = *source;
    drive.range = {number("destMin"), number("destMax")};
    if (flag_in(line["convertRange"]))
      drive.converted_from = Drive::Range{number("sourceMin"), number("sourceMax")};
  }
  return drive;
}

}  // namespace

bool is_set_by_vrchat(std::string_view parameter) { return contains(kVrchatParameters, parameter); }

bool looks_made_for_vrchat(const Controller& controller) {
  // Any game may have the others.
  constexpr std::array<std::string_view, 8> kTelling = {"GestureLeft",
                                                        "GestureRight",
                                                        "GestureLeftWeight",
                                                        "GestureRightWeight",
                                                        "IsLocal",
                                                        "VRCEmote",
                                                        "VRMode",
                                                        "Viseme"};
  return std::ranges::any_of(controller.layers, &Layer::has_vrchat_behaviours) ||
         std::ranges::any_of(controller.parameters,
                             [&](const Parameter& it) { return contains(kTelling, it.written); });
}

void read_behaviours(const LayerContext& context, const YamlNode& list, Layer& layer,
                     std::vector<Drive>& drives) {
  for (const YamlNode& reference : list.items()) {
    const Object* behaviour = context.asset.find(local_id_in(reference));
    if (behaviour == nullptr) continue;
    const YamlNode& fields = behaviour->fields;
    context.budget.spend(1);
    context.parameters.use_all_named_in(fields);
    layer.has_vrchat_behaviours |=
        is_parameter_driver(fields) || fields["m_Script"]["guid"].text() == kVrchatScripts;
    if (!is_parameter_driver(fields)) {
      ++layer.other_behaviours;
      continue;
    }
    const auto only_if =
        flag_in(fields["localOnly"]) ? context.parameters.find("IsLocal") : std::nullopt;
    for (const YamlNode& line : fields["parameters"].items()) {
      context.budget.spend(1);
      if (const std::optional<Drive> drive = read_drive(context.parameters, line)) {
        drives.emplace_back(*drive).only_if = only_if;
      } else {
        ++layer.idle_drives;
      }
    }
  }
}

void drop_drives_of_animated(Controller& controller) {
  const auto touches_animated = [&](const Drive& drive) {
    return controller.parameters[drive.target].is_animated ||
           (drive.kind == Drive::Kind::copy && controller.parameters[drive.source].is_animated);
  };
  for (Layer& layer : controller.layers) {
    for (State& state : layer.states)
      layer.idle_drives += std::erase_if(state.drives, touches_animated);
  }
}

}  // namespace animbus::unity
