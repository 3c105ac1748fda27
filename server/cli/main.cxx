#include "common/Files.h"
#include "server/cli/Subcommands.h"

#include <CLI/CLI.hpp>

#include <iostream>

namespace {

using namespace pvmcp;

constexpr int kFailure = 1;
constexpr int kBadUsage = 2;
constexpr const char* kCodeTool = "execute_paraview_code";

std::string standardInput() {
  return {std::istreambuf_iterator<char>(std::cin), {}};
}

/// The command line, and the command that it chose.
class Interface {
public:
  Interface() {
    app_.set_version_flag("--version", "paraview-mcp " PVMCP_VERSION " (for ParaView " PVMCP_PARAVIEW_VERSION ")");
    app_.require_subcommand(0, 1);
    app_.add_option("--tools", tools_, "basic: only code, inspection and screenshots")
        ->check(CLI::IsMember({"all", "basic"}));
    addStartFlags(&app_);
    app_.add_option("--patience", patienceSeconds_, "Seconds after which a call answers \"still running\" (50)")
        ->check(CLI::Range(0.1, 86400.0));
    action_ = [this] {
      link_.patience = std::chrono::milliseconds(static_cast<std::int64_t>(patienceSeconds_ * 1000));
      link_.start = whatToStart();
      return serveCommand(link_, tools_ == "basic");
    };
    addStart(add("setup", "Install, register with every MCP client that is found, and run doctor",
                 [this] { return setupCommand(fromWord<Start>(start_)); }));
    addExec();
    addCall();
    add("stop", "End the ParaView that exec or call started", stopCommand);
    addCases();
    addLaunch();
    add("demo", "Measure the lift on a cylinder through MCP, restore a step, and repeat it for other runs", [this] {
      return demoCommand(output_.empty() ? "paraview-mcp-demo" : output_);
    })->add_option("--output", output_, "The folder for its data and results (paraview-mcp-demo)");
    add("install", "Make your ParaView load the plugin when it starts", [] { return installCommand(true); });
    add("uninstall", "Undo install", [] { return installCommand(false); });
    addConfig();
    add("doctor", "Check each link, and say how to mend what fails", doctorCommand);
    addHistory();
    addExport();
    add("import", "Add a bundle's recording to this history", [this] { return importCommand(bundle_); })
        ->add_option("file", bundle_)
        ->required();
  }

  int run(Strings arguments) {
    if (!arguments.empty() && (arguments.back() == "--slurm" || arguments.back() == "--slurm="))
      arguments.back() = "--slurm= "; // It has no options for sbatch.
    try {
      app_.parse(Strings(arguments.rbegin(), arguments.rend()));
    } catch (const CLI::ParseError& error) {
      return app_.exit(error) == 0 ? 0 : kBadUsage;
    }
    return action_();
  }

private:
  CLI::App* add(const char* name, const char* description, const std::function<int()>& action) {
    return app_.add_subcommand(name, description)->callback([this, action] { action_ = action; });
  }

  void addStartFlags(CLI::App* command) {
    command->add_flag("--start-headless", startsHeadless_, "Start a ParaView without a window if none is running")
        ->envname("PARAVIEW_MCP_START_HEADLESS");
    command->add_flag("--start-window", startsWindow_, "Start a ParaView with its window if none is running")
        ->envname("PARAVIEW_MCP_START_WINDOW");
  }

  Start whatToStart() const {
    return startsWindow_ ? Start::Window : startsHeadless_ ? Start::Headless : Start::Nothing;
  }

  CLI::App* addCalling(const char* name, const char* description, const std::function<void()>& prepare) {
    CLI::App* command = add(name, description, [this, prepare] {
      prepare();
      call_.start = whatToStart();
      return callCommand(call_);
    });
    command->add_flag("--json", call_.printsJson, "Print the wire's result instead of the agent's text");
    command->add_option("--client", call_.client, "Your name in the history, from now on (shell)");
    addStartFlags(command);
    return command;
  }

