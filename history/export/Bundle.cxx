#include "history/export/Bundle.h"

#include "history/Compression.h"
#include "history/export/Formats.h"
#include "history/files/CleanedCopies.h"
#include "history/files/Patterns.h"
#include "history/files/Pieces.h"

#include <fstream>

namespace pvmcp {
namespace {

constexpr std::string_view kBundleMark = "paraview-mcp-bundle";
constexpr int kBundleFormat = 1;
constexpr std::size_t kLargestBundle = 1U << 30U;

/// A step as a bundle holds it. Its ids are those of the machine that made the bundle.
struct BundledStep {
  Step step; ///< Without its payload.
  int kind = 0;
  JsonValue payload;
  std::optional<std::size_t> before; ///< A position in the bundle's states.
  std::optional<std::size_t> after;
  std::string picture; ///< In base64.

  template <typename Self, typename Visit>
  static void fields(Self& self, Visit visit) {
    visit("id", self.step.id, kAlways);
    visit("parent", self.step.parent, kAlways);
    visit("kind", self.kind, kAlways);
    visit("command", self.step.command, kAlways);
    visit("author", self.step.author, kAlways);
    visit("started_ms", self.step.startedMs, kAlways);
    visit("duration_ms", self.step.durationMs, kAlways);
    visit("status", self.step.status);
    visit("warned", self.step.warned, kAlways);
    visit("bookmarked", self.step.bookmarked, kAlways);
    visit("title", self.step.title, kAlways);
    visit("note", self.step.note, kAlways);
    visit("code", self.step.code, kAlways);
    visit("stdout", self.step.out, kAlways);
    visit("stderr", self.step.err, kAlways);
    visit("error", self.step.error, kAlways);
    visit("touched", self.step.touched, kAlways);
    visit("details", self.payload, kAlways);
    visit("before", self.before, kOrNull);
    visit("after", self.after, kOrNull);
    visit("picture", self.picture);
  }
};

/// Each state is what differs from the one before it in the list.
class StateWriter {
public:
  StateWriter(History& history, JsonValue& bundle) : history_(history), bundle_(bundle) {}

  std::optional<std::size_t> indexOf(Hash id) {
    if (id == Hash::None)
      return std::nullopt;
    if (indexes_.try_emplace(id, indexes_.size()).second) {
      const Snapshot state = history_.snapshots().load(id);
      JsonValue changed = JsonValue::array();
      for (const ProxyKey key : differingKeys(*previous_, *state.records())) {
        const RecordPtr record = state.records()->stored(key);
        changed.push_back(record ? JsonValue{key, record->kind(), record->text()} : JsonValue::array({key}));
      }
      bundle_["states"].push_back(std::move(changed));
      previous_ = state.records();
      for (const auto& [path, stamp] : state.scene() ? filesOf(*state.scene()) : FileStamps())
        files.insert(path);
    }
    return indexes_[id];
  }

