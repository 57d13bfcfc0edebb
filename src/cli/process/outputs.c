#include "cli/process/outputs.h"

#include "cli/process/paths.h"
#include "cli/process/process.h"

#include <signal.h>
#include <unistd.h>

static bool refuse_if_output(void *context, const char *path, Error *error) {
    const Outputs *outputs = context;
    bool standard = is_standard_input(path);
    struct stat file;
    if ((standard ? fstat(STDIN_FILENO, &file) : stat(path, &file)) != 0)
        return true; /* reading it will give the error */
    for (OutputRole role = 0; role < OUTPUT_COUNT; role++) {
        const Sink *sink = &outputs->streams[role].sink;
        if (sink_overwrites(sink, &file))
            return FAIL_USAGE(error, "%s: this output is also an input (%s); write to another file",
                              sink->name, standard ? "standard input" : path);
    }
    return true;
}

bool outputs_spare(Outputs *outputs, const char *path, Error *error) {
    return refuse_if_output(outputs, path, error);
}

static bool spare_documents(Outputs *outputs, TextList paths, Error *error) {
    for (size_t i = 0; i < paths.count; i++) {
        const char *path = paths.items[i];
        if (is_folder(path) ? !input_visit_files(path, refuse_if_output, outputs, error)
                            : !refuse_if_output(outputs, path, error))
            return false;
    }
    return true;
}

static bool spare_value(void *context, OptionId id, const char *value, Error *error) {
    return !option_is(id, READS_FILE) || refuse_if_output(context, option_path(id, value), error);
}

static bool spare_inputs(Outputs *outputs, const Arguments *arguments, Error *error) {
    bool at_risk = false;
    for (OutputRole role = 0; role < OUTPUT_COUNT; role++)
        at_risk |= S_ISREG(outputs->streams[role].sink.status.st_mode);
    if (!at_risk)
        return true;
    return arguments_visit(arguments, spare_value, outputs, error) &&
           spare_documents(outputs, arguments->inputs, error) &&
           spare_documents(outputs, arguments->values[OPT_TRAIN], error);
}

/* This run is right, but the next would have one more row or column. */
static void warn_if_among_documents(const Outputs *outputs, TextList paths,
                                    const Reporter *reporter) {
    for (size_t i = 0; i < paths.count; i++) {
        if (!is_folder(paths.items[i]))
            continue;
        for (OutputRole role = 0; role < OUTPUT_COUNT; role++) {
            const Sink *sink = &outputs->streams[role].sink;
            if (sink->kind == SINK_FILE && would_be_document(sink->target, paths.items[i]))
                report(reporter, REPORT_WARNING,
                       "%s: it lies in the input folder %s, so a later run would read it as a "
                       "document; move it out",
                       sink->name, paths.items[i]);
        }
    }
}

static bool keep_apart(const Outputs *outputs, Error *error) {
    for (OutputRole a = 0; a < OUTPUT_COUNT; a++)
        for (OutputRole b = a + 1; b < OUTPUT_COUNT; b++)
            if (sink_collides(&outputs->streams[a].sink, &outputs->streams[b].sink))
                return FAIL_USAGE(error, "%s: both --%s and --%s go here; give each its own file",
                                  outputs->streams[a].sink.name,
                                  option_table[output_options[a]].name,
                                  option_table[output_options[b]].name);
    return true;
}

static bool spare_terminal(const Stream *stream, const Request *request, Error *error) {
    bool binary = stream->gzip || !request->output.format->format->text;
    if (binary && !request->resources.dry_run && stream->sink.kind == SINK_INHERITED &&
        isatty(stream->sink.descriptor))
        return FAIL_USAGE(error, "%s is a terminal, and the output is binary; name a file with -o",
                          stream->sink.name);
    return true;
}

/* Programs that go by the name would fail on the file, or misread it. */
static void warn_of_promise(const Request *request, const Reporter *reporter) {
    static const char *const foreign[] = {
        ".npz",   ".parquet", ".feather", ".arrow", ".h5",   ".hdf5", ".pkl", ".pickle", ".rds",
        ".rdata", ".mtx",     ".json",    ".xls",   ".xlsx", ".ods",  ".pdf", ".svg",    ".jpg",
        ".jpeg",  ".gif",     ".zip",     ".bz2",   ".xz",   ".zst",  NULL};
    const char *path = request->output.paths[OUTPUT_MAIN];
    const NamedFormat *promised = format_for_path(path), *written = request->output.format;
    Purpose purpose = request->arguments->program->purpose;
    bool matrix = purpose == PURPOSE_MATRIX, table = !matrix || request->output.explain_row != 0;
    bool named = promised != output_formats, broken = named;
    if (matrix)
        broken = named && (table || promised != written) &&
                 !(promised->format->labelled && written->format->labelled);
    else if (purpose == PURPOSE_EXPLAIN)
        broken = named && strcmp(promised->name, "npy") != 0;
    else if (purpose != PURPOSE_WEIGHTS) /* one column of answers may pass for CSV */
        broken = !promised->format->text;
    for (const char *const *extension = foreign; *extension; extension++)
        broken |= has_extension(path, *extension);
    if (broken)
        report(reporter, REPORT_WARNING,
               "%s: the name promises another format, but what is written is %s; rename it%s", path,
               table ? "a table" : written->name,
               matrix                       ? ", or choose with --format"
               : purpose == PURPOSE_EXPLAIN ? " .tsv, .html or, for bases, .npy"
                                            : "");
}

bool outputs_locate(Outputs *outputs, const Request *request, const Reporter *reporter,
                    Error *error) {
    for (OutputRole role = 0; role < OUTPUT_COUNT; role++) {
        const char *path = request->output.paths[role];
        if (!path)
            continue;
        outputs->streams[role].gzip =
            is_gzip_path(path) || (role == OUTPUT_MAIN && request->output.gzip);
        if (!sink_locate(&outputs->streams[role].sink, path, error))
            return false;
    }
    if (!keep_apart(outputs, error) || !spare_inputs(outputs, request->arguments, error))
        return false;
    if (request->arguments->program->purpose != PURPOSE_TRAIN)
        warn_of_promise(request, reporter);
    warn_if_among_documents(outputs, request->reading.inputs.paths, reporter);
    warn_if_among_documents(outputs, request->reading.train.paths, reporter);
    return spare_terminal(&outputs->streams[OUTPUT_MAIN], request, error);
}

bool outputs_open(Outputs *outputs, Error *error) {
    process_guard(outputs->streams, OUTPUT_COUNT);
    for (OutputRole role = 0; role < OUTPUT_COUNT; role++)
        if (!sink_open(&outputs->streams[role].sink, error))
            return false;
    return true;
}

bool outputs_publish(Outputs *outputs, Error *error) {
    for (OutputRole role = 0; role < OUTPUT_COUNT; role++)
        if (!stream_finish(&outputs->streams[role], error))
            return false;
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &before); /* so that no signal falls between two files */
    bool ok = true;
    for (OutputRole role = 0; ok && role < OUTPUT_COUNT; role++)
        ok = sink_publish(&outputs->streams[role].sink, error);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return ok;
}

void outputs_release(Outputs *outputs) {
    for (OutputRole role = 0; role < OUTPUT_COUNT; role++)
        stream_release(&outputs->streams[role]);
    process_guard(NULL, 0);
}
