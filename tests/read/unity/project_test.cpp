#include "read/unity/project.h"

#include <gtest/gtest.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>

namespace animbus::unity {
namespace {

class UnityProject : public testing::Test {
 protected:
  void SetUp() override {
    root_ = std::filesystem::temp_directory_path() / "animbus-unity-XXXXXX";
    ASSERT_NE(mkdtemp(root_.data()), nullptr);
  }

  void TearDown() override { std::filesystem::remove_all(root_); }

  std::string at(const std::string& path) const { return root_ + "/" + path; }

  void write(const std::string& path, const std::string& text = "") const {
    std::filesystem::create_directories(std::filesystem::path(at(path)).parent_path());
    std::ofstream(at(path)) << text;
  }

  void write_asset(const std::string& path, const std::string& guid) const {
    write(path);
    write(path + ".meta", "fileFormatVersion: 2\nguid: " + guid + "\n");
  }

  bool finds(const std::string& controller, const std::string& guid) {
    return projects_.around(at(controller)).path_of(guid).has_value();
  }

  std::string root_;
  Projects projects_;
};

TEST_F(UnityProject, HasAssetsAndPackagesButNotItsNeighbours) {
  write("game/ProjectSettings/ProjectVersion.txt");
  write_asset("game/Assets/Art/Walk.anim", "aa");
  write_asset("game/Packages/kit/Run.anim", "bb");
  write_asset("game/Library/PackageCache/base@1/Jump.anim", "cc");
  write_asset("game/Temp/Old.anim", "dd");
  write_asset("other/Assets/Swim.anim", "ee");
  for (const char* from : {"game/Assets/Kit/Assets/A.controller", "game/Packages/x/A.controller"}) {
    for (const char* guid : {"aa", "bb", "cc"}) EXPECT_TRUE(finds(from, guid)) << from << guid;
    for (const char* guid : {"dd", "ee"}) EXPECT_FALSE(finds(from, guid)) << from << guid;
  }
}

TEST_F(UnityProject, IsSharedByItsControllers) {
  EXPECT_EQ(&projects_.around(at("Assets/a/A.controller")),
            &projects_.around(at("Assets/b/../c/B.controller")));
}

TEST_F(UnityProject, OfAPackageIsTheTreeWhoseFoldersHaveMetaFiles) {
  write("kit/Runtime.meta");
  write("kit/Runtime/Doors.meta");
  write_asset("kit/Clips/Walk.anim", "aa");
  write_asset("Beside.anim", "bb");
  EXPECT_TRUE(finds("kit/Runtime/Doors/A.controller", "aa"));
  EXPECT_FALSE(finds("kit/Runtime/Doors/A.controller", "bb"));
}

TEST_F(UnityProject, WithoutMarksIsTheWorkTreeOrTheFolder) {
  write_asset("loose/clips/Walk.anim", "aa");
  write("repo/.git/HEAD");
  write_asset("repo/clips/Run.anim", "bb");
  EXPECT_TRUE(finds("loose/A.controller", "aa"));
  EXPECT_FALSE(finds("loose/A.controller", "bb"));
  EXPECT_TRUE(finds("repo/doors/A.controller", "bb"));
}

TEST_F(UnityProject, PassesOverStaleMetaFilesAndLinksToFolders) {
  write("Assets/A.anim.meta", "guid: aa\n");
  write_asset("Assets/B.anim", "aa");
  std::filesystem::create_directory_symlink(at("Assets"), at("Assets/again"));
  EXPECT_EQ(projects_.around(at("Assets/A.controller")).path_of("aa"), at("Assets/B.anim"));
}

}  // namespace
}  // namespace animbus::unity
