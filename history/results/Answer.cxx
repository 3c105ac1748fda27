#include "history/results/Answer.h"

#include <cmark-gfm-extension_api.h>
#include <cmark-gfm.h>

#include <cmath>
#include <regex>

// The header that declares this includes one that is not installed, up to version 0.29.0.gfm.6.
extern "C" void cmark_gfm_core_extensions_ensure_registered(); // NOLINT(readability-identifier-naming)

namespace pvmcp {
namespace {

/// While Markdown is parsed, a reference is its number between two of these characters for private use.
constexpr std::string_view kReferenceMark = "\xEE\x80\x80";

void replaceByText(cmark_node* node, const char* text) {
  cmark_node* words = cmark_node_new(CMARK_NODE_TEXT);
  cmark_node_set_literal(words, text);
  if (cmark_node_get_type(node) == CMARK_NODE_HTML_BLOCK) {
    cmark_node* paragraph = cmark_node_new(CMARK_NODE_PARAGRAPH);
    cmark_node_append_child(paragraph, std::exchange(words, paragraph));
  }
  cmark_node_replace(node, words);
  cmark_node_free(node);
}

void disarm(cmark_node* node) {
  for (cmark_node* child = cmark_node_first_child(node); child;)
    disarm(std::exchange(child, cmark_node_next(child)));
  const cmark_node_type type = cmark_node_get_type(node);
  if (type == CMARK_NODE_HTML_BLOCK || type == CMARK_NODE_HTML_INLINE || type == CMARK_NODE_IMAGE)
    replaceByText(node, type == CMARK_NODE_IMAGE ? cmark_node_get_url(node) : cmark_node_get_literal(node));
  else if (type == CMARK_NODE_HEADING) // The request is the heading above it.
    cmark_node_set_heading_level(node, std::min(6, cmark_node_get_heading_level(node) + 2));
  else // A reference in one of these would end up inside an attribute.
    type == CMARK_NODE_LINK ? cmark_node_set_title(node, "") : cmark_node_set_fence_info(node, "");
}

std::string rendered(const Answer& answer, bool asHtml, const std::function<std::string(const AnswerPart&)>& fill) {
  std::string source;
  for (std::size_t i = 0; i < answer.size(); ++i)
    source += answer[i].result.empty() ? answer[i].text : fmt::format("{0}{1}{0}", kReferenceMark, i);
  static std::once_flag registered;
  std::call_once(registered, cmark_gfm_core_extensions_ensure_registered);
  const std::unique_ptr<cmark_parser, void (*)(cmark_parser*)> parser(cmark_parser_new(0), cmark_parser_free);
  cmark_parser_attach_syntax_extension(parser.get(), cmark_find_syntax_extension("table"));
  cmark_parser_feed(parser.get(), source.data(), source.size());
  const std::unique_ptr<cmark_node, void (*)(cmark_node*)> root(cmark_parser_finish(parser.get()), cmark_node_free);
  disarm(root.get());
  char* output = asHtml ? cmark_render_html(root.get(), 0, nullptr) : cmark_render_plaintext(root.get(), 0, 0);
  const std::string text = output;
  cmark_get_default_mem_allocator()->free(output);

  static const std::regex reference(fmt::format(R"({0}(\d{{1,6}}){0})", kReferenceMark));
  std::string filled;
  auto rest = text.begin();
  for (std::sregex_iterator match(text.begin(), text.end(), reference), end; match != end; ++match) {
    const std::size_t index = std::stoul((*match)[1]);
    filled += match->prefix().str() + (index < answer.size() ? fill(answer[index]) : "");
    rest = (*match)[0].second;
  }
  return filled.append(rest, text.end());
}

JsonValue withDigits(JsonValue value, const std::string& format) {
  static const std::regex known(R"(\.\d{1,2}[efg%])");
  if (value.is_structured())
    for (JsonValue& part : value)
      part = withDigits(part, format);
  if (!value.is_number() || (format.empty() && value.is_number_integer()))
    return value;
  const double number = value;
  if (!std::regex_match(format, known))
    return std::abs(number) >= 1e3 && std::abs(number) < 1e7 ? fmt::format("{:.0f}", number)
                                                             : fmt::format("{:.4g}", number);
  const bool isShare = format.back() == '%';
  return fmt::format(fmt::runtime("{:" + replaced(format, "%", "f") + "}{}"), isShare ? 100 * number : number,
                     isShare ? "%" : "");
}

} // namespace

std::string answerAsHtml(const Answer& answer, const std::function<std::string(const AnswerPart&)>& markupOf) {
  return rendered(answer, true, markupOf);
}

std::string answerInWords(const RequestResults& request, bool namesFigures) {
  const auto wordsFor = [&](const AnswerPart& part) {
    const ListedResult* cited = request.citedBy(part);
    const std::string warning = cited ? warningAbout(*cited) : "";
    if (cited && cited->result.isFigure())
      return namesFigures ? "[" + cited->result.name + "]" : "";
    return valueInWords(part, cited) + (warning.empty() ? "" : " (" + warning + ")");
  };
  return request.answer.empty() ? "" : trimmed(rendered(request.answer, false, wordsFor));
}

std::string valueInWords(const AnswerPart& reference, const ListedResult* cited) {
  if (!cited)
    return "[" + reference.result + " is no longer a result]";
  const NamedResult& result = cited->result;
  if (result.isFile())
    return result.name;
  if (result.uncertainty && reference.format.empty())
    return valueInWords(result);
  JsonValue value = reference.index.empty() ? result.value : JsonValue();
  for (const auto& [index, part] : result.value.items())
    value = index == reference.index ? part : value;
  const std::string error =
      result.uncertainty ? " ± " + valueInWords(withDigits(*result.uncertainty, reference.format)) : "";
  return valueInWords(withDigits(value, reference.format)) + error + (result.unit.empty() ? "" : " " + result.unit);
}

std::string warningAbout(const ListedResult& listed) {
  const bool isOutdated = listed.state == ResultState::DataChanged || listed.state == ResultState::SceneChanged;
  return isOutdated ? stateInWords(listed.state) : doubtsOf(listed.result).empty() ? "" : "doubtful";
}

} // namespace pvmcp
