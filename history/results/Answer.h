#pragma once

#include "history/results/ResultList.h"

/// An agent's answer, with the present values of the results that it refers to.
namespace pvmcp {

/// `markupOf` gives the HTML for each reference. HTML in the answer stays text, and its own pictures are left out.
std::string answerAsHtml(const Answer& answer, const std::function<std::string(const AnswerPart&)>& markupOf);
/// As plain text, with at most the names of its figures. A number that is out of date or doubtful says so.
std::string answerInWords(const RequestResults& request, bool namesFigures = false);
/// "120 N/m", to the digits that the reference or the error bar asks for, or else to four.
std::string valueInWords(const AnswerPart& reference, const ListedResult* cited);
/// "data changed", "doubtful", or "" for a result that needs no look.
std::string warningAbout(const ListedResult& listed);

} // namespace pvmcp
