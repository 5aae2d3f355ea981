#include "Core/Exec/Error.h"
#include "Core/Exec/Run.h"
#include "Toolkit/Shapes/PackedScene.h"

#include <gmock/gmock.h>

#include <random>

namespace gyre {
namespace {

using testing::ContainsRegex;
using testing::ElementsAre;

const char* const kEveryForm = R"(nmats 7
fill 2
sphere in 1  0.5 0.25 -1e-1  .3
circle out 3  1 2  3
halfspace in 4  0 0 0  1 2 3
halfspace in 4  0 0  1 2
box in 5  0 0 0  1 2 3
box out 5  0 0  1 2
cylinder in 6  0 0 0  0 0 1  0.5
poly in 0  4  0 0 0  1 0 0  0 1 0  0 0 1
  4  3 0 2 1  3 0 1 3  3 1 2 3  3 2 0 3
poly in 1  3  0 0  1 0  0 1
surface in 2  0
end
)";

ShapeList Parse(std::string_view text, Index surfaces = 0) {
  return ParseShapes(text, "Shapes", surfaces);
}

std::string ErrorOf(std::string_view text, Index surfaces = 0) {
  try {
    const Run run({});
    PackScene(Parse(text, surfaces), std::vector<PolygonSoup>(surfaces), {{0, 0, 0}, {1, 1, 0}, 2});
  } catch (const Error& error) {
    return error.what();
  }
  return "no error";
}

TEST(ShapeText, ReadsEveryForm) {
  const ShapeList list = Parse(kEveryForm, 1);
  EXPECT_EQ(list.fill, 2);
  EXPECT_THAT(list.materials, ElementsAre(0, 1, 2, 3, 4, 5, 6));
  EXPECT_THAT(list.warnings, ElementsAre());
  std::string summary;
  for (const ShapeStatement& shape : list.statements) {
    summary += Text(shape.line, shape.takesOutside ? "o" : "i", shape.material, shape.isPlanar ? "p " : " ");
  }
  EXPECT_EQ(summary, "3i1 4o3p 5i4 6i4p 7i5 8o5p 9i6 10i0 12i1p 13i2 ");
  EXPECT_THAT(list.statements[0].first, ElementsAre(0.5, 0.25, -0.1));
  EXPECT_THAT(list.statements[3].second, ElementsAre(1, 2, 0));
  EXPECT_EQ(list.statements[6].radius, 0.5);
  EXPECT_THAT(list.statements[7].poly.polygons, ElementsAre(3, 0, 2, 1, 3, 0, 1, 3, 3, 1, 2, 3, 3, 2, 0, 3));
}

TEST(ShapeText, ReadsItAsPeopleTypeIt) {
  for (const char* text : {
           "SPHERE In 1 0.5 -2 3 4",
           "\xef\xbb\xbf# a drop\r\n\r\n\tsphere\tin\t1\t0.5\t-2\t3\t4\r\nEND\r\n",
           "# a drop\rsphere in 1 0.5 -2 3 4 // its radius\r",
           "sphere in 1, 0.5, -2, 3, 4,",
           "sphere,in,1,0.5,-2,3,4",
           "sphere in 1 0.5,-2,3 4#no blank",
           "sphere in 1\n  5E-1 -2.\n  +3  # centre\n  4",
           "sphere\xc2\xa0in 1.0 .5 -2 3 4",
       }) {
    const ShapeList list = Parse(text);
    ASSERT_EQ(list.statements.size(), 1U) << text;
    EXPECT_THAT(list.statements[0].first, ElementsAre(0.5, -2, 3)) << text;
    EXPECT_EQ(list.statements[0].radius, 4) << text;
    EXPECT_THAT(list.materials, ElementsAre(0, 1)) << text;
  }
}

TEST(ShapeText, NamesTheLineAndTheCause) {
  const std::string corners = "poly in 1 4  0 0 0  1 0 0  0 1 0  0 0 1 ";
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"shpere in 1 0 0 0 1", "3: 'shpere' is not a keyword"},
      {"fill 0\nball in 1 0 0 0 1", "4: 'ball' is not a keyword"},
      {"sphere 1 0 0 0 1", "3: .*'in' or 'out'"},
      {"sphere in", "3: .*a material should follow"},
      {"sphere in 1 0 0 1", "3: .*has 3 numbers.*use circle"},
      {"box in 1 0 0 0 1 1 1 1", "3: .*has 7 numbers"},
      {"sphere in 1.5 0 0 0 1", "3: a material must be a whole number"},
      {"sphere in -1 0 0 0 1", "3: a material must be a whole number"},
      {"sphere in 1 0 0\n0 1mm", "4: '1mm' is not a number"},
      {"sphere in 1 0 nan 0 1", "3: 'nan' is not a number"},
      {"sphere in 1 0 1e999 0 1", "3: '1e999' is not a number"},
      {"sphere in 1 0 0 0 0", "3: the radius must be above 0"},
      {"sphere in 1 0,5 0,5", "3: .*decimal comma"},
      {"sphere in 1 0,,0,0,1", "3: a number is missing between the commas"},
      {"halfspace in 1 0 0 0 0 0 0", "3: the normal is zero"},
      {"box in 1 0 2 0 1 1 1", "3: y1 is below y0"},
      {"cylinder in 1 1 1 1 1 1 1 1", "3: both ends"},
      {"surface in 1 0", "3: there is no surface 0"},
      {"nmats 2\nsphere in 2 0 0 0 1", "4: material 2 does not fit 'nmats 2' on line 3"},
      {"nmats 1e9", "3: the number of materials must be .* to 4096"},
      {"fill 1\nfill 2", "4: 'fill' was given on line 3"},
      {"fill 1 2", "3: 'fill' takes one"},
      {"box in 1 0 0 1 1\nfill 2", "4: 'fill' after a shape"},
      {"poly in 1 2000000000 0 0", "3: .*a coordinate should follow"},
      {corners + "4 3 0 2 1 3 0 1 3 3 1 2 3\n3 2 0 4", "4: a point's index must be .* from 0 to 3"},
      {corners + "4 3 0 2 1 3 0 1 3 3 1 2 3 3 2 0 3 9", "3: '9' follows the last face"},
      {corners + "4 3 0 2 1 3 0 1 3 3 1 2 3 3 2 0 0", "3: .*leave 3 edges open"},
      {"poly in 1 4  0 0 0  1 0 0  0 1 0  1 1 0 4 3 0 2 1 3 0 1 3 3 1 2 3 3 2 0 3", "3: this 'poly' is flat"},
  };
  for (const auto& [text, pattern] : cases) {
    EXPECT_THAT(ErrorOf("# two lines\r\n\r\n" + text), ContainsRegex("^Shapes, line " + pattern)) << text;
  }
  EXPECT_THAT(ErrorOf(std::string("\xff\xfe"
                                  "f\0i\0",
                                  6)),
              ContainsRegex("line 1: .*UTF-8"));
}

