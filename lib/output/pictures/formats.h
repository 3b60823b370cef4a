#pragma once

#include <string>

#include "output/pictures/diagram.h"

// The formats of `export`. Names appear only inside labels; the identifiers are our own.

namespace animbus {

std::string dot_text(const Diagram& diagram);
std::string mermaid_text(const Diagram& diagram);

/// Colours that stay legible whether the picture lands on a light page or a dark one.
struct Paint {
  std::string_view fill;
  std::string_view line;
};

inline constexpr std::string_view kInk = "#1b2230";
inline constexpr Paint kTicketPaint = {"#fff3d1", "#9a7410"};
inline constexpr Paint kStagePaint = {"#f3f5f9", "#a9b2c2"};
inline constexpr Paint kLayerPaint = {"#f4effc", "#8f72c9"};
inline constexpr Paint kPhasePaint = {"#ffffff", "#5b667a"};
inline constexpr Paint kIgnitionPaint = {"#e1ecff", "#2a5fd0"};
inline constexpr Paint kDepotPaint = {"#dcf4e6", "#1c7a4b"};
inline constexpr Paint kErrorPaint = {"#fde6e4", "#c22a22"};
inline constexpr Paint kWarningPaint = {"#ffeedb", "#b05a00"};

/// `marks` is not empty.
inline Paint paint_of(const Diagram::Marks& marks) {
  return has_error(marks) ? kErrorPaint : kWarningPaint;
}

inline Paint paint_of(const Diagram::Stage& stage) {
  if (!stage.marks.empty()) return paint_of(stage.marks);
  return stage.is_layer ? kLayerPaint : kStagePaint;
}

inline Paint paint_of(const Diagram::Node& node) {
  if (!node.marks.empty()) return paint_of(node.marks);
  switch (node.kind) {
    case Diagram::Node::Kind::ticket: return kTicketPaint;
    case Diagram::Node::Kind::ignition: return kIgnitionPaint;
    case Diagram::Node::Kind::depot: return kDepotPaint;
    default: return kPhasePaint;
  }
}

}  // namespace animbus
