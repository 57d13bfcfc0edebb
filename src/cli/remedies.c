#include "cli/remedies.h"

/* NOLINTBEGIN(bugprone-suspicious-missing-comma): each entry has its index */
static const char *const texts[] = {
    [REMEDY_NONE] = "",
    [REMEDY_USE_LESS_MEMORY] = "try a smaller --memory or fewer --threads",
    [REMEDY_FEWER_THREADS] = "try fewer --threads",
    [REMEDY_RAISE_BUDGET] = "raise --memory",
    [REMEDY_RAISE_BUDGET_OR_ANY_ENGINE] = "raise --memory, or leave out --engine",
    [REMEDY_RAISE_BUDGET_OR_LOWER_ORDER] = "raise --memory, or lower the order",
    [REMEDY_RAISE_BUDGET_OR_FEWER_FEATURES] =
        "raise --memory, or lower the order, --max-gaps or --mismatches",
    [REMEDY_RAISE_BUDGET_OR_SHORTER_LIST] = "lower --top, or raise --memory",
    [REMEDY_FEWER_FEATURES] = "lower the order, --max-gaps or --mismatches",
    [REMEDY_ANY_ENGINE] = "leave out --engine",
    [REMEDY_ANY_ISA] = "leave out --isa",
    [REMEDY_NORMALIZE] = "add --normalize, or lower the order or the weights",
    [REMEDY_NORMALIZED_MATRIX] =
        "lower the order or the weights, or write a matrix with --normalize",

    [REMEDY_RAISE_BUDGET_OR_READ_LESS] = "raise --memory, or read less",
    [REMEDY_TEXT_OR_UTF16] = "save it as text, or for UTF-16 with no byte order mark, give "
                             "--encoding=UTF-16LE or UTF-16BE",
    [REMEDY_TRUE_ENCODING] = "give the file's true --encoding",
    [REMEDY_ENCODING_IF_WRONG] = "if that is wrong, give --encoding",
    [REMEDY_NAME_BYTE_ORDER] = "end the name in --encoding with LE or BE",
    [REMEDY_NAME_FORMAT] = "give --input-format",
    [REMEDY_FOLDER_FORMAT] = "give --separator or --input-format, or read one of them alone to "
                             "learn more, or else give -i files",
    [REMEDY_TOKENS_OR_TABLE] = "give -i tokens or -i table",
    [REMEDY_TOKENS_OR_LINES] = "give -i tokens or -i lines",
    [REMEDY_TABLE_OR_LINES] = "give -i table or -i lines",
    [REMEDY_OR_AS_LINES] = "or give -i lines to read it as is",
    [REMEDY_LINES_IF_PLAIN] = "if this is plain text, give -i lines",
    [REMEDY_LINES_IF_UNLABELLED] = "if it has no labels, give -i lines",
    [REMEDY_TABS_OR_NAME_FORMAT] =
        "save it with tabs, or give -i tokens, moses or lines to read it as is",
    [REMEDY_SPLIT_OR_TOKENS] = "give --split=chars if so, or else -i tokens",
    [REMEDY_GIVE_SEPARATOR] = "give that mark as --separator, or -i lines for plain text",
    [REMEDY_SPLIT_OFF_LABELS] = "give --delimiter=' ' to keep it out of the text, or else -i lines",
    [REMEDY_TAB_BEFORE_LABEL] = "put a tab before it if so, or else give -i lines",
    [REMEDY_CONVERT_SEQUENCES] = "convert it to FASTA, or give --delimiter=' ' --split=chars if "
                                 "each line is a label and a sequence, or else -i lines",
    [REMEDY_DELIMITER_OR_LINES] = "give its --delimiter, or -i lines if each line is a document",
    [REMEDY_CHECK_DELIMITER] = "check the --delimiter",
    [REMEDY_NUMBER_DELIMITED_COLUMNS] = "give it as --delimiter and number the columns with "
                                        "--text-from and --label-from, or else give -i lines",
    [REMEDY_NUMBER_COLUMNS] = "number them with --text-from and --label-from, or give -i lines, or "
                              "for a token a line, use tabs and -i tokens",
    [REMEDY_HEADER_OR_LINES] = "remove it, or give --header=yes or -i lines",
    [REMEDY_SETTLE_HEADER] = "give --header=yes or --header=no",
    [REMEDY_SETTLE_TEXT] = "give --text-from=1 or --text-from=2",
    [REMEDY_CHOOSE_TEXT] = "choose with --text-from",
    [REMEDY_CHOOSE_LABEL] = "choose another with --label-from",
    [REMEDY_CHOOSE_ID] = "choose another with --id-from",
    [REMEDY_RENAME_COLUMN] =
        "rename one, or choose by number with --text-from, --label-from or --id-from",
    [REMEDY_PART_TEXT_FROM_LABEL] = "choose another with --text-from or --label-from",
    [REMEDY_MEND_OR_LINES] = "mend or remove the row, or give -i lines",
    [REMEDY_MEND_OR_TOKENS] = "mend the line, or give -i tokens",
    [REMEDY_EQUAL_COLUMNS] = "give every token the same columns, or choose with --factors among "
                             "those that all have, or give another --input-format than tokens",
    [REMEDY_REMOVE_OR_OTHER_FORMAT] = "remove it, or give another --input-format",
    [REMEDY_FASTA_HEADER] = "start the record with a '>' line, or give -i lines --split=chars",
    [REMEDY_CHOOSE_FACTORS] = "choose other --factors",
    [REMEDY_CHOOSE_VECTOR_FACTOR] = "name another in --vectors",
    [REMEDY_ADD_FACTOR] = "add it to --factors",
    [REMEDY_MATCH_FACTORS] = "all files must have the same columns, so convert one, or settle the "
                             "format with --input-format or --split",
    [REMEDY_COVER_MORE_SYMBOLS] =
        "the rest match only themselves, so check the factor, or try --lowercase",
    [REMEDY_ROW_FOR_DOCUMENT] = "for a row a document, give --unit=document",
    [REMEDY_MARK_DOCUMENTS] = "start each document with '# newdoc', or give --unit=sentence",
    [REMEDY_END_SENTENCES] = "give the tag that ends a sentence, as in --sentence-end=SENT or "
                             "--sentence-end='$.', or -i table if each line is a document",
    [REMEDY_CHECK_SENTENCE_END] = "check the symbol of --sentence-end, or leave it out",
    [REMEDY_ONE_LABEL] = "keep one, or give --labels",
    [REMEDY_LABEL_A_LINE] = "give one a line, with no header (-v says how the documents were read)",
    [REMEDY_KEEP_BLANK_LINES] =
        "blank lines were skipped, so give --keep-empty if they are documents",

    [REMEDY_GIVE_LABELS] = "give the classes with --labels or --label-from",
    [REMEDY_GIVE_LABELS_TO_TRAIN_OR_SCORE] =
        "that serves for predicting, but to train or to score give them with --labels, "
        "--label-from for a column or key, or --file-labels for a class a file",
    [REMEDY_GIVE_COLUMN_LABELS] = "give them with --train-labels",
    [REMEDY_LIST_CLASSES] = "--index lists them all",
    [REMEDY_RAISE_FILE_LIMIT] =
        "raise the file size limit (ulimit -f), or split the job with --shard",

    [REMEDY_LABEL_TRAINING_SET] = "write LABEL<TAB>TEXT, or give them with --labels, --label-from "
                                  "for a column or key, or --file-labels for a class a file",
    [REMEDY_REGRESSION] = "if the labels are quantities, give --regression",
    [REMEDY_FEWER_FOLDS] = "add documents, lower --folds, or give one kernel and one --cost, which "
                           "need no folds",
    [REMEDY_LINEAR_LEARNER] = "raise --memory, train on fewer documents, or give LIBLINEAR the "
                              "output of seqgram -F features",
    [REMEDY_MATCH_MODEL] = "prepare it as the training documents were, or give its --input-format",
    [REMEDY_NAME_COLUMNS] = "if it is a table, give --text-from and any --label-from, or else "
                            "-i lines",
};
/* NOLINTEND(bugprone-suspicious-missing-comma) */

const char *remedy_text(Remedy remedy) {
    return texts[remedy];
}
