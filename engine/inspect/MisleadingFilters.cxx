#include "engine/inspect/Diagnosis.h"

#include "engine/inspect/Phrases.h"

#include <vtkPVArrayInformation.h>
#include <vtkPVDataInformation.h>
#include <vtkSMProxy.h>

#include <numeric>

namespace pvmcp {
namespace {

/// The nearest proxy upstream that has a property, or null.
vtkSMProxy* upstreamWith(vtkSMProxy* filter, const char* property) {
  vtkSMProxy* proxy = inputOf(filter).proxy;
  return !proxy || proxy->GetProperty(property) ? proxy : upstreamWith(proxy, property);
}

std::optional<Finding> judgeTemporalStatistics(vtkSMProxy* filter) {
  std::vector<double> steps;
  for (vtkSMProxy* proxy = filter; steps.empty() && (proxy = upstreamWith(proxy, "TimestepValues"));)
    steps = numbersIn(proxy, "TimestepValues");
  if (steps.size() < 3)
    return std::nullopt;
  std::adjacent_difference(steps.begin(), steps.end(), steps.begin());
  const auto [shortest, longest] = std::minmax_element(steps.begin() + 1, steps.end());
  if (*longest <= 1.05 * *shortest)
    return std::nullopt;
  return Finding{
      "uneven_time_steps", subjectOf(filter),
      fmt::format("{} counts all time steps alike, but they are from {} apart, so its average is not the mean "
                  "over time. post.time_mean({}, array) is.",
                  subjectOf(filter), rangeInWords({*shortest, *longest}), codeFor(inputOf(filter).proxy))};
}

std::optional<Finding> judgeAppendAttributes(vtkSMProxy* filter, const FingerprintOfPoints& fingerprint) {
  const std::vector<vtkSMProxy*> inputs = proxiesIn(filter, "Input");
  for (std::size_t i = 1; i < inputs.size(); ++i)
    if (fingerprint(asPort(inputs[0])) != fingerprint(asPort(inputs[i])))
      return Finding{"points_differ", subjectOf(filter),
                     fmt::format("{} pairs points by their index, but {} and {} have other points, or another order of "
                                 "them. post.difference({}, {}, array) compares by place.",
                                 subjectOf(filter), subjectOf(inputs[0]), subjectOf(inputs[i]), codeFor(inputs[0]),
                                 codeFor(inputs[i]))};
  return std::nullopt;
}

std::optional<Finding> judgeWarp(vtkSMProxy* filter, const std::string& array) {
  vtkSMProxy* reader = upstreamWith(filter, "ApplyDisplacements");
  if (!reader || numberIn(reader, "ApplyDisplacements") == 0 || !startsWith(lowerCase(array), "dis"))
    return std::nullopt;
  return Finding{"displaced_twice", subjectOf(filter),
                 fmt::format("{} displaces the mesh twice: {} has already applied {}.", subjectOf(filter),
                             subjectOf(reader), array),
                 codeToSet(reader, "ApplyDisplacements", 0)};
}

std::optional<Finding> judgeStreamTracer(vtkSMProxy* filter, const std::string& array) {
  vtkPVDataInformation* input = computedData(inputOf(filter));
  vtkPVArrayInformation* vectors =
      input ? input->GetArrayInformation(array.c_str(), textIn(filter, "SelectInputVectors", 3) == "1" ? 1 : 0)
            : nullptr;
  if (!vectors || vectors->GetNumberOfComponents() != 2)
    return std::nullopt;
  return Finding{
      "two_components", subjectOf(filter),
      fmt::format("{} needs three components, and {} has two, so its lines are wrong.", subjectOf(filter), array),
      fmt::format("{}.Input = post.corrections.add_third_component({}, [{}])", codeFor(filter),
                  codeFor(inputOf(filter).proxy), pythonString(array))};
}

} // namespace

std::optional<Finding> judgeFilter(vtkSMProxy* filter, const FingerprintOfPoints& fingerprint) {
  const std::string type = orEmpty(filter->GetXMLName());
  if (type == "TemporalStatistics")
    return judgeTemporalStatistics(filter);
  if (type == "AppendAttributes")
    return judgeAppendAttributes(filter, fingerprint);
  if (type == "WarpVector")
    return judgeWarp(filter, textIn(filter, "SelectInputVectors", 4));
  if (filter->GetProperty("IntegrationDirection") && filter->GetProperty("SelectInputVectors"))
    return judgeStreamTracer(filter, textIn(filter, "SelectInputVectors", 4));
  return std::nullopt;
}

} // namespace pvmcp
