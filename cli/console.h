#pragma once

#include <memory>
#include <span>
#include <string_view>

#include "base/diagnostic.h"
#include "base/style.h"
#include "base/text.h"
#include "command.h"
#include "project/overwrite.h"

namespace animbus::cli {

/// Where results go: standard output, or the file of `-o` or `--write-baseline`, which only
/// `finish` replaces. Any call throws `Failure` once that file is known to be an input.
class Output {
 public:
  explicit Output(const Arguments& arguments, Product product = Product::results);
  /// At the `path` that `flag` gives.
  Output(const std::string& path, std::string_view flag, Product product = Product::results);
  ~Output();

  /// How many may be open at one time.
  static constexpr std::size_t kMostOpen = 32;

  /// Throws `Failure` if the write fails. A closed pipe ends the program quietly.
  void write(std::string_view text);
  Sink sink();
  /// Passes on what is written so far, to whoever reads it as it comes.
  void flush();
  /// All of `finish` that may well fail, so that several outputs can be replaced together.
  void prepare_to_finish();
  void finish();
  /// Without `finish`, what is written will never be seen.
  bool is_draft() const;
  Style style() const;
  bool is_same_file(const Output& other) const;

 private:
  class Target;
  std::unique_ptr<Target> target_;
};

/// Makes or replaces a file of the user's, whole or not at all. Throws `Failure`.
void write_whole_file(const std::string& path, std::string_view bytes);

// These go to standard error, made printable, and may be called from any thread.
void print_error(std::string_view message);
void print_warning(std::string_view message);
void print_note(std::string_view message);
void print_diagnostics(std::span<const Diagnostic> diagnostics);

/// A progress line on standard error. It shows only on a terminal, once the work has proved long.
class Progress {
 public:
  Progress();
  ~Progress();

  /// Cheap, and safe from any thread. `done` is in 0..1.
  void update(std::string_view label, double done);

 private:
  class Line;
  std::unique_ptr<Line> line_;
};

}  // namespace animbus::cli
