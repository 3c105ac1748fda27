#include "engine/inspect/Diagnosis.h"

#include "common/Files.h"
#include "engine/ServerFiles.h"
#include "engine/inspect/Inspection.h"
#include "scene/PythonText.h"

#include <vtkPVDataInformation.h>
#include <vtkSMArrayListDomain.h>
#include <vtkSMArrayRangeDomain.h>
#include <vtkSMProxy.h>
#include <vtkSMStringVectorProperty.h>

namespace pvmcp {
namespace {

constexpr std::size_t kMostHints = 8;
constexpr std::size_t kMostChoices = 30;

bool has(const Strings& names, const std::string& name) {
  return std::find(names.begin(), names.end(), name) != names.end();
}

std::string suggestion(const std::string& wrong, const Strings& choices) {
  const Strings similar = closest(wrong, choices);
  return similar.empty() ? "" : " Did you mean '" + join(similar, "' or '") + "'?";
}

bool isEmpty(vtkPVDataInformation* data) {
  return data->GetNumberOfPoints() + data->GetNumberOfCells() + data->GetNumberOfRows() == 0;
}

class Examination {
public:
  Examination(vtkSMProxy* proxy, const Outcome& outcome, ServerFiles& files, Strings& hints)
      : proxy_(proxy), outcome_(outcome), files_(files), hints_(hints), input_(computedData(inputOf(proxy))),
        arrays_(input_ ? describeArrays(input_, true) : JsonValue()) {
    name_ = nameIn("sources", proxy);
    isSource_ = !name_.empty();
    if (!isSource_)
      name_ = proxy->IsA("vtkSMRepresentationProxy") && inputOf(proxy).proxy
                  ? nameIn("sources", inputOf(proxy).proxy) + " display"
                  : orEmpty(proxy->GetXMLName());
  }

  void run() {
    const std::size_t before = hints_.size();
    forEachProperty(proxy_, [&](const std::string& key, vtkSMProperty* property) {
      if (property->IsA("vtkSMProxyProperty") || property->IsValueDefault())
        return;
      const std::string subject = name_ + "." + pythonName(property, key);
      checkFiles(subject, property);
      checkChoice(subject, property);
      // A display has many array properties that ParaView fills in and does not use.
      if (input_ && !isEmpty(input_) && (isSource_ || key == "ColorArrayName"))
        checkArray(subject, property);
      if (input_ && (key == "Function" || key == "Expression"))
        checkExpression(subject, property);
      if (key == "Script")
        checkScript(subject);
    });
    if (isSource_ && hints_.size() == before)
      checkEmptiness();
  }

private:
  Strings arrayNames() const {
    Strings names;
    for (const JsonValue& group : arrays_)
      for (const auto& [name, range] : group.items())
        names.push_back(name);
    return names;
  }

  std::string arrayChoices() const {
    Strings groups;
    for (const auto& [association, group] : arrays_.items()) {
      Strings names;
      for (const auto& [name, range] : group.items())
        names.push_back(name);
      if (association != "field" || arrays_.size() == 1)
        groups.push_back("on " + association + ": " + listed(names, kMostChoices));
    }
    return groups.empty() ? " Its input has no arrays." : " Its input has, " + join(groups, "; ") + ".";
  }