  std::set<std::string> files;

private:
  History& history_;
  JsonValue& bundle_;
  std::map<Hash, std::size_t> indexes_;
  ScenePtr previous_ = std::make_shared<Scene>();
};

/// A file goes in with all its pieces, or not at all.
JsonValue filesForBundle(const std::set<std::string>& files, std::uintmax_t room, Strings& remarks) {
  JsonValue entries = JsonValue::array();
  Strings leftOut;
  for (const std::string& path : files) {
    std::vector<fs::path> parts = piecesOf(path);
    parts.emplace_back(path);
    const bool isWhole = allOf(parts, [](const fs::path& part) { return fs::is_regular_file(part); });
    std::uintmax_t bytes = 0;
    for (const fs::path& part : isWhole ? parts : std::vector<fs::path>())
      bytes += fs::file_size(part);
    JsonValue& entry = entries.emplace_back(JsonValue{{"path", path}, {"bytes", bytes}});
    const bool isOurs = allOf(parts, [](const fs::path& part) { return isCleanedCopy(part.string()); });
    if (const std::optional<Original> original = originalOf(path))
      entry["original"] = original->path;
    // OpenFOAM's controlDict stands for a whole case.
    if (!isWhole || fs::path(path).filename() == "controlDict" || (!isOurs && (bytes > room || room == 0))) {
      leftOut.push_back(path);
      continue;
    }
    room -= isOurs ? 0 : bytes;
    for (const fs::path& part : parts)
      entry["content"][part.relative_path().string()] = toBase64(readFile(part));
  }
  if (!leftOut.empty())
    remarks.push_back("It lists these data files, and does not hold them: " + listed(leftOut, 10));
  return entries;
}

JsonValue readBundle(const fs::path& file) {
  std::array<char, 100> line{};
  std::ifstream(file, std::ios::binary).getline(line.data(), line.size());
  const Strings header = split(line.data(), ' ');
  if (header.size() != 3 || header[0] != kBundleMark)
    throw std::invalid_argument(fs::exists(file) ? "it is no bundle" : "there is no such file");
  if (header[1] != std::to_string(kBundleFormat))
    throw std::invalid_argument(
        fmt::format("it has format {}; this version reads format {}", header[1], kBundleFormat));
  if (fs::file_size(file) > kLargestBundle)
    throw std::invalid_argument("it is larger than 1 GiB");
  const std::string packed = readFile(file).substr(std::string_view(line.data()).size() + 1);
  if (fmt::to_string(hashOf(packed)) != header[2])
    throw std::invalid_argument("it is damaged or cut short");
  if (unpackedSize(packed) > kLargestBundle)
    throw std::invalid_argument("unpacked, it would be larger than 1 GiB");
  // Deep nesting would overflow the stack later on.
  return JsonValue::parse(unpack(packed), [](int depth, JsonValue::parse_event_t, JsonValue&) {
    if (depth > kMaxJsonDepth)
      throw std::invalid_argument("it is nested too deeply");
    return true;
  });
}

class Importer {
public:
  Importer(History& history, JsonValue bundle) : history_(history), bundle_(std::move(bundle)) {}

  ImportedBundle run() {
    const JsonValue& stored = bundle_.at("recording");
    const Recording recording{RecordingId::None, stored.value("started_ms", std::int64_t{0}),
                              stored.value("head", StepId::None), textOf(stored, "paraview")};
    const auto steps = bundle_.at("steps").get<std::vector<BundledStep>>();
    planFiles(homeFolder() / "imports" / std::to_string(recording.startedMs));
    readStates();
    Database& database = history_.database();
    Database::Transaction transaction(database);
    result_.recording = database.id<RecordingId>("SELECT id FROM recordings WHERE started = ? AND paraview = ?",
                                                 recording.startedMs, recording.paraview);
    if (result_.recording == RecordingId::None) {
      database.run("INSERT INTO recordings(started, ended, paraview) VALUES(?, ?, ?)", recording.startedMs, nowMs(),
                   recording.paraview);
      result_.recording = RecordingId{database.lastInsertedId()};
      history_.nameRecording(result_.recording, textOf(stored, "name"));
      for (const JsonValue& deletion : member(stored, "deletions"))
        history_.noteDeletion(result_.recording, deletion);
    }
    for (const JsonValue& picture : member(bundle_, "pictures"))
      history_.savePicture(fromBase64(picture.at(1).get<std::string>()), picture.at(0));
    findKnownSteps(steps);
    for (const BundledStep& step : steps)
      add(step);
    result_.head = ids_[recording.head];
    if (result_.newSteps > 0) {
      if (history_.isLive(result_.recording))
        throw std::invalid_argument("it has steps that were deleted from a recording which still runs");
      database.run("UPDATE recordings SET head = ? WHERE id = ?", result_.head, result_.recording);
      for (const auto& [path, content] : files_) {
        platform::makePrivateFolder(path.parent_path());
        writePrivateFile(path, fromBase64(content->get_ref<const std::string&>()));
      }
    }
    transaction.commit();
    return result_;
  }

private:
  void planFiles(const fs::path& folder) {
    for (const JsonValue& entry : bundle_.at("files")) {
      const fs::path original = entry.at("path").get<std::string>();
      for (const auto& [name, content] : member(entry, "content").items()) {
        const fs::path part = fs::path(name).lexically_normal();
        if (part.empty() || part.has_root_path() || *part.begin() == ".." || contains(name, "\\") ||
            !part.has_filename())
          throw std::invalid_argument("its path '" + shortened(name, 200) + "' leaves its folder");
        files_[folder / part] = &content;
      }
      if (const fs::path copy = (folder / original.relative_path()).lexically_normal(); files_.count(copy) != 0)
        moves_[original.string()] = copy.string();
      else if (std::error_code unreachable; !fs::exists(original, unreachable))
        result_.missingFiles.push_back(original.string());
    }
  }

