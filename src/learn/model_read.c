/* The checksum finds accidents. Every count and index is checked as well, so that no file can lead
 * the program outside its arrays. */
#include "learn/model.h"

#include "base/arena.h"
#include "base/memory.h"
#include "base/pack.h"
#include "base/slice.h"
#include "input/source/intake.h"
#include "learn/lmer/lsgkm.h"

#include <stdlib.h>
#include <zlib.h>

enum { CHUNK_BYTES = 1 << 16, COUNT_BYTES = 4, REAL_BYTES = 8, LONGEST_TITLE = 40 };

static void take_texts(Unpacker *in, Vocabulary *texts) {
    for (size_t i = 0, count = unpack_count(in); in->ok && i < count; i++) {
        size_t length = unpack_count(in);
        Symbol symbol = NO_SYMBOL;
        if (unpack_has_room(in, length, 1) &&
            unpack_allocated(in, vocabulary_add(texts, in->rest.bytes, length, &symbol)) &&
            unpack_require(in, symbol == i))
            in->rest = slice_from(in->rest, length);
    }
}

/* Version 1 has a list of texts. */
static void take_options(Unpacker *in, size_t version, Buffer *options) {
    for (size_t count = version == 1 ? unpack_count(in) : 1; in->ok && count > 0; count--) {
        Slice text = unpack_bytes(in, unpack_count(in));
        unpack_allocated(in, buffer_append(options, text.bytes, text.length) &&
                                 buffer_append(options, "", version == 1));
    }
}

static void take_shape(Unpacker *in, Corpus *corpus) {
    corpus->file_columns = unpack_below(in, MAX_FACTORS + 1);
    corpus->characters = unpack_below(in, 2);
    corpus->named_columns = unpack_below(in, 2);
    take_texts(in, &corpus->stop_words);
}

/* Any alphabet is among the options. */
static void take_writing(Unpacker *in, Corpus *corpus) {
    Writing *writing = &corpus->writing;
    corpus->from_records = unpack_below(in, 2);
    writing->kind = (LetterKind)unpack_below(in, LETTERS_OF_PROTEINS + 1);
    Slice seen = unpack_bytes(in, sizeof writing->seen);
    for (size_t i = 0; i < seen.length; i++)
        writing->seen[i] = seen.bytes[i];
    take_texts(in, &writing->scripts);
}

static void take_classes(Unpacker *in, ClassSet *classes) {
    take_texts(in, &classes->names);
    unpack_require(in, classes->names.count != 1 && classes->names.count <= MAX_CLASSES);
    take_texts(in, &classes->labels);
    classes->class_of = unpack_counts(in, classes->labels.count, classes->names.count);
    classes->numeric = unpack_below(in, 2);
    classes->against_rest = unpack_below(in, 2);
    unpack_allocated(in, !in->ok || class_set_index(classes));
}

/* Up to its arrays, for which this makes room. */
static bool start_solution(Unpacker *in, Model *model) {
    Solution *solution = &model->solution;
    size_t count = unpack_below(in, MAX_DOCUMENTS + 1), classes = model->classes.names.count;
    *solution =
        (Solution){classes ? learners[model->learner].rule : RULE_VALUE, classes, .unit = 1};
    if (!unpack_has_room(in, count, solution_layers(solution) * REAL_BYTES) ||
        !unpack_allocated(in, solution_allocate(solution, count)))
        return false;
    for (size_t i = 0; i < count; i++)
        solution->support[i] = i;
    return true;
}

/* Version 1 has LIBSVM's own arrays. */
static void take_libsvm_solution(Unpacker *in, Model *model) {
    Solution *solution = &model->solution;
    uint32_t classes[MAX_CLASSES], sizes[MAX_CLASSES];
    bool seen[MAX_CLASSES] = {false};
    double *layers[MAX_CLASSES];
    model->learner = LEARNER_LIBSVM;
    if (!start_solution(in, model))
        return;
    size_t count = solution->support_count, total = 0;
    for (size_t i = 0; i < solution->class_count; i++) {
        classes[i] = unpack_below(in, solution->class_count);
        total += sizes[i] = unpack_below(in, count + 1);
        unpack_require(in, !seen[classes[i]]);
        seen[classes[i]] = true;
    }
    unpack_require(in, !solution->class_count || total == count);
    size_t coefficients = solution_layers(solution) * count;
    double *reals = unpack_reals(in, coefficients + solution_machines(solution));
    for (size_t i = 0; reals && i < solution_layers(solution); i++)
        layers[i] = reals + i * count;
    if (reals)
        solution_from_libsvm(solution, classes, sizes, layers, reals + coefficients);
    free(reals);
}

