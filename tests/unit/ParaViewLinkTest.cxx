#include "server/mcp/ParaViewLink.h"
#include "tests/unit/BridgeFixture.h"

namespace pvmcp {
namespace {

using namespace std::chrono_literals;
using testing::HasSubstr;

/// The link and a bridge, on real sockets. A command runs only while the test serves the queue.
class ParaViewLinkTest : public BridgeFixture {
protected:
  static JsonValue presentStatus(const JsonValue& result) { return textResult("ran: " + textOf(result, "status")); }

  /// Gives up waiting at once.
  std::string sendUnserved(const std::string& code) {
    ToolCall call;
    call.arrived -= 1h;
    return dump(link->run(call, "execute_python", {{"code", code}}, presentStatus));
  }

  std::string served(const std::function<JsonValue(ToolCall&)>& use) {
    std::string answer;
    serve(1, [&](int) {
      ToolCall call;
      answer = dump(use(call));
    });
    return answer;
  }

  std::string send(const std::string& type, const JsonValue& params) {
    return served([&](ToolCall& call) { return link->run(call, type, params, presentStatus); });
  }

  std::string resume() {
    return served([&](ToolCall& call) { return link->resume(call, StepId::None, false); });
  }

  std::optional<ParaViewLink> link{ParaViewLink::Options()};
};

TEST_F(ParaViewLinkTest, FindsTheListeningParaView) {
  EXPECT_THAT(send("execute_python", {{"code", "1=1"}}), HasSubstr("ran: ok"));
  EXPECT_EQ(link->pid(), platform::processId());
}

TEST_F(ParaViewLinkTest, SaysHowToStartOneWhenNoneListens) {
  controller->stop();
  EXPECT_THAT(failureOf([&] { sendUnserved("1=1"); }), HasSubstr("paraview-mcp launch"));
}

TEST_F(ParaViewLinkTest, ErrorFrameBecomesAToolError) {
  const JsonValue answer = JsonValue::parse(send("execute_python", JsonValue::object()));
  EXPECT_EQ(answer["isError"], true);
  EXPECT_THAT(textOf(answer["content"][0], "text"), HasSubstr("INVALID_PARAMS: 'code'"));
}

TEST_F(ParaViewLinkTest, LateCallIsResumedAndRunsOnce) {
  EXPECT_THAT(sendUnserved("1=1"), HasSubstr("No result yet: not started"));
  EXPECT_THAT(resume(), HasSubstr("ran: ok"));
  EXPECT_EQ(engine.runs, 1);
}

TEST_F(ParaViewLinkTest, CancelledLateCallNeverRuns) {
  sendUnserved("1=1");
  ToolCall call;
  EXPECT_THAT(dump(link->resume(call, StepId::None, true)), HasSubstr("CANCELLED"));
  EXPECT_FALSE(controller->queue().runNext());
}

TEST_F(ParaViewLinkTest, LateResultComesAsANoticeWhereItCannotBeResumed) {
  ParaViewLink::Options options;
  options.canResume = false;
  link.emplace(options);
  sendUnserved("oops");
  EXPECT_THAT(send("execute_python", {{"code", "1=1"}}), HasSubstr("An earlier call has ended. ran: error"));
}

TEST_F(ParaViewLinkTest, ReconnectsAfterTheBridgeWasStoppedAndStarted) {
  send("execute_python", {{"code", "1=1"}});
  controller->start();
  EXPECT_THAT(send("execute_python", {{"code", "1=2"}}), HasSubstr("ran: ok"));
}

TEST_F(ParaViewLinkTest, PassesOnWhatTheAnalystDid) {
  send("execute_python", {{"code", "1=1"}});
  engine.radii[2] = 7;
  EXPECT_THAT(send("execute_python", {{"code", "1=2"}}), HasSubstr("Notice: The analyst (step 2): added Sphere2"));
}

TEST_F(ParaViewLinkTest, RefusesToChooseAParaViewThatDoesNotListen) {
  EXPECT_THAT(failureOf([&] { link->choose(platform::processId() + 1); }), HasSubstr("no ParaView with pid"));
}

} // namespace
} // namespace pvmcp
