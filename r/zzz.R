# parsnip learns of linear_perceptron() when the later of the two packages is loaded.

.onLoad <- function(libname, pkgname) {
  setHook(packageEvent("parsnip", "onLoad"), register_with_parsnip)
  if (isNamespaceLoaded("parsnip")) register_with_parsnip()
}

.onUnload <- function(libpath) {
  event <- packageEvent("parsnip", "onLoad")
  others <- Filter(function(hook) !identical(hook, register_with_parsnip), getHook(event))
  setHook(event, others, "replace")
}
