/* What a user may force, for diagnosis. */
#ifndef SEQGRAM_ENGINE_CHOICE_H
#define SEQGRAM_ENGINE_CHOICE_H

typedef enum { ENGINE_AUTO, ENGINE_PAIRWISE, ENGINE_FEATURES } EngineChoice;
typedef enum { ISA_AUTO, ISA_BASELINE, ISA_AVX2, ISA_AVX512 } Isa;

/* The set that will run, or ISA_AUTO if this build or processor lacks the one named. */
Isa isa_resolve(Isa isa);

#endif
