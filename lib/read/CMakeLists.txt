animbus_layer(USES model APART game scene unity PRIVATE yaml-cpp::yaml-cpp utf8proc::utf8proc
  xxhash::xxhash Boost::headers)
