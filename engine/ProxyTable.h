#pragma once

#include <vtkSMProxy.h>
#include <vtkWeakPointer.h>

#include <map>

namespace pvmcp {

/// A value for each of some proxies, which counts for as long as its proxy lives.
template <typename Value>
class ProxyTable {
public:
  Value* find(vtkSMProxy* proxy) {
    const auto entry = entries_.find(proxy);
    return entry != entries_.end() && entry->second.proxy ? &entry->second.value : nullptr;
  }

  /// The proxy must not have a value yet.
  Value& add(vtkSMProxy* proxy) {
    for (auto entry = entries_.begin(); entry != entries_.end();)
      entry = entry->second.proxy ? std::next(entry) : entries_.erase(entry);
    Entry& entry = entries_[proxy];
    entry.proxy = proxy;
    return entry.value;
  }

  Value& findOrAdd(vtkSMProxy* proxy) { return find(proxy) ? *find(proxy) : add(proxy); }

  template <typename Visit>
  void forEach(Visit visit) {
    for (auto& [address, entry] : entries_)
      if (entry.proxy)
        visit(entry.proxy.Get(), entry.value);
  }

private:
  struct Entry {
    vtkWeakPointer<vtkSMProxy> proxy;
    Value value{};
  };

  std::map<vtkSMProxy*, Entry> entries_;
};

} // namespace pvmcp