  void addExec() {
    CLI::App* exec = addCalling("exec", "Run Python as a step. Variables last from call to call", [this] {
      call_.tool = kCodeTool;
      call_.arguments["code"] = input_ == "-" ? standardInput() : readFile(input_);
    });
    exec->add_option("file", input_, "A Python file, or - for standard input")->required();
    const JsonValue definition = definitionOf(kCodeTool);
    exec->footer(textOf(definition, "description"));
    for (const auto& item : definition["inputSchema"]["properties"].items()) {
      const std::string option = "--" + replaced(item.key(), "_", "-");
      const std::string type = textOf(item.value(), "type");
      const auto take = [this, name = item.key(), type](const std::string& text) {
        call_.arguments[name] = type == "string" || !JsonValue::accept(text) ? JsonValue(text) : JsonValue::parse(text);
      };
      if (type == "boolean" && !item.value().contains("default"))
        exec->add_flag_callback(
            option, [take] { take("true"); }, textOf(item.value(), "description"));
      else if (item.key() != "code")
        exec->add_option_function<std::string>(option, take, helpForArgument(item.value()))->type_name("VALUE");
    }
  }

  void addCall() {
    CLI::App* call = addCalling("call", "Call a tool. It prints the reply, and the paths of its pictures", [this] {
      if (!input_.empty())
        call_.arguments = parseUntrusted(input_ == "-" ? standardInput() : input_);
    });
    CLI::Option* tool = call->add_option("tool", call_.tool)->required();
    call->add_option("arguments", input_, "A JSON object, or - for standard input");
    call->footer([tool] { return tool->empty() ? listOfTools() : helpForTool(tool->results().at(0)); });
  }

  void addCases() {
    CLI::App* cases = add("cases", "Bring a study up to date, and add cases to it", [this] {
      if (app_.get_subcommand("cases")->count("--slurm") != 0)
        cases_.options.slurm = slurm_;
      return casesCommand(cases_);
    });
    cases->add_option("study", cases_.study, "The folder that run_cases made")->required();
    cases->add_option("cases", cases_.cases, "Further files or folders");
    cases->add_option("--jobs", cases_.options.jobs, "How many ParaViews work at once")->check(CLI::Range(1, 256));
    cases->add_option("--slurm", slurm_, "Submit a job array, with these options for sbatch: --slurm \"--time=30\"");
    cases->add_option("--pvpython", cases_.options.pvpython, "That of another ParaView, such as a cluster's own");
    cases->add_option("--array-task", cases_.arrayTask)->group("");
  }

  void addStart(CLI::App* command) {
    command->add_option("--start", start_, "What the server starts if no ParaView is running")
        ->check(CLI::IsMember({"nothing", "headless", "window"}));
  }

  void addConfig() {
    CLI::App* config = add("config", "Print the registration for an MCP client", [this] {
      config_.start = fromWord<Start>(start_).value_or(Start::Nothing);
      return configCommand(config_);
    });
    config
        ->add_option("client", config_.client,
                     "claude-code, claude-desktop, codex, cursor, gemini, vscode, windsurf or zed")
        ->required();
    CLI::Option* write = config->add_flag("--write", config_.writes, "Add it to the client's configuration file");
    CLI::Option* wsl =
        config->add_flag("--wsl", config_.isThroughWsl, "For a client on the Windows that hosts this WSL")
            ->excludes(write);
    config->add_option("--ssh", config_.sshHost, "For a client that reaches this machine as [USER@]HOST")
        ->excludes(write, wsl);
    addStart(config);
  }

