/* Runs the product inside this process, so that Windows shows its name and icon, not Python's.
   It is built twice: as the command, and without a console for the window. */

#include <stdio.h>
#include <stdlib.h>
#include <wchar.h>
#include <windows.h>

typedef int (*PyMain)(int, wchar_t **);

static wchar_t *OPTIONS[] = {L"-I", L"-B", L"-m", L"supervisor_app"};

static int refuse(void) {
    const wchar_t *text = PRIMARYLANGID(GetUserDefaultUILanguage()) == LANG_CHINESE
                              ? L"精准监管的文件不完整。请重新安装。"
                              : L"Some files of Precise Supervision are missing. Install it again.";
    HANDLE errors = GetStdHandle(STD_ERROR_HANDLE);
    char bytes[256];
    DWORD written;
    int size = WideCharToMultiByte(CP_UTF8, 0, text, -1, bytes, sizeof bytes, NULL, NULL);
    if (!WriteConsoleW(errors, text, wcslen(text), &written, NULL) &&
        !WriteFile(errors, bytes, size - 1, &written, NULL))
        MessageBoxW(NULL, text, L"Precise Supervision", MB_ICONERROR);
    return 1;
}

int wmain(int argc, wchar_t **argv) {
    wchar_t path[MAX_PATH + 32];
    GetModuleFileNameW(NULL, path, MAX_PATH);
    for (int level = 0; level < 2; level++) {
        wchar_t *separator = wcsrchr(path, L'\\');
        if (!separator)
            return refuse();
        *separator = L'\0';
    }
    wcscat(path, L"\\runtime");
    AddDllDirectory(path);
    wcscat(path, L"\\python312.dll");
    HMODULE python = LoadLibraryExW(path, NULL, LOAD_LIBRARY_SEARCH_DEFAULT_DIRS);
    PyMain run = python ? (PyMain)(void *)GetProcAddress(python, "Py_Main") : NULL;
    wchar_t **arguments = calloc(argc + ARRAYSIZE(OPTIONS) + 1, sizeof *arguments);
    if (!run || !arguments)
        return refuse();

    /* Other programs set these, for a Qt of their own. */
    _wputenv(L"QT_PLUGIN_PATH=");
    _wputenv(L"QT_QPA_PLATFORM_PLUGIN_PATH=");

    int count = 0;
    arguments[count++] = argv[0];
    for (size_t option = 0; option < ARRAYSIZE(OPTIONS); option++)
        arguments[count++] = OPTIONS[option];
    for (int given = 1; given < argc; given++)
        arguments[count++] = argv[given];
    return run(count, arguments);
}
