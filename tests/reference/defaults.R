# Writes defaults.json: R's plug-in bandwidths and robust fits. From this folder: Rscript defaults.R
set.seed(2)
noisy <- function(x, curve, noise) list(x = round(x, 6), y = round(curve(x) + noise, 4))
sets <- list(
  mcycle = list(x = MASS::mcycle$times, y = MASS::mcycle$accel),
  faithful = list(x = faithful$eruptions, y = faithful$waiting),
  cars = list(x = cars$speed, y = cars$dist),
  sine = noisy(runif(200), function(x) sin(2 * pi * x), rnorm(200, sd = 0.3)),
  heavy = noisy(rbeta(1500, 2, 3), function(x) sin(12 * x), 0.2 * rt(1500, 3))
)

numbers <- function(values) paste0("[", paste(sprintf("%.15g", values), collapse = ","), "]")

robust_fit <- function(data, at, span, degree) {
  model <- loess(y ~ x, data, span = span, degree = degree, family = "symmetric", surface = "direct")
  sprintf(
    '{"span": %g, "degree": %d, "fit": %s, "down_weighted": %d}',
    span, degree, numbers(predict(model, data.frame(x = at))), sum(model$robust < 0.5)
  )
}

entries <- sapply(names(sets), function(name) {
  data <- sets[[name]]
  at <- seq(min(data$x), max(data$x), length.out = 9)
  fits <- mapply(robust_fit, span = c(0.3, 0.3, 0.75, 0.5), degree = c(2, 1, 2, 0),
                 MoreArgs = list(data = data, at = at))
  sprintf(
    '"%s": {"x": %s,\n"y": %s,\n"at": %s,\n"dpill": %.15g,\n"robust": [\n%s]}',
    name, numbers(data$x), numbers(data$y), numbers(at), KernSmooth::dpill(data$x, data$y),
    paste(fits, collapse = ",\n")
  )
})
writeLines(c("{", paste(entries, collapse = ",\n"), "}"), "defaults.json")
