#include "cli/help.h"
#include "cli/process.h"
#include "cli/run.h"

static bool obey(Arguments *arguments, Console *console, Error *error) {
    if (given(arguments, OPT_HELP))
        return print_help(error);
    if (given(arguments, OPT_VERSION))
        return print_version(error);
    Settings settings = {0};
    Request request;
    return settings_load(&settings, arguments, error) && request_make(&request, arguments, error) &&
           run_request(&request, &settings, console, error);
}

int main(int argc, char **argv) {
    Console console = {.lock = PTHREAD_MUTEX_INITIALIZER};
    Pool pool = {0};
    Arguments arguments = {.pool = &pool};
    Error error = {.status = STATUS_FAILED};
    bool ok = process_prepare(&error) && arguments_parse(&arguments, argc, argv, &error) &&
              obey(&arguments, &console, &error);
    if (!ok)
        console_error(&console, &error);
    pool_free(&pool);
    return ok ? STATUS_OK : (int)error.status;
}
