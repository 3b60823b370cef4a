#pragma once

// Files of the project that are built in.

namespace animbus::editor {

const char* scene_schema();
const char* scene_format_page();

}  // namespace animbus::editor
