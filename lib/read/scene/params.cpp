#include "model/params.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.h"
#include "model/digraph.h"
#include "read/scene/parts.h"

namespace animbus::reading {
namespace {

class ParamReader {
 public:
  ParamReader(Reader& reader, const YamlNode& table) : reader_(reader), scene_(reader.scene) {
    for (Named& entry : reader.table(table, "param")) {
      if (declare(entry)) entries_.push_back(std::move(entry));
    }
  }

  /// One may be computed from another, whichever stands first.
  void read() {
    std::vector<Arc> needs;
    std::vector<Vertex> order;
    for (Vertex index = 0; index < std::ssize(entries_); ++index) {
      order.push_back(index);
      for (const VarId id : reader_.params_in(entries_[index].value))
        needs.push_back({index, id - first_});
    }
    const Components components = Digraph(order.size(), std::move(needs)).components();
    std::ranges::stable_sort(order, {}, [&](Vertex index) { return components.of[index]; });
    std::int32_t reported = kNone;
    for (const Vertex index : order) {
      const std::int32_t component = components.of[index];
      if (!components.cyclic[component]) {
        define(first_ + index, entries_[index]);
      } else if (std::exchange(reported, component) != component) {
        reader_.bad_value(
            entries_[index].value.span,
            fmt::format("the param {} is computed from itself", ticked(entries_[index].name)),
            "write a value for it, or for one of those that it names");
      }
    }
  }

 private:
  bool declare(const Named& entry) {
    NameTable& names = reader_.context.variable_names;
    if (names.has(entry.name)) {
      report_taken_name(reader_, entry, "choose another name");
      return false;
    }
    names.add(entry.name, reader_.builder.add(Variable{.name = entry.name,
                                                       .writable = false,
                                                       .is_param = true,
                                                       .span = entry.key.span,
                                                       .start_span = entry.value.span,
                                                       .scope = reader_.complaints.scope}));
    reader_.has_params = true;
    return true;
  }

  ExprId formula_of(const Named& entry) {
    const YamlNode& value = entry.value;
    const std::string role = "the param " + ticked(entry.name);
    const bool is_trigger = same_letters(value.text(), "trigger") &&
                            !reader_.context.variable_names.has(std::string(value.text()));
    if (!value.is_scalar() || is_absent(value) || is_trigger) {
      reader_.wrong_kind(value, role,
                         "a number, `true` or `false`; what changes in a run goes under `vars`");
      return kNone;
    }
    const std::string_view usual = std::exchange(reader_.context.home_of_names, "params");
    const ExprId formula = reader_.number_or_boolean(value, role, Unit::any);
    reader_.context.home_of_names = usual;
    return formula;
  }

  void define(VarId id, const Named& entry) {
    const ExprId formula = formula_of(entry);
    const std::optional<Fixed> value = fold(reader_.context, formula, "a param");
    if (!value) return;
    Variable& param = scene_.variables[id];
    param.type = scene_.exprs[formula].type;
    param.formula = formula;
    param.start =
        reader_.choice != nullptr ? reader_.choice->values.at(id - first_).second : *value;
    if (param.type == Type::number) return;
    param.min = 0;
    param.max = kOne;
  }

  Reader& reader_;
  Scene& scene_;
  VarId first_ = static_cast<VarId>(scene_.variables.size());
  std::vector<Named> entries_;
};

void give_params(Scene& scene, const ParamValues& values) {
  for (const auto& [id, value] : values) scene.variables[id].start = value;
}

}  // namespace

void read_params(Reader& reader, const YamlNode& table) {
  if (!is_absent(table)) ParamReader(reader, table).read();
}

WithParams::WithParams(Scene& scene, const ParamValues& values)
    : scene_(scene), outer_(values.empty() ? values : present_params(scene)) {
  give_params(scene, values);
}

WithParams::~WithParams() { give_params(scene_, outer_); }

}  // namespace animbus::reading
