animbus_layer(USES engine)
