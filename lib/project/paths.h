#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>

namespace animbus {

/// From the root, without `.` and `..`. Links in its folders are resolved; the file need not exist.
std::string absolute_path(const std::string& path);
/// Of an absolute path. The root is its own parent.
std::string parent_folder(const std::string& path);
/// The way from one absolute path to another.
std::string path_from(const std::string& folder, const std::string& path);
/// The nearest thing with one of these names, in the absolute `folder` or above it.
std::optional<std::string> find_upward(std::string folder, std::span<const char* const> names);
/// `path_from` for the names of many files. With `stay_inside`, one outside keeps its name.
std::function<std::string(const std::string&)> paths_from(const std::string& folder,
                                                          bool stay_inside);

/// The top of the Git checkout that holds the working folder; else the folder that a CI service
/// names as the project's; else the working folder.
std::string repository_root();

}  // namespace animbus