  void readStates() {
    Scene scene;
    for (const JsonValue& changed : bundle_.at("states")) {
      for (const JsonValue& entry : changed) {
        const auto key = entry.at(0).get<ProxyKey>();
        scene.setStored(key, entry.size() == 1 ? nullptr
                                               : std::make_shared<const StoredRecord>(entry.at(2).get<std::string>(),
                                                                                      entry.at(1).get<Hash>()));
        if (entry.size() > 1 && !JsonValue::accept(entry[2].get_ref<const std::string&>()))
          throw std::invalid_argument("one of its records is damaged");
      }
      const Snapshot state = Snapshot::fromRecords(std::make_shared<Scene>(scene));
      states_.push_back(state.scene() && !moves_.empty() ? relocated(*state.scene(), moves_) : state);
    }
  }

  /// A step is known on every machine by when it began, who sent it, and what it was.
  static std::string identityOfStep(std::int64_t started, const std::string& author, const std::string& command,
                                    const std::string& code) {
    return dump({started, author, command, hashOf(code)});
  }

  void findKnownSteps(const std::vector<BundledStep>& steps) {
    const auto [first, last] =
        std::minmax_element(steps.begin(), steps.end(), [](const BundledStep& a, const BundledStep& b) {
          return a.step.startedMs < b.step.startedMs;
        });
    if (first == steps.end())
      throw std::invalid_argument("it has no steps");
    for (auto rows = history_.database().query(
             "SELECT id, started, author, command, code FROM steps WHERE started BETWEEN ? AND ? ORDER BY id",
             first->step.startedMs, last->step.startedMs);
         rows.next();)
      known_.emplace(identityOfStep(rows.integer(1), rows.text(2), rows.text(3), rows.text(4)), rows.id<StepId>(0));
  }

  void followMovedFiles(StepResults& results) const {
    for (const auto& [from, to] : moves_) {
      if (auto stamp = results.inputs.extract(from)) {
        stamp.key() = to;
        results.inputs.insert(std::move(stamp));
      }
      for (NamedResult& result : results.named) {
        std::replace(result.basis.files.begin(), result.basis.files.end(), from, to);
        std::sort(result.basis.files.begin(), result.basis.files.end());
      }
    }
  }

