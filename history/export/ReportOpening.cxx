// The report's first screen: each request with its results, beside the problems.

#include "history/export/Formats.h"
#include "history/export/Markup.h"
#include "history/files/Pieces.h"

namespace pvmcp {
namespace {

constexpr std::size_t kMostFilesLinked = 3;

std::string linkToFile(const std::string& path, const std::string& markup) {
  std::string address = startsWith(path, "/") ? "file://" : "file:///";
  for (const unsigned char c : fs::path(path).generic_string())
    address += std::isalnum(c) || contains("/._-:", std::string(1, static_cast<char>(c)))
                   ? std::string(1, static_cast<char>(c))
                   : fmt::format("%{:02X}", c);
  return fmt::format(R"(<a href="{}" title="{}">{}</a>)", address, escapeMarkup(path), markup);
}

std::string markupOf(const std::vector<Strings>& table) {
  std::string rows;
  for (const Strings& row : table) {
    std::string cells;
    for (const std::string& cell : row)
      cells += html::tag(rows.empty() ? "th" : "td", "", escapeMarkup(cell));
    rows += html::tag("tr", "", cells);
  }
  return rows.empty() ? "" : html::tag("table", "", rows);
}

std::string markupOf(const Summary::Result& shown) {
  const ListedResult& listed = shown.listed;
  const NamedResult& result = listed.result;
  Strings files;
  // A case goes by its own name. Other runs differ by their folders more often than by their files' names.
  for (const fs::path path : dataFilesOf(result)) {
    const fs::path folder = foamCaseOf(path);
    const fs::path label = folder.empty() ? path.parent_path().filename() / path.filename() : folder.filename();
    files.push_back(linkToFile((folder.empty() ? path : folder).string(), escapeMarkup(label.string())));
  }
  std::string evidence = result.place.empty() ? "" : html::tag("p", "", escapeMarkup(evidenceInWords(result)));
  for (const std::string& doubt : doubtsOf(result))
    evidence += html::tag("p", "doubt", escapeMarkup(doubt));
  const std::string name = escapeMarkup(result.name);
  const std::string value = escapeMarkup(shortened(valueInWords(result), 300));
  const std::string picture = html::image(fromBase64(result.thumbnail), result.name);
  return html::tag(
      "div", listed.needsAttention() || !doubtsOf(result).empty() ? "result outdated" : "result",
      (result.isFile() ? linkToFile(result.path, picture + html::tag("b", "", name))
                       : name + " = " + html::tag("b", "", value)) +
          evidence + markupOf(shown.table) +
          html::tag("p", "",
                    html::linkTo(listed.step) + html::tag("span", "state", stateInWords(listed.state)) +
                        (files.empty() ? "" : " · from " + pvmcp::listed(files, kMostFilesLinked))) +
          (listed.needsAttention() ? html::tag("p", "why", escapeMarkup(withShortPaths(listed.why))) : ""));
}

std::string markupOf(const Summary::Request& request) {
  std::string results;
  std::string warnings;
  for (const Summary::Result& one : request.results) {
    results += markupOf(one);
    for (const std::string& warning : one.warnings)
      warnings += html::tag("li", "look", html::linkTo(one.listed.step) + escapeMarkup(warning));
  }
  return html::tag(
      "section", "",
      html::tag("h2", "",
                escapeMarkup(request.item.text) + " " +
                    html::tag("small", "", html::linkTo(request.item.step) + escapeMarkup(request.tally))) +
          html::tag("div", "results", results) + (warnings.empty() ? "" : html::tag("ul", "", warnings)));
}

} // namespace

std::string openingOfReport(const Summary& summary) {
  std::string requests;
  for (const Summary::Request& request : summary.requests)
    requests += markupOf(request);
  std::string problems;
  for (const Summary::Item& problem : summary.problems)
    problems += html::tag("li", "look", html::linkTo(problem.step) + escapeMarkup(problem.text));
  return html::tag("h1", "", escapeMarkup(summary.name)) + html::tag("p", "facts", escapeMarkup(summary.facts)) +
         html::tag("div", "opening",
                   html::tag("div", "", requests) + (problems.empty() ? ""
                                                                      : html::tag("aside", "",
                                                                                  html::tag("h2", "", "Needs a look") +
                                                                                      html::tag("ul", "", problems))));
}

} // namespace pvmcp
