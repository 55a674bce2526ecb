// Ctrl-C. It ends the program and its plug-ins at once, except where a run has something to finish first.
#pragma once

#include <stop_token>

namespace tilebound::cli {

/// Once, when the program starts. SIGTERM and SIGHUP also end the plug-ins, and are never deferred.
void listen_for_ctrl_c();

/// The first Ctrl-C requests its stop.
[[nodiscard]] std::stop_token ctrl_c();

/// While one lives, the first Ctrl-C only requests the stop, and a second ends the program. It is for work that
/// watches the token and then has a result, and for writing files.
class DeferredExit {
public:
    DeferredExit();
    ~DeferredExit();
    DeferredExit(const DeferredExit&) = delete;
    DeferredExit& operator=(const DeferredExit&) = delete;
};

}  // namespace tilebound::cli
