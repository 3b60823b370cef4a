#include "read/yaml/tree.h"

#include <gmock/gmock.h>

#include "base/text.h"
#include "read/yaml/decode.h"

namespace animbus {
namespace {

using namespace std::string_literals;
using testing::ElementsAre;
using testing::HasSubstr;

struct ParsedYaml {
  explicit ParsedYaml(std::string text) : source("t", std::move(text)), file(parse_yaml(source)) {}
  const YamlNode& root() const { return file.documents.at(0).root; }

  Source source;
  YamlFile file;
};

TEST(Yaml, NodesSpanWhatIsWritten) {
  const ParsedYaml yaml(
      "plain: a b  # c\nquoted: 'it''s'\nflow: [1, {k: v} ] # ]\nblock: |\n  one\n  two\n"
      "named: &n text\nagain: *n\nnested:\n  - x\n  - y\nlast: 1");
  EXPECT_EQ(yaml.root()["plain"].span.text(), "a b");
  EXPECT_EQ(yaml.root()["quoted"].span.text(), "'it''s'");
  EXPECT_EQ(yaml.root()["quoted"].text(), "it's");
  EXPECT_EQ(yaml.root()["flow"].span.text(), "[1, {k: v} ]");
  EXPECT_EQ(yaml.root()["flow"].items()[1].span.text(), "{k: v}");
  EXPECT_EQ(yaml.root()["block"].span.text(), "|\n  one\n  two");
  EXPECT_EQ(yaml.root()["named"].span.text(), "text");
  EXPECT_EQ(yaml.root()["again"].span, yaml.root()["named"].span);
  EXPECT_EQ(yaml.root()["nested"].span.text(), "- x\n  - y");
}

TEST(Yaml, AnEmptyValueStandsAtItsKeyAndAWrittenNullKeepsItsText) {
  const ParsedYaml yaml("empty:\nnull: ~\n");
  EXPECT_EQ(yaml.root()["empty"].span.text(), "empty");
  EXPECT_EQ(yaml.root()["empty"].text(), "");
  EXPECT_TRUE(yaml.root()["null"].is_null());
  EXPECT_EQ(yaml.root()["null"].text(), "~");
}

TEST(Yaml, OwnKeysWinOverMergedOnesAndEarlierOverLater) {
  const ParsedYaml yaml("a: &a {x: 1, y: 1}\nb: &b {y: 2, z: 2}\nc: {w: 3, <<: [*a, *b], x: 3}");
  std::vector<std::string> pairs;
  for (const YamlEntry& entry : yaml.root()["c"].entries()) {
    pairs.push_back(std::string(entry.key.text()).append(entry.value.text()));
  }
  EXPECT_THAT(pairs, ElementsAre("w3", "y1", "z2", "x3"));
}

TEST(Yaml, ReadsJsonWithItsEscapesAndTabs) {
  const ParsedYaml json("{\n\t\"\\ud83d\\ude00\":[1,\"\\u00e9\\/\\\\_\"],\n\t\"b\"\t:\tnull\n}");
  EXPECT_EQ(json.root()["\U0001F600"].items()[1].text(), "\u00e9/\\_");
  const ParsedYaml yaml(R"(["a\_b", 'a\_b', a\ud83d\ude00])");
  EXPECT_EQ(yaml.root().items()[0].text(), "a\u00a0b");
  EXPECT_EQ(yaml.root().items()[1].text(), R"(a\_b)");
  EXPECT_EQ(yaml.root().items()[2].text(), R"(a\ud83d\ude00)");
}

TEST(Yaml, SpansPointIntoTheSourceWhenACopyIsParsed) {
  const Source source("t", "--- !u!91 &1\nname: door\n");
  const YamlFile file = parse_yaml(source, "---         \nname: door\n"s);
  EXPECT_EQ(file.documents.at(0).root["name"].text().data(), &source.text()[19]);
}

TEST(Yaml, TextThatEndsADocumentEarlyIsAnError) {
  for (const char* text :
       {",", "{a: 1},", "{a: 1} junk", "  a: 1\nb: 2", "a: \"open\n", "&a [*a]"}) {
    const ParsedYaml yaml(text);
    EXPECT_TRUE(yaml.file.error) << text;
    EXPECT_TRUE(yaml.file.documents.empty()) << text;
  }
}

TEST(Yaml, DocumentsBeginWithDashesOrAfterDots) {
  const ParsedYaml yaml("%YAML 1.2\n---\na: 1\n...\nb: 2\n--- {c: 3}\n---\n");
  EXPECT_FALSE(yaml.file.error);
  EXPECT_EQ(yaml.file.documents.size(), 4);
}

TEST(Decode, ReadsEveryUnicodeEncodingWithOrWithoutAMark) {
  const std::string wanted = "a\U0001F600\n";
  for (const std::string& bytes :
       {"\xef\xbb\xbf"s + "a\U0001F600\r\n", "\xff\xfe\x61\0\x3d\xd8\0\xde\r\0\n\0"s,
        "\0a\xd8\x3d\xde\0\0\r"s, "a\0\0\0\0\xf6\1\0\n\0\0\0"s,
        "\0\0\xfe\xff\0\0\0a\0\1\xf6\0\0\0\0\n"s}) {
    const Decoded decoded = decode("t", bytes);
    EXPECT_FALSE(decoded.error);
    EXPECT_EQ(decoded.source->text(), wanted);
  }
}

TEST(Decode, NamesWhatIsNotText) {
  const Decoded latin = decode("t", "a: 1\nscene: caf\xe9\n");
  ASSERT_TRUE(latin.error);
  EXPECT_EQ(latin.error->span.place(), "t:2:11");
  EXPECT_THAT(latin.error->message, HasSubstr("not UTF-8"));
  EXPECT_EQ(latin.error->mended_line(), "scene: café");
  EXPECT_THAT(decode("t", "abc\0d"s).error.value().message, HasSubstr("NUL"));
  EXPECT_THAT(decode("t", "abc\4").error.value().message, HasSubstr("U+0004"));
  EXPECT_THAT(decode("t", "\xff\xfe\x61\0b"s).error.value().message, HasSubstr("UTF-16"));
}

TEST(Decode, PointsAtAUnitThatIsNoCharacter) {
  for (const std::string& bytes : {"a\0\0\xdc"s, "\0a\xd8\x3d"s, "a\0\x3d\xd8z\0"s,
                                   "a\0\0\0\0\0\x11\0"s, "\0\0\0a\0\0\xd8\0"s, "a\0\0\0z\0"s}) {
    const Decoded decoded = decode("t", bytes);
    ASSERT_TRUE(decoded.error);
    EXPECT_THAT(decoded.error->message, HasSubstr("not valid UTF-"));
    EXPECT_EQ(decoded.error->span.place(), "t:1:2");
    EXPECT_EQ(count_characters(decoded.source->text()), 2);
  }
  EXPECT_FALSE(decode("t", "a\0\xfd\xff"s).error) << "U+FFFD is a character";
}

TEST(Decode, EncodesTextAsAFileIs) {
  EXPECT_EQ(encoded_like("a\0"s, "\U0001F600"), "\x3d\xd8\0\xde"s);
  EXPECT_EQ(encoded_like("\0a"s, "\U0001F600"), "\xd8\x3d\xde\0"s);
  EXPECT_EQ(encoded_like("a\0\0\0"s, "\U0001F600"), "\0\xf6\1\0"s);
  EXPECT_EQ(encoded_like("\0\0\0a"s, "\U0001F600"), "\0\1\xf6\0"s);
  EXPECT_EQ(encoded_like("a\0"s, ""), "");
}

}  // namespace
}  // namespace animbus
