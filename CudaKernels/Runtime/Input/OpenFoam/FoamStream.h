#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <vector>

namespace gyre::foam {

struct Token {
  enum class Kind : std::uint8_t { End, Word, Quoted, Number, Punctuation };

  Kind kind = Kind::End;
  std::string text;
  double number = 0;

  bool Is(char punctuation) const { return kind == Kind::Punctuation && text[0] == punctuation; }
};

/// The tokens of an OpenFOAM file, plain or compressed. All methods throw Error for a damaged one.
class Stream {
public:
  explicit Stream(const std::filesystem::path& path);

  const std::filesystem::path& Path() const { return path_; }
  /// Takes the `format` and `arch` of the file's header.
  void SetFormat(const std::string& format, const std::string& architecture);

  Token Next();
  /// Whether this is the next character that is not a blank or in a comment.
  bool IsAt(char character);

  /// Reads the first `wanted` of a list's `count` items of `width` numbers, from its opening bracket on.
  std::vector<double> ReadHead(double count, int width, std::size_t wanted);
  /// ReadHead(), which then skips the rest of the entry up to its semicolon. A list of labels is only
  /// skipped.
  std::vector<double> ReadList(double count, int width, bool holdsLabels, std::size_t wanted);

  [[noreturn]] void Fail(const std::string& reason) const;

private:
  int Peek(std::size_t ahead = 0);
  int Take();
  void SkipBlanks();
  void SkipPast(const char* end);
  void SkipTo(char character);
  std::string ReadWord();
  double ReadNumber(bool isBinary);

  std::filesystem::path path_;
  std::unique_ptr<void, void (*)(void*)> file_;
  std::string buffer_;
  std::size_t position_ = 0;
  bool isBinary_ = false;
  std::size_t scalarBytes_ = 8;
  std::size_t labelBytes_ = 4;
};

} // namespace gyre::foam
