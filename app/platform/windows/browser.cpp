#include "app/platform/browser.h"

#include "app/platform/windows/win32.h"
#include "engine/base/error.h"

// It needs windows.h before it.
#include <shellapi.h>

namespace blockscope {

void open_in_browser(const std::string& address) {
    constexpr INT_PTR last_error_code = 32;
    const HINSTANCE outcome =
        ShellExecuteW(nullptr, L"open", to_wide(address).c_str(), nullptr, nullptr, SW_SHOWNORMAL);
    if (reinterpret_cast<INT_PTR>(outcome) <= last_error_code)
        throw InputError(address + " could not be opened: Windows found no browser for it.");
}

}  // namespace blockscope
