#include "engine/inspect/Diagnosis.h"

#include "common/Files.h"
#include "engine/ServerFiles.h"
#include "engine/inspect/Decorators.h"
#include "engine/inspect/Inspection.h"
#include "engine/inspect/Phrases.h"
#include "scene/PythonText.h"

#include <vtkDataObject.h>
#include <vtkPVArrayInformation.h>
#include <vtkPVDataInformation.h>
#include <vtkSMArrayListDomain.h>
#include <vtkSMDomainIterator.h>
#include <vtkSMInputArrayDomain.h>
#include <vtkSMPropertyHelper.h>
#include <vtkSMProxy.h>
#include <vtkSMStringVectorProperty.h>

namespace pvmcp {
namespace {

constexpr std::size_t kMostChoices = 30;

bool has(const Strings& names, const std::string& name) {
  return std::find(names.begin(), names.end(), name) != names.end();
}

/// In a calculator's expression.
bool isBuiltIn(const std::string& word) {
  return startsWith(word, "coords") ||
         contains(" iHat jHat kHat pi and or not if else inputs points np numpy time_value t_value PointData CellData ",
                  " " + word + " ");
}

std::string suggestion(const std::string& wrong, const Strings& choices) {
  const Strings similar = closest(wrong, choices);
  return similar.empty() ? "" : " Did you mean '" + join(similar, "' or '") + "'?";
}

/// ParaView converts a cell array that such a filter is asked to take from the points. One that is asked for on the
/// cells is read as though it were on the points, and past its end.
bool takesOnlyPointArrays(vtkSMProxy* filter) {
  // These two kinds of data have domains of their own, which ask for cell arrays.
  vtkPVDataInformation* data = computedData(inputOf(filter));
  if (data->DataSetTypeIsA("vtkHyperTreeGrid") || data->DataSetTypeIsA("vtkNonOverlappingAMR"))
    return false;
  bool hasPointDomain = false;
  const auto domains = vtk::TakeSmartPointer(filter->GetProperty("Input")->NewDomainIterator());
  for (; !domains->IsAtEnd(); domains->Next()) {
    auto* input = vtkSMInputArrayDomain::SafeDownCast(domains->GetDomain());
    if (!input || contains(orEmpty(input->GetXMLName()), "htg") || contains(orEmpty(input->GetXMLName()), "amr"))
      continue;
    if (input->GetAttributeType() != vtkSMInputArrayDomain::POINT)
      return false;
    hasPointDomain = true;
  }
  return hasPointDomain;
}

/// Checks the properties of one proxy.
class ProxyCheck {
public:
  ProxyCheck(const Edited& edited, const Outcome& outcome, ServerFiles& files)
      : proxy_(edited.proxy), assigned_(edited.assigned), outcome_(outcome), files_(files),
        input_(computedData(inputOf(proxy_))), arrays_(input_ ? describeArrays(input_, true) : JsonValue()),
        name_(subjectOf(proxy_)), isSource_(!nameIn(ProxyKind::Source, proxy_).empty()) {}

  Findings run() {
    forEachProperty(proxy_, [&](const std::string& key, vtkSMProperty* property) {
      if (property->IsA("vtkSMProxyProperty") || property->IsValueDefault())
        return;
      const std::string subject = name_ + "." + pythonName(proxy_, key);
      checkFiles(subject, property);
      checkChoice(subject, property);
      if (input_ && !isEmpty(input_) && usesArray(key))
        checkArray(subject, key, property);
      if (input_ && (key == "Function" || key == "Expression"))
        checkExpression(subject, property);
      if (key == "Script")
        checkScript(subject);
    });
    if (std::optional<Finding> empty = isSource_ && findings_.empty() ? explainEmptiness(proxy_) : std::nullopt)
      findings_.push_back(std::move(*empty));
    if (isSource_ && findings_.empty())
      checkSampling();
    return findings_;
  }

private:
  /// The text goes on from the subject.
  void add(const std::string& rule, const std::string& subject, const std::string& text, const std::string& mend = "") {
    findings_.push_back({rule, subject, subject + text, mend});
  }
  Strings arrayNames() const {
    Strings names;
    for (const JsonValue& group : arrays_)
      for (const auto& [name, range] : group.items())
        names.push_back(name);
    return names;
  }

  std::string arrayChoices() const { return arrayChoicesIn(input_); }

  /// ParaView fills in many array properties that it does not use, and some with junk.
  bool usesArray(const std::string& key) const {
    if (!isSource_)
      return key == "ColorArrayName";
    vtkPVDataInformation* output = computedData({proxy_});
    return (has(assigned_, key) || (output && isEmpty(output))) && !obstacleTo(proxy_, key);
  }

