#pragma once

#include <optional>
#include <string>
#include <vector>

#include "command.h"
#include "read/load.h"

namespace animbus::cli {

struct InputFile {
  /// `-` for standard input.
  std::string path;
  /// What results call it.
  std::string name;
  bool found_in_folder = false;
  /// Set if it has been read already.
  std::optional<std::string> bytes;
};

struct Inputs {
  /// In a stable order.
  std::vector<InputFile> files;
  /// `failure` if a path could not be searched; that has been reported.
  ExitStatus status = ExitStatus::ok;
};

/// `--exclude`, `--config`, `--no-config`, `--stdin-filename` and `--verbose`.
std::vector<Flag> input_flags();

/// By its name alone.
bool may_hold_scenes(const std::string& path);

/// The files that the operands name, with folders searched for scenes and Unity controllers.
Inputs find_inputs(const Arguments& arguments);

/// Reads a file of any supported kind. Safe from any thread. Throws `Failure`.
std::vector<Document> open_input(const InputFile& file, const ScenarioFlags& flags = {});

/// For a file without scenes: throws `Failure` unless it was only found in a folder, or is a
/// controller, which is healthy without layers.
void check_may_be_empty(const InputFile& file);

std::string passed_over_text(std::string_view place, std::string_view why);

/// For `--verbose`: what `open_input` passed over without a warning.
std::vector<std::string> passed_over_in_silence(const InputFile& file,
                                                const std::vector<Document>& documents);

}  // namespace animbus::cli
