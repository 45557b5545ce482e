# Writes the two files beside it, from made-up values: Rscript write.R
trial <- data.frame(
  day = as.Date("2020-01-01") + 0:5,
  dose = c(1.234, 2.5, NA, 4.125, 3, 6.5),
  arm = factor(c("control", "treated"))
)
monthly <- ts((1:24)^2, start = 2001, frequency = 12)
grid <- cbind(a = 1:4, b = c(2, 3, 5, 7))
note <- "Not a table"
saveRDS(trial, "trial.rds")
save(note, trial, monthly, grid, file = "trial.rda", compress = "xz")
