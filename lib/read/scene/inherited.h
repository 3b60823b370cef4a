#pragma once

#include <memory_resource>

#include "read/scene/parts.h"
#include "read/unity/unity.h"

// A scene file that lies over a Unity controller. The controller gives the tree only its names;
// for each key that the scene file leaves out, the controller's scene is copied.

namespace animbus::reading {

unity::Amendments amendments_in(const YamlNode& scene);

/// The controller's cells and phases, with no keys. It points into `controller`.
YamlNode outline_of(const Scene& controller, std::pmr::memory_resource& memory);

/// Gives a blank scene the variables, clips and expressions, under the same ids.
void inherit_tables(const Scene& controller, Scene& scene);

/// The lengths that the scene file has given to states, as `LoadOptions::true_lengths`.
std::map<std::pair<std::string, std::string>, Fixed> given_lengths(const Scene& scene);

/// Fills in a cell, which has been read from `fields`, and its phases.
class Inheritance {
 public:
  /// Does nothing for a cell that is not the controller's.
  Inheritance(Reader& reader, CellId cell, const NameTable& phases);

  /// The cell's own `roads`, or its `from_any`.
  void fill_roads(const Fields& fields, bool from_any) const;
  void fill_cell(const Fields& fields) const;
  void fill_phase(const Fields& fields, PhaseId id) const;

 private:
  PhaseId own_id(PhaseId of_controller) const;
  void copy_roads(const std::vector<RoadId>& roads) const;

  Reader& reader_;
  CellId cell_;
  const NameTable& phases_;
  const Cell* original_ = nullptr;
};

}  // namespace animbus::reading
