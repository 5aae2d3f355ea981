#include "Toolkit/Shapes/Text/Shapes.h"

#include "Core/Exec/Error.h"
#include "Toolkit/Shapes/Text/ShapeTokens.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace gyre {
namespace {

/// This limit keeps squares and triple products finite.
constexpr double kMaxNumber = 1e100;

struct Syntax {
  std::string_view keyword;
  Primitive primitive;
  /// How many numbers follow the material, in 3D and in 2D. 0 where there is no such form.
  std::size_t spatial;
  std::size_t planar;
  const char* usage;
};

constexpr Syntax kSyntaxes[] = {
    {"sphere", Primitive::Sphere, 4, 0, "cx cy cz r (in 2D, use circle)"},
    {"circle", Primitive::Sphere, 0, 3, "cx cy r (in 3D, use sphere)"},
    {"halfspace", Primitive::Halfspace, 6, 4, "px py pz nx ny nz (in 2D, px py nx ny)"},
    {"box", Primitive::Box, 6, 4, "x0 y0 z0 x1 y1 z1 (in 2D, x0 y0 x1 y1)"},
    {"cylinder", Primitive::Cylinder, 7, 0, "x0 y0 z0 x1 y1 z1 r"},
    {"surface", Primitive::Surface, 1, 0, "the surface's index, from 0"},
    {"poly", Primitive::Poly, 0, 0,
     "N, N points, F, and F faces, each a count and that many indices (in 2D, N and N points)"},
};

const Syntax* SyntaxOf(const ShapeToken& token) {
  const Syntax* syntax = std::find_if(std::begin(kSyntaxes), std::end(kSyntaxes),
                                      [&](const Syntax& each) { return token.Is(each.keyword); });
  return syntax == std::end(kSyntaxes) ? nullptr : syntax;
}

/// A statement runs from its keyword to the next one, over any number of lines.
class Parser {
public:
  Parser(std::string_view text, const std::string& source, Index surfaceCount)
      : tokens_(SplitIntoTokens(text)), surfaceCount_(surfaceCount) {
    list_.source = source;
  }

  ShapeList Parse() && {
    while (at_ < tokens_.size() && !tokens_[at_].Is("end")) {
      ReadStatement();
    }
    if (at_ + 1 < tokens_.size()) {
      list_.warnings.push_back(list_.At(tokens_[at_ + 1].line) + "the text after 'end' is not read.");
    }
    UseSurfaces();
    ListMaterials();
    return std::move(list_);
  }

private:
  template <class... Parts>
  [[noreturn]] void Fail(Index line, const Parts&... parts) const {
    throw Error(list_.At(line) + Text(parts...));
  }

  std::size_t Remaining() const { return end_ - at_; }

  void ReadStatement() {
    keyword_ = &tokens_[at_++];
    if (!keyword_->IsKeyword()) {
      FailOnUnknown(*keyword_);
    }
    for (end_ = at_; end_ < tokens_.size() && !tokens_[end_].IsKeyword();) {
      ++end_;
    }
    if (const Syntax* syntax = SyntaxOf(*keyword_)) {
      list_.statements.push_back(ReadShape(*syntax));
      return;
    }
    RequireNumbers();
    if (Remaining() != 1) {
      Fail(keyword_->line, keyword_->Quoted(), " takes one whole number, but has ", Remaining(), ".");
    }
    const bool isFill = keyword_->Is("fill");
    Index& line = isFill ? fillLine_ : countLine_;
    if (line != kNone) {
      Fail(keyword_->line, keyword_->Quoted(), " was given on line ", line, " already. Keep one.");
    }
    line = keyword_->line;
    if (!isFill) {
      materialCount_ = ReadInteger("the number of materials", 1, kMaxMaterials);
    } else if (list_.statements.empty()) {
      list_.fill = ReadInteger("a material", 0, kMaxIndex);
    } else {
      Fail(line, "'fill' after a shape could mean the background, or cover that shape. Move it to the top.");
    }
  }

  [[noreturn]] void FailOnUnknown(const ShapeToken& token) const {
    Fail(token.line, token.Quoted(),
         " is not a keyword. Use nmats, fill, sphere, circle, halfspace, box, poly, ",
         "cylinder, surface or end, or start a comment with #.");
  }

