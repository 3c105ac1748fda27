#pragma once

#include "history/OutsideEffects.h"

namespace pvmcp {

/// A step as `get_history` and the JSON export give it.
struct HistoryEntry {
  struct Output {
    std::string out;
    std::string err;
    std::string error;

    template <typename Self, typename Visit>
    static void fields(Self& self, Visit visit) {
      visit("stdout", self.out, kAlways);
      visit("stderr", self.err);
      visit("error", self.error, kOrNull);
    }
  };

  /// Its texts are cut short in a preview, and it has neither effects nor details.
  Step step;
  Output output;
  std::string timestamp;
  bool hasSnapshot = false;
  std::optional<bool> isOnLine;
  OutsideEffects outsideEffects;
  std::string summary; ///< A preview's first changes.
  Strings results;     ///< "lift = 12.5 N".
  std::optional<EditDetails> edit;
  std::optional<QueryDetails> query;
  std::optional<MoveDetails> move;

  template <typename Self, typename Visit>
  static void fields(Self& self, Visit visit) {
    visit("id", self.step.id);
    visit("recording", self.step.recording, kAlways);
    visit("parent", self.step.parent, kAlways);
    visit("on_line", self.isOnLine);
    visit("command", self.step.command, kAlways);
    visit("title", self.step.title, kAlways);
    visit("client", self.step.author, kAlways);
    visit("code", self.step.code, kAlways);
    visit("result", self.output);
    visit("status", self.step.status);
    visit("timestamp", self.timestamp);
    visit("time_ms", self.step.startedMs, kAlways);
    visit("duration_ms", self.step.durationMs, kAlways);
    visit("has_snapshot", self.hasSnapshot, kAlways);
    visit("note", self.step.note);
    visit("bookmarked", self.step.bookmarked);
    visit("warned", self.step.warned);
    visit("effects", self.outsideEffects, kAlways);
    visit("summary", self.summary);
    visit("results", self.results);
    visit(kInline, self.step.effects);
    visit(kInline, self.edit);
    visit(kInline, self.query);
    visit(kInline, self.move);
  }
};

HistoryEntry entryOf(const Step& step);
HistoryEntry previewOf(const Step& step);

} // namespace pvmcp