static void take_solution(Unpacker *in, Model *model) {
    Solution *solution = &model->solution;
    model->learner = (LearnerKind)unpack_below(in, LEARNER_COUNT);
    unpack_reals_into(in, model->calibration.slopes, CALIBRATION_PIECES);
    for (size_t p = 0; p < CALIBRATION_PIECES; p++)
        unpack_require(in,
                       is_calibrated(&model->calibration) == (model->calibration.slopes[p] > 0));
    if (!unpack_require(in, model->classes.names.count || !is_calibrated(&model->calibration)) ||
        !start_solution(in, model))
        return;
    solution->centre = unpack_real(in);
    solution->unit = unpack_real(in);
    unpack_reals_into(in, solution->offsets, solution_machines(solution));
    for (size_t i = 0; solution->rule == RULE_VOTE && i < solution->class_count; i++)
        solution->seniority[i] = unpack_below(in, solution->class_count);
    for (size_t i = 0; solution->rule == RULE_VOTE && i < solution->support_count; i++)
        solution->support_classes[i] = unpack_below(in, solution->class_count);
    unpack_reals_into(in, solution->coefficients,
                      solution_layers(solution) * solution->support_count);
}

static void take_weights(Unpacker *in, const View *view, size_t machines, ViewWeights *weights) {
    if (!unpack_below(in, 2) || !unpack_require(in, view_has_features(view)) ||
        !(weights->space = space_unpack(view, in)))
        return;
    weights->line_count = unpack_below(in, ANY_COUNT);
    weights->line_of = unpack_counts(in, space_count(weights->space), weights->line_count);
    weights->lines = unpack_floats(in, weights->line_count * machines);
}

static void take_vectors(Unpacker *in, SymbolVectors *vectors, size_t symbols) {
    vectors->dimension = unpack_count(in);
    if (!vectors->dimension)
        return;
    vectors->count = unpack_count(in);
    vectors->row_of = unpack_counts(in, symbols, (uint64_t)NO_SYMBOL + 1);
    for (size_t i = 0; in->ok && i < symbols; i++)
        unpack_require(in, vectors->row_of[i] < vectors->count || vectors->row_of[i] == NO_SYMBOL);
    if (!unpack_has_room(in, vectors->count, vectors->dimension * REAL_BYTES))
        return;
    vectors->units = allocate(vectors->count, vectors->dimension * sizeof *vectors->units);
    if (unpack_allocated(in, vectors->units))
        unpack_reals_into(in, vectors->units, vectors->count * vectors->dimension);
}

static void take_frequencies(Unpacker *in, const Factor *factor, DocumentFrequencies *frequencies) {
    frequencies->documents = unpack_below(in, MAX_DOCUMENTS + 1);
    frequencies->symbols = frequencies->documents ? factor->vocabulary.count : 0;
    frequencies->counts = unpack_counts(in, frequencies->symbols, frequencies->documents + 1);
}

static void take_document(Unpacker *in, Corpus *corpus) {
    size_t first = corpus->token_count;
    for (size_t sentences = unpack_count(in); in->ok && sentences > 0; sentences--) {
        for (size_t tokens = unpack_count(in); in->ok && tokens > 0; tokens--) {
            Symbol symbols[MAX_FACTORS];
            for (size_t d = 0; d < corpus->factor_count; d++)
                symbols[d] = unpack_below(in, corpus->factors[d].vocabulary.count);
            unpack_allocated(in, corpus_add_token(corpus, symbols));
        }
        unpack_allocated(in, corpus_end_sentence(corpus));
    }
    unpack_require(in, corpus->token_count - first <= MAX_DOCUMENT_TOKENS);
    Document document = {.label = NO_SYMBOL, .id = NO_SYMBOL, .line = corpus->document_count + 1};
    unpack_allocated(in, corpus_end_document(corpus, document));
}

/* Version 1 ends with the documents' norms, which cost no more than one answer to compute. */
static void skip_norms(Unpacker *in, const Model *model) {
    size_t parts = unpack_below(in, MAX_FACTORS + 1);
    unpack_bytes(in, model->solution.support_count * parts * 2 * REAL_BYTES);
    unpack_require(in, !in->rest.length);
}

/* Version 1 has the frequencies of its one view among the factors. */
static void take_documents(Unpacker *in, Model *model, Corpus *corpus) {
    corpus->factor_count = unpack_below(in, MAX_FACTORS + 1);
    unpack_require(in, corpus->factor_count > 0);
    for (size_t d = 0; d < corpus->factor_count; d++) {
        Factor *factor = &corpus->factors[d];
        factor->column = unpack_below(in, MAX_FACTORS + 1);
        take_texts(in, &factor->vocabulary);
        if (model->version == 1)
            take_frequencies(in, factor, &model->frequencies[0].factors[d]);
        take_vectors(in, &factor->vectors, factor->vocabulary.count);
    }
    for (size_t i = 0; in->ok && i < model->solution.support_count; i++)
        take_document(in, corpus);
}

static void take_view(Unpacker *in, Model *model, size_t view) {
    size_t first = unpack_below(in, view + 1);
    Corpus *corpus = model->corpus_of[view] = first < view || !view
                                                  ? model->corpus_of[first]
                                                  : corpora_add(&model->corpora, &(Cutting){0});
    if (!unpack_allocated(in, corpus))
        return;
    if (first == view) {
        take_shape(in, corpus);
        take_writing(in, corpus);
        take_documents(in, model, corpus);
    }
    frequencies_unpack(&model->frequencies[view], corpus, in);
}

