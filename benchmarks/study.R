# R's defaults on the study's samples: Rscript study.R ROWS SAMPLES IN OUT
# IN holds x, y and the truth for each sample. OUT gets two errors and a coverage for each.
arguments <- commandArgs(trailingOnly = TRUE)
shape <- c(as.integer(arguments[1]), 3, as.integer(arguments[2]))
samples <- array(readBin(arguments[3], "double", prod(shape)), shape)

results <- apply(samples, 3, function(sample) {
  x <- sample[, 1]
  y <- sample[, 2]
  error <- function(fit) sqrt(mean((fit - sample[, 3])^2))
  model <- loess(y ~ x)
  # Standard errors take memory in proportion to rows times points.
  rows <- round(seq(1, length(x), length.out = min(length(x), 200)))
  band <- predict(model, x[rows], se = TRUE)
  covered <- abs(band$fit - sample[rows, 3]) <= qt(0.975, band$df) * band$se.fit
  c(error(fitted(model)), error(predict(smooth.spline(x, y), x)$y), mean(covered))
})
writeBin(as.vector(results), arguments[4])
