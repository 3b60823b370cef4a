#include "server/language_server.h"

#include <fmt/core.h>
#include <poll.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <list>

#include "base/parallel.h"
#include "console.h"
#include "editor/features.h"
#include "editor/protocol.h"
#include "registry.h"
#include "server/job.h"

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

std::string message_of(Json::Object members) {
  members.emplace(members.begin(), "jsonrpc", "2.0");
  return Json(std::move(members)).dump();
}

std::string error_message(const Json& id, const RequestError& error) {
  return message_of({{"id", id},
                     {"error", Json::Object{{"code", static_cast<int>(error.code)},
                                            {"message", printable(error.what())}}}});
}

/// Runs `work`, and returns whatever went wrong.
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
      start_lints();
    }
    return is_shut_down_ ? ExitStatus::ok : ExitStatus::findings;
  }

 private:
  enum class Stage { new_born, serving, gone };

  /// The answer to a request, or else the findings of an open text.
  struct Task {
    Json id;
    std::string path;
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
      due_.clear();
      cancel_if([](const Task&) { return true; });
      return send(message_of({{"id", id}, {"result", nullptr}}));
    }
    const auto* feature = std::ranges::find_if(kFeatures, [&](const Feature& one) {
      return method == "textDocument/" + std::string(one.method);
    });
    if (feature == kFeatures.end())
      throw RequestError(ErrorCode::method_not_found, "there is no method " + ticked(method));
    tasks_.push_back(
        {id, "", std::make_unique<Job>([&](const Sink& report) {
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
      cancel_if([&](const Task& task) {
        return task.path.empty() && task.id.dump() == member(params, "id").dump();
      });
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
      lint_all();
    } else if (method == "textDocument/didSave" || method == "workspace/didChangeWatchedFiles") {
      // It may be a file of settings, or one that was missing.
      lint_all();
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

  void cancel_if(const std::function<bool(const Task&)>& is_unwanted) {
    tasks_.remove_if([&](const Task& task) {
      if (!is_unwanted(task)) return false;
      if (task.path.empty()) send(error_message(task.id, {ErrorCode::cancelled, "cancelled"}));
      return true;
    });
  }

  void take_text(const Json& params, const std::string& text) {
    const std::string& uri = text_at(params, "textDocument.uri");
    edited_ = desk_.path_of(uri);
    desk_.open[edited_] = {uri, text, member(params, "textDocument.version")};
    lint_again(edited_);
    lint_readers_of(edited_);
  }

  void close_text(const std::string& path) {
    if (!desk_.open.contains(path)) return;
    publish(path, Json::Array());
    desk_.open.erase(path);
    read_for_.erase(path);
    cancel_if([&](const Task& task) { return task.path == path; });
    std::erase(due_, path);
    lint_readers_of(path);
  }

  void lint_again(const std::string& path) {
    cancel_if([&](const Task& task) { return task.path == path; });
    add_once(due_, path);
  }

  void lint_all() {
    for (const auto& open : desk_.open) lint_again(open.first);
  }

  /// What a lint reads is known only once it is done.
  void lint_readers_of(const std::string& path) {
    for (const auto& open : desk_.open) {
      const auto read = read_for_.find(open.first);
      if (read == read_for_.end() || read->second.contains(path)) lint_again(open.first);
    }
  }

  /// The text that was edited last waits for no other.
  void start_lints() {
    if (std::erase(due_, edited_) > 0) start_lint(edited_);
    for (; !due_.empty() && tasks_.size() < available_cores(); due_.erase(due_.begin()))
      start_lint(due_.front());
  }

  void start_lint(const std::string& path) {
    read_for_.erase(path);
    const auto lint = [&](const Sink& report) {
      editor::Workspace workspace(std::move(desk_));
      const auto tell = [&](const Json& findings) {
        report(Json(Json::Object{{"findings", findings}}).dump());
      };
      if (const auto error = error_in([&] { editor::diagnose(workspace, path, tell); }))
        tell(editor::failed_diagnosis(error->what()));
      report(Json(Json::Object{{"read", Json::Array(workspace.read.begin(), workspace.read.end())}})
                 .dump());
    };
    if (const auto error = error_in([&] {
          tasks_.push_back({{}, path, std::make_unique<Job>(lint)});
        }))
      publish(path, editor::failed_diagnosis(error->what()));
  }

  void publish(const std::string& path, const Json& findings) {
    const editor::Desk::Text& text = desk_.open.at(path);
    Json::Object params = {{"uri", text.uri}, {"diagnostics", findings}};
    if (text.version.is_number()) params.emplace_back("version", text.version);
    send(message_of({{"method", "textDocument/publishDiagnostics"}, {"params", params}}));
  }

  bool is_swamped() const {
    constexpr std::size_t kMostJobs = 64;
    return tasks_.size() >= kMostJobs + available_cores();
  }

  /// Until something has come. False at the end of the input.
  bool wait() {
    std::vector<pollfd> sources;
    for (const Task& task : tasks_) sources.push_back({task.job->reports().descriptor, POLLIN});
    sources.push_back({is_swamped() ? -1 : input_.descriptor, POLLIN});
    poll(sources.data(), sources.size(), -1);
    auto source = sources.begin();
    tasks_.remove_if([&](Task& task) { return (source++)->revents != 0 && !hear(task); });
    return source->revents == 0 || input_.receive();
  }

  /// False once the task is over.
  bool hear(Task& task) {
    FrameReader& reports = task.job->reports();
    if (!reports.receive()) {
      const std::string why = task.job->mishap().value_or("the analysis gave no answer");
      task.path.empty() ? send(error_message(task.id, {ErrorCode::internal_error, why}))
                        : publish(task.path, editor::failed_diagnosis(why));
      return false;
    }
    while (const std::optional<std::string> report = reports.next()) {
      if (task.path.empty()) {
        send(*report);
        return false;
      }
      const Json said = Json::parse(*report);
      if (const Json* findings = said.find("findings")) publish(task.path, *findings);
      if (const Json* read = said.find("read")) {
        std::set<std::string>& paths = read_for_[task.path];
        for (const Json& path : read->as_array()) paths.insert(path.as_string());
        return false;
      }
    }
    return true;
  }

  FrameReader input_{STDIN_FILENO};
  Output output_{Arguments()};
  Stage stage_ = Stage::new_born;
  bool is_shut_down_ = false;
  editor::Desk desk_;
  std::list<Task> tasks_;
  /// The open texts that wait to be linted, and the last to be edited.
  std::vector<std::string> due_;
  std::string edited_;
  /// By open text, once its findings are current: the files that they rest on.
  std::map<std::string, std::set<std::string>> read_for_;
};

}  // namespace

ExitStatus serve_editor() { return LanguageServer().serve(); }

}  // namespace animbus::cli
