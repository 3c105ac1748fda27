#include "engine/inspect/Diagnosis.h"

#include "engine/inspect/Decorators.h"
#include "engine/inspect/Inspection.h"
#include "engine/inspect/Phrases.h"

#include <vtkPVDataInformation.h>
#include <vtkSMArrayListDomain.h>
#include <vtkSMArrayRangeDomain.h>
#include <vtkSMProperty.h>
#include <vtkSMProxy.h>

namespace pvmcp {
namespace {

constexpr std::size_t kMostArrayChoices = 30;

/// Nothing for the end of a band that already takes in all of the array.
std::optional<double> betterValue(vtkSMProxy* source, const std::string& key, double low, double high) {
  const bool isLower = startsWith(key, "Lower");
  const std::string otherEnd = isLower ? replaced(key, "Lower", "Upper") : replaced(key, "Upper", "Lower");
  if (otherEnd == key || !source->GetProperty(otherEnd.c_str()) || obstacleTo(source, otherEnd))
    return (low + high) / 2;
  const double value = numberIn(source, key.c_str());
  return (isLower ? value <= low : value >= high) ? std::nullopt : std::optional(isLower ? low : high);
}

struct Explanation {
  std::string text;
  Strings remedies;
};

/// For a filter that picks by an array's values.
Explanation explainByValues(vtkSMProxy* source, vtkPVDataInformation* input) {
  std::string text;
  Strings remedies;
  forEachProperty(source, [&](const std::string& key, vtkSMProperty* property) {
    auto* range = property->FindDomain<vtkSMArrayRangeDomain>();
    auto* arrays = property->FindDomain<vtkSMArrayListDomain>();
    const JsonValue values = elementsOf(property);
    if ((!range && !arrays) || obstacleTo(source, key))
      return;
    if (arrays && values.size() == 5 && values[4] == "") {
      text += " " + pythonName(source, key) + " names no array." + arrayChoicesIn(input);
      if (arrays->GetNumberOfStrings() > 0)
        remedies.push_back(
            codeToSet(source, key, {arrays->GetFieldAssociation(0) == 1 ? "CELLS" : "POINTS", arrays->GetString(0)}));
    } else if (range && range->GetNumberOfEntries() > 0) {
      const double low = range->GetMinimum(range->GetNumberOfEntries() - 1); // The last is the magnitude's.
      const double high = range->GetMaximum(range->GetNumberOfEntries() - 1);
      text += fmt::format(" {} is {}, and the array ranges from {}.", pythonName(source, key),
                          shortened(dump(values), 80), rangeInWords({low, high}));
      if (const std::optional<double> better = betterValue(source, key, low, high))
        remedies.push_back(codeToSet(source, key, rounded(*better)));
    }
  });
  return {text, remedies};
}

/// For one that picks by place: with a plane, a box, or seeds.
Explanation explainByPlace(vtkSMProxy* source, vtkPVDataInformation* input) {
  const vtkBoundingBox bounds(input->GetBounds());
  std::array<double, 3> centre{};
  bounds.GetCenter(centre.data());
  std::string text = " The bounds of its input are " + boundsInWords(bounds);
  Strings remedies;
  for (const char* key : {"CutFunction", "ClipFunction", "Source"})
    for (vtkSMProxy* shape : proxiesIn(source, key))
      for (const auto& [place, better] : {std::pair<const char*, const double*>("Origin", centre.data()),
                                          {"Center", centre.data()},
                                          {"Point1", bounds.GetMinPoint()},
                                          {"Point2", bounds.GetMaxPoint()}})
        if (const std::vector<double> point = numbersIn(shape, place); point.size() == 3 && !codeFor(shape).empty()) {
          text += fmt::format(", and the {} of its {} is {}", place,
                              key == std::string("Source") ? "seeds" : pythonName(source, key),
                              dump(roundedAll(point.data(), 3)));
          remedies.push_back(codeToSet(shape, place, roundedAll(better, 3)));
        }
  if (source->GetProperty("CutFunction") && numbersIn(source, "ContourValues") != std::vector{0.0})
    remedies.push_back(codeToSet(source, "ContourValues", JsonValue::array({0})));
  if (remedies.empty())
    text += ", and its arrays " + shortened(dump(describeArrays(input, false)), 400);
  return {text + ".", remedies};
}

} // namespace

bool isEmpty(vtkPVDataInformation* data) {
  return data->GetNumberOfPoints() + data->GetNumberOfCells() + data->GetNumberOfRows() == 0;
}

bool changesWithTime(vtkSMProxy* source) {
  return source && (numbersIn(source, "TimestepValues").size() > 1 || changesWithTime(inputOf(source).proxy));
}

std::string arrayChoicesIn(vtkPVDataInformation* input) {
  const JsonValue arrays = input ? describeArrays(input, true) : JsonValue::object();
  Strings groups;
  for (const auto& [association, group] : arrays.items()) {
    Strings names;
    for (const auto& [name, range] : group.items())
      names.push_back(name);
    if (association != "field" || arrays.size() == 1)
      groups.push_back("on " + association + ": " + listed(names, kMostArrayChoices));
  }
  return groups.empty() ? " Its input has no arrays." : " Its input has, " + join(groups, "; ") + ".";
}

std::optional<Finding> explainEmptiness(vtkSMProxy* source, const std::string& view) {
  vtkPVDataInformation* output = computedData({source});
  vtkPVDataInformation* input = computedData(inputOf(source));
  // Texts and annotations have a table for output.
  if (!output || !isEmpty(output) || output->DataSetTypeIsA("vtkTable") ||
      (inputOf(source).proxy && (!input || isEmpty(input))))
    return std::nullopt;
  Explanation why = explainByValues(source, input);
  if (why.text.empty() && input)
    why = explainByPlace(source, input);
  const std::string when =
      !changesWithTime(source)
          ? ""
          : fmt::format(" at the time {:g}, which is no fault if it is meant to fill at other times",
                        numberIn(registered(ProxyKind::TimeKeeper).at(0).proxy, "Time"));
  const std::string name = subjectOf(source);
  return Finding{"empty", name, name + " is empty" + when + "." + why.text, join(why.remedies, "; "), "", view};
}

} // namespace pvmcp
