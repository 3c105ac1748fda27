#include "bridge/session/QueryLog.h"

namespace pvmcp {

JsonValue runAsQueryStep(Timeline& timeline, Notices& notices, ResultKeeper& results, const Request& request,
                         const std::function<JsonValue(QueryNote&)>& query) {
  constexpr std::size_t kMostParamBytes = 4096;
  Step planned;
  planned.details = QueryDetails{dump(request.params).size() < kMostParamBytes ? request.params : JsonValue()};
  std::optional<StepTransaction> transaction;
  notices.tryStoring([&] {
    timeline.recordManualEditsIfCheap();
    transaction.emplace(timeline, request, "", Snapshot(), planned);
  });

  QueryNote note;
  const auto end = [&](const std::string& error) {
    if (!transaction)
      return;
    Step& step = transaction->step();
    step.title = note.title;
    step.out = note.output;
    step.picture = note.picture;
    step.error = error;
    step.code = note.code;
    Outcome outcome;
    outcome.results = note.results;
    notices.tryStoring([&] { results.keep(step, outcome); });
    notices.reportUnsaved(transaction->commit({}, {}));
  };
  JsonValue result;
  try {
    result = query(note);
  } catch (const std::exception& error) {
    end(error.what());
    throw;
  }
  end("");
  result["entry_id"] = transaction ? transaction->step().id : StepId::None;
  if (transaction && !note.results.empty())
    notices.tryStoring([&] { result["results"] = results.listOf(transaction->step().id); });
  return result;
}

} // namespace pvmcp
