# shellcheck shell=bash
# Bash completion for seqgram(1) and seqgram-svm(1). It does not need the bash-completion package.

# Sets `choices` for an option's value: FILE for a path, and nothing if the value is free.
# Fails for a word that takes no value.
_seqgram_choices() {
    case $1 in
    -k | --kernel) choices='subsequence combined factored loose-phrase gapped-kmer' ;;
    --penalty) choices='gaps span' ;;
    --window) choices='words: sentences: blocks: document' ;;
    -i | --input-format) choices='auto tokens conllu moses lines table jsonl files fasta fastq' ;;
    --split) choices='words spaces chars bytes' ;;
    --unit) choices='sentence document' ;;
    --header) choices='yes no' ;;
    -F | --format) choices='dense csv libsvm npy png features' ;;
    --dtype) choices='float64 float32' ;;
    --metric) choices='accuracy macro-f1 auc' ;;
    -c | --cost | --folds | --seed) choices= ;;
    --engine) choices='auto pairwise features' ;;
    --isa) choices='auto baseline avx2 avx512' ;;
    --train | --stop-words | --labels | --train-labels | -o | --output | --index | \
        --feature-names | --save-settings | --settings) choices=FILE ;;
    -n | --order | -l | --lambda | --order-weights | -f | --factors | -w | --weights | \
        --phrase-weights | --vectors | --max-gaps | --sentence-end | --label-from | --text-from | \
        --id-from | --delimiter | --separator | --file-labels | --positive | --encoding | -p | \
        --precision | --explain | --top | -j | --threads | --memory | --shard | --mismatches | \
        --alphabet | --nearest) choices= ;;
    *) return 1 ;;
    esac
}

_seqgram() {
    local options='
        --kernel= --order= --lambda= --penalty= --order-weights= --factors= --weights= --window=
        --phrase-weights= --normalize --normalize-factors --vectors= --max-gaps=
        --mismatches= --reverse-complement --alphabet= --tf-idf
        --train= --input-format= --split= --keep-punctuation --lowercase --stop-words= --unit=
        --sentence-end= --labels= --train-labels= --file-labels= --label-from= --text-from=
        --id-from= --delimiter= --header= --separator= --positive= --keep-empty --encoding=
        --output= --format= --gzip --precision= --dtype= --nearest= --index= --feature-names=
        --explain= --top= --save-settings= --settings=
        --threads= --memory= --shard= --engine= --isa= --dry-run --progress --quiet --verbose
        --help --version'
    _seqgram_complete "$options"
}

# The options of a command are those that its help names.
_seqgram_svm() {
    local option options choices
    if ((COMP_CWORD == 1)); then
        mapfile -t COMPREPLY < <(compgen -W 'train predict --help --version' -- "${COMP_WORDS[1]}")
        return
    fi
    for option in $("$1" "${COMP_WORDS[1]}" --help 2>/dev/null | grep -oE -e '--[a-z0-9-]+' | sort -u); do
        _seqgram_choices "$option" && option+='='
        options+=" $option"
    done
    _seqgram_complete "$options"
}

# _seqgram_complete OPTIONS
_seqgram_complete() {
    local word=${COMP_WORDS[COMP_CWORD]} before=${COMP_WORDS[COMP_CWORD - 1]} choices

    # Bash splits --name=value into three words.
    if [[ $word == = ]]; then
        word=
    elif [[ $before == = ]]; then
        before=${COMP_WORDS[COMP_CWORD - 2]}
    fi
    if ! _seqgram_choices "$before"; then
        choices=FILE
        [[ $word == -* ]] && choices=$1
    fi

    COMPREPLY=()
    if [[ $choices == FILE ]]; then
        compopt -o default 2>/dev/null
    else
        mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$word")
        [[ ${#COMPREPLY[@]} == 1 && ${COMPREPLY[0]} == *[=:] ]] && compopt -o nospace 2>/dev/null
    fi
    return 0
}

complete -F _seqgram seqgram
complete -F _seqgram_svm seqgram-svm
