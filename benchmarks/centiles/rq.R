# quantreg's rq on B-splines for many samples: Rscript rq.R IN OUT
# IN holds, for each sample, its count of rows and of points, then x, y and the points.
# OUT gets the 10%, 50% and 90% curves at those points, for 4, 6 and 10 B-splines in turn.
suppressMessages({library(quantreg); library(splines)})
arguments <- commandArgs(trailingOnly = TRUE)
given <- file(arguments[1], "rb")
answers <- file(arguments[2], "wb")

while (length(counts <- readBin(given, "double", 2))) {
  x <- readBin(given, "double", counts[1])
  y <- readBin(given, "double", counts[1])
  at <- readBin(given, "double", counts[2])
  for (df in c(4, 6, 10)) {
    basis <- bs(x, df = df)
    rows <- cbind(1, basis)
    points <- cbind(1, suppressWarnings(predict(basis, at)))
    # Tied x can make knots coincide, and rq refuses a singular basis.
    kept <- with(qr(rows, tol = 1e-5), pivot[seq_len(rank)])
    for (tau in c(0.1, 0.5, 0.9)) {
      fit <- suppressWarnings(rq.fit(rows[, kept], y, tau, if (length(x) > 5000) "fn" else "br"))
      writeBin(as.double(points[, kept] %*% fit$coefficients), answers)
    }
  }
}
close(answers)
