// The files of this folder, which the build embeds through assets.cpp.in.
#pragma once

#include <string_view>

namespace podium::assets {

extern const std::string_view live_html;  ///< A format with named fields.
extern const std::string_view live_css;
extern const std::string_view live_js;  ///< After the report's scripts that paint charts.

}  // namespace podium::assets
