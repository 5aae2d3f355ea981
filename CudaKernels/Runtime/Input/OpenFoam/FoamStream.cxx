#include "Runtime/Input/OpenFoam/FoamStream.h"

#include "Core/Exec/Error.h"

#include <zlib.h>

#include <algorithm>
#include <cctype>
#include <charconv>
#include <cstring>
#include <utility>

namespace gyre::foam {
namespace {

constexpr unsigned kChunkBytes = 1U << 16;
constexpr int kEnd = -1;

bool IsPunctuation(int character) {
  return character > 0 && std::strchr(";{}()", character) != nullptr;
}

gzFile Open(const std::filesystem::path& path) {
#ifdef _WIN32
  return gzopen_w(path.c_str(), "rb");
#else
  return gzopen(path.c_str(), "rb");
#endif
}

void Close(void* file) {
  gzclose(static_cast<gzFile>(file));
}

} // namespace

Stream::Stream(const std::filesystem::path& path) : path_(path), file_(Open(path), Close) {
  if (!file_) {
    Fail("it cannot be opened");
  }
  constexpr int kByteOrderMark = 0xEF;
  if (Peek() == kByteOrderMark && Peek(2) != kEnd) {
    position_ += 3;
  }
}

void Stream::Fail(const std::string& reason) const {
  throw Error(Text(path_.u8string(), " cannot be read: ", reason));
}

void Stream::SetFormat(const std::string& format, const std::string& architecture) {
  isBinary_ = format == "binary";
  scalarBytes_ = architecture.find("scalar=32") != std::string::npos ? 4 : 8;
  labelBytes_ = architecture.find("label=64") != std::string::npos ? 8 : 4;
}

int Stream::Peek(std::size_t ahead) {
  if (position_ + ahead >= buffer_.size()) {
    buffer_.erase(0, std::exchange(position_, 0));
    const std::size_t kept = buffer_.size();
    buffer_.resize(kept + kChunkBytes);
    const int count = gzread(static_cast<gzFile>(file_.get()), &buffer_[kept], kChunkBytes);
    if (count < 0) {
      Fail("its compressed data is damaged");
    }
    buffer_.resize(kept + count);
    if (ahead >= buffer_.size()) {
      return kEnd;
    }
  }
  return static_cast<unsigned char>(buffer_[position_ + ahead]);
}

int Stream::Take() {
  const int character = Peek();
  position_ += character == kEnd ? 0 : 1;
  return character;
}

void Stream::SkipTo(char character) {
  while (Peek() != kEnd && Peek() != character) {
    position_ = std::min(buffer_.find(character, position_), buffer_.size());
  }
}

void Stream::SkipPast(const char* end) {
  do {
    SkipTo(end[0]);
  } while (Take() != kEnd && Peek() != end[1]);
  Take();
}

void Stream::SkipBlanks() {
  while (true) {
    const int character = Peek();
    if (character == '/' && Peek(1) == '/') {
      while (Peek() != '\n' && Peek() != '\r' && Peek() != kEnd) {
        ++position_;
      }
    } else if (character == '/' && Peek(1) == '*') {
      position_ += 2;
      SkipPast("*/");
    } else if (std::isspace(character) != 0) {
      ++position_;
    } else {
      return;
    }
  }
}

bool Stream::IsAt(char character) {
  SkipBlanks();
  return Peek() == character;
}

/// Words such as grad(U), ${name} and [0 1 -1] hold their own brackets. Numbers and list counts do not.
std::string Stream::ReadWord() {
  const bool mayNest = std::isalpha(Peek()) != 0 || Peek() == '$';
  std::string word;
  if (Peek() == '[') {
    while (Peek() != kEnd && Peek() != ';' && (word.empty() || word.back() != ']')) {
      word += static_cast<char>(Take());
    }
    return word;
  }
  for (int depth = 0;; word += static_cast<char>(Take())) {
    const int next = Peek();
    if (mayNest && ((next == '(' && std::isalpha(Peek(1)) != 0) || (next == '{' && word == "$"))) {
      ++depth;
    } else if (depth > 0 && (next == ')' || next == '}')) {
      --depth;
    } else if (next == kEnd || std::isspace(next) != 0 || IsPunctuation(next) || next == '"' ||
               (next == '/' && (Peek(1) == '/' || Peek(1) == '*'))) {
      return word;
    }
  }
}

Token Stream::Next() {
  SkipBlanks();
  if (Peek() == kEnd) {
    return {};
  }
  if (IsPunctuation(Peek())) {
    return {Token::Kind::Punctuation, std::string(1, static_cast<char>(Take()))};
  }
  if (Peek() == '#' && Peek(1) == '{') {
    SkipPast("#}");
    return {Token::Kind::Quoted, {}};
  }
  Token token{Token::Kind::Quoted, {}};
  if (Peek() == '"') {
    for (Take(); Peek() != '"' && Peek() != kEnd; token.text += static_cast<char>(Take())) {
      position_ += Peek() == '\\' && Peek(1) == '"' ? 1 : 0;
    }
    Take();
    return token;
  }
  token.text = ReadWord();
  const char* const end = token.text.data() + token.text.size();
  const auto parsed = std::from_chars(token.text.data() + (token.text[0] == '+' ? 1 : 0), end, token.number);
  token.kind =
      parsed.ptr == end && parsed.ec != std::errc::invalid_argument ? Token::Kind::Number : Token::Kind::Word;
  return token;
}

double Stream::ReadNumber(bool isBinary) {
  if (isBinary && Peek(scalarBytes_ - 1) != kEnd) {
    float single = 0;
    double number = 0;
    std::memcpy(scalarBytes_ == sizeof single ? static_cast<void*>(&single) : &number, &buffer_[position_],
                scalarBytes_);
    position_ += scalarBytes_;
    return number + single;
  }
  Token token = Next();
  while (token.Is('(') || token.Is(')')) {
    token = Next();
  }
  if (isBinary || token.kind != Token::Kind::Number) {
    Fail("a list is shorter than it says");
  }
  return token.number;
}

std::vector<double> Stream::ReadHead(double count, int width, std::size_t wanted) {
  if (!(count >= 0 && count <= kMaxIndex)) {
    Fail("a list has no valid length");
  }
  // Braces hold the one value of all items.
  const bool isUniform = IsAt('{');
  const std::size_t items = std::min(static_cast<std::size_t>(isUniform ? 1 : count), wanted);
  Take();
  std::vector<double> numbers;
  while (numbers.size() < items * width) {
    numbers.push_back(ReadNumber(isBinary_ && !isUniform));
  }
  return numbers;
}

std::vector<double> Stream::ReadList(double count, int width, bool holdsLabels, std::size_t wanted) {
  const bool isBinary = isBinary_ && IsAt('(');
  // An empty binary list has no brackets.
  std::vector<double> numbers =
      IsAt(';') && count == 0 ? std::vector<double>() : ReadHead(count, width, holdsLabels ? 0 : wanted);
  if (isBinary) {
    const std::size_t rest = (static_cast<std::size_t>(count) * width - numbers.size()) *
                             (holdsLabels ? labelBytes_ : scalarBytes_);
    const std::size_t buffered = std::min(rest, buffer_.size() - position_);
    position_ += buffered;
    gzseek(static_cast<gzFile>(file_.get()), static_cast<z_off_t>(rest - buffered), SEEK_CUR);
    if (Peek() != ')') {
      Fail("a binary list is not as long as it says");
    }
  }
  SkipTo(';');
  return numbers;
}

} // namespace gyre::foam
