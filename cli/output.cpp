#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <cerrno>
#include <climits>
#include <csignal>
#include <cstdio>
#include <filesystem>
#include <optional>
#include <system_error>
#include <utility>

#include "base/failure.h"
#include "console.h"
#include "terminal.h"

namespace animbus::cli {
namespace {

/// The unfinished files that a signal must not leave behind.
std::array<std::atomic<const char*>, Output::kMostOpen> draft_paths;

void remove_drafts_and_die(int signal) {
  for (const auto& path : draft_paths) {
    if (const char* draft = path.load()) unlink(draft);
  }
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

void replace_draft_path(const char* old, const char* path) {
  for (auto& slot : draft_paths) {
    const char* expected = old;
    if (slot.compare_exchange_strong(expected, path)) return;
  }
}

void catch_fatal_signals() {
  for (const int signal : {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGPIPE}) {
    // What the caller ignores, as `nohup` does, stays ignored.
    if (std::signal(signal, remove_drafts_and_die) == SIG_IGN) std::signal(signal, SIG_IGN);
  }
}

std::string folder_prefix(const std::string& path) { return path.substr(0, path.rfind('/') + 1); }

bool names_a_descriptor(const std::string& path) {
  return path.starts_with("/proc/") || path.starts_with("/dev/fd/");
}

/// Where a chain of symbolic links ends, whether or not a file is there.
std::string end_of_links(std::string path) {
  constexpr int kMostLinks = 40;
  std::array<char, PATH_MAX> buffer{};
  for (int i = 0; i < kMostLinks && !names_a_descriptor(path); ++i) {
    const ssize_t size = readlink(path.c_str(), buffer.data(), buffer.size());
    if (size <= 0) break;
    path = (buffer[0] == '/' ? "" : folder_prefix(path)).append(buffer.data(), size);
  }
  return path;
}

}  // namespace

class Output::Target {
 public:
  Target() = default;
  Target(const Target&) = delete;
  Target& operator=(const Target&) = delete;

  ~Target() {
    if (file_ != nullptr && file_ != stdout) std::fclose(file_);
    if (!draft_.empty()) unlink(draft_.c_str());
    forget_draft();
  }

  void open(const std::string& path, Product product, std::string_view flag) {
    is_source_ = product == Product::source;
    if (path != "-") open_path(path, product, flag);
    if (struct stat open{}; !is_draft() && fstat(fileno(file_), &open) == 0)
      identity_ = {open.st_dev, open.st_ino};
    on_terminal_ = isatty(fileno(file_)) == 1;
    style_ = style_for(fileno(file_));
  }

  void write(std::string_view text) {
    if (text.empty()) return;
    if (!std::exchange(written_, true)) spare_inputs();
    const auto lock = on_terminal_ ? take_terminal() : std::unique_lock<std::mutex>();
    if (std::fwrite(text.data(), 1, text.size(), file_) != text.size()) fail();
    if (on_terminal_) std::fflush(file_);
  }

  void flush() {
    if (!is_draft() && std::fflush(file_) != 0) fail();
  }

  void spare_inputs() const {
    if (file_ != stdout && !is_source_) refuse_to_replace_an_input(name_);
  }

  void prepare_to_finish() {
    if (file_ == nullptr) return;
    spare_inputs();
    errno = EIO;
    if (std::fflush(file_) != 0 || std::ferror(file_) != 0) fail();
    if (file_ == stdout) return;
    if (!draft_.empty() && fsync(fileno(file_)) != 0 && errno != EINVAL) fail();
    if (std::fclose(std::exchange(file_, nullptr)) != 0) fail();
  }

  void finish() {
    prepare_to_finish();
    if (!draft_.empty() && std::rename(draft_.c_str(), destination_.c_str()) != 0) fail();
    forget_draft();
  }

  bool is_draft() const { return !draft_.empty(); }
  Style style() const { return style_; }

