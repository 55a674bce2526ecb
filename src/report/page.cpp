#include "report/page.hpp"

#include "report/figures.hpp"

namespace tilebound::report {
namespace {

constexpr const char* style =
#include "page_style.inc"
    ;

constexpr const char* scripts =
#include "page_scripts.inc"
    ;

/// The policy forbids every request, so that the page stays offline whatever a name holds.
constexpr const char* page_head = R"(<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy"
      content="default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'; img-src data:">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,">
)";

/// Without its indentation, and without a `<`, which alone can end a script element.
std::string embedded(std::string_view json) {
    std::string text;
    bool indentation = false;
    for (const char letter : json) {
        indentation = letter == '\n' || (indentation && letter == ' ');
        if (letter == '<') {
            text += "\\u003c";
        } else if (!indentation) {
            text += letter;
        }
    }
    return text;
}

}  // namespace

std::string html_page(std::string_view title, std::string_view json) {
    std::string page = page_head;
    page.append("<title>").append(xml_text(title)).append("</title>\n");
    page.append("<style>\n").append(style).append("</style>\n</head>\n<body>\n");
    page.append("<noscript>This page needs JavaScript. The same figures are in result.json.</noscript>\n");
    page.append(R"(<script type="application/json" id="result">)").append(embedded(json)).append("</script>\n");
    return page.append(scripts).append("</body>\n</html>\n");
}

}  // namespace tilebound::report
