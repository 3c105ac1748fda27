#include "common/platform/windows/Win32.h"

#include <algorithm>
#include <array>

namespace pvmcp::platform {
namespace {

using namespace std::chrono_literals;

/// As the C runtime reads it back: only backslashes before a quote are doubled.
std::wstring quotedArgument(const std::string& argument) {
  if (!argument.empty() && argument.find_first_of(" \t\n\"") == std::string::npos)
    return toWide(argument);
  std::string text = "\"";
  std::size_t backslashes = 0;
  for (const char c : argument) {
    text.append(c == '"' ? backslashes + 1 : 0, '\\') += c;
    backslashes = c == '\\' ? backslashes + 1 : 0;
  }
  return toWide(text.append(backslashes, '\\') + '"');
}

std::wstring environmentBlock(const std::map<std::string, std::string>& added) {
  const auto isBefore = [](const std::wstring& a, const std::wstring& b) { return _wcsicmp(a.c_str(), b.c_str()) < 0; };
  std::map<std::wstring, std::wstring, decltype(isBefore)> variables(isBefore);
  const std::unique_ptr<wchar_t, decltype(&FreeEnvironmentStringsW)> ours(GetEnvironmentStringsW(),
                                                                          FreeEnvironmentStringsW);
  for (std::wstring_view entry = ours.get(); !entry.empty(); entry = entry.data() + entry.size() + 1)
    variables.emplace(entry.substr(0, entry.find('=', 1)), entry);
  for (const auto& [name, value] : added)
    variables[toWide(name)] = toWide(name + "=" + value);
  std::wstring block;
  for (const auto& [name, entry] : variables)
    block.append(entry) += L'\0';
  return block;
}

Handle inheritable(HANDLE handle) {
  HANDLE copy = nullptr;
  DuplicateHandle(GetCurrentProcess(), handle, GetCurrentProcess(), &copy, 0, TRUE, DUPLICATE_SAME_ACCESS);
  return own(copy);
}

Handle openStream(const fs::path& file, DWORD access) {
  if (Handle errors = file.empty() ? inheritable(GetStdHandle(STD_ERROR_HANDLE)) : own())
    return errors;
  const Handle opened = own(CreateFileW(file.empty() ? L"NUL" : file.c_str(), access,
                                        FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, nullptr, OPEN_ALWAYS,
                                        FILE_ATTRIBUTE_NORMAL, nullptr));
  if (!opened)
    fail("cannot open " + file.string());
  return inheritable(opened.get());
}

/// The end to read, and the end to write.
std::pair<Handle, Handle> makePipe() {
  HANDLE reading = nullptr;
  HANDLE writing = nullptr;
  if (!CreatePipe(&reading, &writing, nullptr, 0))
    fail("cannot make a pipe");
  return {own(reading), own(writing)};
}

/// Suspended, and with no handle of ours but its three streams.
PROCESS_INFORMATION create(const std::vector<std::string>& arguments, const Process::Options& options,
                           std::array<HANDLE, 3> streams) {
  SIZE_T size = 0;
  InitializeProcThreadAttributeList(nullptr, 1, 0, &size);
  std::vector<char> room(size);
  STARTUPINFOEXW start{{sizeof start}, reinterpret_cast<LPPROC_THREAD_ATTRIBUTE_LIST>(room.data())};
  InitializeProcThreadAttributeList(start.lpAttributeList, 1, 0, &size);
  UpdateProcThreadAttribute(start.lpAttributeList, 0, PROC_THREAD_ATTRIBUTE_HANDLE_LIST, streams.data(), sizeof streams,
                            nullptr, nullptr);
  start.StartupInfo.dwFlags = STARTF_USESTDHANDLES;
  start.StartupInfo.hStdInput = streams[0];
  start.StartupInfo.hStdOutput = streams[1];
  start.StartupInfo.hStdError = streams[2];
  std::wstring line;
  for (const std::string& argument : arguments)
    line += (line.empty() ? L"" : L" ") + quotedArgument(argument);
  PROCESS_INFORMATION created{};
  const DWORD flags = CREATE_SUSPENDED | CREATE_NO_WINDOW | CREATE_UNICODE_ENVIRONMENT | EXTENDED_STARTUPINFO_PRESENT;
  const DWORD code = CreateProcessW(nullptr, line.data(), nullptr, nullptr, TRUE, flags,
                                    environmentBlock(options.environment).data(), nullptr, &start.StartupInfo, &created)
                         ? NO_ERROR
                         : GetLastError();
  DeleteProcThreadAttributeList(start.lpAttributeList);
  if (code != NO_ERROR)
    fail("cannot start " + arguments.at(0), code);
  return created;
}

} // namespace

void startDetached(const std::vector<std::string>& arguments, const fs::path& log) {
  const Handle input = openStream("NUL", GENERIC_READ);
  const Handle output = openStream(log, FILE_APPEND_DATA);
  const Handle errors = openStream(log, FILE_APPEND_DATA);
  const PROCESS_INFORMATION created = create(arguments, {}, {input.get(), output.get(), errors.get()});
  const Handle process = own(created.hProcess);
  ResumeThread(own(created.hThread).get());
}

bool writesErrorsToTerminal() {
  return GetFileType(GetStdHandle(STD_ERROR_HANDLE)) == FILE_TYPE_CHAR;
}

struct Process::Native {
  /// The system ends all that is in it when its last handle closes, which is ours.
  Handle job = own(CreateJobObjectW(nullptr, nullptr));
  Handle process = own();
  Handle input = own();
  Handle output = own();
};

Process::Process(const std::vector<std::string>& arguments, const Options& options)
    : native_(std::make_unique<Native>()) {
  JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits{};
  limits.BasicLimitInformation.LimitFlags = JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE;
  if (!SetInformationJobObject(native_->job.get(), JobObjectExtendedLimitInformation, &limits, sizeof limits))
    fail("cannot make a job for " + arguments.at(0));
  Handle input = openStream("NUL", GENERIC_READ);
  Handle output = openStream(options.output, FILE_APPEND_DATA);
  const Handle errors = openStream(options.errors, FILE_APPEND_DATA);
  if (options.piped) {
    std::tie(input, native_->input) = makePipe();
    std::tie(native_->output, output) = makePipe();
    input = inheritable(input.get());
    output = inheritable(output.get());
  }
  const PROCESS_INFORMATION created = create(arguments, options, {input.get(), output.get(), errors.get()});
  native_->process = own(created.hProcess);
  const Handle thread = own(created.hThread);
  if (!AssignProcessToJobObject(native_->job.get(), created.hProcess)) {
    const DWORD code = GetLastError();
    TerminateProcess(created.hProcess, 1);
    fail("cannot start " + arguments[0], code);
  }
  ResumeThread(thread.get());
}

Process::~Process() {
  if (native_->input) { // The end of its input is the only way to ask a program to quit.
    native_->input.reset();
    wait(1s);
  }
  TerminateJobObject(native_->job.get(), 1);
  wait(5s);
}

std::optional<int> Process::wait(std::chrono::milliseconds patience) {
  DWORD code = 0;
  if (!exitCode_ &&
      WaitForSingleObject(native_->process.get(), static_cast<DWORD>(patience.count())) == WAIT_OBJECT_0 &&
      GetExitCodeProcess(native_->process.get(), &code)) {
    exitCode_ = static_cast<int>(code);
    TerminateJobObject(native_->job.get(), 1); // What it left behind.
  }
  return exitCode_;
}

void Process::send(std::string_view text) const {
  DWORD sent = 0;
  if (!WriteFile(native_->input.get(), text.data(), static_cast<DWORD>(text.size()), &sent, nullptr))
    fail("cannot write to a child process");
}

std::size_t Process::read(char* bytes, std::size_t most) const {
  DWORD count = 0;
  return ReadFile(native_->output.get(), bytes, static_cast<DWORD>(most), &count, nullptr) ? count : 0;
}

} // namespace pvmcp::platform
