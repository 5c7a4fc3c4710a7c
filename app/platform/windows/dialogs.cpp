#include "app/platform/dialogs.h"

#include <fmt/core.h>
#include <shobjidl.h>
#include <wrl/client.h>

#include "app/platform/windows/win32.h"
#include "engine/base/error.h"

namespace blockscope {
namespace {

using Microsoft::WRL::ComPtr;

struct Apartment {
    ~Apartment() {
        if (SUCCEEDED(entered)) CoUninitialize();
    }

    const HRESULT entered = CoInitializeEx(nullptr, COINIT_APARTMENTTHREADED);
};

HWND own_window() {
    HWND found = nullptr;
    const auto look = [](HWND window, LPARAM into) -> BOOL {
        DWORD process = 0;
        GetWindowThreadProcessId(window, &process);
        if (process != GetCurrentProcessId() || IsWindowVisible(window) == FALSE ||
            GetWindow(window, GW_OWNER) != nullptr)
            return TRUE;
        *reinterpret_cast<HWND*>(into) = window;
        return FALSE;
    };
    EnumWindows(look, reinterpret_cast<LPARAM>(&found));
    return found;
}

void set_endings(IFileDialog& dialog, const std::vector<std::string>& endings) {
    std::wstring patterns;
    for (const std::string& ending : endings) patterns += (patterns.empty() ? L"*" : L";*") + to_wide(ending);
    const COMDLG_FILTERSPEC kind{patterns.c_str(), patterns.c_str()};
    dialog.SetFileTypes(1, &kind);
    dialog.SetDefaultExtension(to_wide(endings.front().substr(1)).c_str());
}

void check_dialog(HRESULT result) {
    if (FAILED(result)) {
        throw InputError(fmt::format("Windows' file dialog failed: {}.", std::system_category().message(result)));
    }
}

/// A folder to save into is named as a new file would be, so none that exists is ever filled.
Steps<std::optional<Path>> show_dialog(FileRequest request) {
    const Apartment apartment;
    ComPtr<IFileDialog> dialog;
    check_dialog(CoCreateInstance(request.saves() ? CLSID_FileSaveDialog : CLSID_FileOpenDialog, nullptr,
                                  CLSCTX_INPROC_SERVER, IID_PPV_ARGS(dialog.GetAddressOf())));
    FILEOPENDIALOGOPTIONS options = 0;
    dialog->GetOptions(&options);
    if (request.mode == FileRequest::Mode::OpenFolder) options |= FOS_PICKFOLDERS;
    dialog->SetOptions(options | FOS_FORCEFILESYSTEM);
    dialog->SetTitle(to_wide(request.title).c_str());
    dialog->SetFileName(to_wide(request.suggestion).c_str());
    if (!request.extensions.empty() && !request.wants_folder()) set_endings(*dialog.Get(), request.extensions);

    const HRESULT shown = dialog->Show(own_window());
    if (shown == HRESULT_FROM_WIN32(ERROR_CANCELLED)) co_return std::nullopt;
    check_dialog(shown);
    ComPtr<IShellItem> chosen;
    check_dialog(dialog->GetResult(chosen.GetAddressOf()));
    wchar_t* name = nullptr;
    check_dialog(chosen->GetDisplayName(SIGDN_FILESYSPATH, &name));
    const Path path = from_wide(name);
    CoTaskMemFree(name);
    co_return path;
}

}  // namespace

SystemDialog system_dialog() {
    return show_dialog;
}

}  // namespace blockscope
