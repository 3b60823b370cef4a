#include "read/included_file.h"

#include "read/yaml/decode.h"
#include "read/yaml/errors.h"

namespace animbus {

const IncludedFile::Parsed& IncludedFile::parsed() const {
  const std::scoped_lock lock(mutex_);
  if (parsed_.source) return parsed_;
  auto [source, error] = decode(name, bytes);
  if (!error) error = reading::foreign_text_error(*source);
  YamlFile tree = error ? YamlFile() : parse_yaml(*source);
  if (tree.error) error = reading::explain_yaml_error(*tree.error);
  parsed_ = {source, error ? nullptr : std::make_shared<const YamlFile>(std::move(tree)), error};
  return parsed_;
}

}  // namespace animbus
