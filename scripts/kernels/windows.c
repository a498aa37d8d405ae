// Compiles HLSL files with FXC and with DXC, with the options that wgpu gives them, and times each.
#define COBJMACROS
#include <d3dcompiler.h>
#include <stdio.h>
#include <stdlib.h>

// MinGW has no C header for DXC. These are the leading methods of IDxcCompiler3 and IDxcResult.
typedef struct { const void *text; SIZE_T size; UINT encoding; } Source;
typedef struct {
    void *unknown[3];
    HRESULT (*status)(void *self, HRESULT *status);
    void *result;
    HRESULT (*errors)(void *self, ID3DBlob **errors);
} *Outcome;
typedef struct {
    void *unknown[3];
    HRESULT (*compile)(void *self, const Source *, LPCWSTR *, UINT32, void *includes, const GUID *, Outcome **);
} *Compiler;

static const GUID COMPILER_CLASS = {0x73e22d93, 0xe6ce, 0x47f3, {0xb5, 0xbf, 0xf0, 0x66, 0x4f, 0x39, 0xc1, 0xb0}};
static const GUID COMPILER = {0x228b4687, 0x5a6a, 0x4730, {0x90, 0x0c, 0x97, 0x02, 0xb2, 0x20, 0x3f, 0x54}};
static const GUID OUTCOME = {0x58346cda, 0xdde7, 0x4497, {0x94, 0x61, 0x6f, 0x87, 0xaf, 0x5e, 0x06, 0x59}};

static void *function(const char *library, const char *name) {
    void *found = GetProcAddress(LoadLibraryA(library), name);
    if (!found) {
        fprintf(stderr, "cannot load %s from %s\n", name, library);
        exit(2);
    }
    return found;
}

static HRESULT with_fxc(const Source *source, ID3DBlob **errors) {
    pD3DCompile compile = function("d3dcompiler_47.dll", "D3DCompile");
    ID3DBlob *code;
    return compile(source->text, source->size, NULL, NULL, NULL, "main", "cs_5_1", D3DCOMPILE_ENABLE_STRICTNESS, 0,
                   &code, errors);
}

static HRESULT with_dxc(const Source *source, ID3DBlob **errors) {
    HRESULT (*create)(const GUID *, const GUID *, Compiler **) = function("dxcompiler.dll", "DxcCreateInstance");
    LPCWSTR options[] = {L"-E", L"main", L"-T", L"cs_6_0", L"-HV", L"2018", L"-no-warnings", L"-Ges"};
    Compiler *compiler;
    Outcome *outcome;
    HRESULT status = create(&COMPILER_CLASS, &COMPILER, &compiler);
    if (FAILED(status)) return status;
    status = (*compiler)->compile(compiler, source, options, ARRAYSIZE(options), NULL, &OUTCOME, &outcome);
    if (FAILED(status)) return status;
    (*outcome)->errors(outcome, errors);
    (*outcome)->status(outcome, &status);
    return status;
}

// This thread's own time, so that a busy machine does not show.
static double seconds(void) {
    ULONGLONG created, ended, kernel, user;
    GetThreadTimes(GetCurrentThread(), (void *)&created, (void *)&ended, (void *)&kernel, (void *)&user);
    return (kernel + user) * 1e-7;
}

int main(int count, char **paths) {
    static char text[1 << 24];
    int failures = 0;
    for (int index = 1; index < count; index++) {
        FILE *file = fopen(paths[index], "rb");
        if (!file) {
            perror(paths[index]);
            return 2;
        }
        Source source = {text, fread(text, 1, sizeof text, file), CP_UTF8};
        fclose(file);
        for (int is_dxc = 0; is_dxc < 2; is_dxc++) {
            ID3DBlob *errors = NULL;
            double start = seconds();
            HRESULT status = (is_dxc ? with_dxc : with_fxc)(&source, &errors);
            printf("%6.2f s %s %s\n", seconds() - start, is_dxc ? "DXC" : "FXC", paths[index]);
            if (FAILED(status)) {
                const char *message = errors ? ID3D10Blob_GetBufferPointer(errors) : "it did not run";
                fprintf(stderr, "%s refused %s: %s\n", is_dxc ? "DXC" : "FXC", paths[index], message);
                failures++;
            }
        }
    }
    return failures > 0;
}
