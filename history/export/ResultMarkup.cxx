#include "history/export/Markup.h"
#include "history/results/Answer.h"
#include "scene/PythonText.h"

namespace pvmcp::html {

std::string image(const std::string& bytes, const std::string& description, const std::string& attributes) {
  const char* format = startsWith(bytes, "\x89PNG") ? "png"
                       : startsWith(bytes, "GIF8")  ? "gif"
                       : startsWith(bytes, "<")     ? "svg+xml"
                                                    : "jpeg";
  return bytes.empty() ? ""
                       : fmt::format(R"(<img alt="{}" {} src="data:image/{};base64,{}">)", escapeMarkup(description),
                                     attributes, format, toBase64(bytes));
}

std::string table(const std::vector<Strings>& rows) {
  std::string markup;
  for (const Strings& row : rows) {
    std::string cells;
    for (const std::string& cell : row)
      cells += tag(markup.empty() ? "th" : "td", "", escapeMarkup(cell));
    markup += tag("tr", "", cells);
  }
  return markup.empty() ? "" : tag("table", "", markup);
}

std::string python(const std::string& code) {
  constexpr std::array<const char*, 6> styles{"", "", "keyword", "number", "string", "comment"};
  std::string markup;
  for (const PythonToken& token : tokenizePython(code))
    markup += *styles.at(token.kind) ? tag("span", styles.at(token.kind), escapeMarkup(token.text))
                                     : escapeMarkup(token.text);
  return code.empty() ? "" : tag("pre", "", markup);
}

std::string anchorOf(const ListedResult& listed) {
  return fmt::format("result{}-{}", listed.step, hashOf(listed.result.identity()));
}

std::string answerTo(const RequestResults& request, const std::function<std::string(const ListedResult&)>& shown) {
  Strings renewed;
  for (const ListedResult& one : request.cited)
    if (one.step > request.answerStep)
      renewed.push_back(one.result.name);
  const auto markupOf = [&](const AnswerPart& part) {
    const ListedResult* cited = request.citedBy(part);
    if (!cited)
      return text("span", "doubt", valueInWords(part, cited));
    if (const std::string whole = part.index.empty() ? shown(*cited) : ""; !whole.empty())
      return whole + text("div", "faint", part.text);
    const std::string warning = warningAbout(*cited);
    return fmt::format(R"(<a class="cited" href="#{}">{}</a>{})", anchorOf(*cited),
                       escapeMarkup(valueInWords(part, cited)),
                       warning.empty() ? "" : text("span", "doubt", " ⚠ " + warning));
  };
  return answerAsHtml(request.answer, markupOf) +
         text("p", "faint",
              renewed.empty() ? "" : "Computed again since these words were written: " + listed(renewed, 6) + ".");
}

std::string linesUnder(const ListedResult& listed) {
  std::string markup = text("div", "faint", placeInWords(listed.result));
  if (listed.needsAttention())
    markup += text("div", listed.state == ResultState::Unknown ? "faint" : "doubt",
                   stateInWords(listed.state) + ": " + withShortPaths(listed.why));
  for (const std::string& doubt : doubtsOf(listed.result))
    markup += text("div", "doubt", "⚠ " + doubt);
  return markup;
}

std::string factsAbout(const NamedResult& result) {
  std::vector<std::pair<std::string, std::string>> facts = result.facts;
  for (const auto& [name, description] : result.cases)
    facts.emplace_back("Case " + name, description);
  for (const Caveat& caveat : result.caveats)
    if (caveat.severity == Severity::Note)
      facts.emplace_back("Note", caveat.text);
  if (result.cases.empty() || result.cases.begin()->second.empty())
    facts.emplace_back("Data", withShortPaths(listed(dataFilesOf(result), 5)));
  std::string markup;
  for (const auto& [heading, words] : facts)
    markup += words.empty() ? "" : tag("div", "", text("b", "", heading + ": ") + escapeMarkup(words));
  return markup;
}

} // namespace pvmcp::html
