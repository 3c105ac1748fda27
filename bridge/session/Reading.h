#pragma once

#include "bridge/session/Engine.h"
#include "data/Opening.h"

namespace pvmcp {

/// Follows one attempt to open data: once the file is read, it gives the code that corrects it, and then that which
/// shows it.
class Reading {
public:
  Reading(const Opening& opening, const Attempt& attempt, Inspector& inspector, bool isAlone)
      : opening_(opening), attempt_(attempt), inspector_(inspector), isAlone_(isAlone) {}

  std::string nextCode();
  bool hasData() const;
  /// Fails a read that is empty, or that is known to be wrong.
  void check(Outcome& outcome);
  const JsonValue& source() const { return source_; }

private:
  const JsonValue& output() const { return source_.at("outputs").at(0); }
  /// What is said of the reader's properties stays, though a correcting filter may now have its name.
  void describeAgain();

  const Opening& opening_;
  const Attempt& attempt_;
  Inspector& inspector_;
  bool isAlone_;
  bool isSurveyed_ = false;
  JsonValue source_;
  Survey survey_;
};

} // namespace pvmcp
