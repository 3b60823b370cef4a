#include <fmt/core.h>

#include <array>

#include "base/text.h"
#include "read/scene/parts.h"

namespace animbus::reading {
namespace {

/// By `Promise::Kind`.
constexpr std::array<std::string_view, 3> kFormKeys = {"never", "eventually", "possible"};

constexpr const char* kForms =
    "write `{never: B}`, `{after: A, never: B}`, `{after: A, eventually: B}` or `{possible: B}`";

class PromiseReader {
 public:
  PromiseReader(Reader& reader, const Named& entry)
      : reader_(reader), entry_(entry), fields_(reader, entry.value, kPromiseShape) {}

  /// Nothing after an error.
  std::optional<Promise> read() {
    const InScope in_scope(reader_, fields_.scope());
    Promise promise{.name = entry_.name, .span = entry_.key.span, .scope = fields_.scope()};
    promise.after = conditions("after");
    promise.until = conditions("until");
    read_form(promise);
    promise.within = reader_.number(value_of("within", "write the seconds"), "`within`",
                                    Sign::not_negative, Unit::seconds);
    is_sound_ &= promise.within.has_value() == has("within");
    if (!promise.target.empty()) check_companions(promise.kind);
    return is_sound_ ? std::optional(std::move(promise)) : std::nullopt;
  }

 private:
  bool has(std::string_view key) const { return fields_.entry(key) != nullptr; }

  void refuse(Span span, std::string message, std::string help) {
    reader_.bad_value(span, std::move(message), std::move(help));
    is_sound_ = false;
  }

  void refuse_key(std::string_view key, std::string message, std::string help) {
    refuse(fields_.entry(key)->key.span, std::move(message), std::move(help));
  }

  /// An empty key would quietly make it another promise.
  const YamlNode& value_of(std::string_view key, std::string_view remedy) {
    if (has(key) && !fields_.has(key))
      refuse_key(key, fmt::format("`{}` is empty", key),
                 fmt::format("{}, or delete the key", remedy));
    return fields_[key];
  }

  Conditions conditions(std::string_view key) {
    Conditions all = read_conditions(reader_, value_of(key, "write a condition"));
    is_sound_ &= all.empty() != has(key);
    return all;
  }

  void read_form(Promise& promise) {
    std::string_view form;
    for (std::size_t kind = 0; kind < kFormKeys.size(); ++kind) {
      const std::string_view key = kFormKeys[kind];
      if (!has(key)) continue;
      promise.kind = static_cast<Promise::Kind>(kind);
      promise.target = conditions(key);
      if (!form.empty()) {
        refuse_key(key, fmt::format("`{}` cannot stand beside `{}`", key, form),
                   "make two promises of them");
        promise.target.clear();
      }
      form = key;
    }
    if (!form.empty() || fields_.is_damaged()) return;
    refuse(entry_.key.span,
           fmt::format("the promise {} has no `never`, `eventually` or `possible`",
                       ticked(entry_.name)),
           kForms);
  }

  void check_companions(Promise::Kind kind) {
    using Kind = Promise::Kind;
    const bool lacks_after = !has("after") && !fields_.is_damaged();
    if (kind == Kind::possible && has("after")) {
      refuse_key("after", "`after` cannot stand beside `possible`",
                 "delete it, or join the two conditions with `and`");
    } else if (kind == Kind::eventually && lacks_after) {
      refuse_key("eventually", "`eventually` needs an `after`",
                 "add the condition from which it is owed; for the start, `after: at('TICKET')`");
    }
    if (has("until") && kind != Kind::never) {
      refuse_key("until", "`until` goes only with `never`",
                 kind == Kind::eventually
                     ? "delete it; if it settles the debt too, add it to `eventually` with `or`"
                     : "delete it");
    } else if (has("until") && lacks_after) {
      refuse_key("until", "`until` needs an `after`",
                 "add the condition that arms the promise; for the start, `after: at('TICKET')`");
    }
    if (has("within") && kind != Kind::eventually) {
      refuse_key("within", "`within` goes only with `eventually`",
                 kind == Kind::never ? "delete it, or end the promise with `until`" : "delete it");
    }
  }

  Reader& reader_;
  const Named& entry_;
  Fields fields_;
  bool is_sound_ = !fields_.is_damaged();
};

}  // namespace

void read_promises(Reader& reader, const YamlNode& table) {
  for (const Named& entry : reader.table(table, "promise")) {
    std::optional<Promise> promise;
    const std::size_t left_out_named = reader.context.left_out_named;
    if (entry.value.is_map() || is_absent(entry.value)) {
      promise = PromiseReader(reader, entry).read();
    } else {
      reader.bad_value(entry.value.span,
                       fmt::format("a promise cannot be {}", described(entry.value)), kForms);
    }
    if (!promise) {
      reader.complaints.excuse(entry.name);
      continue;
    }
    if (reader.context.left_out_named > left_out_named) {
      reader.left_out_watchers.push_back(entry.name);
      continue;
    }
    lower_promise(reader.scene, *promise);
    reader.scene.promises.push_back(std::move(*promise));
  }
}

}  // namespace animbus::reading
