#include "history/PythonText.h"
#include "history/StateNames.h"
#include "history/export/Formats.h"

#include <algorithm>

namespace pvmcp {
namespace {

class TransitionWriter {
public:
  TransitionWriter(const State& from, const State& to) : from_(from), old_(from), new_(to) {
    for (const Key key : differingKeys(from, to))
      if (key != keys::kScene)
        (to.find(key) ? changed_ : removed_)[key] = to.find(key) ? to.json(key) : from.json(key);
  }

  std::string write() {
    std::string body;
    for (const Key key : dependencyOrder(changed_))
      body += update(key);
    const std::vector<Key> removals = dependencyOrder(removed_);
    std::string removal;
    for (auto key = removals.rbegin(); key != removals.rend(); ++key)
      removal += naming(*key, member(removed_[*key], "names"), "unregister");
    body += scene() + removal;
    // Everything is looked up first, while the names are still those of the old state.
    return lookups_ + body;
  }

private:
  static std::string call(const std::string& function, const Strings& arguments) {
    return "replay." + function + "(" + join(arguments, ", ") + ")";
  }

  std::string variable(Key key) {
    if (const auto known = variables_.find(key); known != variables_.end())
      return known->second;
    const Json& record = new_.record(key);
    const bool exists = keys::isFixed(key) || from_.find(key);
    const std::string value = exists ? address(key) : call("create", {dump(record["group"]), dump(record["type"])});
    const std::string name = "_p" + std::to_string(variables_.size() + 1);
    lookups_ += name + " = " + value + "\n";
    return variables_[key] = name;
  }

  /// An expression that finds a proxy of the old state, by what stays the same from run to run.
  std::string address(Key key) {
    if (keys::isFixed(key)) {
      const Json& record = new_.record(key);
      return call("only", {dump(record["names"][0]["group"]), dump(record["type"])});
    }
    const Json& record = old_.record(key);
    const std::string group = old_.group(key);
    if (group == "representations" || group == "scalar_bars") {
      const std::string link = group == "scalar_bars" ? "LookupTable" : "Input";
      if (!old_.view(key).empty() && old_.target(key, link) != keys::kScene)
        return call("shown", {dump(old_.view(key)), dump(link), value(record["props"][link][0])});
    }
    if (group.empty())
      return addressByHolder(key);
    const Json& name = record["names"][0];
    Strings arguments{place(name), dump(record["type"])};
    if (name.contains("rank"))
      arguments.push_back(dump(name["rank"]));
    return call("find", arguments);
  }

  std::string addressByHolder(Key key) {
    for (const auto& [holder, stored] : from_.records()) {
      if (!contains(stored->text, std::to_string(key)))
        continue;
      for (const auto& [name, values] : member(old_.record(holder), "props").items())
        for (std::size_t i = 0; i < values.size(); ++i)
          if (member(values[i], "ref") == key)
            return variable(holder) + ".GetProperty(" + dump(name) + ").GetProxy(" + std::to_string(i) + ")";
      for (const auto& [port, selection] : member(old_.record(holder), "selections").items())
        if (selection["ref"] == key)
          return variable(holder) + ".GetSelectionInput(" + port + ")";
    }
    throw std::invalid_argument("a script cannot reach " + old_.label(key) + ", which nothing holds");
  }

  std::string place(const Json& name) {
    return "(" + dump(name["group"]) + ", " + dump(name["name"]) + ", " +
           (name.contains("owner") ? variable(name["owner"]) : "None") + ")";
  }

  std::string value(const Json& item) {
    if (item.contains("ref"))
      return "(" + variable(item["ref"]) + ", " + std::to_string(item.value("port", 0)) + ")";
    if (item.contains("bytes"))
      return call("decode", {dump(item["bytes"])});
    if (!item.is_structured())
      return pythonLiteral(item);
    Strings parts;
    for (const auto& [name, part] : item.items())
      parts.push_back((item.is_object() ? dump(name) + ": " : "") + value(part));
    return item.is_object() ? "{" + join(parts, ", ") + "}" : "[" + join(parts, ", ") + "]";
  }

  std::string naming(Key key, const Json& names, const std::string& function) {
    std::string code;
    for (const Json& name : names)
      code += call(function, {variable(key), place(name)}) + "\n";
    return code;
  }

  std::string update(Key key) {
    const Json& record = changed_[key];
    const Json& old = old_.record(key);
    const Json& custom = member(record, "custom");
    std::string code;
    for (const char* part : {"choices", "cells", "selections", "annotations", "camera"})
      if (member(record, part) != member(old, part))
        code += call(std::string("set_") + part, {variable(key), value(record.value(part, Json::object()))}) + "\n";

    Json properties = Json::object();
    for (const auto& [name, values] : member(record, "props").items()) {
      const bool differs = old.is_null() ? std::count(custom.begin(), custom.end(), name) != 0
                                         : member(member(old, "props"), name) != values;
      if (differs &&
          !(member(record, "palette").contains(name) && (old.is_null() || member(old, "palette").contains(name))))
        properties[name] = values;
    }
    if (!properties.empty() || old.is_null())
      code += call("edit", {variable(key), value(properties)}) + "\n";
    if (!keys::isFixed(key) && member(record, "names") != member(old, "names"))
      code += naming(key, member(record, "names"), "register") + naming(key, lostNames(old, record), "unregister");
    return code;
  }

  static Json lostNames(const Json& old, const Json& record) {
    Json lost = Json::array();
    const Json& kept = member(record, "names");
    for (const Json& name : member(old, "names"))
      if (std::none_of(kept.begin(), kept.end(), [&](const Json& other) {
            return other["group"] == name["group"] && other["name"] == name["name"];
          }))
        lost.push_back(name);
    return lost;
  }

  std::string scene() {
    const Json& old = old_.record(keys::kScene);
    const Json& now = new_.record(keys::kScene);
    std::string code;
    for (const auto& [name, link] : member(old, "links").items())
      if (member(member(now, "links"), name) != link)
        code += call("unlink", {dump(name)}) + "\n";
    for (const auto& [name, link] : member(now, "links").items()) {
      Strings ends;
      for (const Json& end : link["ends"])
        ends.push_back("(" + variable(end["ref"]) + ", " + pythonLiteral(member(end, "property")) + ", " +
                       pythonLiteral(end["input"]) + ")");
      if (member(member(old, "links"), name) != link)
        code += call("link", {dump(name), dump(link["class"]), "[" + join(ends, ", ") + "]"}) + "\n";
    }
    for (const char* model : {"ActiveView", "ActiveSources"})
      if (member(old, model) != member(now, model))
        code += call("activate", {dump(model), value(member(member(now, model), "current"))}) + "\n";
    return code;
  }

  const State& from_;
  StateNames old_;
  StateNames new_;
  std::map<Key, Json> changed_;
  std::map<Key, Json> removed_;
  std::map<Key, std::string> variables_;
  std::string lookups_;
};

} // namespace

std::string transitionCode(const State& from, const State& to) {
  return TransitionWriter(from, to).write();
}

} // namespace pvmcp
