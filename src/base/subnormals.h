/* Subnormal numbers slow many processors a hundredfold, and a small lambda yields them at once.
 * Terms are scaled so that flushing them to zero stays inside the stated error bound. */
#ifndef SEQGRAM_BASE_SUBNORMALS_H
#define SEQGRAM_BASE_SUBNORMALS_H

/* For the calling thread. Returns the mode to restore. */
unsigned long subnormals_flush(void);
void subnormals_restore(unsigned long mode);

#endif
