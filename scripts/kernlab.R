# For scripts/bench: Rscript kernlab.R STRINGS ORDER LAMBDA MATRIX
# Writes kernlab's normalised subsequence kernel matrix of the lines of STRINGS to MATRIX, and
# prints the seconds spent computing it, without those of starting R, reading and writing.
suppressPackageStartupMessages(library(kernlab))
arguments <- commandArgs(trailingOnly = TRUE)
strings <- as.list(readLines(arguments[1]))
# Normalising here spares kernlab from computing both self-kernels again for every pair.
kernel <- stringdot(type = "sequence", length = as.integer(arguments[2]),
                    lambda = as.numeric(arguments[3]), normalized = FALSE)
start <- Sys.time()
gram <- kernelMatrix(kernel, strings)
norms <- sqrt(diag(gram))
gram <- gram / outer(norms, norms)
cat(as.numeric(Sys.time() - start, units = "secs"), "\n")
write.table(gram, arguments[4], row.names = FALSE, col.names = FALSE)
