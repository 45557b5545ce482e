# mgcv's default curve for many samples: Rscript mgcv.R IN OUT FAMILY
# IN holds, for each sample, its count of rows and of points, then x, y and the points.
# OUT gets the curve and then its standard error at those points.
suppressMessages(library(mgcv))
arguments <- commandArgs(trailingOnly = TRUE)
given <- file(arguments[1], "rb")
answers <- file(arguments[2], "wb")
family <- sub("poisson", "quasipoisson", arguments[3])

while (length(counts <- readBin(given, "double", 2))) {
  x <- readBin(given, "double", counts[1])
  y <- readBin(given, "double", counts[1])
  at <- readBin(given, "double", counts[2])
  # The fit is the same in any units, but gam fails on very large ones.
  at <- (at - mean(x)) / sd(x)
  x <- (x - mean(x)) / sd(x)
  model <- gam(y ~ s(x, k = min(10, length(unique(x)))), family, method = "REML")
  curve <- predict(model, data.frame(x = at), type = "response", se.fit = TRUE)
  writeBin(as.double(c(curve$fit, curve$se.fit)), answers)
}
close(answers)
