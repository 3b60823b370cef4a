animbus_layer(USES analysis APART player sim solve tape tune PUBLIC pcg::pcg PRIVATE Boost::headers)
if(TARGET xbyak::xbyak)
  target_link_libraries(animbus_run PRIVATE xbyak::xbyak)
  target_compile_definitions(animbus_run PRIVATE ANIMBUS_XBYAK)
endif()
# For the inner loop of solve's dense elimination. Sums keep their order, so the digits stay the same.
target_compile_options(animbus_run PRIVATE -ftree-vectorize)
