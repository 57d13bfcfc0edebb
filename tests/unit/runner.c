#include "runner.h"

#include <stdlib.h>

int main(void) {
    /* Check's own default of four seconds is too short under a sanitizer. */
    if (setenv("CK_DEFAULT_TIMEOUT", "1200", 0) != 0)
        return EXIT_FAILURE;
    SRunner *runner = srunner_create(test_suite());
    srunner_run_all(runner, CK_ENV);
    int failed = srunner_ntests_failed(runner);
    srunner_free(runner);
    return failed ? EXIT_FAILURE : EXIT_SUCCESS;
}