  void checkFiles(const std::string& subject, vtkSMProperty* property) {
    for (const std::string& file : filesIn(property)) {
      if (files_.exists(file))
        continue;
      const fs::path path = ServerFiles::areLocal() ? fs::absolute(file) : fs::path(file);
      const Strings others = files_.list(path.parent_path().generic_string());
      add("missing_file", subject,
          ": there is no file " + path.string() + "." + suggestion(path.filename().string(), others) +
              (others.empty() ? " Its folder is missing or empty." : " The folder has " + listed(others, 10) + "."));
      return;
    }
  }

  void checkChoice(const std::string& subject, vtkSMProperty* property) {
    const Strings allowed = allowedWords(property);
    const JsonValue values = elementsOf(property);
    if (allowed.empty() || (values.size() != 1 && !holdsChecklist(property)))
      return;
    for (std::size_t i = 0; i < values.size(); i += 2) {
      const std::string word = values[i].is_string() ? values[i].get<std::string>() : enumerationWord(property);
      // Without a window, ParaView itself gives a view the StereoType 0, which its list lacks.
      const bool isOff =
          values[i] == "" || (values[i] == 0 && !isSource_) || (i + 1 < values.size() && values[i + 1] == "0");
      if (!has(allowed, word) && !isOff)
        add("invalid_choice", subject,
            " is " + dump(values[i]) + ", which is not valid." + suggestion(word, allowed) +
                " The choices are: " + listed(allowed, kMostChoices) + ".");
    }
  }

  void checkArray(const std::string& subject, const std::string& key, vtkSMProperty* property) {
    auto* domain = property->FindDomain<vtkSMArrayListDomain>();
    const JsonValue values = elementsOf(property);
    if (!domain || values.size() != 5 || !values[4].is_string() || values[4] == "")
      return;
    const std::string name = values[4];
    if (name == orEmpty(vtkSMStringVectorProperty::SafeDownCast(property)->GetDefaultValue(0)))
      return; // Where no array fits, ParaView leaves the property's index in the name's place.
    unsigned index = 0;
    if (!has(arrayNames(), name) && !domain->IsInDomain(name.c_str(), index))
      add("unknown_array", subject,
          ": there is no array '" + name + "'." + suggestion(name, arrayNames()) + arrayChoices());
    else if (isSource_ && values[3] == "1" && takesOnlyPointArrays(proxy_))
      add("wrong_association", subject,
          ": this filter needs point data, and makes nonsense of the cell data '" + name +
              "'. ParaView converts an array that is asked for on the points.",
          codeToSet(proxy_, key, {"POINTS", name}));
    else if (const char* group = values[3] == "0"   ? "points"
                                 : values[3] == "1" ? "cells"
                                                    : nullptr;
             !isSource_ && group && has(arrayNames(), name) && !member(arrays_, group).contains(name))
      add("wrong_association", subject, ": '" + name + "' is not on " + group + "." + arrayChoices(),
          key == "ColorArrayName" ? codeToColor(subjectFor(proxy_), name, values[3] == "0") : "");
  }

  void checkExpression(const std::string& subject, vtkSMProperty* property) {
    vtkPVDataInformation* output = computedData({proxy_});
    vtkSMProperty* resultName =
        proxy_->GetProperty(proxy_->GetProperty("ResultArrayName") ? "ResultArrayName" : "ArrayName");
    const JsonValue expression = elementsOf(property);
    if (!output || !resultName || expression.size() != 1 || !expression[0].is_string())
      return;
    for (const JsonValue& group : describeArrays(output, true))
      if (group.contains(elementsOf(resultName).at(0)))
        return;
    if (outcome_.messages.empty() && outcome_.err.empty())
      return; // Some settings, such as CoordinateResults, rightly make no array.
    const auto [cause, mend] = explainExpression(expression[0]);
    add("expression_failed", subject, " = " + dump(expression[0]) + " gave no result." + cause, mend);
  }

