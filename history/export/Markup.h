#pragma once

#include "history/results/ResultList.h"

/// The pieces of HTML that the report and the panel's results are made of. Text that they take is escaped.
namespace pvmcp::html {

inline std::string tag(const std::string& name, const std::string& style, const std::string& markup) {
  return "<" + name + (style.empty() ? "" : " class=\"" + style + "\"") + ">" + markup + "</" + name + ">";
}

/// "" for no text.
inline std::string text(const std::string& name, const std::string& style, const std::string& words) {
  return words.empty() ? "" : tag(name, style, escapeMarkup(words));
}

inline std::string linkTo(StepId step) {
  return fmt::format(R"(<a href="#step{0}">#{0}</a> )", step);
}

/// Takes a PNG, a GIF, an SVG or a JPEG, and gives "" for no bytes.
std::string image(const std::string& bytes, const std::string& description, const std::string& attributes = "");
std::string table(const std::vector<Strings>& rows);
std::string python(const std::string& code);

/// The answer, with its numbers marked. `shown` gives the markup for a figure or a table, or "" to have it named.
std::string answerTo(const RequestResults& request, const std::function<std::string(const ListedResult&)>& shown);
/// The lines under a result: where and when it was measured, why it is out of date, and its doubts.
std::string linesUnder(const ListedResult& listed);
/// What helps to check a result, other than its pictures and its code.
std::string factsAbout(const NamedResult& result);
/// The id of the element that has a result's evidence.
std::string anchorOf(const ListedResult& listed);

} // namespace pvmcp::html
