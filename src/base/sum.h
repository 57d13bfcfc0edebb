/* Kahan's compensated sum. Millions of like terms round the same way, so a plain sum of them drifts
 * past the error bound. */
#ifndef SEQGRAM_BASE_SUM_H
#define SEQGRAM_BASE_SUM_H

/* Returns sum + value. `lost` starts at 0, and carries what rounding has dropped so far. */
static inline double sum_carefully(double sum, double value, double *lost) {
    double addend = value + *lost, total = sum + addend;
    *lost = addend - (total - sum);
    return total;
}

#endif