  void RequireNumbers() const {
    for (std::size_t i = at_; i < end_; ++i) {
      const ShapeToken& token = tokens_[i];
      const std::optional<double> number = token.Number();
      if (!number && token.line > tokens_[i - 1].line && token.text[0] > '9') {
        FailOnUnknown(token);
      }
      if (!number || std::fabs(*number) > kMaxNumber) {
        Fail(token.line, token.Quoted(), " is not a number between -1e100 and 1e100.");
      }
      if (token.commas > 1) {
        Fail(token.line, "a number is missing between the commas before ", token.Quoted(), ".");
      }
    }
  }

  /// In 3D, commas may join triples and longer lists, but a lone pair such as 0,5 could be one number.
  void RefuseDecimalCommas() const {
    const auto isJoined = [&](std::size_t i) { return i < end_ && !tokens_[i].followsBlank; };
    for (std::size_t i = at_ + 1; i < end_; ++i) {
      if (isJoined(i) && !isJoined(i - 1) && !isJoined(i + 1) &&
          tokens_[i - 1].text.find_first_not_of("+-0123456789") == std::string_view::npos &&
          tokens_[i].text.find_first_not_of("0123456789") == std::string_view::npos) {
        Fail(tokens_[i].line, "the comma between ", tokens_[i - 1].Quoted(), " and ", tokens_[i].Quoted(),
             " could be a decimal comma. Write decimals with a point, or put a blank between the numbers.");
      }
    }
  }

  double ReadNumber(const char* what) {
    if (Remaining() == 0) {
      Fail(tokens_[at_ - 1].line, keyword_->Quoted(), " ends where ", what, " should follow.");
    }
    return tokens_[at_++].Number().value_or(0);
  }

  Index ReadInteger(const char* what, Index low, Index high) {
    const double number = ReadNumber(what);
    if (number != std::floor(number) || number < low || number > high) {
      Fail(tokens_[at_ - 1].line, what, " must be a whole number from ", low,
           high == kMaxIndex ? " up" : Text(" to ", high), ", not ", tokens_[at_ - 1].Quoted(), ".");
    }
    return static_cast<Index>(number);
  }

  Coordinates ReadPoint(bool isPlanar) {
    const char* what = "a coordinate";
    return {ReadNumber(what), ReadNumber(what), isPlanar ? 0 : ReadNumber(what)};
  }

  ShapeStatement ReadShape(const Syntax& syntax) {
    ShapeStatement shape;
    shape.primitive = syntax.primitive;
    shape.line = keyword_->line;
    if (Remaining() == 0 || !(tokens_[at_].Is("in") || tokens_[at_].Is("out"))) {
      Fail(shape.line, "'", syntax.keyword, "' must be followed by 'in' or 'out', and then the material.");
    }
    shape.takesOutside = tokens_[at_++].Is("out");
    RequireNumbers();
    shape.material = ReadInteger("a material", 0, kMaxIndex);
    const bool isPoly = syntax.primitive == Primitive::Poly;
    const auto count = static_cast<double>(Remaining());
    shape.isPlanar = count > 0 && (isPoly ? count == 1 + 2 * tokens_[at_].Number().value_or(0)
                                          : Remaining() == syntax.planar);
    if (!shape.isPlanar) {
      RefuseDecimalCommas();
    }
    if (count == 0 || (!isPoly && !shape.isPlanar && Remaining() != syntax.spatial)) {
      Fail(shape.line, "'", syntax.keyword, "' has ", count, " numbers after its material, but needs ",
           syntax.usage, ".");
    }
    if (isPoly) {
      ReadPoly(shape);
    } else if (syntax.primitive == Primitive::Surface) {
      ReadSurface(shape);
    } else {
      ReadSolid(shape);
    }
    return shape;
  }

  void ReadSolid(ShapeStatement& shape) {
    shape.first = ReadPoint(shape.isPlanar);
    if (shape.primitive != Primitive::Sphere) {
      shape.second = ReadPoint(shape.isPlanar);
    }
    if (Remaining() > 0 && (shape.radius = ReadNumber("the radius")) <= 0) {
      Fail(shape.line, "the radius must be above 0, not ", tokens_[at_ - 1].Quoted(), ".");
    }
    if (shape.primitive == Primitive::Halfspace && shape.second == Coordinates{}) {
      Fail(shape.line, "the normal is zero. Give it a direction.");
    }
    if (shape.primitive == Primitive::Cylinder && shape.second == shape.first) {
      Fail(shape.line, "both ends of the axis are the same point. Move one.");
    }
    for (int axis = 0; axis < 3 && shape.primitive == Primitive::Box; ++axis) {
      if (shape.second[axis] < shape.first[axis]) {
        Fail(shape.line, "xyz"[axis], "1 is below ", "xyz"[axis],
             "0. Give the low corner first, then the high one.");
      }
    }
  }