  void addLaunch() {
    CLI::App* launch =
        add("launch", "Run ParaView with the plugin listening, under Xvfb where there is no display", [this] {
          launch_.port = port_ < 0 ? std::nullopt : std::optional(port_);
          launch_.program = CLI::detail::split_up(program_);
          return runsUntilStopped_ ? keepUntilStopped(launch_) : launchCommand(launch_);
        });
    launch->add_option("--port", port_, "Listen on this port or fail; 0 takes any free one")
        ->check(CLI::Range(0, 65535))
        ->envname("PARAVIEW_PORT");
    launch->add_flag("--headless", launch_.headless, "Use pvpython: no window, no Qt");
    launch->add_flag("--until-stopped", runsUntilStopped_)->group("");
    launch->add_option("--program", program_, "Run this instead, such as \"mpiexec -n 2 pvbatch\"");
    launch->add_option("arguments", launch_.arguments, "For ParaView, after --");
  }

  void addHistory() {
    CLI::App* history = add("history", "List or search the steps of the running, else the latest, recording", [this] {
      listing_.filter.text = join(words_, " ");
      return historyCommand(listing_);
    });
    history->add_option("words", words_, "In titles, code, output or changes");
    history->add_option("--recording", listing_.recording, "Another recording");
    history->add_flag("--all", listing_.all, "Every recording");
    history->add_flag("--recordings", listing_.recordings, "List the recordings instead");
    history->add_flag("--errors", listing_.filter.errorsOnly, "Only failed steps");
    history->add_flag("--bookmarks", listing_.filter.bookmarksOnly, "Only bookmarked steps");
    history->add_option("--author", listing_.filter.author, "Only this client's, or the analyst's");
    history->add_option("--source", listing_.filter.source, "Only steps that changed this source");
    history->add_option("--file", listing_.file, "Only the steps that wrote this file's content");
    history->add_option("--limit", listing_.limit, "Only the newest N (50)")->check(CLI::PositiveNumber);
    history->add_flag("--json", listing_.json, "One JSON object a line");
  }

  void addExport() {
    CLI::App* command = add("export", "Export the current line of the running, else the latest, recording",
                            [this] { return exportCommand(export_, output_, refreshes_); });
    command->add_option("--format", export_.format)->required()->check(CLI::IsMember(exportFormats()));
    command->add_option("--output", output_, "A file, or - for standard output")->required();
    command->add_option("--recording", export_.recording, "Another recording");
    command->add_flag("--verify", export_.verifies, "For script: have a fresh pvpython run it, and compare");
    command->add_option("--data-megabytes", export_.dataMegabytes, "For bundle: include data files up to this size")
        ->check(CLI::Range(0, 700));
    CLI::Option* step = command->add_option("--step", export_.step, "End with this step, on any branch");
    command->add_flag("--before", export_.before, "End just before that step")->needs(step);
    command->add_flag("--refresh", refreshes_, "First compute the outdated results again")->excludes(step);
    command->add_flag("--run-code", export_.runsImportedCode,
                      "Run the code of an imported bundle, where that is needed");
  }

  CLI::App app_{"Lets an AI agent drive a live ParaView. Without a subcommand, it is the MCP server on stdio.",
                "paraview-mcp"};
  std::function<int()> action_;
  ParaViewLink::Options link_;
  LaunchOptions launch_;
  CallRequest call_;
  CasesRequest cases_;
  ConfigRequest config_;
  HistoryListing listing_;
  ExportRequest export_;
  Strings words_;
  std::string tools_ = "all";
  std::string output_;
  std::string input_;
  std::string slurm_;
  std::string bundle_;
  std::string start_;
  std::string program_;
  double patienceSeconds_ = 50;
  int port_ = -1;
  bool refreshes_ = false;
  bool runsUntilStopped_ = false;
  bool startsHeadless_ = false;
  bool startsWindow_ = false;
};

} // namespace

int main(int argc, char** argv) {
  try {
    return Interface().run(platform::beginProgram(argc, argv));
  } catch (const std::exception& error) {
    std::cerr << "paraview-mcp: " << error.what() << '\n';
    return kFailure;
  }
}
