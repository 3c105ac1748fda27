#include "bridge/guidance/DocumentationSearch.h"

#include "SessionResources.h"
#include "history/Recipes.h"

#include <cctype>
#include <cmath>

namespace pvmcp {
namespace {

std::vector<Example> readExamples(std::string_view markdown) {
  std::vector<Example> examples;
  bool isInCode = false;
  for (const std::string& line : split(markdown, '\n')) {
    if (startsWith(line, "```"))
      isInCode = !isInCode;
    else if (isInCode)
      examples.back().code += line + "\n";
    else if (startsWith(line, "## "))
      examples.push_back({line.substr(3)});
    else if (!examples.empty() && !line.empty())
      examples.back().text += (examples.back().text.empty() ? "" : " ") + line;
  }
  return examples;
}

/// Those of docs/examples.md.
const std::vector<Example>& workedExamples() {
  static const std::vector<Example> examples = readExamples(resources::sessionFiles().at("examples.md"));
  return examples;
}

constexpr std::size_t kMostTerms = 16;
constexpr int kCandidates = 60;
/// Shares of a query: from the first an example is listed, and from the second it comes before the reference. It also
/// does if no entry of the reference covers more.
constexpr double kCoverageToList = 0.25;
constexpr double kCoverageToLead = 0.55;
// Only the start of a description is indexed, since BM25 ranks long texts lower.
constexpr std::size_t kIndexedBytes = 500;
constexpr std::string_view kStopWords =
    " a about across against an and are as at be by calculate can check compute contain convert determine do does find "
    "for from get give has have how i in include inside into is it its make me much my need net new of on one only or "
    "our paraview put s same should take that the their there this to under use using want we what which will with ";

/// A question names its field, but the answer is the same for any field.
constexpr std::string_view kFieldNames =
    " concentration density displacement energy flow fluid humidity pressure salinity speed temperature velocity ";
constexpr double kWeightOfFieldName = 0.3;

/// The most common filters and functions. They rank higher among entries that match about equally well.
constexpr const char* kCommonEntries =
    " Calculator Clip Contour Glyph Slice StreamTracer Threshold WarpByVector PlotOverLine "
    "CellDatatoPointData ResampleWithDataset ProbeLocation Text ColorBy Show Hide ResetCamera OpenDataFile SaveData "
    "SaveScreenshot "
    "SaveAnimation AnnotateTime AssignViewToLayout display.Opacity display.Representation view.Background "
    "display.SetScalarBarVisibility colormap.RescaleTransferFunction layout.SplitHorizontal ";

Strings synonymsOf(const std::string& word) {
  static const std::map<std::string, Strings> table = [] {
    std::map<std::string, Strings> others;
    for (const std::string& line : split(resources::sessionFiles().at("guidance/synonyms.txt"), '\n'))
      if (const Strings sides = split(line, ':'); sides.size() == 2)
        for (const std::string& asked : split(sides[0], ' '))
          for (const std::string& form : {asked, asked + "s", asked + "es"})
            append(others[form], split(trimmed(sides[1]), ','));
    return others;
  }();
  return table.count(word) != 0 ? table.at(word) : Strings();
}

Strings termsOf(const std::string& query) {
  Strings terms;
  for (const std::string& word : words(lowerCase(query)))
    if (!contains(kStopWords, " " + word + " ") && terms.size() < kMostTerms)
      terms.push_back(word.substr(0, 100));
  return terms;
}

/// Terms are letters and digits alone, so quoting is all that FTS5 needs.
std::string queryFor(const Strings& terms) {
  Strings quoted;
  for (const std::string& term : terms) {
    quoted.push_back('"' + term + '"');
    for (const std::string& phrase : synonymsOf(term))
      quoted.push_back('"' + phrase + '"');
  }
  return join(quoted, " OR ");
}

bool isFieldName(const std::string& term) {
  return contains(kFieldNames, " " + term + " ");
}

bool isNamedIn(const Strings& terms, const std::string& name) {
  const Strings parts = words(lowerCase(spacedName(name)));
  const std::string asked = queryFor(terms);
  return allOf(parts, [&](const std::string& part) { return contains(asked, '"' + part); });
}

/// The first function of `post` that does an example's work, or "".
std::string postFunctionIn(const std::string& code) {
  const std::string work = replaced(code, "post.result(", "");
  const std::size_t start = work.find("post.");
  return start == std::string::npos ? "" : work.substr(start, work.find('(', start) - start);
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
  for (auto rows = index_->query("SELECT rowid FROM recipes(?) ORDER BY rank LIMIT 5", queryFor(terms)); rows.next();) {
    const Recipe& recipe = recipes.at(static_cast<std::size_t>(rows.integer(0)));
    found.push_back({recipe.name, "recipe", recipe.description, "", "", JsonValue(recipe.parameters), recipe.runs,
                     recipe.successes, recipe.verified});
  }
  return found;
}

std::map<std::int64_t, double> DocumentationSearch::coverage(const std::string& table, const std::string& columns,
                                                             const Strings& terms) {
  std::map<std::int64_t, double> shares;
  double total = 0;
  for (const std::string& term : terms) {
    auto counts = index_->query("SELECT (SELECT count(*) FROM entries(?1)) + (SELECT count(*) FROM examples(?1)),"
                                " (SELECT max(rowid) FROM entries)",
                                queryFor({term}));
    counts.next();
    // A word that nothing has tells no entry from another.
    const auto uses = static_cast<double>(counts.integer(0));
    const double rarity = uses == 0 ? 0 : std::log(static_cast<double>(counts.integer(1)) / (uses + 10) + 1);
    const double weight = rarity * (isFieldName(term) ? kWeightOfFieldName : 1);
    total += weight;
    for (auto rows =
             index_->query("SELECT rowid FROM " + table + "(?)", "{" + columns + "}: (" + queryFor({term}) + ")");
         rows.next();)
      shares[rows.integer(0)] += weight;
  }
  for (auto& [row, share] : shares)
    share /= total;
  return shares;
}

std::vector<std::pair<const Example*, double>> DocumentationSearch::searchExamples(const Strings& terms) {
  constexpr double kWeightOfTitle = 0.3;
  std::map<std::int64_t, double> inProse = coverage("examples", "title text", terms);
  std::map<std::int64_t, double> inTitle = coverage("examples", "title", terms);
  std::multimap<double, std::int64_t, std::greater<>> ranked;
  for (auto rows = index_->query("SELECT rowid FROM examples(?) ORDER BY bm25(examples, 5, 2, 0.3)", queryFor(terms));
       rows.next();)
    if (const std::int64_t row = rows.integer(0); inProse[row] >= kCoverageToList)
      ranked.emplace(inProse[row] + kWeightOfTitle * inTitle[row], row);
  std::vector<std::pair<const Example*, double>> found;
  for (const auto& [score, row] : ranked)
    found.emplace_back(&workedExamples().at(static_cast<std::size_t>(row - 1)), inProse[row]);
  return found;
}

std::vector<SearchResult::Match> DocumentationSearch::searchCatalog(const std::string& query, const Strings& terms,
                                                                    std::size_t limit) {
  Strings telling;
  std::remove_copy_if(terms.begin(), terms.end(), std::back_inserter(telling), isFieldName);
  std::map<std::int64_t, double> covered = coverage("entries", "name words text terms", terms);
  auto rows = index_->query(
      "WITH named AS MATERIALIZED (SELECT rowid AS id, rank AS score FROM names(?1))"
      " SELECT name, kind, text, entries.rowid, CAST(1000 * (bm25(entries, 4, 3, 2, 0.5, 1) + ifnull(score, 0) / 2) *"
      " CASE WHEN name = ?2 COLLATE NOCASE THEN 100 WHEN instr(?4, ' ' || name || ' ') OR name LIKE 'post.%' THEN 1.4"
      " WHEN kind IN ('preset', 'property', 'method', 'representation') THEN 0.7"
      " WHEN kind IN ('reader', 'writer') THEN 0.9 ELSE 1 END AS INTEGER) AS total"
      " FROM entries(?1) LEFT JOIN named ON id = entries.rowid ORDER BY total LIMIT ?3",
      queryFor(telling.empty() ? terms : telling), trimmed(query), std::int64_t{kCandidates}, kCommonEntries);
  std::multimap<double, SearchResult::Match> ranked; // BM25's scores are negative.
  while (rows.next())
    ranked.insert({static_cast<double>(rows.integer(4)) * (2 + covered[rows.integer(3)]),
                   {rows.text(0), rows.text(1), firstSentence(rows.text(2))}});
  std::vector<SearchResult::Match> found;
  for (auto match = ranked.begin(); match != ranked.end() && found.size() < limit; ++match)
    found.push_back(match->second);
  return found;
}

SearchResult DocumentationSearch::search(const std::string& query, std::size_t limit) {
  const Strings terms = termsOf(query);
  if (terms.empty())
    throw std::invalid_argument("'query' has no word to search for");
  refresh();
  std::vector<SearchResult::Match> found = searchCatalog(query, terms, limit);
  // A query that is an exact name gets the reference entry, and no example.
  const bool isName = !found.empty() && lowerCase(found[0].name) == lowerCase(trimmed(query));
  const auto examples = isName ? decltype(searchExamples(terms))() : searchExamples(terms);
  double bestInCatalog = 0;
  for (const auto& [row, share] : coverage("entries", "name words text terms", terms))
    bestInCatalog = std::max(bestInCatalog, share);
  const bool exampleLeads = !examples.empty() && examples[0].second >= std::min(kCoverageToLead, bestInCatalog);
  if (!found.empty() && (!exampleLeads || contains(examples[0].first->code, found[0].name + "(")))
    found[0].details = documentation_.reference(found[0].kind, found[0].name);

  if (const std::string function = exampleLeads ? postFunctionIn(examples[0].first->code) : ""; !function.empty()) {
    const auto isIt = [&](const SearchResult::Match& match) { return match.name == function; };
    if (!anyOf(found, isIt))
      append(found, searchCatalog(function, termsOf(function), 1));
    // A filter that the query names keeps its place.
    std::stable_partition(found.begin() + (isNamedIn(terms, found[0].name) ? 1 : 0), found.end(), isIt);
  }
  const auto insert = [&](std::size_t place, const Example& example) {
    found.insert(
        found.begin() + static_cast<std::ptrdiff_t>(std::min(place, found.size())),
        {example.title, "example", firstSentence(example.text), example.text + "\n" + example.code, example.code});
  };
  if (!examples.empty())
    insert(exampleLeads ? 0 : 2, *examples[0].first);
  if (exampleLeads && examples.size() > 1 && examples[1].second >= 0.9 * examples[0].second)
    insert(2, *examples[1].first);
  found.resize(std::min(found.size(), limit));

  std::vector<SearchResult::Match> results = searchRecipes(terms);
  append(results, found);
  return {results};
}

} // namespace pvmcp