  void add(const BundledStep& bundled) {
    Step step = bundled.step;
    step.id = StepId::None;
    step.status = step.status == StepStatus::Running ? StepStatus::Cancelled : step.status;
    setPayload(step, static_cast<StepKind>(bundled.kind), bundled.payload);
    step.effects.isImported = true;
    followMovedFiles(step.results);
    ++result_.steps;
    const std::string identity = identityOfStep(step.startedMs, step.author, step.command, step.code);
    if (const auto same = known_.lower_bound(identity); same != known_.end() && same->first == identity) {
      ids_[bundled.step.id] = known_.extract(same).mapped();
      return;
    }
    step.recording = result_.recording;
    step.parent = ids_[step.parent];
    if (auto* move = std::get_if<MoveDetails>(&step.details))
      std::tie(move->head, move->subject) = std::pair(ids_[move->head], ids_[move->subject]);
    if (auto* edit = std::get_if<EditDetails>(&step.details))
      std::transform(edit->needs.begin(), edit->needs.end(), edit->needs.begin(),
                     [this](StepId id) { return ids_[id]; });
    for (NamedResult& result : step.results.named)
      result.renews = ids_[result.renews];
    if (!bundled.picture.empty())
      step.picture = history_.savePicture(fromBase64(bundled.picture));
    history_.begin(step, bundled.before ? states_.at(*bundled.before) : Snapshot());
    history_.finish(step, bundled.after ? states_.at(*bundled.after) : Snapshot());
    if (!step.note.empty())
      history_.bookmark(step.id, step.bookmarked, step.note);
    ids_[bundled.step.id] = step.id;
    ++result_.newSteps;
  }

  History& history_;
  const JsonValue bundle_;
  std::map<fs::path, const JsonValue*> files_;
  std::map<std::string, std::string> moves_;
  std::vector<Snapshot> states_;
  std::multimap<std::string, StepId> known_;
  std::map<StepId, StepId> ids_; ///< Ours, by the bundle's.
  ImportedBundle result_;
};

} // namespace

Exported toBundle(History& history, const Selection& selection, std::int64_t dataMegabytes) {
  const StepId head = selection.line.empty() ? StepId::None : selection.line.back();
  const Recording& recording = selection.recording;
  JsonValue bundle{{"states", JsonValue::array()}};
  bundle["recording"] = {{"started_ms", recording.startedMs},
                         {"paraview", recording.paraview},
                         {"head", head},
                         {"name", recording.name},
                         {"deletions", history.deletions(recording.id)}};
  StateWriter states(history, bundle);
  std::set<Hash> pictures;
  for (const StepId id : stepsOf(history, selection)) {
    const Step step = history.step(id);
    const BundledStep entry{step,
                            static_cast<int>(step.kind()),
                            payloadOf(step),
                            states.indexOf(step.before),
                            states.indexOf(step.after),
                            toBase64(history.picture(step.picture))};
    bundle["steps"].push_back(entry);
    for (const NamedResult& result : step.results.named)
      pictures.insert({result.sketch, result.model, result.copy});
    for (const auto& [path, stamp] : step.results.inputs) // Python may have read them, and no reader.
      if (stamp && !startsWith(path, kPatternMark))
        states.files.insert(path);
  }
  for (const Hash id : pictures)
    if (const std::string picture = history.picture(id); !picture.empty())
      bundle["pictures"].push_back({id, toBase64(picture)});
  Exported exported;
  bundle["files"] = filesForBundle(states.files, static_cast<std::uintmax_t>(dataMegabytes) << 20U, exported.remarks);
  const std::string text = dump(bundle);
  if (text.size() > kLargestBundle)
    throw std::invalid_argument("the bundle would be larger than 1 GiB; include less data");
  const std::string packed = pack(text);
  exported.content = fmt::format("{} {} {}\n{}", kBundleMark, kBundleFormat, hashOf(packed), packed);
  return exported;
}

ImportedBundle importBundle(History& history, const fs::path& file) {
  const auto refusal = [&](const std::string& cause) {
    return std::invalid_argument(file.string() + " cannot be imported: " + cause);
  };
  try {
    ImportedBundle imported = Importer(history, readBundle(file)).run();
    history.announce(StepId::None);
    return imported;
  } catch (const std::logic_error& error) {
    throw refusal(error.what());
  } catch (const JsonValue::exception& error) {
    throw refusal(std::string("it is damaged: ") + error.what());
  }
}

} // namespace pvmcp
