# Writes families.json: fits by glm, locfit and mgcv. From this folder: Rscript families.R
library(locfit)
library(mgcv)
pima <- rbind(MASS::Pima.tr, MASS::Pima.te)
sets <- list(
  pima = list(x = pima$glu, y = as.numeric(pima$type == "Yes"), w = rep(1, 532), family = "binomial"),
  menarche = with(MASS::menarche, list(x = Age, y = Menarche / Total, w = Total, family = "binomial")),
  discoveries = list(x = 1860:1959, y = as.numeric(discoveries), w = rep(1, 100), family = "poisson")
)
exactly <- list(epsilon = 1e-13, maxit = 100)

fits <- lapply(sets, function(set) {
  rows <- data.frame(set[c("x", "y", "w")])
  at <- data.frame(x = as.numeric(quantile(set$x, c(0.1, 0.3, 0.5, 0.7, 0.9))))
  quasi <- if (set$family == "poisson") "quasipoisson" else "binomial"

  line <- glm(y ~ x, quasi, rows, weights = w, control = exactly)
  on_line <- predict(line, at, type = "response", se.fit = TRUE)

  local <- function(degree, kernel, h = 0, span = 0) {
    # locfit takes a binomial's successes, with the totals as weights.
    model <- locfit.raw(lp(rows$x, deg = degree, h = h, nn = span), rows$y * rows$w, weights = rows$w,
                        family = set$family, kern = kernel, ev = at$x, maxit = 200)
    list(degree = degree, h = h, span = span, fit = predict(model, where = "fitp"))
  }
  h <- diff(range(set$x)) / 3

  knots <- sort(unique(set$x))
  spline <- gam(y ~ s(x, bs = "cr", k = length(knots), sp = diff(range(knots))^3 / 1000), set$family,
                rows, weights = w, knots = list(x = knots),
                control = gam.control(epsilon = 1e-12, scalePenalty = FALSE))

  c(set, list(
    at = at$x,
    glm = list(fit = on_line$fit, se = on_line$se.fit, deviance = deviance(line),
               dispersion = summary(line)$dispersion),
    locfit = c(lapply(0:2, local, "epan", h = h), lapply(1:2, local, "tcub", span = 0.6)),
    mgcv = list(fit = as.numeric(predict(spline, at, type = "response")), df = sum(spline$edf),
                deviance = deviance(spline), penalty = diff(range(knots))^3 / 1000)
  ))
})
jsonlite::write_json(fits, "families.json", digits = 12, auto_unbox = TRUE)
