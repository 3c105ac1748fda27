#include "engine/snapshot/Repeatability.h"

#include "engine/Proxies.h"

#include <vtkMath.h>
#include <vtkSMCompoundSourceProxy.h>
#include <vtkSMPropertyHelper.h>

namespace pvmcp {
namespace {

constexpr std::string_view kRandomClasses =
    " vtkBoundedPointSource vtkBrownianPoints vtkImageNoiseSource vtkMaskPoints vtkPMaskPoints vtkPointSource "
    "vtkRandomAttributeGenerator ";

/// The proxy, or for a custom filter those that it is made of.
std::vector<vtkSMProxy*> partsOf(vtkSMProxy* proxy) {
  auto* compound = vtkSMCompoundSourceProxy::SafeDownCast(proxy);
  std::vector<vtkSMProxy*> parts{proxy};
  for (unsigned i = 0; compound && i < compound->GetNumberOfProxies(); ++i)
    parts.push_back(compound->GetProxy(i));
  return parts;
}

bool mayBeRandom(vtkSMProxy* part) {
  return contains(kRandomClasses, " " + orEmpty(part->GetVTKClassName()) + " ");
}

int drawSeed() {
  return 1 + static_cast<int>(vtkMath::Random() * (VTK_INT_MAX - 2));
}

void seedGenerators(int seed) {
  vtkMath::RandomSeed(seed);
  std::srand(static_cast<unsigned>(seed));
}

} // namespace

bool holdsDataInMemory(vtkSMProxy* proxy) {
  return contains(orEmpty(proxy->GetVTKClassName()), "TrivialProducer");
}

Repeatability::Repeatability() : registrations_([this](ProxyKind, vtkSMProxy* proxy) { seed(proxy); }) {}

void Repeatability::seed(vtkSMProxy* proxy) {
  if (seeded_.find(proxy))
    return;
  SeededSource* seeded = nullptr;
  for (vtkSMProxy* part : partsOf(proxy)) {
    vtkObject* algorithm = mayBeRandom(part) && needsUpdate(proxy) ? localObject(part) : nullptr;
    if (!algorithm)
      continue;
    seeded = seeded ? seeded : &seeded_.add(proxy);
    seeded->seed = drawSeed();
    const auto listen = [seeded](unsigned long event, void*) {
      if (event == vtkCommand::StartEvent && seeded->depth++ == 0) {
        seeded->resumeWith = drawSeed();
        seedGenerators(seeded->seed);
      } else if (event == vtkCommand::EndEvent && --seeded->depth == 0) {
        // The generators are seeded anew, or later code would draw the same numbers after each run of this filter.
        seedGenerators(seeded->resumeWith);
      }
    };
    seeded->runs.emplace_back(
        algorithm, std::initializer_list<unsigned long>{vtkCommand::StartEvent, vtkCommand::EndEvent}, listen);
  }
}

int Repeatability::seedOf(vtkSMProxy* proxy) {
  const SeededSource* seeded = seeded_.find(proxy);
  return seeded ? seeded->seed : 0;
}

void Repeatability::setSeed(vtkSMProxy* proxy, int value) {
  seed(proxy);
  if (SeededSource* seeded = seeded_.find(proxy))
    seeded->seed = value;
}

bool Repeatability::isRandom(vtkSMProxy* proxy) {
  const std::vector<vtkSMProxy*> parts = partsOf(proxy);
  return anyOf(parts, [](vtkSMProxy* part) {
    return mayBeRandom(part) &&
           (!part->GetProperty("RandomMode") || vtkSMPropertyHelper(part, "RandomMode").GetAsInt() != 0);
  });
}

std::string Repeatability::obstacle(vtkSMProxy* proxy) {
  if (!proxy->IsA("vtkSMSourceProxy") || proxy->IsA("vtkSMRepresentationProxy"))
    return "";
  if (holdsDataInMemory(proxy))
    return "it was only in memory";
  if (isRandom(proxy) && seedOf(proxy) == 0)
    return localObject(proxy) ? "it draws random numbers" : "it draws random numbers on the server";
  if (proxy->HasAnnotation("paraview_post.reads_input_files")) // Those files are watched as its input's.
    return "";
  for (vtkSMProxy* part : partsOf(proxy))
    for (const char* name : {"Script", "Expression", "MultilineExpression"})
      for (const Element& script : valuesOf(part->GetProperty(name)))
        if (const std::string word = script.text() ? unrepeatableNameIn(*script.text()) : ""; !word.empty())
          return "its Python code uses `" + word + "`";
  return "";
}

} // namespace pvmcp
