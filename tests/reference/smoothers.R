# Writes smoothers.json, the values that R gives. Run from this folder: Rscript smoothers.R
set.seed(1)
skewed <- rlnorm(300)
many <- runif(1500)
sets <- list(
  mcycle = list(x = MASS::mcycle$times, y = MASS::mcycle$accel),
  cars = list(x = cars$speed, y = cars$dist),
  skewed = list(x = round(skewed, 6), y = round(sin(2 * skewed) + rnorm(300, sd = 0.3), 4)),
  many = list(x = round(many, 6), y = round(sin(12 * many) + rnorm(1500, sd = 0.3), 4))
)
for (name in names(sets)) {
  x <- sets[[name]]$x
  sets[[name]]$weights <- sample(1:4, length(x), replace = TRUE)
  sets[[name]]$at <- unname(quantile(x, c(0, 0.03, 0.2, 0.41, 0.5, 0.77, 0.95))) + 1e-3 * sd(x)
}

json <- function(value) {
  if (is.list(value) && is.null(names(value))) {
    return(paste0("[\n", paste(sapply(value, json), collapse = ",\n"), "\n]"))
  }
  if (is.list(value)) {
    return(paste0("{", paste0('"', names(value), '": ', sapply(value, json), collapse = ", "), "}"))
  }
  if (is.character(value)) return(paste0('"', value, '"'))
  if (is.logical(value)) return(tolower(value))
  text <- sprintf("%.15g", value)
  if (length(text) == 1) text else paste0("[", paste(text, collapse = ","), "]")
}

kernel_fits <- loess_fits <- spline_fits <- list()
for (name in names(sets)) {
  data <- sets[[name]]
  for (kernel in c("box", "normal")) {
    bandwidth <- 0.9 * sd(data$x)
    fit <- ksmooth(data$x, data$y, kernel, bandwidth, x.points = data$at)$y
    kernel_fits <- c(kernel_fits, list(list(set = name, kernel = kernel, bandwidth = bandwidth, fit = fit)))
  }
  for (weighted in c(FALSE, TRUE)) {
    w <- if (weighted) data$weights / mean(data$weights) else rep(1, length(data$x))
    if (name != "many") for (span in c(0.45, 1, 1.7)) for (degree in 0:2) {
      model <- loess(y ~ x, data.frame(x = data$x, y = data$y), weights = w, span = span,
                     degree = degree, surface = "direct", statistics = "exact")
      read <- predict(model, data.frame(x = data$at), se = TRUE)
      loess_fits <- c(loess_fits, list(list(
        set = name, weighted = weighted, span = span, degree = degree, fit = read$fit,
        se = read$se.fit, sigma = model$s, df = model$trace.hat, t_degrees = read$df
      )))
    }
    for (spar in c(0.3, 0.6, 1)) {
      model <- smooth.spline(data$x, data$y, w, spar = spar)
      spline_fits <- c(spline_fits, list(list(
        set = name, weighted = weighted, spar = spar, fit = predict(model, data$at)$y,
        df = model$df, gcv = model$cv.crit,
        lambda = model$lambda, knots = model$fit$nk - 2
      )))
    }
  }
}
distinct <- c(10, 49, 50, 51, 199, 200, 201, 800, 3199, 3200, 3443, 1e6)
writeLines(json(list(
  version = R.version.string, sets = sets, ksmooth = kernel_fits, loess = loess_fits,
  spline = spline_fits, knot_rule = list(distinct = distinct, knots = sapply(distinct, .nknots.smspl))
)), "smoothers.json")
