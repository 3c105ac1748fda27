#pragma once

#include <string>

namespace pvmcp {

/// The one place that draws conclusions from ParaView's version number. All other code asks what ParaView has.
class ParaViewVersion {
public:
  /// From "5.13.2", or "5.13".
  explicit ParaViewVersion(std::string text) : text_(std::move(text)) {}

  const std::string& text() const { return text_; }
  /// "5.13".
  std::string series() const { return text_.substr(0, text_.find('.', text_.find('.') + 1)); }
  /// Plugins and recorded properties fit all of a series.
  bool isCompatibleWith(const ParaViewVersion& other) const { return series() == other.series(); }
  /// Since 6.1, the window takes all events in the middle of a filter, and has an Abort button of its own.
  bool pumpsEventsDuringFilters() const { return text_.rfind("5.", 0) != 0 && series() != "6.0"; }
  /// Since 6.0, all versions share one.
  std::string settingsFileName() const { return "ParaView" + (text_.rfind("5.", 0) == 0 ? text_ : "") + ".ini"; }

private:
  std::string text_;
};

} // namespace pvmcp
