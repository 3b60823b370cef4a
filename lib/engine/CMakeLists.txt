animbus_layer(USES model)
