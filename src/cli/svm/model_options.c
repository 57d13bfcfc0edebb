#include "cli/svm/model_options.h"

#include "cli/options/input_options.h"
#include "cli/options/stored.h"
#include "cli/options/validate.h"
#include "input/checks/letters.h"

/* Files are kept by their contents, and the positive label by the classes. */
static bool is_kept(OptionId id) {
    return option_is_fixed(id) && !option_is(id, READS_FILE) && id != OPT_POSITIVE;
}

static bool record(void *texts, OptionId id, const char *value, Error *error) {
    return (buffer_printf(texts, "%s%s%s", option_table[id].name, *value ? "=" : "", value) &&
            buffer_append(texts, "", 1)) ||
           FAIL_MEMORY(error);
}

static bool record_if_kept(void *texts, OptionId id, const char *value, Error *error) {
    return !is_kept(id) || record(texts, id, value, error);
}

bool model_record_options(Model *model, const Request *request, const Arguments *plan,
                          Error *error) {
    Arguments stored;
    return stored_options(&stored, request->arguments, &request->views, error) &&
           arguments_visit(&stored, record_if_kept, &model->options, error) &&
           arguments_visit(plan, record, &model->layout, error);
}

static bool recall(const Buffer *texts, Arguments *arguments, Error *error) {
    Slice rest = slice_of_buffer(texts);
    for (Slice text; slice_cut(rest, '\0', &text, &rest);)
        if (!arguments_add_spelt(arguments, text, error))
            return false;
    return true;
}

static bool refuse_unkept(void *context, OptionId id, const char *value, Error *error) {
    (void)context, (void)value;
    return is_kept(id) ||
           FAIL(error, "--%s is no option of a model; train it again", option_table[id].name);
}

static bool attach_corpora(Model *model, Request *request, Error *error) {
    Views *views = &request->views;
    bool whole = views->normalize && views->count == model->view_count;
    for (size_t v = 0; whole && v < views->count; v++) {
        View *view = &views->items[v];
        view->corpus = model->corpus_of[v];
        view->corpus->cutting = view->cutting;
        view->kernel.filter = model->filter;
        view->kernel.both_strands &= !model->one_strand;
        for (size_t d = 0; d < view->corpus->factor_count; d++)
            whole = whole && (!view->corpus->factors[d].vectors.dimension ||
                              view->kernel.kind == KERNEL_FACTORED);
    }
    return whole ? validate_factor_counts(request, error)
                 : FAIL(error, "its options do not fit its contents; train it again");
}

/* Version 1 has its split in the layout, and no record of its writing. */
static bool migrate(Model *model, Arguments *kept, const Arguments *plan, const FileLayout *layout,
                    Error *error) {
    Corpus *corpus = model->corpus_of[0];
    Request request;
    if ((given(plan, OPT_SPLIT) &&
         !arguments_add(kept, OPT_SPLIT, value_of(plan, OPT_SPLIT), error)) ||
        !request_make(&request, kept, error))
        return false;
    corpus->cutting = request.views.items[0].cutting;
    corpus->from_records = !(input_format_traits(layout->format) & HAS_CASE);
    return letters_settle(corpus, (Span){0, corpus->document_count}, JUDGE_LITERALLY) ||
           FAIL_MEMORY(error);
}

bool model_make_request(Model *model, Arguments *arguments, Request *request, FileLayout *layout,
                        Error *error) {
    Arguments kept, plan = {.program = arguments->program, .pool = arguments->pool};
    const char *name = vocabulary_text(&model->corpora.items[0]->sources, 0);
    Error cause;
    if (!arguments_start(&kept, arguments->program, arguments->pool, error))
        return false;
    if (!recall(&model->options, &kept, &cause) ||
        !arguments_visit(&kept, refuse_unkept, NULL, &cause) ||
        !recall(&model->layout, &plan, &cause) || !read_file_layout(&plan, layout, &cause) ||
        (model->version == 1 && !migrate(model, &kept, &plan, layout, &cause)) ||
        !request_make(request, &kept, &cause) || !attach_corpora(model, request, &cause))
        return FAIL(error, "%s: %s", name, cause.message); /* bad data, and no bad command line */
    return stored_impose(&kept, name, arguments, error) &&
           request_make(request, arguments, error) && attach_corpora(model, request, error) &&
           model_complete(model, &request->views, error);
}
