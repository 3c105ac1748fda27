#include "bridge/session/Timeline.h"

namespace pvmcp {
namespace {

// Blanking out a shorter one would spoil code that holds the same letters by chance.
constexpr std::size_t kShortestSecret = 8;
constexpr std::size_t kThumbnailsRemembered = 100;
constexpr std::size_t kLongestRequest = 500;
constexpr std::string_view kRedacted = "[token]";

/// Gives whether the secret was there.
bool redactTexts(JsonValue& value, const std::string& secret) {
  bool wasThere = value.is_string() && contains(value.get_ref<const std::string&>(), secret);
  if (wasThere)
    value = replaced(value, secret, kRedacted);
  else if (value.is_structured())
    for (JsonValue& part : value)
      wasThere = redactTexts(part, secret) || wasThere;
  return wasThere;
}

} // namespace

Timeline::Timeline(History& history, Snapshotter& snapshotter, const Settings& settings)
    : history_(history), snapshotter_(snapshotter), settings_(settings) {
  startRecording();
}

void Timeline::startRecording() {
  storeUnsaved();
  recording_ = history_.beginRecording(snapshotter_.version());
  line_.clear();
  thumbnails_.clear();
  undoable_.clear();
  requests_.clear();
  redoable_.clear();
  scene_ = canSeeManualEdits() ? capture().snapshot.scene() : nullptr; // Work by hand counts from here.
  history_.announce(StepId::None);
}

void Timeline::addSecretToRedact(const std::string& secret) {
  if (secret.size() >= kShortestSecret && !holds(secrets_, secret))
    secrets_.push_back(secret);
}

void Timeline::noteRequest(const Caller& caller, const std::string& text) {
  const std::string words = shortened(trimmed(text), kLongestRequest);
  if (words.empty() || words == requestOf(caller))
    return;
  lastRequest_ = RequestKey{std::max(nowMs(), numberOf(lastRequest_) + 1)};
  requests_[caller.id] = {lastRequest_, words};
}

std::string Timeline::requestOf(const Caller& caller) const {
  const auto* request = findIn(requests_, caller.id);
  return request ? request->second : "";
}

Capture Timeline::capture() {
  const SnapshotStrategy strategy = settings_.strategy();
  try {
    if (strategy == SnapshotStrategy::Off)
      return {};
    return {strategy == SnapshotStrategy::Native ? snapshotter_.capture() : snapshotter_.captureScript()};
  } catch (const std::runtime_error& error) {
    return {{}, fmt::format("This step has no snapshot: {}", error.what())};
  }
}

Changes Timeline::describe(const Patch& patch, PropertySet assignments) const {
  return describeChanges(
      patch, {[this](const Values& points) { return snapshotter_.presetOf(points); }, std::move(assignments)});
}

Hash Timeline::keepThumbnail(const std::string& image, Hash scene) {
  if (image.empty())
    return Hash::None;
  const Hash picture = history_.savePicture(image);
  if (scene != Hash::None)
    thumbnails_.emplace_front(scene, picture);
  thumbnails_.resize(std::min(thumbnails_.size(), kThumbnailsRemembered));
  return picture;
}

FileVersions Timeline::fileVersionsFor(StepId step) const {
  return {history_.database(), step, {settings_.fileVersions, settings_.fileMegabytes}};
}

void Timeline::recordManualEditsIfCheap() {
  if (canSeeManualEdits())
    recordManualEdits();
}

Capture Timeline::recordManualEdits() {
  storeUnsaved();
  Capture now = capture();
  const ScenePtr scene = now.snapshot.scene();
  if (!scene_)
    scene_ = scene;
  if (!scene || scene->id() == scene_->id())
    return now;
  const Changes changes = describe({*scene_, *scene});
  // A camera move alone is not recorded as a step. It becomes part of the next step's starting scene.
  if (!allOf(changes, &Change::isIncidental))
    addManualStep(scene, changes);
  return now;
}

bool Timeline::awaitsApply() {
  const ScenePtr now = snapshotter_.capture();
  const std::vector<ProxyKey> changed = scene_ ? Patch(*scene_, *now).proxies() : std::vector<ProxyKey>();
  return anyOf(changed, [&](ProxyKey key) { return !scene_->has(key) && now->proxy(key).applied == Applied::NotYet; });
}

void Timeline::recordFinalScene() {
  const ScenePtr scene = canSeeManualEdits() ? recordManualEdits().snapshot.scene() : nullptr;
  if (const Changes changes = scene && !line_.empty() ? describe({*scene_, *scene}) : Changes(); !changes.empty())
    addManualStep(scene, changes);
}

void Timeline::addManualStep(const ScenePtr& scene, const Changes& changes) {
  Step step;
  step.command = kManualEdit;
  fillInStart(step, Caller::analyst());
  fillInOutcome(step, changes);
  Database::Transaction transaction(history_.database());
  history_.begin(step, scene_);
  history_.finish(step, scene);
  transaction.commit();
  line_.push_back(step.id);
  rememberScene(step, scene);
  announceEnd(step, Caller::analyst());
}

void Timeline::begin(Step& step, const Caller& caller, const Snapshot& before) {
  storeUnsaved();
  fillInStart(step, caller);
  history_.begin(step, before);
  if (step.headAfter() == step.id)
    line_.push_back(step.id);
  if (stepBegan)
    stepBegan(step);
}

void Timeline::storeProgress(Step step) {
  redact(step);
  history_.updatePayload(step);
}

void Timeline::finish(Step& step, const Caller& caller, const Changes& changes, const Snapshot& after) {
  fillInOutcome(step, changes);
  step.after = after.id();
  for (const auto& [scene, picture] : thumbnails_)
    if (scene == step.after && step.picture == Hash::None)
      step.picture = picture;
  rememberScene(step, after);
  announceEnd(step, caller);
  unsaved_.emplace_back(step, after);
  storeUnsaved();
}

void Timeline::storeUnsaved() {
  for (; !unsaved_.empty(); unsaved_.pop_front())
    history_.finish(unsaved_.front().first, unsaved_.front().second);
}

void Timeline::fillInStart(Step& step, const Caller& caller) {
  step.recording = recording_;
  step.parent = head();
  step.author = caller.name;
  if (const auto* request = findIn(requests_, caller.id))
    std::tie(step.effects.requestKey, step.effects.request) = *request;
  if (caller.isAnalyst) // The analyst's request covers one step, so that later edits by hand stay out of it.
    requests_.erase(caller.id);
  step.startedMs = nowMs();
  stepBegan_ = std::chrono::steady_clock::now();
  redact(step);
}

void Timeline::fillInOutcome(Step& step, const Changes& changes) const {
  step.durationMs = std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - stepBegan_).count();
  if (step.status == StepStatus::Running)
    step.status = step.error.empty() ? StepStatus::Ok : StepStatus::Error;
  if (step.title.empty() && !step.failed())
    step.title = titleFor(changes);
  step.effects.changes = abridged(changes);
  for (const Change& change : changes)
    if (!change.source.empty() && !holds(step.touched, change.source))
      step.touched.push_back(change.source);
  redact(step);
}