  void ReadSurface(ShapeStatement& shape) {
    shape.surface = ReadInteger("the surface's index", 0, kMaxIndex);
    if (shape.surface >= surfaceCount_) {
      Fail(shape.line, "there is no surface ", shape.surface, ": Surfaces holds ", surfaceCount_,
           ", and counts from 0.");
    }
  }

  void ReadPoly(ShapeStatement& shape) {
    const Index points = ReadInteger("the number of points", shape.isPlanar ? 3 : 4, kMaxIndex);
    for (Index i = 0; i < points; ++i) {
      shape.poly.points.push_back(ReadPoint(shape.isPlanar));
    }
    for (Index faces = shape.isPlanar ? 0 : ReadInteger("the number of faces", 4, kMaxIndex); faces > 0;
         --faces) {
      const Index size = ReadInteger("a face's number of points", 3, kMaxIndex);
      shape.poly.polygons.push_back(size);
      for (Index i = 0; i < size; ++i) {
        shape.poly.polygons.push_back(ReadInteger("a point's index", 0, points - 1));
      }
    }
    if (Remaining() > 0) {
      Fail(tokens_[at_].line, tokens_[at_].Quoted(), " follows the last face of the 'poly' on line ",
           shape.line, ". Check its counts.");
    }
  }

  void UseSurfaces() {
    if (list_.statements.empty()) {
      for (Index surface = 0; surface < surfaceCount_; ++surface) {
        ShapeStatement& shape = list_.statements.emplace_back();
        shape.primitive = Primitive::Surface;
        shape.surface = surface;
        shape.material = surface + 1;
        shape.line = std::max(countLine_, 1);
      }
    }
    std::vector<bool> isUsed(surfaceCount_);
    for (const ShapeStatement& shape : list_.statements) {
      if (shape.primitive == Primitive::Surface) {
        isUsed[shape.surface] = true;
      }
    }
    if (const auto unused = std::find(isUsed.begin(), isUsed.end(), false); unused != isUsed.end()) {
      list_.warnings.push_back(Text(list_.source, " does not use surface ", unused - isUsed.begin(),
                                    ". Add a line such as: surface in 1 ", unused - isUsed.begin()));
    }
  }

  void ListMaterials() {
    std::vector<Index>& ids = list_.materials;
    ids.resize(materialCount_);
    std::iota(ids.begin(), ids.end(), 0);
    const auto add = [&](Index material, Index line) {
      const auto place = std::lower_bound(ids.begin(), ids.end(), material);
      if (place != ids.end() && *place == material) {
        return;
      }
      if (countLine_ != kNone) {
        Fail(line, "material ", material, " does not fit 'nmats ", materialCount_, "' on line ", countLine_,
             ", whose ids count from 0. Raise nmats, or leave it out.");
      }
      if (ids.size() == kMaxMaterials) {
        Fail(line, "this is one material more than the limit of ", kMaxMaterials, ". Let shapes share ids.");
      }
      ids.insert(place, material);
    };
    add(list_.fill, fillLine_);
    for (const ShapeStatement& shape : list_.statements) {
      add(shape.material, shape.line);
    }
  }

  std::vector<ShapeToken> tokens_;
  Index surfaceCount_;
  ShapeList list_;
  const ShapeToken* keyword_ = nullptr;
  std::size_t at_ = 0;
  std::size_t end_ = 0;
  Index materialCount_ = 0;
  Index countLine_ = kNone;
  Index fillLine_ = kNone;
};

} // namespace

bool ShapeToken::IsKeyword() const {
  return SyntaxOf(*this) != nullptr || Is("nmats") || Is("fill") || Is("end");
}

std::string ShapeList::At(Index line) const {
  return Text(source, ", line ", line, ": ");
}

ShapeList ParseShapes(std::string_view text, const std::string& source, Index surfaceCount) {
  if (text.substr(0, 4).find('\0') != std::string_view::npos) {
    throw Error(Text(source, ", line 1: this is UTF-16, or not text. Save it as UTF-8."));
  }
  return Parser(text, source, surfaceCount).Parse();
}

} // namespace gyre
