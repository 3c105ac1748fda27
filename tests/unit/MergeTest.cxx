#include "scene/Merge.h"
#include "tests/unit/Support.h"

namespace pvmcp {
namespace {

constexpr ProxyKey kMergedSphere{kFirstSphere + 1};
constexpr ProxyKey kMergedView{300};

Scene withValue(Scene scene, ProxyKey key, const std::string& property, const Values& values) {
  ProxyRecord record = scene.proxy(key);
  record.properties[property].values = values;
  scene.set(key, record);
  return scene;
}

Scene sceneWithView() {
  Scene scene = *spheres({{1, 1}});
  ProxyRecord view{{"views", "RenderView"}};
  view.names = {{"views", "RenderView1"}};
  view.properties["CameraPosition"].values = {{0.0}, {0.0}, {1.0}};
  view.properties["CameraParallelProjection"].values = {{std::int64_t{0}}};
  scene.set(kMergedView, view);
  SessionRecord session = scene.session();
  session.views = {kMergedView};
  scene.setSession(session);
  return scene;
}

Scene withCameraAt(const Scene& scene, double x) {
  return withValue(scene, kMergedView, "CameraPosition", {{x}, {0.0}, {1.0}});
}

MergedScene merged(const Scene& ours, const Scene& before, const Scene& after) {
  return std::get<MergedScene>(mergeInto(ours, {before, after}));
}

std::vector<MergeConflict> conflictsOf(const Scene& ours, const Scene& before, const Scene& after,
                                       const PropertySet& setLater = {}) {
  return std::get<std::vector<MergeConflict>>(mergeInto(ours, {before, after}, setLater));
}

TEST(Merge, KeepsLaterEditsOfOtherProxies) {
  const MergedScene result = merged(*spheres({{1, 2}, {2, 7}}), *spheres({{1, 2}, {2, 1}}), *spheres({{1, 1}, {2, 1}}));
  EXPECT_EQ(result.scene.id(), spheres({{1, 1}, {2, 7}})->id());
  EXPECT_THAT(result.deviations, testing::IsEmpty());
}

TEST(Merge, ConflictsOverAValueThatHasChangedSince) {
  const auto conflicts = conflictsOf(*spheres({{1, 3}}), *spheres({{1, 2}}), *spheres({{1, 1}}));
  ASSERT_EQ(conflicts.size(), 1U);
  EXPECT_EQ(conflicts[0].subject + "." + conflicts[0].property, "Sphere1.Radius");
}

TEST(Merge, ConflictsOverAValueThatWasSetAgainToTheSame) {
  EXPECT_EQ(conflictsOf(*spheres({{1, 2}}), *spheres({{1, 2}}), *spheres({{1, 1}}), {{kMergedSphere, "Radius"}}).size(),
            1U);
}

TEST(Merge, ConflictsOverRemovingAProxyThatWasEditedSince) {
  EXPECT_EQ(conflictsOf(*spheres({{1, 5}}), *spheres({{1, 1}}), *spheres({})).at(0).subject, "Sphere1");
}

TEST(Merge, KeepsACameraThatHasMovedSinceAndSaysSo) {
  const Scene start = sceneWithView();
  const MergedScene result = merged(withCameraAt(start, 2), withCameraAt(start, 1), start);
  EXPECT_EQ(result.scene.id(), withCameraAt(start, 2).id());
  EXPECT_THAT(result.deviations, testing::ElementsAre(testing::HasSubstr("camera")));
}

TEST(Merge, TakesBackAProjectionThoughTheCameraHasMoved) {
  const Scene start = sceneWithView();
  const Scene parallel = withValue(start, kMergedView, "CameraParallelProjection", {{std::int64_t{1}}});
  EXPECT_EQ(merged(withCameraAt(parallel, 2), parallel, start).scene.id(), withCameraAt(start, 2).id());
}

TEST(Merge, TellsApartSourcesOfOneNameFromAnotherRecording) {
  const auto twins = [](std::int64_t firstKey, double firstRadius) {
    Scene scene = *spheres({});
    for (const int rank : {0, 1}) {
      ProxyRecord twin = spheres({{1, rank == 0 ? firstRadius : 1}})->proxy(kMergedSphere);
      twin.names[0].rank = rank;
      scene.set(ProxyKey{firstKey + rank}, twin);
    }
    return scene;
  };
  EXPECT_EQ(merged(twins(500, 1), twins(600, 1), twins(600, 2)).scene.id(), twins(500, 2).id());
}

TEST(Merge, GivesAnAddedSourceAFreeName) {
  Scene ours = *spheres({});
  ours.set(ProxyKey{500}, spheres({{1, 9}})->proxy(kMergedSphere));
  EXPECT_EQ(merged(ours, *spheres({}), *spheres({{1, 1}})).scene.proxy(kMergedSphere).name(), "Sphere2");
}

} // namespace
} // namespace pvmcp