void Timeline::rememberScene(const Step& step, const Snapshot& after) {
  if (step.edit().trial) {
    scene_ = capture().snapshot.scene(); // Else what a trial left behind would be recorded as an edit by hand.
  } else if (step.kind() != StepKind::Query) {
    scene_ = after.scene();
    lastChange_ = step.id;
  }
}

void Timeline::announceEnd(const Step& step, const Caller& caller) {
  const bool mayHaveChanged = step.after != step.before || !step.effects.files.empty() || !step.results.named.empty() ||
                              !step.results.answer.empty() || step.edit().taskStart;
  if (step.kind() == StepKind::Edit && !step.edit().trial && step.before != Hash::None && mayHaveChanged) {
    undoable_.push_back(
        {step.id, {step.parent, step.before}, {step.headAfter(), step.after}, step.command == kRestoreFile});
    redoable_.clear();
  }
  hasChangedScene_ = hasChangedScene_ || step.hasChangedScene();
  if (stepEnded)
    stepEnded(step, caller);
}

void Timeline::setLine(std::vector<StepId> line) {
  line_ = std::move(line);
  history_.announce(StepId::None);
}

void Timeline::reload() {
  thumbnails_.clear();
  line_ = history_.line(history_.headOf(recording_));
  for (std::vector<UndoEntry>* operations : {&undoable_, &redoable_}) {
    std::vector<UndoEntry> kept;
    for (const UndoEntry& operation : *operations) {
      // The positions are made again, since a deleted step may have been this one's parent.
      const std::optional<Step> step = history_.find(operation.step);
      if (step)
        kept.push_back(
            {step->id, {step->parent, step->before}, {step->headAfter(), step->after}, operation.isRestoreWithFiles});
    }
    *operations = std::move(kept);
  }
  history_.announce(StepId::None);
}

void Timeline::redact(Step& step) const {
  for (const std::string& secret : secrets_) {
    for (std::string* text : {&step.title, &step.code, &step.out, &step.err, &step.error})
      *text = replaced(std::move(*text), secret, kRedacted);
    if (JsonValue payload = payloadOf(step); redactTexts(payload, secret))
      setPayload(step, step.kind(), payload);
  }
}

StepTransaction::StepTransaction(Timeline& timeline, const Request& request, std::string title, Snapshot before,
                                 Step step)
    : timeline_(timeline), step_(std::move(step)), caller_(request.caller), before_(std::move(before)) {
  step_.command = request.type;
  step_.title = std::move(title);
  timeline_.begin(step_, caller_, before_);
}

StepTransaction::~StepTransaction() {
  if (isOpen_)
    abandon("ParaView MCP failed during this step; its reply says how");
}

std::pair<Snapshot, Changes> StepTransaction::outcome(const PropertySet& assignments) {
  if (!before_ || !timeline_.canSeeManualEdits())
    return {};
  const ScenePtr after = timeline_.capture().snapshot.scene();
  return {after, after && before_.scene() ? timeline_.describe({*before_.scene(), *after}, assignments) : Changes()};
}

std::string StepTransaction::commit(const Snapshot& after, const Changes& changes) {
  isOpen_ = false;
  try {
    timeline_.finish(step_, caller_, changes, after);
    return "";
  } catch (const HistoryError& error) {
    return error.what();
  }
}

std::string StepTransaction::abandon(const std::string& error) {
  step_.error = error;
  std::pair<Snapshot, Changes> left;
  try {
    left = outcome();
  } catch (const std::exception& further) {
    step_.error += "; and then: " + std::string(further.what());
  }
  return commit(left.first, left.second);
}

} // namespace pvmcp
