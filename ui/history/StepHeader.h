#pragma once

#include "history/Step.h"

#include <QString>

namespace pvmcp {

/// What a row says of its step.
struct StepHeader {
  enum class Gist { Plain, Output, OutsideEffect, Error };

  StepId id = StepId::None;
  RecordingId recording = RecordingId::None;
  StepKind kind = StepKind::Edit;
  StepStatus status = StepStatus::Ok;
  QString title;
  QString gist; ///< What it changed or did. It never repeats the title.
  Gist gistKind = Gist::Plain;
  QString facts;
  QString description; ///< All of that and more, for a tool tip or a screen reader.
  QString request;
  Hash picture = Hash::None;
  unsigned marks = 0; ///< See `marksOf`.
  bool isByHand = false;
  bool isBookmarked = false;
  bool hasWarned = false;
  bool isReverted = false;
  bool isRestorable = false;

  bool hasFailed() const { return status != StepStatus::Ok && status != StepStatus::Running; }
};

StepHeader headerOf(const Step& step, StepId revertedBy = StepId::None);

} // namespace pvmcp
