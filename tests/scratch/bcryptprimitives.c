// The one function of bcryptprimitives.dll that Rust calls, for a Wine that lacks it.
#include <windows.h>
#include <ntsecapi.h>

__declspec(dllexport) BOOL WINAPI ProcessPrng(BYTE *data, SIZE_T length) {
	return RtlGenRandom(data, (ULONG)length);
}
