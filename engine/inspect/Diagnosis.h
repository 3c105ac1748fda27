#pragma once

#include "bridge/session/Engine.h"
#include "engine/Proxies.h"
#include "history/Finding.h"

class vtkSMProxy;

namespace pvmcp {

class ServerFiles;

struct Edited {
  vtkSMProxy* proxy;
  Strings assigned; ///< The properties to which the code gave a value.
};

/// ParaView reports most mistakes as success. This holds the proxies that a step changed against their own
/// domains and data, and gives a finding for each fault, with the valid choices.
Findings diagnoseProxies(const std::vector<Edited>& proxies, const Outcome& outcome, ServerFiles& files);

bool isEmpty(vtkPVDataInformation* data);
bool changesWithTime(vtkSMProxy* source);

/// Why a source has given nothing, and how to mend that. Nothing if it has data, or if its input has none either.
std::optional<Finding> explainEmptiness(vtkSMProxy* source, const std::string& view = "");

/// " Its input has, on points: p, T; on cells: id."
std::string arrayChoicesIn(vtkPVDataInformation* input);

/// Gives a text that is the same for outputs with the same points in the same order.
using FingerprintOfPoints = std::function<std::string(const Port&)>;

/// Finds a filter that gives wrong numbers from its input, and says nothing.
std::optional<Finding> judgeFilter(vtkSMProxy* filter, const FingerprintOfPoints& fingerprint);

} // namespace pvmcp
