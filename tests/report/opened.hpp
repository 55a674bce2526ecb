// A page of any JSON, opened in a browser and checked for what holds for every page.
#pragma once

#include <nlohmann/json.hpp>
#include <string>

#include "common/browser.hpp"
#include "common/catch.hpp"
#include "report/page.hpp"

/// The findings of `in_browser`. Null, with a warning, where there is no browser.
inline nlohmann::json opened(const std::string& title, const std::string& json, const std::string& script) {
    const auto findings = in_browser(tilebound::report::html_page(title, json), script);
    if (!findings) {
        WARN("there is no Chromium on PATH, so the HTML report is not tested");
        return {};
    }
    nlohmann::json found = nlohmann::json::parse(*findings);
    CHECK(found["problems"] == nlohmann::json::array());
    return found;
}
