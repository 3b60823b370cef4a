animbus_layer(USES analysis read)
