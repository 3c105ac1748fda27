#include "bridge/guidance/DocumentationSearch.h"

#include "bridge/guidance/Examples.h"
#include "history/Recipes.h"

#include <algorithm>
#include <cctype>

namespace pvmcp {
namespace {

constexpr std::size_t kMostTerms = 16;
// Only the start of a description is indexed, since BM25 ranks long texts lower.
constexpr std::size_t kIndexedBytes = 500;
constexpr std::string_view kStopWords =
    " a an and are as at by can do does for from how i in into is it its make me my of on "
    "one or paraview take that the this to use using want what which with ";

/// The most common filters and functions. They rank higher among entries that match about equally well.
constexpr const char* kCommonEntries =
    " Calculator Clip Contour Glyph Slice StreamTracer Threshold WarpByVector PlotOverLine "
    "ProbeLocation Text ColorBy Show Hide ResetCamera OpenDataFile SaveData SaveScreenshot "
    "SaveAnimation AnnotateTime AssignViewToLayout display.Opacity display.Representation view.Background "
    "display.SetScalarBarVisibility colormap.RescaleTransferFunction layout.SplitHorizontal ";

/// Words of the trade that ParaView's documentation spells otherwise.
const std::map<std::string, std::string>& synonyms() {
  static const std::map<std::string, std::string> table{{"isosurface", "contour"},
                                                        {"isosurfaces", "contour"},
                                                        {"isoline", "contour"},
                                                        {"isolines", "contour"},
                                                        {"cut", "slice clip"},
                                                        {"section", "slice"},
                                                        {"crop", "clip"},
                                                        {"streamline", "stream tracer"},
                                                        {"streamlines", "stream tracer"},
                                                        {"arrows", "glyph"},
                                                        {"displacement", "vector"},
                                                        {"deform", "warp"},
                                                        {"formula", "calculator"},
                                                        {"expression", "calculator"},
                                                        {"vorticity", "gradient"},
                                                        {"colour", "color"},
                                                        {"colormap", "color preset"},
                                                        {"legend", "scalar bar"},
                                                        {"colorbar", "scalar bar"},
                                                        {"picture", "screenshot"},
                                                        {"png", "screenshot"},
                                                        {"movie", "animation"},
                                                        {"video", "animation"},
                                                        {"load", "open reader"},
                                                        {"read", "reader"},
                                                        {"write", "save writer"},
                                                        {"mirror", "reflect"},
                                                        {"rotate", "transform"},
                                                        {"translate", "transform"},
                                                        {"simplify", "decimate"},
                                                        {"combine", "append"},
                                                        {"zoom", "camera"},
                                                        {"rendering", "representation"},
                                                        {"triangulate", "delaunay"},
                                                        {"regular", "image"},
                                                        {"uniform", "image"},
                                                        {"sample", "probe"},
                                                        {"export", "save"},
                                                        {"transparent", "opacity"}};
  return table;
}

/// "WarpByVector" → "Warp By Vector"; "XMLReader" → "XML Reader".
std::string spacedName(const std::string& name) {
  const auto isUpper = [&](std::size_t at) {
    return at < name.size() && std::isupper(static_cast<unsigned char>(name[at]));
  };
  std::string spaced;
  for (std::size_t at = 0; at < name.size(); ++at) {
    if (at > 0 && isUpper(at) && (!isUpper(at - 1) || (at + 1 < name.size() && !isUpper(at + 1))))
      spaced += ' ';
    spaced += name[at];
  }
  return spaced;
}

Strings termsOf(const std::string& query) {
  Strings terms;
  for (const std::string& word : words(lowerCase(query)))
    if (!contains(kStopWords, " " + word + " ") && terms.size() < kMostTerms)
      terms.push_back(word.substr(0, 100));
  return terms;
}

/// Terms are letters and digits alone, so quoting is all that FTS5 needs.
std::string anyOf(const Strings& terms) {
  Strings quoted;
  for (const std::string& term : terms) {
    quoted.push_back('"' + term + '"');
    if (const auto other = synonyms().find(term); other != synonyms().end())
      for (const std::string& word : split(other->second, ' '))
        quoted.push_back('"' + word + '"');
  }
  return join(quoted, " OR ");
}

std::string firstSentence(const std::string& text) {
  return shortened(text.substr(0, std::min(text.find(". "), text.size()) + 1), 200);
}

} // namespace

void DocumentationSearch::refresh() {
  const std::size_t version = documentation_.catalogVersion();
  if (index_ && version == indexedVersion_)
    return;
  const std::vector<CatalogEntry> catalog = documentation_.catalog();
  index_ = std::make_unique<Database>("");
  index_->runScript("CREATE VIRTUAL TABLE entries USING fts5(name, words, text, terms, kind, tokenize = porter);"
                    "CREATE VIRTUAL TABLE examples USING fts5(title, text, code, tokenize = porter);"
                    "CREATE VIRTUAL TABLE recipes USING fts5(text, tokenize = porter);"
                    "CREATE VIRTUAL TABLE names USING fts5(words, tokenize = porter)");
  Database::Transaction transaction(*index_);
  for (const CatalogEntry& entry : catalog) {
    const std::string spaced = spacedName(entry.name) + " " + entry.label;
    index_->run("INSERT INTO entries VALUES(?, ?, ?, ?, ?)", entry.name, spaced, shortened(entry.text, kIndexedBytes),
                entry.terms, entry.kind);
    // Names have their own index, so that a short name that matches fully outranks a long one that matches in part.
    index_->run("INSERT INTO names(rowid, words) VALUES(?, ?)", index_->lastInsertedId(), spaced);
  }
  for (const Example& example : workedExamples())
    index_->run("INSERT INTO examples VALUES(?, ?, ?)", example.title, example.text, spacedName(example.code));
  transaction.commit();
  indexedVersion_ = version;
}

std::vector<SearchResult::Match> DocumentationSearch::searchRecipes(const Strings& terms) {
  const std::vector<Recipe> recipes = RecipeBook(recipes_).all();
  index_->run("DELETE FROM recipes");
  for (std::size_t i = 0; i < recipes.size(); ++i)
    index_->run("INSERT INTO recipes(rowid, text) VALUES(?, ?)", static_cast<std::int64_t>(i),
                "recipe " + recipes[i].name + " " + recipes[i].description);
  std::vector<SearchResult::Match> found;
  for (auto rows = index_->query("SELECT rowid FROM recipes(?) ORDER BY rank LIMIT 5", anyOf(terms)); rows.next();) {
    const Recipe& recipe = recipes.at(static_cast<std::size_t>(rows.integer(0)));
    found.push_back({recipe.name, "recipe", recipe.description, "", "", JsonValue(recipe.parameters), recipe.runs,
                     recipe.successes, recipe.verified});
  }
  return found;
}

const Example* DocumentationSearch::bestExample(const Strings& terms) {
  // An example's title or text must contain half of the query's words. Matches in its code do not count.
  std::map<std::int64_t, std::size_t> wordsCovered;
  for (const std::string& term : terms)
    for (auto rows = index_->query("SELECT rowid FROM examples(?)", "{title text}: (" + anyOf({term}) + ")");
         rows.next();)
      ++wordsCovered[rows.integer(0)];
  for (auto rows = index_->query("SELECT rowid FROM examples(?) ORDER BY bm25(examples, 5, 2, 0.3)", anyOf(terms));
       rows.next();)
    if (2 * wordsCovered[rows.integer(0)] >= terms.size())
      return &workedExamples().at(static_cast<std::size_t>(rows.integer(0) - 1));
  return nullptr;
}

SearchResult DocumentationSearch::search(const std::string& query, std::size_t limit) {
  const Strings terms = termsOf(query);
  if (terms.empty())
    throw std::invalid_argument("'query' has no word to search for");
  refresh();
  std::vector<SearchResult::Match> results = searchRecipes(terms);
  const std::size_t best = results.size();
  auto rows =
      index_->query("WITH named AS MATERIALIZED (SELECT rowid AS id, rank AS score FROM names(?1))"
                    " SELECT name, kind, text FROM entries(?1) LEFT JOIN named ON id = entries.rowid"
                    " ORDER BY name = ?2 COLLATE NOCASE DESC, (bm25(entries, 4, 3, 2, 0.5, 1) + ifnull(score, 0) / 2) *"
                    " CASE WHEN instr(?4, ' ' || name || ' ') THEN 1.4 WHEN kind IN ('preset', 'property', 'method', "
                    "'representation') THEN 0.7"
                    " WHEN kind IN ('reader', 'writer') THEN 0.9 ELSE 1 END LIMIT ?3",
                    anyOf(terms), trimmed(query), static_cast<std::int64_t>(limit), kCommonEntries);
  while (rows.next())
    results.push_back({rows.text(0), rows.text(1), firstSentence(rows.text(2))});
  if (results.size() > best)
    results[best].details = documentation_.reference(results[best].kind, results[best].name);
  // A query that is an exact name gets the reference entry, and no example.
  const bool isName = results.size() > best && lowerCase(results[best].name) == lowerCase(trimmed(query));
  if (const Example* example = isName ? nullptr : bestExample(terms)) {
    const bool isTitle = lowerCase(example->title) == lowerCase(trimmed(query));
    results.insert(
        results.begin() + static_cast<std::ptrdiff_t>(std::min(best + (isTitle ? 0 : 1), results.size())),
        {example->title, "example", firstSentence(example->text), example->text + "\n" + example->code, example->code});
    results.resize(std::min(results.size(), best + limit));
  }
  return {results};
}

} // namespace pvmcp
