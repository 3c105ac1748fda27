#include "history/StateNames.h"

#include "common/Text.h"

namespace pvmcp {

const Json& StateNames::record(Key key) {
  const auto [entry, isNew] = parsed_.try_emplace(key);
  if (isNew)
    entry->second = state_.json(key);
  return entry->second;
}

const Json& StateNames::registration(Key key) {
  const Json& names = member(record(key), "names");
  return names.empty() ? names : names.front();
}

std::string StateNames::group(Key key) {
  return textOf(registration(key), "group");
}

std::string StateNames::label(Key key) {
  if (key == keys::kPalette)
    return "palette";
  if (key == keys::kAnimation || key == keys::kTimeKeeper)
    return "animation";
  const std::string in = group(key);
  const std::string name = textOf(registration(key), "name");
  const std::string array = name.substr(0, name.rfind('.'));
  if (in == "helpers") {
    const Key owner = registration(key)["owner"];
    return label(owner) + "." + property(owner, name);
  }
  if (in == "representations")
    return source(key) + " display";
  if (in == "lookup_tables")
    return array + " colour map";
  if (in == "piecewise_functions")
    return array + " opacity map";
  if (in == "scalar_bars")
    return replaced(label(target(key, "LookupTable")), " colour map", "") + " legend";
  return name.empty() ? textOf(record(key), "type") : name;
}

std::string StateNames::source(Key key) {
  const std::string in = group(key);
  if (in == "sources")
    return label(key);
  if (in == "helpers")
    return source(registration(key)["owner"]);
  return in == "representations" ? source(target(key, "Input")) : "";
}

std::string StateNames::view(Key representation) {
  for (const Key key : member(record(keys::kScene), "views"))
    for (const Json& held : member(member(record(key), "props"), "Representations"))
      if (member(held, "ref") == representation)
        return label(key);
  return "";
}

std::string StateNames::property(Key key, const std::string& name) {
  const std::string alias = textOf(member(record(key), "labels"), name);
  return alias.empty() ? name : alias;
}

Key StateNames::target(Key key, const std::string& property) {
  const Json& values = member(member(record(key), "props"), property);
  return !values.empty() && values.front().contains("ref") ? values.front()["ref"].get<Key>() : keys::kScene;
}

} // namespace pvmcp
