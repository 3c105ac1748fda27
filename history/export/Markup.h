#pragma once

#include "common/Text.h"
#include "history/StepPayload.h"

/// The pieces of HTML that the report is made of.
namespace pvmcp::html {

inline std::string tag(const std::string& name, const std::string& style, const std::string& markup) {
  return "<" + name + (style.empty() ? "" : " class=\"" + style + "\"") + ">" + markup + "</" + name + ">";
}

inline std::string linkTo(StepId step) {
  return step == StepId::None ? "" : fmt::format(R"(<a href="#step{0}">#{0}</a> )", step);
}

/// "" for no bytes.
inline std::string image(const std::string& bytes, const std::string& description, Hash id = Hash::None) {
  return bytes.empty()
             ? ""
             : fmt::format(R"(<img data-picture="{}" alt="{}" src="data:image/{};base64,{}">)", id,
                           escapeMarkup(description), startsWith(bytes, "\x89PNG") ? "png" : "jpeg", toBase64(bytes));
}

} // namespace pvmcp::html
