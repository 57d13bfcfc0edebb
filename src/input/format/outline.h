/* The sentences and documents of a file with a token on each line, as its comments and tags mark
 * them, and the rows that they make. */
#ifndef SEQGRAM_INPUT_FORMAT_OUTLINE_H
#define SEQGRAM_INPUT_FORMAT_OUTLINE_H

#include "input/format/markup.h"
#include "input/reading.h"

enum { MAX_LABELLED_TAGS = 16, TAG_NAME_BYTES = 32 };

typedef enum { MARK_NONE, MARK_NEWDOC, MARK_DOCSTART, MARK_DOC, MARK_TEXT, MARK_ARTICLE } Mark;

typedef struct {
    size_t line; /* 0 if it has not started */
    Symbol label, id;
} Passage;

/* An open tag with a label. */
typedef struct {
    char name[TAG_NAME_BYTES];
    Symbol label;
    bool around_sentences;
} LabelledTag;

typedef struct {
    Reading *reading;
    bool by_document;
    Passage document, sentence;
    Passage coming;       /* what comments have said of the next sentence */
    bool blank_since;     /* since the last of those comments */
    Mark mark;            /* what started the document */
    bool only_details;    /* such as "# newdoc title = X" */
    bool label_from_mark; /* the document's label is from its tag, so its sentences may differ */
    size_t document_sentences, sentences, tokens;
    LabelledTag tags[MAX_LABELLED_TAGS];
    size_t tag_count;
} Outline;

Outline outline_start(Reading *reading);

/* Whether a comment or tag gives a label or starts or ends a sentence or document. */
bool outline_heeds(const FileLayout *layout, Slice line);

/* Each takes one line. Call outline_token before adding the token. */
MUST_CHECK bool outline_token(Outline *outline);
MUST_CHECK bool outline_blank(Outline *outline);
MUST_CHECK bool outline_comment(Outline *outline, Slice line);
MUST_CHECK bool outline_tag(Outline *outline, const Tag *tag);

MUST_CHECK bool outline_start_document(Outline *outline, Mark mark);
MUST_CHECK bool outline_end_sentence(Outline *outline);
MUST_CHECK bool outline_finish(Outline *outline);

#endif
