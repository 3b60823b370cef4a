#include "output/pages/page.h"

#include <array>
#include <cmath>

namespace animbus {
namespace {

Json printable_json(const Json& value) {
  if (value.is_string()) return printable(value.as_string());
  if (value.is_array()) return json_array(value.as_array(), printable_json);
  if (!value.is_object()) return value;
  Json::Object members;
  for (const auto& [key, member] : value.as_object()) {
    members.emplace_back(key, printable_json(member));
  }
  return members;
}

/// Writes `rest` up to `slot`, and `filling` in its place.
void fill_slot(std::string_view& rest, std::string_view slot, std::string_view filling,
               const Sink& out) {
  const std::size_t at = rest.find(slot);
  out(rest.substr(0, at));
  out(filling);
  rest.remove_prefix(at + slot.size());
}

Json pixels_json(std::initializer_list<double> numbers) {
  return json_array(numbers, [](double number) { return std::round(number * 10) / 10; });
}

Json point_json(const Layout::Point& point) { return pixels_json({point.x, point.y}); }

Json box_json(const Layout::Box& box) {
  return pixels_json({box.corner.x, box.corner.y, box.size.x, box.size.y});
}

Json::Array nodes_json(const Diagram& diagram, const Diagram& whole, const Layout& layout) {
  constexpr std::array<std::string_view, 5> kKinds = {"ticket", "phase", "ignition", "depot",
                                                      "hub"};
  Json::Array nodes;
  for (std::size_t id = 0; id < layout.nodes.size(); ++id) {
    const Diagram::Node& node = diagram.nodes[id];
    nodes.emplace_back(Json::Object{{"kind", kKinds.at(static_cast<std::size_t>(node.kind))},
                                    {"name", node.name},
                                    {"detail", node.detail},
                                    {"wholeDetail", whole.nodes[id].detail},
                                    {"box", box_json(layout.nodes[id])}});
  }
  return nodes;
}

Json::Array stages_json(const Diagram& diagram, const Diagram& whole, const Layout& layout) {
  Json::Array stages;
  for (std::size_t id = 0; id < layout.stages.size(); ++id) {
    stages.emplace_back(Json::Object{{"name", diagram.stages[id].name},
                                     {"detail", diagram.stages[id].detail},
                                     {"wholeDetail", whole.stages[id].detail},
                                     {"isLayer", diagram.stages[id].is_layer},
                                     {"box", box_json(layout.stages[id])}});
  }
  return stages;
}

Json::Array edges_json(const Diagram& diagram, const Layout& layout) {
  const auto node_at = [](Diagram::End end) { return end.stage == kNone ? end.node : kNone; };
  Json::Array edges;
  for (std::size_t id = 0; id < layout.routes.size(); ++id) {
    const Diagram::Edge& edge = diagram.edges[id];
    const Layout::Route& route = layout.routes[id];
    edges.emplace_back(Json::Object{{"from", node_at(edge.from)},
                                    {"to", node_at(edge.to)},
                                    {"immediate", edge.immediate},
                                    {"curve", json_array(route.curve, point_json)},
                                    {"tip", point_json(route.tip)},
                                    {"label", route.label ? json_array(edge.label) : Json::Array()},
                                    {"labelAt", point_json(route.label.value_or(route.tip))}});
  }
  return edges;
}

}  // namespace

void write_page(std::string_view assets, std::string_view title, const Json& data,
                const Sink& out) {
  const std::string title_text =
      replace_all(replace_all(printable(title), "&", "&amp;"), "<", "&lt;");
  // With no `<`, nothing can end the element that holds the data.
  const std::string data_text = replace_all(printable_json(data).dump(), "<", "\\u003c");
  fill_slot(assets, "{{title}}", title_text, out);
  fill_slot(assets, "{{data}}", data_text, out);
  out(assets);
}

Json graph_json(const Scene& scene, const Diagram& diagram, const Layout& layout) {
  const auto key = [](const auto& thing) { return thing.key; };
  const auto description = [](const Diagram::Edge& edge) { return edge.description; };
  const auto layer_key = [&](CellId layer) { return scene.cells[layer].key; };
  const auto machine = [&](const Phase& phase) { return scene.machine_of(phase); };
  const Diagram whole = diagram_of(scene, kRoomWhenPicked);
  Json::Array assumed;
  for (PhaseId id = 0; id < std::ssize(scene.phases); ++id) {
    if (scene.phases[id].play.is_assumed) assumed.emplace_back(id);
  }
  Json::Array cells;
  for (std::size_t id = 0; id < scene.cells.size(); ++id) {
    const Diagram::End at = diagram.cells[id];
    cells.emplace_back(
        Json::Object{{"key", scene.cells[id].key}, {"node", at.node}, {"stage", at.stage}});
  }
  return Json::Object{{"cells", std::move(cells)},
                      {"phases", json_array(scene.phases, key)},
                      {"layers", json_array(scene.layers, layer_key)},
                      {"machineOf", json_array(scene.phases, machine)},
                      {"assumed", std::move(assumed)},
                      {"roads", json_array(scene.roads, key)},
                      {"conditions", json_array(diagram.edges, description)},
                      {"missing", layout.missing},
                      {"size", point_json(layout.size)},
                      {"nodes", nodes_json(diagram, whole, layout)},
                      {"stages", stages_json(diagram, whole, layout)},
                      {"edges", edges_json(diagram, layout)}};
}

}  // namespace animbus
