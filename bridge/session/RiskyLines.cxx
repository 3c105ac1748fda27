#include "bridge/session/RiskyLines.h"

#include "scene/PythonText.h"

#include <algorithm>
#include <array>

namespace pvmcp {
namespace {

struct Risk {
  const char* why;
  const char* names; ///< Each between spaces. "os.remove" counts only so qualified.
  bool reachesBeyondScene = true;
};

constexpr std::array<Risk, 6> kRisks{
    {{"deletes or moves files",
      " os.remove os.rename os.replace os.truncate shutil.move unlink rmtree rmdir removedirs "},
     {"runs a program", " subprocess os.system os.popen os.fork os.execv os.execvp os.kill Popen multiprocessing "},
     {"uses the network",
      " urllib urlopen urlretrieve requests httpx socket http.client ftplib smtplib paramiko Connect "},
     {"writes files",
      " SaveData SaveScreenshot SaveAnimation SaveAnimationGeometry SaveState SaveExtracts ExportView ExportScene"
      " CreateWriter WriteImage Write savefig savetxt savez np.save numpy.save tofile to_csv to_hdf to_netcdf"
      " write_text write_bytes makedirs mkdir chmod shutil.copy copyfile copytree h5py netCDF4 sqlite3 "},
     {"runs code that is not shown", " exec eval __import__ ctypes LoadPlugin runpy "},
     {"removes work from the scene", " Delete ResetSession Disconnect LoadState RemoveLayout RemoveViewsAndLayouts ",
      false}}};
constexpr const Risk& kWriting = kRisks[3];

bool isWritingMode(std::string_view literal) {
  return literal.size() <= 5 && literal.find_first_not_of("'\"wax+rbt") == std::string_view::npos &&
         literal.find_first_of("wax+") != std::string_view::npos;
}

} // namespace

std::vector<RiskyLine> riskyLinesOf(const std::string& code) {
  std::vector<RiskyLine> lines;
  int number = 0;
  std::string earlierName;
  bool isInOpen = false;
  const auto mark = [&](const Risk& risk) {
    if (lines.empty() || lines.back().number != number)
      lines.push_back({number, risk.why, risk.reachesBeyondScene});
    else if (!contains(lines.back().why, risk.why))
      lines.back() = {number, lines.back().why + ", " + risk.why,
                      lines.back().reachesBeyondScene || risk.reachesBeyondScene};
  };
  for (const PythonToken& token : tokenizePython(code)) {
    if (const std::string name(token.text); token.kind == PythonToken::Name) {
      for (const Risk& risk : kRisks)
        if (contains(risk.names, " " + name + " ") || contains(risk.names, fmt::format(" {}.{} ", earlierName, name)))
          mark(risk);
      isInOpen = isInOpen || name == "open";
      earlierName = name;
    } else if (token.kind == PythonToken::String && isInOpen && isWritingMode(token.text)) {
      mark(kWriting);
    }
    if (const auto ends = std::count(token.text.begin(), token.text.end(), '\n'); ends > 0) {
      number += static_cast<int>(ends);
      isInOpen = false;
    }
  }
  return lines;
}

} // namespace pvmcp
