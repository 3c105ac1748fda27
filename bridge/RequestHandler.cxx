#include "bridge/RequestHandler.h"

#include "bridge/HistoryCommands.h"
#include "bridge/OpenData.h"
#include "bridge/Restorer.h"
#include "bridge/wire/Params.h"
#include "bridge/wire/Protocol.h"
#include "history/PythonText.h"
#include "history/Recipes.h"

namespace pvmcp {
namespace {

constexpr std::int64_t kLargestPayload = limits::kFrameBytes * 7 / 10; // Leaves room for base64.

Json toJson(const Picture& picture) {
  return {{"format", picture.format},
          {"image_data", toBase64(picture.bytes)},
          {"width", picture.width},
          {"height", picture.height},
          {"view", picture.view}};
}

/// Runs code with the options that all commands which run code share.
Json runStep(Session& session, const Request& request, Session::Run run) {
  const Params params(request.params);
  run.title = params.text("title", run.title);
  run.timeoutSeconds = params.positiveNumber("timeout_s");
  run.rollback = params.has("on_error") ? params.choice("on_error", {"keep", "rollback"}) == "rollback" : run.rollback;
  const bool wantsPicture = params.flag("screenshot");
  Json result = session.execute(request, run);
  if (wantsPicture) {
    try {
      const Picture picture = session.engine().screenshot({"", 640, 400, false, 300'000});
      result["screenshot"] = toJson(picture);
      session.tryStoring(result, [&] {
        session.history().setPicture(result["entry_id"], session.history().savePicture(picture.preview));
      });
    } catch (const std::exception& error) {
      result["notices"].push_back("No screenshot: " + std::string(error.what()));
    }
  }
  return result;
}

Json executePython(Session& session, const Request& request) {
  Session::Run run;
  run.code = Params(request.params).text("code");
  run.arguments = Params(request.params).object("arguments");
  for (const auto& [name, value] : run.arguments.items())
    if (!isPythonName(name))
      throw std::invalid_argument("the argument name '" + shortened(name, 60) + "' is not a Python name");
  return runStep(session, request, run);
}

Json openData(Session& session, const Request& request) {
  const Opening opening = planOpening(session.engine(), Params(request.params));
  Json result = runStep(session, request, {opening.code, "Open " + opening.name, {}, 0, true});
  for (const std::string& note : opening.notes)
    result["notices"].push_back(note);
  if (result["ok"] == true)
    result["source"] = session.engine().summarise(opening.name);
  result["code"] = opening.code;
  return result;
}

Json runRecipe(Session& session, const Request& request) {
  const Params params(request.params);
  RecipeBook book(session.history().database());
  const Recipe recipe = book.get(params.text("name"));
  Json result =
      runStep(session, request, {recipe.code, recipe.name, bindArguments(recipe, params.object("arguments"))});
  session.tryStoring(result, [&] { book.countRun(recipe.name, result["ok"] == true); });
  return result;
}

Json listRecipes(Session& session, const Request&) {
  Json recipes = Json::array();
  for (const Recipe& recipe : RecipeBook(session.history().database()).all())
    recipes.push_back(toJson(recipe));
  return {{"recipes", recipes}};
}

Json editRecipe(Session& session, const Request& request) {
  const Params params(request.params);
  RecipeBook book(session.history().database());
  if (request.type == "save_recipe")
    book.save(recipeFromJson(request.params));
  else if (request.type == "verify_recipe")
    book.setVerified(params.text("name"), params.flag("verified", true));
  else
    book.remove(params.text("name"));
  return {{"ok", true}};
}

Json inspectPipeline(Session& session, const Request& request) {
  return session.look(request, [&](Step& step) {
    const Params params(request.params);
    const std::string source = params.text("source", "");
    step.title = "Inspected " + (source.empty() ? "the pipeline" : shortened(source, 80));
    Json result = session.engine().inspect(
        source, static_cast<std::size_t>(params.integer("max_bytes", 1000, kLargestPayload, kLargestPayload)));
    step.out = counted(result["count"], "source");
    return result;
  });
}

Json arrayStatistics(Session& session, const Request& request) {
  return session.look(request, [&](Step& step) {
    const Params params(request.params);
    const Json query{{"source", params.text("source", "")},
                     {"array", params.text("array")},
                     {"association", params.choice("association", {"any", "points", "cells", "rows"})},
                     {"component", params.integer("component", -1, 1'000'000, -1)},
                     {"bins", params.integer("bins", 1, 200, 10)}};
    step.title = "Measured " + shortened(params.text("array"), 80);
    Json result = session.engine().arrayStatistics(query);
    step.out = dump(result);
    return result;
  });
}

Json captureScreenshot(Session& session, const Request& request) {
  return session.look(request, [&](Step& step) {
    step.title = "Took a screenshot";
    const Params params(request.params);
    const Picture picture = session.engine().screenshot(
        {params.text("view", ""), static_cast<int>(params.integer("width", 1, limits::kImageSide, 1600)),
         static_cast<int>(params.integer("height", 1, limits::kImageSide, 900)), params.flag("widgets"),
         static_cast<std::size_t>(params.integer("max_bytes", 10'000, kLargestPayload, kLargestPayload))});
    step.title += " of " + picture.view;
    step.out = std::to_string(picture.width) + " × " + std::to_string(picture.height) + " " + picture.format;
    Json result = toJson(picture);
    session.tryStoring(result, [&] {
      step.picture = session.history().savePicture(picture.preview);
      // An agent that looks straight after a step leaves ParaView no idle moment for its thumbnail.
      const std::optional<Step> pictured = session.history().find(session.timeline().lastChange());
      if (pictured && pictured->picture == 0 && params.text("view", "") != "window")
        session.history().setPicture(pictured->id, step.picture);
    });
    return result;
  });
}

Json checkpoint(Session& session, const Request& request) {
  const Params params(request.params);
  return session.checkpoint(request, params.text("name"), params.text("note", ""));
}

/// Shows whether the incremental snapshot has missed anything.
Json verifySnapshot(Session& session, const Request&) {
  const StatePtr incremental = session.engine().capture();
  const StatePtr whole = session.engine().capture(true);
  Json differences = Json::array();
  for (const Key key : differingKeys(*incremental, *whole))
    differences.push_back({textOf(whole->json(key), "type"), Json::diff(incremental->json(key), whole->json(key))});
  return {{"ok", differences.empty()}, {"proxies", whole->records().size()}, {"differences", differences}};
}

} // namespace

RequestHandler::RequestHandler(Session& session)
    : session_(session), knowledge_(session.engine(), session.history().database()) {
  const auto searchDocs = [this](Session&, const Request& request) {
    return session_.look(request, [&](Step& step) {
      const Params params(request.params);
      step.title = "Searched for “" + shortened(params.text("query"), 80) + "”";
      return knowledge_.search(params.text("query"), static_cast<std::size_t>(params.integer("limit", 1, 50, 6)));
    });
  };
  commands_ = {
      {"execute_python", {Effect::Edits, "PYTHON_BRIDGE_ERROR", executePython}},
      {"open_data", {Effect::Edits, "PIPELINE_ERROR", openData}},
      {"run_recipe", {Effect::Edits, "PYTHON_BRIDGE_ERROR", runRecipe}},
      {"inspect_pipeline", {Effect::Reads, "PIPELINE_ERROR", inspectPipeline}},
      {"array_statistics", {Effect::Reads, "PIPELINE_ERROR", arrayStatistics}},
      {"capture_screenshot", {Effect::Reads, "SCREENSHOT_ERROR", captureScreenshot}},
      {"search_docs", {Effect::Reads, "PIPELINE_ERROR", searchDocs}},
      {"verify_snapshot", {Effect::Reads, "PIPELINE_ERROR", verifySnapshot}},
      {"get_history", {Effect::Reads, "HISTORY_ERROR", getHistory}},
      {"list_branches", {Effect::Reads, "HISTORY_ERROR", listBranches}},
      {"compare_steps", {Effect::Reads, "HISTORY_ERROR", compareSteps}},
      {"list_recipes", {Effect::Reads, "HISTORY_ERROR", listRecipes}},
      {"annotate", {Effect::Annotates, "HISTORY_ERROR", annotateStep}},
      {"checkpoint", {Effect::Annotates, "HISTORY_ERROR", checkpoint}},
      {"restore_snapshot", {Effect::Restores, "RESTORE_ERROR", restoreStep}},
      {"undo", {Effect::Restores, "RESTORE_ERROR", undo}},
      {"redo", {Effect::Restores, "RESTORE_ERROR", redo}},
      {"reset_session", {Effect::Edits, "PYTHON_BRIDGE_ERROR", [](Session& s, const Request&) { return s.reset(); }}},
      {"delete_history", {Effect::AnalystOnly, "HISTORY_ERROR", deleteFromHistory}},
      {"save_recipe", {Effect::AnalystOnly, "HISTORY_ERROR", editRecipe}},
      {"verify_recipe", {Effect::AnalystOnly, "HISTORY_ERROR", editRecipe}},
      {"delete_recipe", {Effect::AnalystOnly, "HISTORY_ERROR", editRecipe}},
  };
}

Strings RequestHandler::capabilities() const {
  Strings names{"ping", "status", "cancel"};
  for (const auto& [name, command] : commands_)
    if (command.effect != Effect::AnalystOnly)
      names.push_back(name);
  return names;
}

void RequestHandler::authorise(const Request& request, Effect effect) const {
  const Settings& settings = session_.settings();
  const char* reason = nullptr;
  if (effect == Effect::AnalystOnly)
    reason = "only the analyst can do this, in the MCP panel";
  else if (settings.agents == "paused")
    reason = "the analyst has paused agents";
  else if (settings.agents == "read_only" && effect != Effect::Reads)
    reason = "the analyst has made agents read-only";
  else if (!settings.agentsMayRestore && effect == Effect::Restores)
    reason = "the analyst does not let agents restore, undo or redo";
  if (reason && !request.caller.isAnalyst)
    throw WireError("NOT_ALLOWED", reason);
}

bool RequestHandler::needsApproval(const Request& request) const {
  const auto command = commands_.find(request.type);
  if (request.caller.isAnalyst || session_.settings().agents != "approve" || command == commands_.end())
    return false;
  return command->second.effect == Effect::Edits ||
         (command->second.effect == Effect::Restores && session_.settings().agentsMayRestore);
}

std::string RequestHandler::describe(const Request& request) {
  std::string text;
  std::string code = request.type == "execute_python" ? textOf(request.params, "code") : "";
  if (code.empty())
    text = pythonComment(request.type + " " + dump(request.params));
  text += assignments(member(request.params, "arguments"));
  for (const Recipe& recipe : RecipeBook(session_.history().database()).all())
    if (request.type == "run_recipe" && recipe.name == textOf(request.params, "name"))
      code = recipe.code;
  return text + code;
}

Json RequestHandler::handle(const Request& request) {
  const auto command = commands_.find(request.type);
  if (command == commands_.end())
    return errorReply("UNKNOWN_COMMAND", "unknown command '" + shortened(request.type, 60) +
                                             "'; there are: " + join(capabilities(), ", "));
  try {
    authorise(request, command->second.effect);
    Json result = command->second.run(session_, request);
    if (!request.caller.isAnalyst)
      for (const std::string& notice : session_.briefing().notices(request.caller))
        result["notices"].push_back(notice);
    return successReply(std::move(result));
  } catch (const WireError& error) {
    return errorReply(error.code, error.what());
  } catch (const HistoryError& error) {
    if (session_.historyFailed)
      session_.historyFailed(error.what());
    return errorReply("HISTORY_ERROR", "nothing was done, because the history failed: " + std::string(error.what()));
  } catch (const std::invalid_argument& error) {
    return errorReply("INVALID_PARAMS", error.what());
  } catch (const std::exception& error) {
    return errorReply(command->second.failureCode, error.what());
  }
}

} // namespace pvmcp
