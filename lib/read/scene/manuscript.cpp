#include "read/scene/manuscript.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "base/failure.h"
#include "base/file.h"
#include "base/text.h"
#include "read/scene/inherited.h"
#include "read/scene/overlay.h"
#include "read/scene/parts.h"
#include "read/scene/unused_cells.h"
#include "read/unity/unity.h"

namespace animbus::reading {
namespace {

constexpr std::size_t kMostIncludeLevels = 16;

class Assembler {
 public:
  Assembler(Manuscript& manuscript, const LoadOptions& options)
      : manuscript_(manuscript),
        options_(options),
        bytes_(manuscript.sources.front()->text().size()),
        reader_(scratch_, manuscript.errors, bytes_) {}

  void assemble() {
    const YamlNode own = manuscript_.root;
    manuscript_.is_library = add_part(own, *manuscript_.sources.front());
    // The scene's reader will give the warnings again.
    std::erase_if(manuscript_.errors,
                  [](const Diagnostic& found) { return found.severity != Severity::error; });
    if (!manuscript_.errors.empty()) return;
    auto tree = std::make_shared<YamlFile>();
    tree->memory = std::make_unique<std::pmr::monotonic_buffer_resource>();
    std::pmr::memory_resource& memory = *tree->memory;
    manuscript_.trees.push_back(std::move(tree));
    YamlNode& root = manuscript_.root;
    root = overlay_scenes(parts_, memory);
    YamlNode outline;
    if (manuscript_.controller_file && read_controller()) {
      outline = outline_of(manuscript_.controller->scene, memory);
      root = overlay_scenes(std::array<const YamlNode*, 2>{&outline, &root}, memory);
      own_parts_.push_back(&outline);
    }
    if (!manuscript_.is_library)
      root = without_unused_cells(root, own_parts_, manuscript_.left_out, memory);
  }

 private:
  /// After those that it includes. Returns whether it is a library.
  bool add_part(const YamlNode& root, const Source& source) {
    const std::size_t before = reader_.complaints.size();
    if (!is_readable(reader_, root) || reader_.complaints.size() > before) return false;
    chain_.push_back(source.name());
    for (const YamlEntry& entry : root.entries()) {
      if (!same_letters(entry.key.text(), "include")) continue;
      for (const YamlNode* item : reader_.items(entry.value)) include(*item, source);
    }
    chain_.pop_back();
    const bool is_library = reader_.flag(field_of(root, "library"), "`library`");
    parts_.push_back(&root);
    if (!is_library) own_parts_.push_back(&root);
    return is_library;
  }

  void refuse(const YamlNode& item, std::string_view why, std::string help) {
    reader_.bad_value(item.span, fmt::format("cannot include {}: {}", ticked(item.text()), why),
                      std::move(help));
  }

  void include(const YamlNode& item, const Source& from) {
    if (!item.is_scalar()) return reader_.wrong_kind(item, "what is included", "a file's path");
    std::shared_ptr<const IncludedFile> file;
    try {
      if (!options_.find_included) throw Failure("this text has no files beside it");
      file = options_.find_included(path_beside(from.name(), item.text()));
    } catch (const Failure& failure) {
      return refuse(item, failure.what(),
                    "name a .yaml, .yml or .json file or a Unity controller, by its path from "
                    "this file's folder");
    }
    if (!may_follow(item, *file)) return;
    if (!unity::is_controller_name(file->name)) return add_yaml(item, *file);
    if (manuscript_.controller_file) {
      return refuse(item,
                    "the scene has a controller already, " + manuscript_.controller_file->name,
                    "write a scene file for each");
    }
    manuscript_.controller_file = file;
    controller_item_ = &item;
  }

