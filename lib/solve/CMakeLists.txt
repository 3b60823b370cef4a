animbus_layer(USES sim space)
# The dense elimination's inner loop. Sums keep their order, so the digits stay the same.
target_compile_options(animbus_solve PRIVATE -ftree-vectorize)
