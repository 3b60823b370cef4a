animbus_layer(USES output read)
