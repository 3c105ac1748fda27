#include "history/Step.h"

namespace pvmcp {
namespace {

template <typename Details>
const Details& detailsOrBlank(const Step& step) {
  static const Details blank;
  const Details* details = std::get_if<Details>(&step.details);
  return details ? *details : blank;
}

} // namespace

const EditDetails& Step::edit() const {
  return detailsOrBlank<EditDetails>(*this);
}

const MoveDetails& Step::move() const {
  return detailsOrBlank<MoveDetails>(*this);
}

StepId Step::headAfter() const {
  if (kind() != StepKind::Move)
    return edit().trial || edit().isDeclined ? parent : id;
  return status == StepStatus::Ok ? move().head : parent;
}

std::string Step::heading() const {
  const std::string line = title.empty() ? shortened(firstLine(code), 120) : title;
  return line.empty() ? command : line;
}

JsonValue payloadOf(const Step& step) {
  JsonValue payload = step.effects;
  std::visit([&](const auto& details) { writeFields(payload, details); }, step.details);
  writeFields(payload, step.results);
  return payload;
}

void setPayload(Step& step, StepKind kind, const JsonValue& payload) {
  step.effects = payload.get<StepEffects>();
  step.results = payload.get<StepResults>();
  if (kind == StepKind::Edit)
    step.details = payload.get<EditDetails>();
  else if (kind == StepKind::Query)
    step.details = payload.get<QueryDetails>();
  else
    step.details = payload.get<MoveDetails>();
  if (!step.results.named.empty() || step.edit().isRolledBack)
    return;
  for (const SavedFigure& saved : step.edit().figures) {
    NamedResult& figure = step.results.named.emplace_back();
    figure.name = std::filesystem::path(figure.path = saved.path).filename().string();
    figure.basis.doubt = "the release that saved it did not record what it came from";
  }
}

Strings remarksOf(const Step& step) {
  Strings remarks = mapped(step.effects.messages, &Message::inWords);
  append(remarks, step.edit().hints);
  for (const std::string& loss : step.effects.notRestored)
    remarks.push_back("Not restored: " + loss);
  for (const SkippedFile& file : step.effects.filesSkipped)
    remarks.push_back(fmt::format("Left {} alone: {}", file.path, file.reason));
  if (!step.effects.filesTakenBack.empty())
    remarks.push_back("Its files were taken back: " + listed(step.effects.filesTakenBack, 5));
  if (!step.edit().whyNoSnapshot.empty())
    remarks.push_back(step.edit().whyNoSnapshot);
  if (step.edit().trial)
    remarks.emplace_back("This was a trial, and has been taken back.");
  if (step.edit().isRolledBack)
    remarks.emplace_back("The step was rolled back.");
  return remarks;
}

std::string deliveryOf(const Step& note) {
  return note.edit().deliveredTo.empty() ? "not delivered yet" : "delivered to " + note.edit().deliveredTo;
}

Strings writtenFilesOf(const Step& step) {
  Strings files;
  for (const WrittenFile& file : step.effects.files)
    files.push_back(file.action + " " + file.path + (file.isKept ? "" : " (earlier content not kept)"));
  return files;
}

} // namespace pvmcp
