#include "scene/RecordJson.h"
#include "scene/StateFile.h"
#include "scene/Verification.h"
#include "tests/unit/Support.h"

#include <random>
#include <set>

namespace pvmcp {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

constexpr unsigned kCases = 200;

/// Valid scenes, each a few random edits from another. Every part of a record can be edited.
class SceneGenerator {
public:
  /// The things that an edit may touch: a part or a property of a proxy, as a number.
  using Allowed = std::function<bool(unsigned thing)>;

  explicit SceneGenerator(unsigned seed) : random_(seed) {}

  Scene any() { return edited(*spheres({{0, 1}, {1, 1}, {2, 1}}), 12); }

  /// With `allowed`, no proxy is removed, since that touches all of it.
  Scene edited(Scene scene, int edits = 4, const Allowed& allowed = {}) {
    for (int i = 0; i < edits; ++i) {
      const ProxyKey key = pick(scene);
      const unsigned part = below(kParts + 3);
      if (allowed && (part == kParts + 2 || !allowed(part == kParts ? 0 : part + static_cast<unsigned>(key))))
        continue;
      if (part < kParts)
        scene.set(key, withEditedPart(scene, key, part));
      else if (part == kParts)
        editSession(scene);
      else if (part == kParts + 1)
        scene.set(ProxyKey{1000 + static_cast<std::int64_t>(random_())}, withEditedPart(scene, key, 0));
      else if (scene.proxies().size() > 1)
        remove(scene, key);
    }
    return scene;
  }

private:
  static constexpr unsigned kParts = 12;

  unsigned below(std::size_t count) { return static_cast<unsigned>(random_() % count); }
  ProxyKey pick(const Scene& scene) { return scene.proxies()[below(scene.proxies().size())]; }
  std::string word() { return std::array{"a", "b \"quoted\"", "ç", "nan"}[below(4)]; }

  ProxyRecord withEditedPart(const Scene& scene, ProxyKey key, unsigned part) {
    ProxyRecord record = scene.proxy(key);
    const Reference other{pick(scene), below(2)};
    const std::array<std::function<void()>, kParts> edits{
        [&] {
          record.properties["Radius"].values = {{below(9) / 4.0}, {std::int64_t{below(9)}}, {word() + "\xFF"}};
        },
        [&] {
          record.properties["Input"] = {{{other}}, {"list", {other}}, word()};
        },
        [&] {
          below(2) == 0 ? void(record.properties.erase("Flag")) : void(record.properties["Flag"].isCustom = true);
        },
        [&] { record.xml.text = fmt::format("<Value index=\"{}\"/>", below(9)); },
        [&] { record.annotations[word()] = word(); },
        [&] {
          record.camera["WindowCenter"] = {below(9) / 8.0, 0};
        },
        [&] {
          record.names = {{"sources", word(), ProxyKey::None, static_cast<int>(below(2))}};
        },
        [&] {
          record.layout = {{{1, 0.25}, {0, 0.5, other}}, below(2) == 0 ? std::optional(1) : std::nullopt};
        },
        [&] { record.selections[below(2)] = other; },
        [&] { record.applied = below(2) == 0 ? Applied::Yes : Applied::NotYet; },
        [&] {
          record.files[word()] = FileStamp{{below(9), 1, 2, Hash{3}}};
        },
        [&] {
          record.output = {static_cast<int>(below(9)), below(9)};
        }};
    edits.at(part)();
    return record;
  }

  void editSession(Scene& scene) {
    SessionRecord session = scene.session();
    session.links[word()] = {"vtkSMPropertyLink", {{{pick(scene)}, true, "Radius"}, {{pick(scene)}, false, "Radius"}}};
    session.active["ActiveSources"].current = {pick(scene)};
    scene.setSession(session);
  }

  static void remove(Scene& scene, ProxyKey gone) {
    const auto isGone = [gone](ProxyKey key) { return key == gone; };
    scene.setStored(gone, nullptr);
    for (const ProxyKey key : scene.proxies()) {
      ProxyRecord record = scene.proxy(key);
      record.dropReferences(isGone);
      scene.set(key, record);
    }
    SessionRecord session = scene.session();
    session.dropReferences(isGone);
    scene.setSession(session);
  }

