animbus_layer(USES analysis APART player sim solve tune PUBLIC pcg::pcg PRIVATE Boost::headers)
# For the inner loop of solve's dense elimination. Sums keep their order, so the digits stay the same.
target_compile_options(animbus_run PRIVATE -ftree-vectorize)
