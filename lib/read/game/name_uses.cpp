#include "read/game/name_uses.h"

#include "base/lists.h"

namespace animbus::unity {

UseFinder::UseFinder(csharp::Codebase& code, std::span<const AnimatorCall> calls)
    : code_(code), calls_(calls) {
  for (const AnimatorCall& call : calls) {
    for (const csharp::SerialisedField& each : call.names.fields) {
      Field& field = fields_[std::string(each.field->name)][each.field.owner()->name];
      field.declaration = each.field.declaration;
      NameUse& use = field.by_method[call.method];
      const bool is_sure = call.is_sure && each.is_sure;
      if (use.method == nullptr || (is_sure && !use.is_sure))
        use = {.method = call.method, .is_sure = is_sure, .call = call.span()};
    }
  }
}

FieldNames UseFinder::fields() const {
  FieldNames names;
  for (const auto& entry : fields_) names.insert(entry.first);
  return names;
}

/// Those that the value belongs to, and not others of the same name.
std::vector<const UseFinder::Field*> UseFinder::fields_of(const FieldValue& value,
                                                          std::size_t script) {
  const auto& by_type = fields_.at(value.field);
  if (code_.scripts_declaring(value.field) == 1 && code_.members_named(value.field).size() == 1)
    return {&by_type.begin()->second};
  std::vector<const Field*> found;
  // The type of a nested value is not written.
  if (script == kNoScript || value.is_nested) return found;
  for (const std::string_view type : code_.types_in(script)) {
    for (const std::string_view owner : code_.lineage(type)) {
      if (by_type.contains(owner)) add_once(found, &by_type.at(owner));
    }
  }
  return found;
}

void UseFinder::add_value(const FieldValue& value, std::size_t script,
                          const std::vector<NamePlace>& places) {
  if (value.is_argument) {
    if (const AnimatorMethod* method = animator_method(value.field))
      uses_.push_back({.name = value.text, .method = method, .is_sure = true, .places = places});
    return;
  }
  for (const Field* field : fields_of(value, script)) {
    if (script != kNoScript) given_in_data_.insert(field->declaration);
    for (const auto& entry : field->by_method) {
      NameUse& use = uses_.emplace_back(entry.second);
      use.name = value.text;
      use.places = places;
    }
  }
}

void UseFinder::add_call(const AnimatorCall& call) {
  for (const csharp::StringValue& value : call.names.values) {
    if (value.script == nullptr) continue;
    const Span span = value.script->span_of(value.place);
    uses_.push_back(
        {.name = value.text,
         .method = call.method,
         .is_sure = call.is_sure && value.is_sure && !given_in_data_.contains(value.default_of),
         .clears = call.clears(),
         .places = {{code_.number_of(*value.script), span.begin}},
         .span = span,
         .call = call.holds(value) ? Span() : call.span()});
  }
}

std::vector<NameUse> UseFinder::take() {
  uses_.reserve(uses_.size() + calls_.size());
  for (const AnimatorCall& call : calls_) add_call(call);
  return std::move(uses_);
}

}  // namespace animbus::unity