  bool may_follow(const YamlNode& item, const IncludedFile& file) {
    if (const auto first = std::ranges::find(chain_, file.name); first != chain_.end()) {
      refuse(item,
             fmt::format("that makes a circle, {} → {}", join({first, chain_.end()}, " → "),
                         file.name),
             "move what they share to a file that includes none of them");
      return false;
    }
    if (bytes_ > kMaxFileBytes || !seen_.insert(file.name).second) return false;
    bytes_ += file.bytes.size();
    if (chain_.size() > kMostIncludeLevels) {
      refuse(item, fmt::format("includes may go {} levels deep", kMostIncludeLevels),
             "list the files side by side in one `include`");
    } else if (bytes_ > kMaxFileBytes) {
      refuse(item,
             fmt::format("with it, the scene passes the limit of {} MiB", kMaxFileBytes >> 20),
             "split the libraries, and include only what the scene uses");
    }
    return chain_.size() <= kMostIncludeLevels && bytes_ <= kMaxFileBytes;
  }

  void add_yaml(const YamlNode& item, const IncludedFile& file) {
    const IncludedFile::Parsed& parsed = file.parsed();
    manuscript_.sources.push_back(parsed.source);
    const std::size_t index = manuscript_.includes.size();
    manuscript_.includes.push_back({parsed.source.get()});
    if (parsed.error) return manuscript_.errors.push_back(*parsed.error);
    manuscript_.trees.push_back(parsed.tree);
    std::vector<const YamlNode*> roots;
    for (const YamlDocument& document : parsed.tree->documents) {
      if (!document.root.is_null()) roots.push_back(&document.root);
    }
    if (roots.size() != 1) {
      return refuse(item, fmt::format("it holds {}", counted(roots.size(), "document")),
                    roots.empty() ? "fill it in, or take it out of the `include`"
                                  : "give each a file of its own");
    }
    if (add_part(*roots.front(), *parsed.source))
      manuscript_.includes[index].kind = Inclusion::Kind::library;
  }

  bool read_controller() {
    const IncludedFile& file = *manuscript_.controller_file;
    const auto controller = std::make_shared<const Document>(unity::load_whole_controller(
        file.name, file.bytes, *options_.unity, amendments_in(manuscript_.root)));
    for (const auto& source : controller->scene.sources) {
      manuscript_.sources.push_back(source);
      manuscript_.includes.push_back({source.get(), Inclusion::Kind::controller});
    }
    if (controller->loads) {
      manuscript_.controller = controller;
    } else if (controller->diagnostics.empty()) {
      refuse(*controller_item_, "none of its layers has a state", "add one in Unity");
    } else {
      const Diagnostic& cause = controller->diagnostics.front();
      refuse(*controller_item_, cause.message, cause.help);
    }
    return controller->loads;
  }

  Manuscript& manuscript_;
  const LoadOptions& options_;
  std::size_t bytes_;
  Scene scratch_;
  Reader reader_;
  /// The names of the files that are being read, from the scene's own on.
  std::vector<std::string> chain_;
  std::set<std::string> seen_;
  /// From the lowest up.
  std::vector<const YamlNode*> parts_;
  std::vector<const YamlNode*> own_parts_;
  const YamlNode* controller_item_ = nullptr;
};

}  // namespace

std::string path_beside(std::string_view file, std::string_view written) {
  if (written.starts_with('/')) return std::string(written);
  return std::string(file.substr(0, file.rfind('/') + 1)).append(written);
}

Manuscript assemble(const YamlNode& root, const std::shared_ptr<const Source>& source,
                    std::shared_ptr<const YamlFile> tree, const LoadOptions& options) {
  Manuscript manuscript{.root = root,
                        .start = root.entries().empty() ? root.span : root.entries()[0].key.span,
                        .sources = {source},
                        .trees = {std::move(tree)}};
  if (manuscript.start.source == nullptr) manuscript.start.source = source.get();
  const auto shares = [](const YamlEntry& entry) {
    return same_letters(entry.key.text(), "include") || same_letters(entry.key.text(), "library");
  };
  if (std::ranges::any_of(root.entries(), shares)) Assembler(manuscript, options).assemble();
  return manuscript;
}

}  // namespace animbus::reading
