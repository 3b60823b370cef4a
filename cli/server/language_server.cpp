#include "server/language_server.h"

#include <fmt/core.h>
#include <poll.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <list>

#include "console.h"
#include "editor/features.h"
#include "editor/protocol.h"
#include "registry.h"
#include "server/linter.h"
#include "server/messages.h"

namespace animbus::cli {
namespace {

using editor::ErrorCode;
using editor::member;
using editor::RequestError;
using editor::text_at;

struct Feature {
  std::string_view method;
  Json (*answer)(editor::Workspace&, const Json&);
  /// How the server announces it: a key, and its value in JSON.
  std::string_view capability;
  std::string_view options = "true";
};

constexpr std::array<Feature, 9> kFeatures = {{
    {"definition", editor::definition, "definitionProvider"},
    {"references", editor::references, "referencesProvider"},
    {"documentHighlight", editor::highlights, "documentHighlightProvider"},
    {"rename", editor::rename, "renameProvider", R"({"prepareProvider": true})"},
    {"prepareRename", editor::prepare_rename},
    {"completion", editor::completion, "completionProvider",
     R"({"triggerCharacters": [".", "/", "'", "\""]})"},
    {"hover", editor::hover, "hoverProvider"},
    {"documentSymbol", editor::outline, "documentSymbolProvider"},
    {"codeAction", editor::code_actions, "codeActionProvider",
     R"({"codeActionKinds": ["quickfix", "source.fixAll.animbus"]})"},
}};

/// It only keeps the texts and passes messages on. All that reads a scene is a `Job`.
class LanguageServer {
 public:
  ExitStatus serve() {
    for (bool has_input = true; has_input && stage_ != Stage::gone; has_input = wait()) {
      while (stage_ != Stage::gone && !is_swamped()) {
        const std::optional<std::string> body = input_.next();
        if (!body) break;
        handle(*body);
      }
      if (stage_ == Stage::gone) break;
      linter_.start_jobs();
    }
    return is_shut_down_ ? ExitStatus::ok : ExitStatus::findings;
  }

 private:
  enum class Stage { new_born, serving, gone };

  struct Request {
    Json id;
    std::unique_ptr<Job> job;
  };

  void send(std::string_view body) {
    output_.write(framed(body));
    output_.flush();
  }

  void handle(std::string_view body) {
    Json message;
    if (const auto error = error_in([&] { message = editor::parse_message(body); }))
      return send(error_message(nullptr, {ErrorCode::parse_error, error->what()}));
    const Json& id = member(message, "id");
    const Json& method = member(message, "method");
    const bool has_id = id.is_number() || id.is_string();
    // The editor's answers are of no interest.
    if (method.is_null() && (message.find("result") != nullptr || message.find("error") != nullptr))
      return;
    if (!method.is_string() || (!has_id && message.find("id") != nullptr))
      return send(
          error_message(has_id ? id : Json(), {ErrorCode::invalid_request, "this is no request"}));
    const Json& params = member(message, "params");
    const auto error = error_in([&] {
      has_id ? handle_request(id, method.as_string(), params)
             : handle_notice(method.as_string(), params);
    });
    if (error && has_id) send(error_message(id, *error));
    if (error && !has_id) print_warning(fmt::format("{}: {}", method.as_string(), error->what()));
  }

  void handle_request(const Json& id, const std::string& method, const Json& params) {
    if (is_shut_down_)
      throw RequestError(ErrorCode::invalid_request, "the server has been shut down");
    if (method == "initialize")
      return send(message_of({{"id", id}, {"result", initialize(params)}}));
    if (stage_ != Stage::serving)
      throw RequestError(ErrorCode::not_initialized, "`initialize` comes first");
    if (method == "shutdown") {
      is_shut_down_ = true;
      linter_.stop();
      cancel_if([](const Json&) { return true; });
      return send(message_of({{"id", id}, {"result", nullptr}}));
    }
    const auto* feature = std::ranges::find_if(kFeatures, [&](const Feature& one) {
      return method == "textDocument/" + std::string(one.method);
    });
    if (feature == kFeatures.end())
      throw RequestError(ErrorCode::method_not_found, "there is no method " + ticked(method));
    requests_.push_back(
        {id, std::make_unique<Job>([&](const Sink& report) {
           const auto error = error_in([&] {
             editor::Workspace workspace(std::move(desk_));
             report(message_of({{"id", id}, {"result", feature->answer(workspace, params)}}));
           });
           if (error) report(error_message(id, *error));
         })});
  }

  Json initialize(const Json& params) {
    if (stage_ != Stage::new_born)
      throw RequestError(ErrorCode::invalid_request, "the server is running already");
    stage_ = Stage::serving;
    desk_.capabilities = member(params, "capabilities");
    change_folders(member(params, "workspaceFolders"), true);
    if (desk_.folders.empty())
      change_folders(Json::Array{Json::Object{{"uri", member(params, "rootUri")}}}, true);
    // Whole texts: a scene is small, and they cannot drift apart.
    Json::Object capabilities = Json::parse(R"({
      "positionEncoding": "utf-16",
      "textDocumentSync": {"openClose": true, "change": 1, "save": true},
      "workspace": {"workspaceFolders": {"supported": true, "changeNotifications": true}}})")
                                    .as_object();
    for (const Feature& feature : kFeatures) {
      if (!feature.capability.empty())
        capabilities.emplace_back(feature.capability, Json::parse(feature.options));
    }
    return Json::Object{
        {"capabilities", capabilities},
        {"serverInfo", Json::Object{{"name", "animbus"}, {"version", program_version()}}}};
  }

  void change_folders(const Json& folders, bool are_added) {
    if (!folders.is_array()) return;
    for (const Json& folder : folders.as_array()) {
      const Json& uri = member(folder, "uri");
      const std::optional<std::string> path =
          uri.is_string() ? editor::path_in(uri.as_string()) : std::nullopt;
      if (!path) continue;
      std::erase(desk_.folders, real_path(*path));
      if (are_added) desk_.folders.push_back(real_path(*path));
    }
  }

  void handle_notice(const std::string& method, const Json& params) {
    if (method == "exit") stage_ = Stage::gone;
    if (stage_ != Stage::serving || is_shut_down_) return;
    if (method == "initialized") {
      watch_files();
    } else if (method == "$/cancelRequest") {
      cancel_if([&](const Json& id) { return id.dump() == member(params, "id").dump(); });
    } else if (method == "textDocument/didOpen") {
      take_text(params, text_at(params, "textDocument.text"));
    } else if (method == "textDocument/didChange") {
      const Json::Array& changes = member(params, "contentChanges").as_array();
      if (std::ranges::any_of(changes,
                              [](const Json& one) { return !member(one, "range").is_null(); }))
        throw Failure("the server takes whole texts, not ranges");
      if (!changes.empty()) take_text(params, text_at(changes.back(), "text"));
    } else if (method == "textDocument/didClose") {
      close_text(desk_.path_of(text_at(params, "textDocument.uri")));
    } else if (method == "workspace/didChangeWorkspaceFolders") {
      change_folders(member(params, "event.removed"), false);
      change_folders(member(params, "event.added"), true);
      linter_.lint_all();
    } else if (method == "textDocument/didSave" || method == "workspace/didChangeWatchedFiles") {
      // It may be a file of settings, or one that was missing.
      linter_.lint_all();
    }
  }

  void watch_files() {
    if (!editor::is_true(
            member(desk_.capabilities, "workspace.didChangeWatchedFiles.dynamicRegistration")))
      return;
    send(message_of(
        {{"id", "watch"}, {"method", "client/registerCapability"}, {"params", Json::parse(R"({
      "registrations": [{"id": "watch", "method": "workspace/didChangeWatchedFiles", "registerOptions":
        {"watchers": [{"globPattern": "**/*.{yaml,yml,json,controller,overrideController}"}]}}]})")}}));
  }

  void cancel_if(const std::function<bool(const Json& id)>& is_unwanted) {
    requests_.remove_if([&](const Request& request) {
      if (!is_unwanted(request.id)) return false;
      send(error_message(request.id, {ErrorCode::cancelled, "cancelled"}));
      return true;
    });
  }

  void take_text(const Json& params, const std::string& text) {
    const std::string& uri = text_at(params, "textDocument.uri");
    const std::string path = desk_.path_of(uri);
    desk_.open[path] = {uri, text, member(params, "textDocument.version")};
    linter_.note_edit(path);
  }

  void close_text(const std::string& path) {
    if (!desk_.open.contains(path)) return;
    linter_.note_closing(path);
    desk_.open.erase(path);
  }

  bool is_swamped() const {
    constexpr std::size_t kMostRequests = 64;
    return requests_.size() >= kMostRequests;
  }

  /// Until something has come. False at the end of the input.
  bool wait() {
    std::vector<pollfd> sources;
    for (const Request& request : requests_)
      sources.push_back({request.job->reports().descriptor, POLLIN});
    for (const int descriptor : linter_.descriptors()) sources.push_back({descriptor, POLLIN});
    sources.push_back({is_swamped() ? -1 : input_.descriptor, POLLIN});
    poll(sources.data(), sources.size(), -1);
    auto source = sources.begin();
    requests_.remove_if(
        [&](Request& request) { return (source++)->revents != 0 && pass_on_answer(request); });
    for (; source + 1 != sources.end(); ++source) {
      if (source->revents != 0) linter_.hear(source->fd);
    }
    return source->revents == 0 || input_.receive();
  }

  /// False if it is not whole yet.
  bool pass_on_answer(Request& request) {
    FrameReader& reports = request.job->reports();
    const std::optional<std::string> answer =
        reports.receive()
            ? reports.next()
            : error_message(request.id, {ErrorCode::internal_error, request.job->mishap()});
    if (answer) send(*answer);
    return answer.has_value();
  }

  FrameReader input_{STDIN_FILENO};
  Output output_{Arguments()};
  Stage stage_ = Stage::new_born;
  bool is_shut_down_ = false;
  editor::Desk desk_;
  std::list<Request> requests_;
  Linter linter_{desk_, [this](std::string_view body) { send(body); }};
};

}  // namespace

ExitStatus serve_editor() { return LanguageServer().serve(); }

}  // namespace animbus::cli
