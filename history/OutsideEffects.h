#pragma once

#include "history/Step.h"

namespace pvmcp {

enum class EffectKind { File, Process, Network };
constexpr auto wordsOf(EffectKind) {
  return std::array{"file", "process", "network"};
}
/// As `steps.effects` stores it.
constexpr unsigned bitOf(EffectKind kind) {
  return 1U << static_cast<unsigned>(kind);
}

/// Something that a step did beyond the scene.
struct OutsideEffect {
  EffectKind kind = EffectKind::File;
  std::string text;        ///< "deleted /data/run.vtu", "ran rm -r out", "contacted example.org:443".
  bool isHarmless = false; ///< It only made files that were not there.

  template <typename Self, typename Visit>
  static void fields(Self& self, Visit visit) {
    visit("kind", self.kind);
    visit("text", self.text);
  }
};
using OutsideEffects = std::vector<OutsideEffect>;

constexpr std::size_t kAllEffects = std::numeric_limits<std::size_t>::max();
/// Those that may have done harm come first. A numbered series of files is one effect.
OutsideEffects outsideEffectsOf(const Step& step, std::size_t most = kAllEffects);

/// What can be asked of many steps without reading them. The column `steps.effects` holds these bits.
namespace marks {
constexpr unsigned kHasResults = 1U << 3U;
constexpr unsigned kStartsTask = 1U << 4U;
constexpr unsigned kFeedsResults = 1U << 5U; ///< Its Python read files, or something that cannot be seen.
constexpr unsigned kReverts = 1U << 9U;
constexpr unsigned kMeasures = 1U << 10U;
constexpr unsigned harmful(EffectKind kind) {
  return bitOf(kind) << 6U;
}
} // namespace marks

/// The bits of its kinds of OutsideEffect, and those of `marks`.
unsigned marksOf(const Step& step);

/// "created /out/f.0000.png … f.0099.png (100 files)".
Strings summariseWrittenFiles(const WrittenFiles& files);

} // namespace pvmcp