  std::mt19937 random_;
};

Scene applied(const Patch& patch, const Scene& scene) {
  return std::get<Scene>(patch.applyTo(scene));
}

/// From the stored text, and so without the code under test.
void expectNoDanglingReference(const Scene& scene) {
  for (const auto& [key, record] : scene.records()) {
    const JsonValue flat = JsonValue::parse(record->text()).flatten();
    for (const auto& [path, value] : flat.items())
      EXPECT_TRUE(!endsWith(path, "/ref") || scene.has(value.get<ProxyKey>())) << record->text();
  }
}

TEST(Patch, AppliedToItsSourceGivesItsTarget) {
  for (unsigned seed = 0; seed < kCases; ++seed) {
    SceneGenerator generator(seed);
    const Scene source = generator.any();
    const Scene target = generator.edited(source);
    ASSERT_EQ(applied({source, target}, source).id(), target.id()) << "seed " << seed;
  }
}

TEST(Patch, InverseAppliedToItsTargetGivesItsSource) {
  for (unsigned seed = 0; seed < kCases; ++seed) {
    SceneGenerator generator(seed);
    const Scene source = generator.any();
    const Scene target = generator.edited(source);
    ASSERT_EQ(applied(Patch(source, target).inverse(), target).id(), source.id()) << "seed " << seed;
  }
}

TEST(Patch, CommutesWithOneThatTouchesOtherThings) {
  unsigned onOneProxy = 0;
  for (unsigned seed = 0; seed < kCases; ++seed) {
    SceneGenerator generator(seed);
    const Scene base = generator.any();
    const Scene even = generator.edited(base, 8, [](unsigned thing) { return thing % 2 == 0; });
    const Scene odd = generator.edited(base, 8, [](unsigned thing) { return thing % 2 == 1; });
    const Patch first(base, even);
    const Patch second(base, odd);
    const Scene both = applied(second, even);
    ASSERT_EQ(both.id(), applied(first, odd).id()) << "seed " << seed;
    ASSERT_EQ(applied(first.inverse(), both).id(), odd.id()) << "seed " << seed;
    onOneProxy += std::find_first_of(first.proxies().begin(), first.proxies().end(), second.proxies().begin(),
                                     second.proxies().end()) != first.proxies().end();
  }
  EXPECT_GT(onOneProxy, kCases / 4);
}

TEST(Patch, AppliedToAThirdSceneLeavesNoDanglingReference) {
  std::set<bool> outcomes;
  for (unsigned seed = 0; seed < kCases; ++seed) {
    SceneGenerator generator(seed);
    const Scene base = generator.any();
    const Scene target = generator.edited(base);
    const auto result = Patch(base, target).applyTo(generator.edited(base));
    outcomes.insert(std::holds_alternative<Scene>(result));
    if (const Scene* scene = std::get_if<Scene>(&result))
      expectNoDanglingReference(*scene);
  }
  EXPECT_EQ(outcomes.size(), 2U);
}

TEST(Patch, ConflictNamesThePropertyThatWasChangedSince) {
  const auto conflicts = std::get<1>(Patch(*spheres({{1, 1}}), *spheres({{1, 2}})).applyTo(*spheres({{1, 3}})));
  ASSERT_EQ(conflicts.size(), 1U);
  EXPECT_EQ(conflicts[0].entry, "Radius");
}

TEST(Patch, RemovingWhatALaterFilterReadsIsAConflict) {
  const ProxyKey input{kFirstSphere + 1};
  Scene later = *spheres({{1, 1}});
  ProxyRecord filter{{"filters", "Shrink"}};
  filter.properties["Input"].values = {{Reference{input}}};
  later.set(ProxyKey{200}, filter);
  const auto conflicts = std::get<1>(Patch(*spheres({{1, 1}}), *spheres({})).applyTo(later));
  ASSERT_EQ(conflicts.size(), 1U);
  EXPECT_EQ(conflicts[0].missing, input);
}

TEST(Records, ReadBackAsTheyWereStored) {
  for (unsigned seed = 0; seed < kCases; ++seed) {
    const Scene scene = SceneGenerator(seed).any();
    for (const ProxyKey key : scene.proxies())
      forEachDifferingPart(StoredRecord(scene.stored(key)->text(), Hash::None).proxy(), scene.proxy(key),
                           [&](const auto&, const auto&) { ADD_FAILURE() << scene.stored(key)->text(); });
    ASSERT_TRUE(StoredRecord(scene.stored(Scene::kSessionKey)->text(), Hash::None).session() == scene.session());
  }
}

TEST(Changes, AreOrderedAndWorded) {
  EXPECT_THAT(textsOf(describeChanges({*spheres({{1, 1}, {2, 1}}), *spheres({{1, 2.5}, {3, 1}})})),
              ElementsAre("removed Sphere2", "added Sphere3", "Sphere1.Radius 1 → 2.5"));
}

TEST(Verification, NamesWrongValuesAndLeftOvers) {
  EXPECT_THAT(mismatches(*spheres({{1, 1}}), *spheres({{1, 2}, {2, 1}})),
              ElementsAre("Sphere1.Radius is 2, not 1", "Sphere2 is left over"));
}

Scene sphereWith(const std::function<void(ProxyRecord&)>& edit) {
  Scene scene = *spheres({{1, 1}});
  ProxyRecord record = scene.proxy(ProxyKey{kFirstSphere + 1});
  edit(record);
  scene.set(ProxyKey{kFirstSphere + 1}, record);
  return scene;
}

TEST(Verification, CoversBeingApplied) {
  EXPECT_THAT(mismatches(sphereWith([](ProxyRecord& record) { record.applied = Applied::NotYet; }), *spheres({{1, 1}})),
              ElementsAre("Sphere1 differs in its Apply state"));
}

TEST(StateFile, KeepsTextAsText) {
  EXPECT_THAT(toStateFile(sphereWith([](ProxyRecord& record) { record.annotations["note"] = "<a>\n\"&"; })),
              HasSubstr(R"(value="&lt;a>&#10;&quot;&amp;")"));
}

} // namespace
} // namespace pvmcp
