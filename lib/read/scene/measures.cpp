#include <fmt/core.h>

#include "base/text.h"
#include "read/scene/parts.h"

namespace animbus::reading {

void read_measure(Reader& reader, const Named& entry) {
  if (is_absent(entry.value)) {
    reader.bad_value(entry.key.span, fmt::format("the measure {} is empty", ticked(entry.name)),
                     "write a condition or a number, or delete it");
  }
  const ExprId value = reader.number_or_boolean(entry.value, "a measure");
  if (value == kNone) return reader.complaints.excuse(entry.name);
  reader.scene.measures.push_back({entry.name, value, entry.key.span, reader.complaints.scope});
}

void read_measures(Reader& reader, const YamlNode& table) {
  for (const Named& entry : reader.table(table, "measure")) read_measure(reader, entry);
}

}  // namespace animbus::reading
