#pragma once

#include <unistd.h>

#include <filesystem>
#include <fstream>
#include <iostream>
#include <sstream>

#include "shop.hpp"
#include "support/expect.hpp"

using ilk::testing::as;
using testing::HasSubstr;
using testing::internal::CaptureStderr;
using testing::internal::CaptureStdout;
using testing::internal::GetCapturedStderr;
using testing::internal::GetCapturedStdout;

/// Runs its tests in a new folder that holds game.so and shop.so, with both loaded.
class Manual : public testing::Test {
 protected:
  static void SetUpTestSuite() {
    std::filesystem::create_directory(scratch_);
    std::filesystem::current_path(scratch_);
    for (const char* module : {"game.so", "shop.so"}) {
      std::filesystem::copy_file(built_ / module, module);
      ilk::load(module).value();
    }
  }
  static void TearDownTestSuite() {
    std::filesystem::current_path(built_);
    std::filesystem::remove_all(scratch_);
  }

  /// The text of a block, to compare with what the product prints.
  static std::string shown(const char* block) {
    std::ostringstream text;
    text << std::ifstream(built_ / block).rdbuf();
    return text.str();
  }

  static ilk::Value make(const char* type) { return ilk::type(type).value().create().value(); }

 private:
  static inline const std::filesystem::path built_ = ILK_TEST_MODULES "/docs";
  static inline const std::filesystem::path scratch_ = testing::TempDir() + "ilk-manual-" + std::to_string(getpid());
};