TEST(ShapeText, WarnsOfWhatItLeavesOut) {
  EXPECT_THAT(Parse("box in 1 0 0 1 1\nend\n\nbox").warnings,
              ElementsAre(ContainsRegex("line 4: .*after 'end'")));
  EXPECT_THAT(Parse("surface in 1 1", 2).warnings, ElementsAre(ContainsRegex("does not use surface 0")));
}

std::string Mutated(std::string text, std::mt19937& random) {
  const std::vector<std::string> pieces = {
      " ",   "\n",   "\r",  ",",      "#",      "-",  ".",          "e",    "0",    "3",      "1e308",
      "inf", "poly", "end", " in 1 ", "fill 1", "//", "2147483648", "\xef", "\xc2", "1e-320", "1e100"};
  for (auto edits = 1 + random() % 4; edits > 0 && !text.empty(); --edits) {
    const std::size_t at = random() % text.size();
    switch (random() % 5) {
    case 0: text.erase(at, random() % 12); break;
    case 1: text[at] = static_cast<char>(random()); break;
    case 2: text.insert(at, text.substr(random() % text.size(), random() % 40)); break;
    case 3: text.resize(at); break;
    default: text.insert(at, pieces[random() % pieces.size()]);
    }
  }
  return text;
}

TEST(ShapeText, FuzzedTextIsReadOrRefusedByLine) {
  std::mt19937 random(1); // NOLINT(cert-msc32-c,cert-msc51-cpp): a failure must repeat.
  int read = 0;
  constexpr int kRounds = 50000;
  for (int round = 0; round < kRounds; ++round) {
    const std::string text = Mutated(kEveryForm, random);
    const std::string error = ErrorOf(text, 1);
    if (error == "no error") {
      ++read;
      continue;
    }
    ASSERT_EQ(error.rfind("Shapes, line ", 0), 0U) << error;
    const auto breaks =
        std::count_if(text.begin(), text.end(), [](char c) { return c == '\n' || c == '\r'; });
    ASSERT_THAT(std::stoi(error.substr(error.find("line") + 5)),
                testing::AllOf(testing::Ge(1), testing::Le(breaks + 1)))
        << error;
    ASSERT_TRUE(std::all_of(error.begin(), error.end(), [](char c) { return c >= ' ' && c <= '~'; }))
        << error;
  }
  EXPECT_GT(read, kRounds / 50);
  EXPECT_LT(read, kRounds / 2);
}

} // namespace
} // namespace gyre
