#include "support/catch.h"
#include "support/driver.h"

using namespace blockscope::testing;

TEST_CASE("The Backward page runs the backward pass for as long as it is open") {
    Driver window({"--model", "cups-4"});
    window.click("page backward");
    CHECK(window.setting("model") == "english-serial");
    CHECK_THAT(window.state("cursor"), Catch::StartsWith("update."));
    window.click("loss: step=grad.logits");
    CHECK(window.state("cursor") == "grad.logits");
    window.click("loss: stepped=on");
    CHECK(window.setting("stepped") == "on");
    window.click("loss: stepped=off");
    CHECK(window.setting("stepped").empty());

    window.click("loss: stepped=on");
    window.click("page why");
    CHECK(window.setting("backward").empty());
    CHECK(window.setting("stepped").empty());
}

TEST_CASE("A user scrubs through a run, and takes a snapshot to another page") {
    Driver window({"--set", "page=train", "--set", "train_task=xor", "--set", "train_steps=80"});
    window.click("Start training");
    window.wait_for("watch run 1");
    window.click("watch run 1");
    window.click("snapshots: snapshot=40");
    CHECK(window.setting("snapshot") == "40");
    window.click("snapshots: snapshot=21");
    CHECK(window.setting("snapshot") == "21");

    window.click("page explore");
    window.click("Later");
    CHECK(window.setting("snapshot") == "22");
    window.restart();
    CHECK(window.state("problem").empty());
}
