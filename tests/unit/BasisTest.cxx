#include "history/results/Basis.h"
#include "tests/unit/Support.h"

namespace pvmcp {
namespace {

constexpr ProxyKey kMeasuredSphere{kFirstSphere + 1};
constexpr ProxyKey kShrink{200};

/// Spheres, of which the first feeds a filter.
ScenePtr shrunkSpheres(const Radii& radii) {
  auto scene = std::make_shared<Scene>(*spheres(radii));
  ProxyRecord shrink{{"filters", "ShrinkFilter"}};
  shrink.properties["Input"].values = {{Reference{kMeasuredSphere, 0}}};
  shrink.names = {{"sources", "Shrink1"}};
  scene->set(kShrink, shrink);
  return scene;
}

Strings editsSinceMeasuring(const Scene& now) {
  const ScenePtr then = shrunkSpheres({{1, 1}, {2, 1}});
  ResultBasis basis;
  FileStamps stamps;
  addToBasis(basis, stamps, *then, {kShrink});
  return editsBetween(basis, then.get(), now);
}

TEST(Basis, NamesAnEditUpstreamOfWhatWasMeasured) {
  EXPECT_EQ(editsSinceMeasuring(*shrunkSpheres({{1, 5}, {2, 1}})), Strings{"Sphere1 was edited"});
}

TEST(Basis, IgnoresAnEditOfAnUnrelatedSource) {
  EXPECT_EQ(editsSinceMeasuring(*shrunkSpheres({{1, 1}, {2, 5}})), Strings());
}

TEST(Basis, CountsWhatWasDeletedAsUnchanged) {
  EXPECT_EQ(editsSinceMeasuring(*spheres({})), Strings());
}

TEST(Basis, HasTheFilesOfItsOwnReadersAlone) {
  Scene scene = *shrunkSpheres({{1, 1}, {2, 1}});
  for (const int number : {1, 2}) {
    ProxyRecord reader = scene.proxy(ProxyKey{kFirstSphere + number});
    reader.files[fmt::format("/data/{}.vtu", number)];
    scene.set(ProxyKey{kFirstSphere + number}, reader);
  }
  ResultBasis basis;
  FileStamps stamps;
  addToBasis(basis, stamps, scene, {kShrink});
  EXPECT_EQ(basis.files, Strings{"/data/1.vtu"});
}

} // namespace
} // namespace pvmcp
