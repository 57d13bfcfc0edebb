#include "cli/help.h"

#include "cli/options.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

enum { PAGE_WIDTH = 80, NAME_WIDTH = 20 };

static const char introduction[] =
    "Usage: seqgram [OPTION]... [--train=TRAIN] [INPUT]...\n"
    "Write the Gram matrix of the documents in INPUT under a sequence kernel.\n"
    "With no INPUT, or with -, read standard input. Defaults are in brackets.\n";

static const char examples[] =
    "\nThe manual is seqgram(1), seqgram-formats(5) and seqgram-kernels(7).\n"
    "\nExamples:\n"
    "  seqgram --split=chars -n 5 -N -o matrix.npy texts.txt\n"
    "  seqgram -k factored -N --save-settings=kernel.txt -o train.svm train.tsv\n"
    "  seqgram --settings=kernel.txt -o test.svm test.tsv\n"
    "  svm-train -t 4 train.svm model && svm-predict test.svm model predictions\n";

static void describe(const Option *option) {
    char name[64];
    snprintf(name, sizeof name, "--%s%s%s", option->name, option->value ? "=" : "",
             option->value ? option->value : "");
    printf("  %c%c%c %-*s  %s", option->letter ? '-' : ' ', option->letter ? option->letter : ' ',
           option->letter ? ',' : ' ', NAME_WIDTH, name, option->help);
    if (option->fallback && !option->choices)
        printf(" [%s]", option->fallback);
    putchar('\n');
}

/* Describes the common options, and names the rest. */
static void print_group(const char *title, OptionId begin, OptionId end) {
    static const char lead[] = "  also:";
    printf("\n%s:\n", title);
    for (OptionId id = begin; id < end; id++)
        if (option_table[id].help)
            describe(&option_table[id]);
    int column = printf("%s", lead);
    for (OptionId id = begin; id < end; id++) {
        if (option_table[id].help)
            continue;
        if (column + (int)(strlen(" --") + strlen(option_table[id].name)) > PAGE_WIDTH)
            column = printf("\n%*s", (int)strlen(lead), "") - 1;
        column += printf(" --%s", option_table[id].name);
    }
    putchar('\n');
}

bool print_help(Error *error) {
    fputs(introduction, stdout);
    print_group("Kernel", OPT_KERNEL, OPT_TRAIN);
    print_group("Input", OPT_TRAIN, OPT_OUTPUT);
    print_group("Output", OPT_OUTPUT, OPT_THREADS);
    print_group("Running", OPT_THREADS, OPTION_COUNT);
    fputs(examples, stdout);
    return finish_printing(error);
}

bool print_version(Error *error) {
    puts("seqgram " SEQGRAM_VERSION);
    return finish_printing(error);
}

bool finish_printing(Error *error) {
    return (fflush(stdout) == 0 && !ferror(stdout)) ||
           FAIL(error, "standard output: cannot write: %s; write elsewhere", strerror(errno));
}
