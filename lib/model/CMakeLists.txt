animbus_layer(USES base PRIVATE Boost::headers)
