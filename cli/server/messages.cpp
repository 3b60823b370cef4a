#include "server/messages.h"

#include <fmt/core.h>

#include "base/text.h"

namespace animbus::cli {

using editor::ErrorCode;
using editor::RequestError;

std::string message_of(Json::Object members) {
  members.emplace(members.begin(), "jsonrpc", "2.0");
  return Json(std::move(members)).dump();
}

std::string error_message(const Json& id, const RequestError& error) {
  return message_of({{"id", id},
                     {"error", Json::Object{{"code", static_cast<int>(error.code)},
                                            {"message", printable(error.what())}}}});
}

std::optional<RequestError> error_in(const std::function<void()>& work) {
  try {
    work();
    return std::nullopt;
  } catch (const RequestError& error) {
    return error;
  } catch (const Failure& failure) {
    return RequestError(ErrorCode::request_failed, failure.what());
  } catch (const std::exception& error) {
    return RequestError(ErrorCode::internal_error,
                        fmt::format("internal error, which is a bug in animbus: {}", error.what()));
  }
}

}  // namespace animbus::cli
