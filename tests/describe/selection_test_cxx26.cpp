// Picking declarations by file and namespace, and leaving some out.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <ilk/describe.hpp>
#include <ilk/ilk.hpp>

#include "library/core.hpp"
#include "library/extra.hpp"

namespace library {
struct Visitor {};  // In the library's namespace, but not in its files.
}  // namespace library

namespace {

using testing::ElementsAre;
using testing::IsSupersetOf;

constexpr std::string_view header = library::core_header;
constexpr std::string_view folder = header.substr(0, header.rfind('/'));

struct OneHeader {
  static constexpr std::string_view headers[] = {header};
  static constexpr std::string_view excluded[] = {"library::Book::open", "library::Stamp", "library::loans",
                                                  "library::IntShelf::sort"};
};

struct WholeFolder {
  static constexpr std::string_view folders[] = {folder};
  static constexpr std::string_view namespaces[] = {"library"};
  static constexpr std::string_view excluded[] = {"library::Book"};
};

struct PartOfAFolderName {
  static constexpr std::string_view folders[] = {folder.substr(0, folder.size() - 1)};
};

struct InnerNamespaces {
  static constexpr std::string_view namespaces[] = {"library::loans", "library::detail"};
};

}  // namespace

ILK_MODULE(one_header, m) { m.reflect<OneHeader>(); }
ILK_MODULE(one_instance, m) { m.reflect<^^library::IntShelf, OneHeader>(); }
ILK_MODULE(whole_folder, m) { m.reflect<WholeFolder>(); }
ILK_MODULE(part_of_a_folder_name, m) { m.reflect<PartOfAFolderName>(); }
ILK_MODULE(inner_namespaces, m) { m.reflect<InnerNamespaces>(); }

namespace selection_test {

std::vector<std::string_view> type_names(const ilk::Module& module) {
  std::vector<std::string_view> names;
  for (const ilk::Type* type : module.types()) names.push_back(type->name());
  return names;
}

std::vector<std::string_view> excluded_names(const ilk::Module& module) {
  std::vector<std::string_view> names;
  for (const ilk::Skipped& skipped : module.skipped()) {
    if (skipped.reason == "it was excluded") names.push_back(skipped.name);
  }
  return names;
}

TEST(Selection, AHeaderGivesOnlyWhatItDeclares) {
  EXPECT_THAT(type_names(ILK_LOAD(one_header).value()), ElementsAre("Global", "library::Book"));
}

TEST(Selection, AFolderGivesEachHeaderInItWithinTheNamespaces) {
  EXPECT_THAT(type_names(ILK_LOAD(whole_folder).value()),
              testing::UnorderedElementsAre("library::Stamp", "library::loans::Loan", "library::Magazine"));
}

TEST(Selection, AFolderIsMatchedByItsWholeName) {
  EXPECT_THAT(type_names(ILK_LOAD(part_of_a_folder_name).value()), testing::IsEmpty());
}

TEST(Selection, AnInnerNamespaceCanBeAskedForEvenIfItIsCalledDetail) {
  EXPECT_THAT(type_names(ILK_LOAD(inner_namespaces).value()),
              testing::UnorderedElementsAre("library::loans::Loan", "library::detail::Ledger"));
}

TEST(Selection, WhatIsExcludedIsListedAsSkipped) {
  EXPECT_THAT(excluded_names(ILK_LOAD(one_header).value()),
              IsSupersetOf({"library::Book::open", "library::Stamp", "library::loans"}));
}

TEST(Selection, ExcludingAMethodLeavesOutAllItsOverloads) {
  const ilk::Type& book = ILK_LOAD(one_header).value().type("library::Book").value();
  EXPECT_EQ(book.find_member("open"), nullptr);
  EXPECT_NE(book.find_member("close"), nullptr);
}

TEST(Selection, AMemberOfAnInstanceThatWouldNotCompileCanBeExcluded) {
  const ilk::Module module = ILK_LOAD(one_instance).value();
  EXPECT_THAT(excluded_names(module), ElementsAre("library::IntShelf::sort"));
  EXPECT_NE(module.type("library::IntShelf").value().find_member("item"), nullptr);
}

}  // namespace selection_test
