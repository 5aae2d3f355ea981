#include "ShapeDocument.h"

#include "Toolkit/Shapes/Text/ShapeTokens.h"

#include <algorithm>
#include <cctype>
#include <utility>

namespace gyre {

ShapeDocument::ShapeDocument(std::string text) : text_(std::move(text)) {
  Split();
}

void ShapeDocument::Split() {
  shapes_.clear();
  fill_ = count_ = {};
  end_ = text_.size();
  Statement* open = nullptr;
  Index lastLine = 0;
  for (const ShapeToken& word : SplitIntoTokens(text_)) {
    const auto begin = static_cast<std::size_t>(word.text.data() - text_.data());
    if (word.Is("end")) {
      end_ = begin;
      return;
    }
    const bool isOperand = word.Number() || word.Is("in") || word.Is("out");
    // A misspelt keyword starts its line, and a misspelt number does not.
    const bool isNew = word.line > std::exchange(lastLine, word.line) || word.IsKeyword();
    if (word.Is("fill") || word.Is("nmats")) {
      open = word.Is("fill") ? &fill_ : &count_;
      open->clear();
    } else if (open == nullptr || (!isOperand && isNew)) {
      open = &shapes_.emplace_back();
    }
    open->push_back({begin, begin + word.text.size()});
  }
}

std::vector<std::string> ShapeDocument::WordsOf(std::size_t shape) const {
  std::vector<std::string> words;
  for (const Range range : shapes_.at(shape)) {
    std::string& word = words.emplace_back(At(range));
    std::transform(word.begin(), word.end(), word.begin(), [](unsigned char c) { return std::tolower(c); });
  }
  return words;
}

int ShapeDocument::WholeNumberAt(const Statement& statement, std::size_t word) const {
  const std::string text = word < statement.size() ? At(statement[word]) : "0";
  return static_cast<int>(
      std::clamp<double>(ShapeToken{text, 0, 0, true}.Number().value_or(0), 0, kMaxIndex - 1));
}

int ShapeDocument::Background() const {
  return WholeNumberAt(fill_, 1);
}

int ShapeDocument::UnusedMaterial() const {
  int highest = Background();
  for (const Statement& shape : shapes_) {
    highest = std::max(highest, WholeNumberAt(shape, kMaterial));
  }
  return highest + 1;
}

ShapeDocument::Range ShapeDocument::ExtentOf(std::size_t shape) const {
  Range extent{shapes_.at(shape).front().begin, shapes_[shape].back().end};
  const std::size_t lineEnd = std::min(text_.find_first_of("\r\n", extent.end), text_.size());
  if (SplitIntoTokens(At({extent.end, lineEnd})).empty()) {
    extent.end = lineEnd;
  }
  return extent;
}

void ShapeDocument::Replace(Range range, const std::string& text) {
  text_.replace(range.begin, range.end - range.begin, text);
  Split();
}

void ShapeDocument::InsertLine(std::size_t before, const std::string& line) {
  const bool startsLine = before == 0 || text_[before - 1] == '\n';
  Replace({before, before}, (startsLine ? "" : "\n") + line + "\n");
}

void ShapeDocument::MakeRoomForMaterials() {
  if (count_.size() == 2 && WholeNumberAt(count_, 1) < UnusedMaterial()) {
    Replace(count_[1], std::to_string(UnusedMaterial()));
  }
}

void ShapeDocument::SetWord(std::size_t shape, std::size_t word, const std::string& text) {
  Replace(shapes_.at(shape).at(word), text);
  MakeRoomForMaterials();
}

void ShapeDocument::SetBackground(int material) {
  const std::string line = "fill " + std::to_string(material);
  if (fill_.empty()) {
    InsertLine(shapes_.empty() ? end_ : shapes_[0][0].begin, line);
  } else {
    Replace({fill_.front().begin, fill_.back().end}, line);
  }
  MakeRoomForMaterials();
}

void ShapeDocument::Append(const std::string& statement) {
  InsertLine(end_, statement);
  MakeRoomForMaterials();
}

void ShapeDocument::Remove(std::size_t shape) {
  Range extent = ExtentOf(shape);
  if (extent.begin == 0 || text_[extent.begin - 1] == '\n') {
    extent.end += text_.compare(extent.end, 2, "\r\n") == 0 ? 2 : (text_[extent.end] == '\n' ? 1 : 0);
  }
  Replace(extent, "");
}

void ShapeDocument::SwapWithNext(std::size_t shape) {
  const Range first = ExtentOf(shape);
  const Range second = ExtentOf(shape + 1);
  std::string between = At({first.end, second.begin});
  // The second's comment would swallow the rest of a line that they share.
  between = between.find_first_of("\r\n") == std::string::npos ? "\n" : between;
  const bool endsLine = second.end == text_.size() || text_[second.end] == '\n' || text_[second.end] == '\r';
  Replace({first.begin, second.end}, At(second) + between + At(first) + (endsLine ? "" : "\n"));
}

} // namespace gyre
