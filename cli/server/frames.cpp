#include "server/frames.h"

#include <fmt/core.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <charconv>

#include "base/failure.h"
#include "base/file.h"
#include "base/text.h"

namespace animbus::cli {
namespace {

constexpr std::string_view kEndOfHeader = "\r\n\r\n";

[[noreturn]] void refuse_header(std::string_view header) {
  throw Failure(fmt::format(
      "expected a message of the Language Server Protocol, with a `Content-Length`, but found {}; "
      "let an editor start `animbus server`",
      ticked(trim(header))));
}

std::size_t length_in(std::string_view header) {
  // A byte of a text may take six in JSON.
  constexpr std::size_t kLongestBody = 8 * kMaxFileBytes;
  constexpr std::string_view kField = "content-length:";
  for (const std::string_view line : split(header, '\n')) {
    if (!same_letters(line.substr(0, kField.size()), kField)) continue;
    const std::string_view digits =
        trim(line.substr(kField.size(), line.find('\r') - kField.size()));
    std::size_t length = 0;
    const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), length);
    if (error != std::errc() || end != digits.data() + digits.size()) break;
    if (length <= kLongestBody) return length;
    throw Failure(
        fmt::format("a message passes the limit of {} MiB; split the scene", kLongestBody >> 20));
  }
  refuse_header(header);
}

}  // namespace

std::string framed(std::string_view body) {
  return fmt::format("Content-Length: {}{}{}", body.size(), kEndOfHeader, body);
}

bool FrameReader::receive() {
  std::array<char, 1 << 16> block;
  const ssize_t size = read(descriptor, block.data(), block.size());
  if (size > 0) pending_.append(block.data(), size);
  return size > 0 || (size < 0 && (errno == EINTR || errno == EAGAIN));
}

std::optional<std::string> FrameReader::next() {
  constexpr std::size_t kLongestHeader = 1024;
  const std::string_view head = std::string_view(pending_).substr(0, kLongestHeader);
  const std::size_t end = head.find(kEndOfHeader);
  if (end == std::string_view::npos) {
    if (head.size() == kLongestHeader) refuse_header(head);
    return std::nullopt;
  }
  const std::size_t start = end + kEndOfHeader.size();
  const std::size_t length = length_in(head.substr(0, end));
  if (pending_.size() - start < length) return std::nullopt;
  std::string body = pending_.substr(start, length);
  pending_.erase(0, start + length);
  return body;
}

}  // namespace animbus::cli