  void checkFiles(const std::string& subject, vtkSMProperty* property) {
    for (const std::string& file : filesIn(property)) {
      if (files_.exists(file))
        continue;
      const fs::path path = ServerFiles::areLocal() ? fs::absolute(file) : fs::path(file);
      const Strings others = files_.list(path.parent_path());
      hints_.push_back(
          subject + ": there is no file " + path.string() + "." + suggestion(path.filename(), others) +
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
        hints_.push_back(subject + " is " + dump(values[i]) + ", which is not valid." + suggestion(word, allowed) +
                         " The choices are: " + listed(allowed, kMostChoices) + ".");
    }
  }

  void checkArray(const std::string& subject, vtkSMProperty* property) {
    auto* domain = property->FindDomain<vtkSMArrayListDomain>();
    const JsonValue values = elementsOf(property);
    if (!domain || values.size() != 5 || !values[4].is_string() || values[4] == "")
      return;
    const std::string name = values[4];
    if (name == orEmpty(vtkSMStringVectorProperty::SafeDownCast(property)->GetDefaultValue(0)))
      return; // Where no array fits, ParaView leaves the property's index in the name's place.
    unsigned index = 0;
    if (!has(arrayNames(), name) && !domain->IsInDomain(name.c_str(), index))
      hints_.push_back(subject + ": there is no array '" + name + "'." + suggestion(name, arrayNames()) +
                       arrayChoices());
    else if (const char* group = values[3] == "0"   ? "points"
                                 : values[3] == "1" ? "cells"
                                                    : nullptr;
             !isSource_ && group && has(arrayNames(), name) && !member(arrays_, group).contains(name))
      hints_.push_back(subject + ": '" + name + "' is not on " + group + "." + arrayChoices());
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
    std::string hint = subject + " = " + dump(expression[0]) + " gave no result.";
    const std::string text = expression[0];
    for (const PythonToken& token : tokenizePython(text))
      if (const std::string word(token.text);
          token.kind == PythonToken::Name && !has(arrayNames(), word) && !suggestion(word, arrayNames()).empty())
        hint += " There is no array '" + word + "'." + suggestion(word, arrayNames());
    hints_.push_back(hint + arrayChoices());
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
    hints_.push_back(subject + " raised " + (error == lines.end() ? "an exception" : *error) +
                     ", so its output is not what it should be." + (input_ ? arrayChoices() : ""));
  }

  void checkEmptiness() {
    vtkPVDataInformation* output = computedData({proxy_});
    // Texts and annotations have a table for output, and what comes from nothing was reported upstream.
    if (!output || !isEmpty(output) || output->DataSetTypeIsA("vtkTable") ||
        (inputOf(proxy_).proxy && (!input_ || isEmpty(input_))))
      return;
    std::string hint = name_ + " is empty.";
    const std::size_t bare = hint.size();
    forEachProperty(proxy_, [&](const std::string& key, vtkSMProperty* property) {
      if (proxy_->GetProperty("ClipFunction") || proxy_->GetProperty("CutFunction"))
        return; // These have an array and a value that they seldom use.
      auto* range = property->FindDomain<vtkSMArrayRangeDomain>();
      if (const JsonValue values = elementsOf(property);
          property->FindDomain<vtkSMArrayListDomain>() && values.size() == 5 && values[4] == "") {
        hint += " " + pythonName(property, key) + " names no array." + arrayChoices();
      } else if (range && range->GetNumberOfEntries() > 0) {
        const unsigned magnitude = range->GetNumberOfEntries() - 1;
        hint += " " + pythonName(property, key) + " is " + shortened(dump(elementsOf(property)), 80) +
                ", and the array ranges from " + dump(rounded(range->GetMinimum(magnitude))) + " to " +
                dump(rounded(range->GetMaximum(magnitude))) + ".";
      }
    });
    if (input_ && hint.size() == bare) {
      JsonValue bounds;
      for (int i = 0; i < 6; ++i)
        bounds.push_back(rounded(input_->GetBounds()[i]));
      hint += " The bounds of its input are " + dump(bounds) + ", and its arrays " +
              shortened(dump(describeArrays(input_, false)), 400) + ".";
    }
    hints_.push_back(hint);
  }

  vtkSMProxy* proxy_;
  const Outcome& outcome_;
  ServerFiles& files_;
  Strings& hints_;
  vtkPVDataInformation* input_;
  JsonValue arrays_;
  std::string name_;
  bool isSource_ = false;
};

} // namespace

Strings diagnoseProxies(const std::vector<vtkSMProxy*>& proxies, const Outcome& outcome, ServerFiles& files) {
  Strings hints;
  for (vtkSMProxy* proxy : proxies)
    if (hints.size() < kMostHints)
      Examination(proxy, outcome, files, hints).run();
  return hints;
}

} // namespace pvmcp
