# Prints the log-likelihood of GDINA's sequential DINA on bank.csv and marks.csv.
suppressMessages(library(GDINA))
bank <- read.csv("bank.csv")
ranked <- sapply(bank[setdiff(names(bank), c("item", "step"))], function(column) {
  as.integer(factor(c(0, column)))[-1] - 1
})
steps <- cbind(as.integer(factor(bank$item)), bank$step, ranked)
control <- list(conv.crit = 1e-6, maxitr = 20000, lower.p = 1e-7, upper.p = 1 - 1e-7)
fit <- GDINA(read.csv("marks.csv"), steps, model = "DINA", sequential = TRUE, verbose = 0, control = control)
cat(sprintf("\n%.3f\n", as.numeric(logLik(fit))))
