#include "ShapeDocument.h"

#include <gtest/gtest.h>

#include <random>

namespace gyre {
namespace {

TEST(ShapeDocument, AnEditTouchesOneWord) {
  ShapeDocument document("# drop\r\nSPHERE in 1  0,0,0\r\n   0.5 // its radius\r\nbox out 2 0 0 1 1\r\n");
  ASSERT_EQ(document.ShapeCount(), 2U);
  EXPECT_EQ(document.WordsOf(0), (std::vector<std::string>{"sphere", "in", "1", "0", "0", "0", "0.5"}));
  document.SetWord(0, 6, "0.25");
  EXPECT_EQ(document.Text(),
            "# drop\r\nSPHERE in 1  0,0,0\r\n   0.25 // its radius\r\nbox out 2 0 0 1 1\r\n");
  document.Remove(0);
  EXPECT_EQ(document.Text(), "# drop\r\nbox out 2 0 0 1 1\r\n");
}

TEST(ShapeDocument, NewLinesGoWhereTheParserWantsThem) {
  ShapeDocument document("nmats 2\nsphere in 1 0 0 0 1 # no line end");
  document.Append("box in 2 0 0 1 1");
  document.SetBackground(4);
  EXPECT_EQ(document.Text(), "nmats 5\nfill 4\nsphere in 1 0 0 0 1 # no line end\nbox in 2 0 0 1 1\n");
  document = ShapeDocument("fill 1 end\nbox in 9");
  document.Append("surface in 2 0");
  document.SetBackground(0);
  EXPECT_EQ(document.Text(), "fill 0 \nsurface in 2 0\nend\nbox in 9");
  EXPECT_EQ(document.UnusedMaterial(), 3);
}

TEST(ShapeDocument, ACommentMovesWithItsShapeAndSwallowsNothing) {
  ShapeDocument document("surface in 1 0 # a\nsurface in 2 1 surface in 3 2 # c\n");
  document.SwapWithNext(0);
  document.SwapWithNext(1);
  EXPECT_EQ(document.Text(), "surface in 2 1\nsurface in 3 2 # c\n surface in 1 0 # a\n");
}

TEST(ShapeDocument, AMisspeltKeywordIsAShapeOfItsOwn) {
  const ShapeDocument document("sphere in 1 0 O 0 1\nbxo in 2 0 0 1 1");
  ASSERT_EQ(document.ShapeCount(), 2U);
  EXPECT_EQ(document.WordsOf(0).size(), 7U);
}

TEST(ShapeDocument, AppendingToAnyTextAddsOneShape) {
  const char* parts[] = {"sphere", "in", "fill", "nmats", "end", "7", "1e99",
                         "#",      "\n", "\r",   " ",     " ",   ",", "?"};
  std::mt19937 random(1);
  for (int trial = 0; trial < 20000; ++trial) {
    std::string text;
    for (auto count = random() % 16; count > 0; --count) {
      text += parts[random() % std::size(parts)];
    }
    ShapeDocument document(text);
    const std::size_t before = document.ShapeCount();
    document.Append("surface in 1 0");
    ASSERT_EQ(document.ShapeCount(), before + 1) << text;
    if (before > 0) {
      document.SwapWithNext(before - 1);
      ASSERT_EQ(document.WordsOf(before - 1)[0], "surface") << text;
    }
  }
}

} // namespace
} // namespace gyre
