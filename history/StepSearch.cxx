#include "history/StepSearch.h"

namespace pvmcp {
namespace {

constexpr std::size_t kMostSearchWords = 8;
constexpr std::int64_t kStepsLeftUnindexed = 1000;
constexpr std::int64_t kBytesIndexedAtOnce = 200'000;

Strings searchWords(const std::string& text) {
  Strings found;
  for (const std::string& word : split(text, ' '))
    if (!word.empty() && found.size() < kMostSearchWords)
      found.push_back(word.substr(0, 200));
  return found;
}

bool isIndexable(const std::string& word) {
  const auto startsCharacter = [](unsigned char byte) { return (byte & 0xC0U) != 0x80U; };
  return isUtf8(word) && std::count_if(word.begin(), word.end(), startsCharacter) >= 3;
}

class Query {
public:
  void require(const std::string& condition) { conditions_ += " AND " + condition; }
  /// `condition` has one question mark.
  void require(const std::string& condition, std::string value) {
    require(condition);
    values_.push_back(std::move(value));
  }
  void requireWord(const std::string& word) {
    require("searched LIKE ? ESCAPE '\\'",
            "%" + replaced(replaced(replaced(word, "\\", "\\\\"), "%", "\\%"), "_", "\\_") + "%");
  }

  /// Among the steps with an id above `after`, up to `last`.
  std::vector<StepOutline> run(Database& database, std::int64_t after, std::int64_t last) const {
    auto rows = database.query("SELECT id, parent, kind, request, effects FROM steps WHERE id > ? AND id <= ?" +
                                   conditions_ + " ORDER BY id",
                               after, last);
    for (std::size_t i = 0; i < values_.size(); ++i)
      rows.bind(static_cast<int>(i) + 3, values_[i]);
    std::vector<StepOutline> found;
    while (rows.next())
      found.push_back({rows.id<StepId>(0), rows.id<StepId>(1), rows.id<StepKind>(2), rows.id<RequestKey>(3),
                       static_cast<unsigned>(rows.integer(4))});
    return found;
  }

private:
  std::string conditions_;
  Strings values_;
};

Query queryWithoutWords(RecordingId recording, const StepFilter& filter) {
  Query query;
  // A condition that lists all recordings lets SQLite answer from an index, without reading the rows.
  if (recording == RecordingId::None)
    query.require("recording IN (SELECT id FROM recordings)");
  else
    query.require("recording = ?", fmt::to_string(recording));
  if (filter.errorsOnly)
    query.require("status NOT IN ('ok', 'running')");
  if (filter.bookmarksOnly)
    query.require("bookmarked");
  if (filter.effects != 0)
    query.require("effects & ?", std::to_string(filter.effects));
  if (!filter.author.empty())
    query.require("author = ?", filter.author);
  if (!filter.source.empty())
    query.require("instr(char(10) || touched || char(10), ?)", "\n" + filter.source + "\n");
  return query;
}

std::vector<StepOutline> findIndexed(Database& database, Query query, const Strings& words, std::int64_t indexed,
                                     std::int64_t most) {
  Strings phrases;
  for (const std::string& word : words)
    if (isIndexable(word))
      phrases.push_back('"' + replaced(word, "\"", "\"\"") + '"');
  const std::string match = join(phrases, " ");
  if (phrases.size() < words.size()) {
    query.require("+id IN (SELECT rowid FROM trigrams WHERE trigrams MATCH ?)", match);
    for (const std::string& word : words)
      if (!isIndexable(word))
        query.requireWord(word);
    return query.run(database, 0, indexed);
  }
  auto matches = database.ids<StepId>("SELECT rowid FROM trigrams WHERE trigrams MATCH ? ORDER BY rowid DESC LIMIT ?",
                                      match, most);
  if (matches.empty())
    return {};
  std::reverse(matches.begin(), matches.end());
  std::vector<StepOutline> found = query.run(database, numberOf(matches.front()) - 1, indexed);
  eraseIf(found, [&](const StepOutline& one) { return !std::binary_search(matches.begin(), matches.end(), one.id); });
  return found;
}

} // namespace

bool hasOnlyShortWords(const std::string& text) {
  const Strings words = searchWords(text);
  return !words.empty() && !anyOf(words, isIndexable);
}

std::vector<StepOutline> History::outline(RecordingId recording, const StepFilter& filter, StepId only) {
  const Strings words = searchWords(filter.text);
  Query query = queryWithoutWords(recording, filter);
  const std::int64_t last = only == StepId::None ? database_.integer("SELECT max(id) FROM steps") : numberOf(only);
  std::int64_t after = 0;
  std::vector<StepOutline> found;
  if (only != StepId::None)
    after = last - 1;
  else if (hasOnlyShortWords(filter.text))
    after = last - filter.mostStepsRead;
  else if (!words.empty() && (after = database_.integer("SELECT up_to FROM indexed")) > 0)
    found = findIndexed(database_, query, words, after,
                        recording == RecordingId::None && filter.hasOnlyText() ? filter.mostStepsRead : -1);
  for (const std::string& word : words)
    query.requireWord(word);
  append(found, query.run(database_, after, last));
  return found;
}

bool extendSearchIndex(Database& database) {
  const auto lastDue = [&] { return database.integer("SELECT max(id) FROM steps") - kStepsLeftUnindexed; };
  if (database.integer("SELECT up_to FROM indexed") >= lastDue())
    return false;
  Database::Transaction transaction(database);
  const std::int64_t after = database.integer("SELECT up_to FROM indexed");
  std::int64_t last = std::max(after, lastDue());
  std::int64_t bytes = 0;
  for (auto rows = database.query("SELECT id, length(searched) FROM steps WHERE id > ? AND id <= ?", after, last);
       bytes < kBytesIndexedAtOnce && rows.next();)
    if ((bytes += rows.integer(1) + 200) >= kBytesIndexedAtOnce)
      last = rows.integer(0);
  database.run("INSERT INTO trigrams(rowid, searched) SELECT id, searched FROM steps WHERE id > ? AND id <= ?", after,
               last);
  database.run("UPDATE indexed SET up_to = ?", last);
  transaction.commit();
  return last < lastDue();
}

void clearSearchIndex(Database& database) {
  database.runScript("INSERT INTO trigrams(trigrams) VALUES('delete-all'); UPDATE indexed SET up_to = 0");
}

} // namespace pvmcp
