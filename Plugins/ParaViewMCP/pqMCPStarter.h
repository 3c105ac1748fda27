#pragma once

#include "lifecycle/WindowBridge.h"

/// What ParaView makes when it loads the plugin.
class pqMCPStarter : public QObject {
  Q_OBJECT

public:
  using QObject::QObject;

  void startup() { bridge_ = std::make_unique<pvmcp::WindowBridge>(); }
  void shutdown() { bridge_.reset(); }

private:
  std::unique_ptr<pvmcp::WindowBridge> bridge_;
};
