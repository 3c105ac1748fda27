#pragma once

#include "history/History.h"

namespace pvmcp {

struct ImportedBundle {
  RecordingId recording = RecordingId::None;
  StepId head = StepId::None;
  std::size_t steps = 0;    ///< In the bundle.
  std::size_t newSteps = 0; ///< Those that the history did not have.
  Strings missingFiles;     ///< The data that it lists, and neither holds nor finds here.

  template <typename Self, typename Visit>
  static void fields(Self& self, Visit visit) {
    visit("recording", self.recording, kAlways);
    visit("head", self.head, kAlways);
    visit("steps", self.steps, kAlways);
    visit("new_steps", self.newSteps, kAlways);
    visit("missing_files", self.missingFiles, kAlways);
  }
};

/// Adds a bundle's steps to the history, and unpacks its files beside that. It runs nothing. Throws
/// std::invalid_argument, having added nothing, for one that is damaged or too large, or has a path that leaves its
/// folder.
ImportedBundle importBundle(History& history, const std::filesystem::path& file);

} // namespace pvmcp
