#pragma once

#include <string>
#include <vector>

namespace gyre {

/// Shape text under edit. Each change touches only its own words, so comments and layout stay. Unlike the
/// parser it takes any text, since a shape is often wrong while it is being changed.
class ShapeDocument {
public:
  /// The positions of the words in a shape's statement.
  static constexpr std::size_t kKeyword = 0;
  static constexpr std::size_t kSide = 1;
  static constexpr std::size_t kMaterial = 2;
  static constexpr std::size_t kFirstNumber = 3;

  explicit ShapeDocument(std::string text = {});

  const std::string& Text() const { return text_; }
  std::size_t ShapeCount() const { return shapes_.size(); }
  /// A shape's words, in lower case.
  std::vector<std::string> WordsOf(std::size_t shape) const;
  int Background() const;
  /// The highest material in use, plus one.
  int UnusedMaterial() const;

  void SetWord(std::size_t shape, std::size_t word, const std::string& text);
  void SetBackground(int material);
  void Append(const std::string& statement);
  void Remove(std::size_t shape);
  void SwapWithNext(std::size_t shape);

private:
  struct Range {
    std::size_t begin;
    std::size_t end;
  };
  using Statement = std::vector<Range>;

  void Split();
  std::string At(Range range) const { return text_.substr(range.begin, range.end - range.begin); }
  int WholeNumberAt(const Statement& statement, std::size_t word) const;
  /// A shape's text, with the comment that ends its line.
  Range ExtentOf(std::size_t shape) const;
  void Replace(Range range, const std::string& text);
  void InsertLine(std::size_t before, const std::string& line);
  void MakeRoomForMaterials();

  std::string text_;
  std::vector<Statement> shapes_;
  Statement fill_;
  Statement count_;
  /// Where the word "end" starts, or else the text's size.
  std::size_t end_ = 0;
};

} // namespace gyre
