// The file of a tuner's run, which other runs write to as well.
#include "tune/table_file.hpp"

#include <gtest/gtest.h>

#include "select/table_json.hpp"
#include "support/routing.hpp"

namespace bitmill::tests {
namespace {

select::Table routes(const std::vector<Span>& spans) {
  return select::parse_table(table_json({{spans}}), "of the test");
}

TEST(TableFile, ARunDoesNotPutItsEarlierRoutesOverAnothersNewerOnes) {
  const Folder folder;
  const std::string path = folder.path("routes.json");
  select::Table first_table, second_table;
  tune::TableFile first(path, first_table), second(path, second_table);
  first.add(routes({{1, 8, "earlier"}}));
  first.save();
  second.add(routes({{5, 12, "other"}}));
  second.save();
  first.add(routes({{11, 16, "later"}}));
  first.save();
  EXPECT_EQ(Table::load(path).spans(), "1-4 earlier; 5-10 other; 11-16 later");
}

TEST(TableFile, TheGivenTableAndTheFileOnlyFillEachOthersGaps) {
  const Folder folder;
  const std::string path = folder.write("routes.json", table_json({{{{5, 12, "saved"}}}}));
  select::Table table = routes({{1, 8, "given"}});
  const tune::TableFile file(path, table);
  EXPECT_EQ(Table::load(path).spans(), "1-4 given; 5-12 saved");
  EXPECT_EQ(Table::parse(select::to_json(table)).spans(), "1-8 given; 9-12 saved");
}

TEST(TableFile, ARunBringsBackItsRoutesIfTheFileWasSavedOver) {
  const Folder folder;
  const std::string path = folder.path("routes.json");
  select::Table table;
  tune::TableFile file(path, table);
  file.add(routes({{1, 8, "earlier"}}));
  file.save();
  select::save_table(routes({{99, 99, "other"}}), path);
  file.add(routes({{9, 16, "later"}}));
  file.save();
  EXPECT_EQ(Table::load(path).spans(), "1-8 earlier; 9-16 later; 99-99 other");
}

}  // namespace
}  // namespace bitmill::tests
