# Rscript peers.R CDM|GDINA|TAM|mirt ITEMS.csv RESPONSES.csv
# Prints [seconds, log-likelihood] of a DINA fit with a free share for each profile; or, for TAM and
# mirt, of an IRT model with a correlated dimension for each concept, at their default settings.
# Only the fit is timed, without standard errors. A quick one is repeated and the best time kept.
given <- commandArgs(trailingOnly = TRUE)
suppressMessages(library(given[1], character.only = TRUE))
load_table <- function(path) as.matrix(read.csv(path, row.names = 1, check.names = FALSE))
required <- load_table(given[2])
answers <- load_table(given[3])[, rownames(required)]

uses <- 1 * (required > 0)
fit <- if (given[1] == "TAM") {
  function() tam.mml(answers, Q = uses, verbose = FALSE)$deviance / -2
} else if (given[1] == "mirt") {
  model <- mirt.model(uses, COV = 1 - diag(ncol(uses)))
  function() extract.mirt(mirt(answers, model, verbose = FALSE), "logLik")
} else if (given[1] == "GDINA") {
  # Ranks keep GDINA from laying out levels that no item asks for.
  ranked <- apply(required, 2, function(column) as.integer(factor(c(0, column)))[-1] - 1)
  control <- list(conv.crit = 1e-4, maxitr = 5000)
  function() logLik(GDINA(answers, ranked, model = "DINA", verbose = 0, control = control))
} else {
  stopping <- list(rule = "DINA", conv.crit = 1e-4, dev.crit = Inf, maxit = 5000, progress = FALSE)
  ordered <- list(reduced.skillspace = FALSE, calc.se = FALSE)
  if (max(required) > 1) {
    function() do.call(gdina, c(list(answers, required), stopping, ordered))$loglike
  } else {
    function() do.call(din, c(list(answers, required), stopping))$loglike
  }
}

times <- c()
while (sum(times) < 2 && length(times) < 3) {
  times <- c(times, sum(system.time(loglik <- fit())[1:2]))
}
cat(sprintf("\n[%.4f, %.4f]\n", min(times), as.numeric(loglik)))
