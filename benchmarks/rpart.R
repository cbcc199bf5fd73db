# Times rpart on a CSV file whose last column is the target. Reading the file is not timed.
# Arguments: file, method, minsplit, minbucket, cp, xval, maxsurrogate. Prints seconds, leaves and error.
library(rpart)
arguments <- commandArgs(trailingOnly = TRUE)
method <- arguments[2]
numbers <- as.numeric(arguments[3:7])
table <- read.csv(arguments[1], stringsAsFactors = TRUE, na.strings = "")
names(table)[ncol(table)] <- "target"
if (method == "class") table$target <- factor(table$target)
control <- rpart.control(
  minsplit = numbers[1], minbucket = numbers[2], cp = numbers[3], xval = numbers[4], maxsurrogate = numbers[5],
  maxcompete = 0
)

work <- function() {
  tree <- rpart(target ~ ., table, method = method, control = control)
  if (control$xval > 0) prune(tree, cp = tree$cptable[which.min(tree$cptable[, "xerror"]), "CP"]) else tree
}
times <- c()
while (length(times) < 5 && sum(times) < 10) {
  set.seed(0)
  times <- c(times, system.time(tree <- work())[["elapsed"]])
}

error <- if (control$xval > 0) {
  min(tree$cptable[, "xerror"])
} else if (method == "class") {
  mean(predict(tree, type = "class") != table$target)
} else {
  mean(residuals(tree)^2) / var(table$target)
}
cat(median(times), sum(tree$frame$var == "<leaf>"), error)
