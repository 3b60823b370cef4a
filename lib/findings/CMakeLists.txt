animbus_layer(USES base PRIVATE utf8proc::utf8proc)
