#pragma once

namespace cli {

// Turns Ctrl-C, SIGTERM and SIGHUP into a wish to stop, so that unfinished files can be removed. Asking again
// after a second ends the program at once. A closed pipe and a file size limit become write errors.
void catch_interrupts();

bool interrupted();

// Throws a Failure if interrupted().
void stop_if_interrupted();

}  // namespace cli
