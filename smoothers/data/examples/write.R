# Writes the example files. From this folder: Rscript write.R (in a UTF-8 locale)
write_example <- function(name, x, y, labels) {
  frame <- setNames(data.frame(as.numeric(x), as.numeric(y)), labels)
  write.csv(frame, paste0(name, ".csv"), row.names = FALSE)
}

with(MASS::mcycle, write_example(
  "mcycle", times, accel, c("Time after impact (ms)", "Head acceleration (g)")))
with(datasets::faithful, write_example(
  "faithful", eruptions, waiting, c("Eruption length (min)", "Wait until the next eruption (min)")))
write_example(
  "nile", time(datasets::Nile), datasets::Nile, c("Year", "Annual flow (10\u2078 m\u00b3)"))
write_example(
  "co2", round(time(datasets::co2), 4), datasets::co2, c("Year", "CO\u2082 (ppm)"))
with(datasets::cars, write_example(
  "cars", speed, dist, c("Speed (mph)", "Stopping distance (ft)")))
with(faraway::exa, write_example("exa", x, y, c("x", "y")))
write_example(
  "discoveries", time(datasets::discoveries), datasets::discoveries,
  c("Year", "Inventions and discoveries"))

write_columns <- function(name, frame, labels) {
  write.csv(setNames(frame[names(labels)], labels), paste0(name, ".csv"), row.names = FALSE)
}
write_columns(
  "pima", rbind(MASS::Pima.tr, MASS::Pima.te), c(glu = "Plasma glucose", type = "Diabetes"))
write_columns(
  "chicks", as.data.frame(datasets::ChickWeight),
  c(Time = "Age (days)", weight = "Weight (g)", Chick = "Chick", Diet = "Diet"))
