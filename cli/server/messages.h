#pragma once

#include <functional>
#include <optional>
#include <string>

#include "editor/protocol.h"

namespace animbus::cli {

/// The body of a message of JSON-RPC.
std::string message_of(Json::Object members);
std::string error_message(const Json& id, const editor::RequestError& error);

/// Runs `work`, and returns whatever went wrong.
std::optional<editor::RequestError> error_in(const std::function<void()>& work);

}  // namespace animbus::cli