  /// Gives the cause, and the mend if one is certain.
  std::pair<std::string, std::string> explainExpression(const std::string& text) const {
    const bool isPython = !proxy_->GetProperty("Function");
    const char* association = isPython ? "ArrayAssociation" : "AttributeType";
    const bool isOnCells = vtkSMPropertyHelper(proxy_, association).GetAsInt() == vtkDataObject::CELL;
    const JsonValue& own = member(arrays_, isOnCells ? "cells" : "points");
    const JsonValue& other = member(arrays_, isOnCells ? "points" : "cells");
    std::string unknown;
    const std::vector<PythonToken> tokens = tokenizePython(text);
    for (auto token = tokens.begin(); token != tokens.end(); ++token) {
      const std::string word(token->text);
      const std::string stem = word.size() > 2 && word[word.size() - 2] == '_' ? word.substr(0, word.size() - 2) : word;
      const bool isCall = token + 1 != tokens.end() && startsWith(token[1].text, "(");
      if (token->kind != PythonToken::Name || isCall || own.contains(word) || own.contains(stem) || isBuiltIn(word))
        continue;
      if (other.contains(word) || other.contains(stem))
        return {fmt::format(" {} is {} data, and it calculates on the {}.", word, isOnCells ? "point" : "cell",
                            isOnCells ? "cells" : "points"),
                codeToSet(proxy_, association, isOnCells ? "Point Data" : "Cell Data")};
      for (const auto& [name, range] : own.items())
        if (!isPython && !isPythonName(name) && contains(text, name) && !contains(text, '"' + name + '"'))
          return {" A name with spaces or signs needs double quotes.",
                  codeToSet(proxy_, "Function", replaced(text, name, '"' + name + '"'))};
      unknown += " There is no array '" + word + "'." + suggestion(word, arrayNames());
    }
    if (!isPython && contains(text, "**"))
      return {" A power is written with ^.", codeToSet(proxy_, "Function", replaced(text, "**", "^"))};
    if (!isPython && unknown.empty())
      unknown = " Its arrays exist, so look at the syntax: components are U_X, and vectors take mag, dot and cross.";
    return {unknown + arrayChoices(), ""};
  }

  /// A probe that misses gives zeros, which look like values.
  void checkSampling() {
    vtkPVDataInformation* output = computedData({proxy_});
    vtkPVArrayInformation* mask =
        output ? output->GetArrayInformation("vtkValidPointMask", vtkDataObject::POINT) : nullptr;
    bool misses = mask && mask->GetComponentRange(0)[1] == 0;
    const std::vector<vtkSMProxy*> probes =
        orEmpty(proxy_->GetXMLName()) == "ProbePoint" ? proxiesIn(proxy_, "Source") : std::vector<vtkSMProxy*>();
    if (const std::vector<double> centre = probes.empty() ? std::vector<double>() : numbersIn(probes[0], "Center");
        !output && input_ && centre.size() == 3)
      misses = !vtkBoundingBox(input_->GetBounds()).ContainsPoint(centre.data());
    if (misses && input_ && !isEmpty(input_) && !input_->GetArrayInformation("vtkValidPointMask", vtkDataObject::POINT))
      add("outside_data", name_,
          fmt::format(
              " is outside the data, so its values are zeros or NaN, and no measurements. The bounds of {} are {}.",
              subjectOf(inputOf(proxy_).proxy), boundsInWords(vtkBoundingBox(input_->GetBounds()))));
  }

  void checkScript(const std::string& subject) {
    std::string printed = outcome_.err;
    for (const Message& message : outcome_.messages)
      printed += message.text + "\n";
    if (!contains(printed, "Traceback"))
      return;
    const Strings lines = split(printed.substr(printed.rfind("Traceback")), '\n');
    const auto error = std::find_if(lines.begin() + 1, lines.end(), [](const std::string& line) {
      return contains(line, "Error") && !startsWith(line, " ");
    });
    add("script_failed", subject,
        " raised " + (error == lines.end() ? "an exception" : *error) + ", so its output is not what it should be." +
            (input_ ? arrayChoices() : ""));
  }

  vtkSMProxy* proxy_;
  const Strings& assigned_;
  const Outcome& outcome_;
  ServerFiles& files_;
  Findings findings_;
  vtkPVDataInformation* input_;
  JsonValue arrays_;
  std::string name_;
  bool isSource_;
};

} // namespace

Findings diagnoseProxies(const std::vector<Edited>& proxies, const Outcome& outcome, ServerFiles& files) {
  Findings findings;
  std::vector<vtkSMProxy*> failed;
  for (const Edited& edited : proxies) {
    // What comes after a calculator that failed lacks its array too, which is no news.
    if (anyOf(failed, [&](vtkSMProxy* one) { return dependsOn(edited.proxy, one); }))
      continue;
    const Findings own = ProxyCheck(edited, outcome, files).run();
    if (!own.empty() && own[0].code == "expression_failed")
      failed.push_back(edited.proxy);
    append(findings, own);
  }
  return findings;
}

} // namespace pvmcp
