#include "support/catch.h"
#include "support/driver.h"

using blockscope::testing::Driver;

TEST_CASE("A user fuses the matrices, times them and steps through the devices", "[hardware]") {
    Driver window({"--model", "parallel", "--set", "page=hardware"});
    window.click("fusion: projection=fused");
    CHECK(window.setting("projection") == "fused");
    window.click("Measure on this computer");
    window.wait_for("Measure again");

    window.click("fusion: timing_shape=gpt2");
    window.click("fusion: timing_tokens=256");
    window.click("Measure on this computer");
    // A fast computer may have finished already.
    if (window.shows("Cancel measuring")) window.click("Cancel measuring");
    window.wait_for("Measure on this computer");

    window.click("hardware devices");
    window.click("devices: devices=8");
    CHECK_THAT(window.state("problem"), Catch::Contains("4 heads cannot be split evenly over 8"));
    window.click("fix devices=4");
    window.click("devices: step=pass1.layer2.device4.ffn.act");
    window.press({"Right", "Right", "Right", "Right", "Right", "Right"});
    CHECK(window.state("cursor") == "pass1.layer2.all_reduce");
}

TEST_CASE("A user sets the porting bug up, mends it and changes the simulated machine", "[hardware]") {
    Driver window({"--model", "six", "--set", "page=hardware", "--set", "hardware_view=port"});
    window.click("port: model=cups-4-parallel");
    CHECK(window.setting("port") == "ignore-shards");
    CHECK(window.setting("devices") == "2");
    window.click("port: port=correct");
    CHECK(window.setting("port").empty());

    window.click("hardware schedule");
    window.click("schedule: sim_controls=on");
    window.click("schedule: sim_bandwidth=20");
    CHECK(window.setting("sim_bandwidth") == "20");
    window.click("schedule: sim_preset=one-device");
    CHECK(window.setting("sim_bandwidth").empty());
}
