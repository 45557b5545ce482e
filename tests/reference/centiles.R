# Writes centiles.json: Rscript centiles.R, from this folder.
# quantreg's 10%, 50% and 90% curves on 6 B-splines, each scored by its pinball loss on the fold
# that it did not see. Row i belongs to fold i mod 4, and the end rows are always fitted.
suppressMessages({library(quantreg); library(splines)})
sets <- list(mcycle = MASS::mcycle, faithful = faithful, cars = cars)
levels <- c(0.1, 0.5, 0.9)

held_out_loss <- function(set) {
  rows <- data.frame(x = set[[1]], y = set[[2]])
  inner <- rows$x > min(rows$x) & rows$x < max(rows$x)
  sum(sapply(0:3, function(fold) {
    held <- inner & (seq_len(nrow(rows)) - 1) %% 4 == fold
    fit <- suppressWarnings(rq(y ~ bs(x, df = 6), levels, rows[!held, ]))
    above <- t(rows$y[held] - predict(fit, rows[held, ]))
    sum(pmax(levels * above, (levels - 1) * above))
  }))
}

entries <- sprintf('"%s": %.4f', names(sets), sapply(sets, held_out_loss))
writeLines(paste0("{", paste(entries, collapse = ", "), "}"), "centiles.json")