  bool is_same_file(const Target& other) const {
    if (identity_ || other.identity_) return identity_ == other.identity_;
    std::error_code ignored;
    const auto place = [&](const std::string& path) {
      return std::filesystem::weakly_canonical(std::filesystem::absolute(path, ignored), ignored);
    };
    return place(destination_) == place(other.destination_);
  }

 private:
  void open_path(const std::string& path, Product product, std::string_view flag) {
    name_ = path;
    destination_ = end_of_links(path);
    struct stat old {};
    const bool exists = stat(path.c_str(), &old) == 0;
    if (!exists && errno != ENOENT) fail();
    if (exists && (!S_ISREG(old.st_mode) || names_a_descriptor(destination_))) {
      adopt(::open(path.c_str(), O_WRONLY | O_APPEND | O_CLOEXEC));
      return;
    }
    if (exists && access(path.c_str(), W_OK) != 0) fail();
    if (exists && !is_source_) refuse_to_replace_a_source(path, product, flag);
    if (exists) identity_ = {old.st_dev, old.st_ino};
    open_draft();
    // Some file systems have no modes, which is no reason to lose the results.
    if (exists) fchmod(fileno(file_), old.st_mode & ACCESSPERMS);
  }

  /// Beside the destination, since only a rename within a file system is atomic.
  void open_draft() {
    catch_fatal_signals();
    int descriptor = -1;
    for (int attempt = 0; descriptor < 0; ++attempt) {
      draft_ = fmt::format("{}.animbus-{}-{}.tmp", folder_prefix(destination_), getpid(), attempt);
      replace_draft_path(nullptr, draft_.c_str());
      descriptor = ::open(draft_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, DEFFILEMODE);
      if (descriptor < 0) forget_draft();
      if (descriptor < 0 && errno != EEXIST) fail();
    }
    adopt(descriptor);
  }

  void forget_draft() {
    replace_draft_path(draft_.c_str(), nullptr);
    draft_.clear();
  }

  void adopt(int descriptor) {
    file_ = descriptor >= 0 ? fdopen(descriptor, "w") : nullptr;
    if (file_ == nullptr) fail();
  }

  [[noreturn]] void fail() const {
    const int error = errno;
    if (error == EPIPE) remove_drafts_and_die(SIGPIPE);
    throw Failure(
        fmt::format("cannot write {}: {}", name_, std::generic_category().message(error)));
  }

  std::string name_ = "standard output";
  std::FILE* file_ = stdout;
  std::string destination_;
  /// Of the file that is written or is to be replaced, if there is one.
  std::optional<std::pair<dev_t, ino_t>> identity_;
  /// Empty unless the results wait in a file of their own.
  std::string draft_;
  bool is_source_ = false;
  bool written_ = false;
  bool on_terminal_ = false;
  Style style_;
};

Output::Output(const Arguments& arguments, Product product) : target_(std::make_unique<Target>()) {
  const char* flag = product == Product::baseline ? "--write-baseline" : "--output";
  target_->open(arguments.text(flag).value_or("-"), product, "-o");
}

Output::Output(const std::string& path, std::string_view flag, Product product)
    : target_(std::make_unique<Target>()) {
  target_->open(path, product, flag);
}

void write_whole_file(const std::string& path, std::string_view bytes) {
  Output file(path, "", Product::source);
  file.write(bytes);
  file.finish();
}

Output::~Output() = default;

void Output::write(std::string_view text) { target_->write(text); }

Sink Output::sink() {
  target_->spare_inputs();
  return [this](std::string_view text) { write(text); };
}

void Output::flush() { target_->flush(); }

void Output::prepare_to_finish() { target_->prepare_to_finish(); }

void Output::finish() { target_->finish(); }

bool Output::is_draft() const { return target_->is_draft(); }

Style Output::style() const { return target_->style(); }

bool Output::is_same_file(const Output& other) const {
  return target_->is_same_file(*other.target_);
}

}  // namespace animbus::cli
