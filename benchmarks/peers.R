# Times one of R's smoothers: Rscript peers.R CASE FILE, where FILE holds x and then y as doubles.
suppressMessages({ library(KernSmooth); library(locfit) })
arguments <- commandArgs(TRUE)
values <- readBin(arguments[2], "double", file.size(arguments[2]) / 8)
x <- head(values, length(values) / 2)
y <- tail(values, length(values) / 2)
at <- seq(0, 1, length.out = 401)

cases <- list(
  locpoly = function() locpoly(x, y, degree = 1, bandwidth = 0.0375),
  locfit = function() {
    predict(locfit.raw(lp(x, nn = 0, h = 0.071, deg = 1), y, kern = "epan"), at, se.fit = TRUE)
  },
  gcv = function() for (h in exp(seq(log(0.01), log(0.5), length.out = 30))) {
    gcv(lp(x, nn = 0, h = h, deg = 1), y, kern = "epan", maxk = 1000)
  },
  dpill = function() locpoly(x, y, degree = 1, bandwidth = dpill(x, y)),
  spline_gcv = function() predict(smooth.spline(x, y), at),
  spline_spar = function() predict(smooth.spline(x, y, spar = 0.9), at),
  loess = function() {
    predict(loess(y ~ x, span = 0.3, surface = "direct", statistics = "exact"), at, se = TRUE)
  },
  loess_default = function() predict(loess(y ~ x, span = 0.3), at, se = TRUE)
)

times <- c()
while (length(times) < 3 || (sum(times) < 1 && length(times) < 21)) {
  start <- Sys.time()
  cases[[arguments[1]]]()
  times <- c(times, as.numeric(Sys.time() - start, units = "secs"))
}
cat(1000 * median(times))
