// Gyre.so links no Qt, so that servers can load it, yet its menu icons are Qt resources. The code that rcc
// generates calls these two functions in place of Qt's, and they pass the call on if Qt is in the process.

#include <dlfcn.h>

namespace {

bool CallQt(const char* symbol, int version, const unsigned char* tree, const unsigned char* names,
            const unsigned char* data) {
  using Function = bool (*)(int, const unsigned char*, const unsigned char*, const unsigned char*);
  const auto function = reinterpret_cast<Function>(dlsym(RTLD_DEFAULT, symbol));
  return function != nullptr && function(version, tree, names, data);
}

} // namespace

bool GyreRegisterIcons(int version, const unsigned char* tree, const unsigned char* names,
                       const unsigned char* data) {
  return CallQt("_Z21qRegisterResourceDataiPKhS0_S0_", version, tree, names, data);
}

bool GyreUnregisterIcons(int version, const unsigned char* tree, const unsigned char* names,
                         const unsigned char* data) {
  return CallQt("_Z23qUnregisterResourceDataiPKhS0_S0_", version, tree, names, data);
}
