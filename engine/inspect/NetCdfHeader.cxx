#include "engine/inspect/NetCdfHeader.h"

#include "common/ScopeExit.h"

#include <vtk_netcdf.h>

#include <array>

namespace pvmcp {
namespace {

using NetCdfName = std::array<char, NC_MAX_NAME + 1>;

void readAttribute(int file, int id, const char* name, NetCdfVariable& variable) {
  nc_type type = NC_NAT;
  std::size_t length = 0;
  if (nc_inq_att(file, id, name, &type, &length) != NC_NOERR)
    return;
  if (type == NC_CHAR) {
    if (std::string text(length, '\0'); nc_get_att_text(file, id, name, text.data()) == NC_NOERR)
      variable.texts[name] = text.substr(0, text.find('\0'));
  } else if (type == NC_STRING) {
    if (std::vector<char*> texts(length); length > 0 && nc_get_att_string(file, id, name, texts.data()) == NC_NOERR) {
      variable.texts[name] = texts[0] ? texts[0] : "";
      nc_free_string(length, texts.data());
    }
  } else if (std::vector<double> numbers(length); nc_get_att_double(file, id, name, numbers.data()) == NC_NOERR) {
    variable.numbers[name] = numbers;
  }
}

} // namespace

std::vector<NetCdfVariable> readNetCdfHeader(const std::string& path) {
  int file = 0;
  int count = 0;
  if (nc_open(path.c_str(), NC_NOWRITE, &file) != NC_NOERR)
    return {};
  const ScopeExit closed([file] { nc_close(file); });
  nc_inq_nvars(file, &count);
  std::vector<NetCdfVariable> variables;
  for (int id = 0; id < count; ++id) {
    NetCdfName name{};
    nc_type type = NC_NAT;
    int rank = 0;
    std::array<int, NC_MAX_VAR_DIMS> dimensions{};
    if (nc_inq_var(file, id, name.data(), &type, &rank, dimensions.data(), nullptr) != NC_NOERR)
      continue;
    NetCdfVariable& variable =
        variables.emplace_back(NetCdfVariable{name.data(), type == NC_FLOAT || type == NC_DOUBLE});
    for (int i = 0; i < rank; ++i)
      variable.dimensions.emplace_back(nc_inq_dimname(file, dimensions[i], name.data()) == NC_NOERR ? name.data() : "");
    for (const char* attribute : {"units", "positive", "_FillValue", "missing_value", "scale_factor", "add_offset"})
      readAttribute(file, id, attribute, variable);
  }
  return variables;
}

} // namespace pvmcp
