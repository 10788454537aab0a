// The style sheets and scripts of this folder, which the build embeds through assets.cpp.in.
#pragma once

#include <string_view>

namespace podium::assets {

extern const std::string_view palette_css;
extern const std::string_view page_css;
extern const std::string_view page_js;

}  // namespace podium::assets