static void take_model(Unpacker *in, Model *model) {
    take_options(in, model->version, &model->options);
    take_options(in, model->version, &model->layout);
    if (model->version == 1) {
        model->view_count = 1;
        take_shape(in, model->corpus_of[0]);
        take_classes(in, &model->classes);
        take_libsvm_solution(in, model);
        take_documents(in, model, model->corpus_of[0]);
        skip_norms(in, model);
    } else {
        take_classes(in, &model->classes);
        take_solution(in, model);
        model->view_count = unpack_below(in, MAX_VIEWS + 1);
        for (size_t v = 0; in->ok && v < model->view_count; v++)
            take_view(in, model, v);
    }
    model->unread = in->rest;
}

static bool check_unpacked(const Unpacker *in, const char *name, Error *error) {
    if (in->out_of_memory)
        return FAIL_MEMORY(error);
    return in->ok ||
           FAIL(error, "%s: the model is cut short or altered; copy it again, or train it again",
                name);
}

/* Gives what follows the first line. */
static bool check_title(Slice file, const char *name, size_t *version, Slice *body, Error *error) {
    Slice title = SLICE(MODEL_TITLE), line;
    if (!slice_starts(file, title) || !slice_cut(file, '\n', &line, body) ||
        line.length > LONGEST_TITLE || !slice_to_count(slice_from(line, title.length), version) ||
        !*version)
        return FAIL(error, "%s: not a model, or a damaged one; name one that training wrote", name);
    return *version <= MODEL_VERSION ||
           FAIL(error,
                "%s: the format is version %zu, and the newest known here is %d; use a newer "
                "seqgram-svm",
                name, *version, MODEL_VERSION);
}

/* What is no model is refused at once, however long it is. */
static bool read_whole(const char *path, size_t memory, Buffer *file, Error *error) {
    const char *name = intake_name(path);
    Intake *intake = intake_open(path, (IntakeOptions){0}, error);
    struct stat status;
    bool ok = intake != NULL;
    if (ok && stat(path, &status) == 0 && (size_t)status.st_size <= memory / 2) {
        /* Only a guess, but in one block of large pages a model loads much sooner. */
        ok = buffer_reserve(file, (size_t)status.st_size + CHUNK_BYTES) || FAIL_MEMORY(error);
        prefer_huge_pages(file->bytes, file->capacity);
    }
    for (size_t length = CHUNK_BYTES; ok && length == CHUNK_BYTES;) {
        ok = (buffer_reserve(file, CHUNK_BYTES) || FAIL_MEMORY(error)) &&
             intake_read(intake, file->bytes + file->length, CHUNK_BYTES, &length, error);
        file->length += ok ? length : 0;
        ok = ok &&
             (is_lsgkm(slice_of_buffer(file)) ||
              check_title(slice_of_buffer(file), name, &(size_t){0}, &(Slice){0}, error)) &&
             (file->length <= memory / 2 ||
              FAIL(error, "%s: the model needs more than %s of memory; raise --memory", name,
                   size_text((double)memory).text));
    }
    intake_close(intake);
    return ok;
}

static bool decode(Model *model, Slice file, const char *name, Error *error) {
    Unpacker in = {.ok = true};
    if (is_lsgkm(file))
        return model_from_lsgkm(model, file, name, error);
    if (!check_title(file, name, &model->version, &in.rest, error))
        return false;
    if (unpack_has_room(&in, 1, COUNT_BYTES)) {
        size_t summed = file.length - COUNT_BYTES;
        Unpacker end = {slice_from(file, summed), .ok = true};
        in.rest.length -= COUNT_BYTES;
        unpack_require(&in, unpack_below(&end, ANY_COUNT) ==
                                crc32_z(0, (const Bytef *)file.bytes, summed));
    }
    Corpus *corpus = model->corpus_of[0] = corpora_add(&model->corpora, &(Cutting){0});
    if (unpack_allocated(
            &in, corpus && vocabulary_add(&corpus->sources, name, strlen(name), &(Symbol){0})))
        take_model(&in, model);
    return check_unpacked(&in, name, error);
}

bool model_load(Model *model, const char *path, size_t memory, Error *error) {
    return read_whole(path, memory, &model->file, error) &&
           decode(model, slice_of_buffer(&model->file), intake_name(path), error);
}

bool model_complete(Model *model, const Views *views, Error *error) {
    Unpacker in = {model->unread, .ok = true};
    Weights *weights = &model->solution.weights;
    if (in.rest.length && unpack_require(&in, model->solution.rule != RULE_VOTE))
        *weights = (Weights){views->count, .machines = solution_machines(&model->solution)};
    for (size_t v = 0; v < weights->view_count; v++)
        take_weights(&in, &views->items[v], weights->machines, &weights->views[v]);
    for (size_t v = 0; !weights->view_count && v < views->count; v++)
        unpack_require(&in, frequencies_suit(&model->frequencies[v], &views->items[v]));
    unpack_require(&in, !in.rest.length);
    buffer_free(&model->file);
    model->unread = (Slice){0};
    return check_unpacked(&in, vocabulary_text(&model->corpora.items[0]->sources, 0), error);
}
